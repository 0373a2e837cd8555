"""The commands that keep running: the workbench, and the server for assistants."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import factloom
from factloom.cli.options import IndexPath
from factloom.cli.terminal import note

RelationsFolder = Annotated[
    Path | None,
    Parameter(help="The folder of relation files. For wiki.idx, wiki.relations by default."),
]


def serve(
    index: IndexPath,
    /,
    *,
    port: Annotated[int | None, Parameter(help="By default 8642, or any if it is taken.")] = None,
    host: Annotated[
        str, Parameter(help="The address to listen on. Any but loopback needs a token.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Parameter(help="A further name by which clients reach the server.")
    ] = None,
    relations: RelationsFolder = None,
    timeout: Annotated[float, Parameter(help="The most seconds that a request may take.")] = 30,
    no_browser: Annotated[bool, Parameter(help="Do not open the page.")] = False,
) -> None:
    """Open the workbench in a browser, and serve the HTTP API.

    Example: factloom serve wiki.idx

    A token is made when one is needed. To choose it, set FACTLOOM_TOKEN.
    """
    from factloom.server.access import Access
    from factloom.server.app import create_app
    from factloom.server.guard import Limits
    from factloom.server.listening import listen, page_address, server_for
    from factloom.server.shelf import default_folder

    if not timeout > 0:
        raise factloom.FactloomError(f"--timeout is {timeout:g}. Give a number above 0.")
    access = Access.for_address(host, os.environ.get("FACTLOOM_TOKEN", ""), allow_host or ())
    opened = factloom.open(index)
    relations = relations or default_folder(opened.path)
    app = create_app(opened, relations, access, Limits(seconds=timeout))
    with listen(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        address = page_address(listener, access.token)
        note(f"The workbench is at {address}", f"Relations are saved in {relations}.")
        if access.any_address:
            note("Traffic is not encrypted. Beyond a trusted network, use SSH or a TLS proxy.")
        note("Press Ctrl-C to stop.")
        if not no_browser:
            _open_in_browser(address)
        server_for(app).run([listener])


def _open_in_browser(address: str) -> None:
    """Only for a person at a desktop: elsewhere a text browser would take over the terminal."""
    import webbrowser
    from threading import Thread

    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if has_desktop and sys.stderr.isatty():
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def mcp(index: IndexPath, /, *, relations: RelationsFolder = None) -> None:
    """Let an assistant query, learn and cite, by MCP on standard input and output.

    Example: factloom mcp wiki.idx
    """
    from factloom.server.assistant import create_assistant

    create_assistant(factloom.open(index), relations).run("stdio")
