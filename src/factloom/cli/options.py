"""The options that several commands share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from factloom.errors import FactloomError

IndexPath = Annotated[Path, Parameter(name="INDEX", help="The index's folder.")]
Scheduler = Annotated[str | None, Parameter(help="A Dask scheduler's address, to use its workers.")]
Cutoff = Annotated[str, Parameter(help="Which rows are kept: auto, gap, none or a least score.")]


@Parameter(name="*", group="Scope")
@dataclass(frozen=True)
class ScopeOptions:
    where: Annotated[
        list[str] | None, Parameter(help="Use only documents whose field passes: 'date>=1987-06'.")
    ] = None
    no_tables: Annotated[bool, Parameter(help="Leave tables and infoboxes out.")] = False


def named_files(option: str, pairs: Sequence[str] | None) -> dict[str, str]:
    files = {}
    for pair in pairs or ():
        name, _, file = pair.partition("=")
        if not name or not file:
            raise FactloomError(f"{option} {pair}: write it as {option} NAME=FILE.")
        if name.strip().lstrip("$@") in files:
            raise FactloomError(f"{option} {name} is given twice. Keep one, or merge the files.")
        files[name.strip().lstrip("$@")] = file
    return files
