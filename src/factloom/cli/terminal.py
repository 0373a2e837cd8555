"""Notes and progress bars, on standard error."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from factloom.progress import Progress, silent

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Corpus text must not steer the terminal. The length stays the same."""
    return _CONTROL.sub("\ufffd", text)


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(parts: Iterable[str]) -> str:
    return ", ".join(filter(None, parts))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:

        def show(stage: str, done: float, total: float | None) -> None:
            if not display.tasks or display.tasks[0].description != stage:
                for task in display.task_ids:
                    display.remove_task(task)
                display.add_task(stage, total=total)
            display.update(display.task_ids[0], completed=done)

        yield show
