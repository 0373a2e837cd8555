"""A tour on the bundled sample, by way of the real commands."""

import contextlib
import shlex
import shutil
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import Parameter

from factloom.errors import FactloomError

_JOIN = '"city of $x" AND "states such as $y" AND "$x , $y"'
_GLANCE = ("--format", "table", "--limit")
_TOUR = (
    ("Index a corpus once.", ("index", "sample.idx", "sample.jsonl")),
    (
        "Ask with patterns, joined on their variables.",
        ("query", "sample.idx", _JOIN, *_GLANCE, "6"),
    ),
    (
        "Or show three rows (capitals.csv), and get the whole table.",
        ("learn", "sample.idx", "capitals.csv", "--save", "capital.toml", *_GLANCE, "12"),
    ),
    ("What it learned are queries.", ("patterns", "capital.toml", *_GLANCE, "4")),
)


def demo(
    *,
    keep: Annotated[Path | None, Parameter(help="Work in this new folder, and keep it.")] = None,
    serve: Annotated[bool, Parameter(help="Then open the workbench on the sample.")] = False,
    port: Annotated[int | None, Parameter(help="The workbench's port.")] = None,
) -> None:
    """Index, query and learn on a bundled sample, offline.

    Example: factloom demo
    """
    from rich.console import Console
    from rich.text import Text

    from factloom.cli import run

    if keep and keep.exists() and any(keep.iterdir()):
        raise FactloomError(f"{keep} is not empty. Name a new folder.")
    console = Console()
    with TemporaryDirectory(prefix="factloom-", ignore_cleanup_errors=True) as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("sample.jsonl", "capitals.csv"):
            with as_file(files("factloom") / "demo" / name) as bundled:
                shutil.copy(bundled, folder)
        tour: list[tuple[str, tuple[str, ...]]] = list(_TOUR)
        if serve:
            kept = "" if keep else " Its files go when it stops; --keep FOLDER keeps them."
            chosen = () if port is None else ("--port", str(port))
            command = ("serve", "sample.idx", "--relations", ".", *chosen)
            tour.append((f"All of this works in the browser too.{kept}", command))
        with contextlib.chdir(folder):
            for remark, arguments in tour:
                console.print(Text(f"\n# {remark}", "dim"))
                console.print(
                    Text(f"$ factloom {shlex.join(arguments)}", "bold green"), soft_wrap=True
                )
                run(arguments)
    console.print(Text("\nNow try your own text: factloom index my.idx FILE_OR_FOLDER", "dim"))
