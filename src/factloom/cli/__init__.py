"""The command line: a thin layer over the public API."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import Any

from cyclopts import App, Parameter

from factloom.cli.commands import COMMANDS
from factloom.cli.terminal import printable
from factloom.errors import FactloomError


def _version() -> str:
    from importlib.metadata import version

    return version("factloom")


def run(arguments: Sequence[str]) -> None:
    app = App(
        name="factloom",
        help="Turn a pile of text into a table of facts, with evidence for every row.",
        help_format="plaintext",
        version=_version,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, (name, (module, summary)) in enumerate(COMMANDS.items()):
        # The command that runs shows its own fuller help.
        shown: dict[str, Any] = {} if name in arguments[:1] else {"help": summary}
        app.command(f"factloom.cli.{module}:{name}", name=name, sort_key=place, **shown)
    app(arguments)


def main() -> None:
    atexit.register(gc.freeze)  # spares the last search for cycles, a twentieth of a short run
    try:
        run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except FactloomError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(
            f"Error: {where}{error.strerror or error}. Check the path, its rights and free space."
        )
    except MemoryError:
        sys.exit("Error: out of memory. Narrow the query, or index with fewer --jobs.")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
