"""The shared tasks' gold tables and type lists, read through their own scorer."""

import runpy
from functools import cache
from pathlib import Path
from typing import Any


@cache
def gold_table(shared: Path, task: str) -> Any:
    """`.facts(row)` is the set of facts that a row states, and `.columns` names its two values."""
    return runpy.run_path(str(shared / "eval" / "score"))["Gold"](shared / "eval" / "tasks" / task)


def type_lists(shared: Path, task: str) -> dict[str, Path]:
    folder = shared / "eval" / "tasks" / task
    return {column: folder / f"{column}.tsv" for column in gold_table(shared, task).columns}
