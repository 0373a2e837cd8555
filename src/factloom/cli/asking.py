"""The commands that ask with patterns."""

from typing import Annotated

from cyclopts import Parameter

import factloom
from factloom.cli.options import Cutoff, IndexPath, ScopeOptions, named_files
from factloom.cli.output import OutputOptions


def query(
    index: IndexPath,
    text: Annotated[str, Parameter(name="QUERY", help="Patterns, in single quotes.")],
    /,
    *,
    type: Annotated[list[str] | None, Parameter(help="A type's list, as NAME=FILE.")] = None,
    cutoff: Cutoff = "none",
    scope: ScopeOptions | None = None,
    output: OutputOptions | None = None,
) -> None:
    """Find the rows that match a query.

    Example: factloom query wiki.idx '"$city is the capital of $country"'
    """
    scope, output = scope or ScopeOptions(), output or OutputOptions()
    rows = factloom.open(index).query(
        text,
        types=named_files("--type", type),
        cutoff=cutoff,
        where=scope.where or (),
        tables=not scope.no_tables,
        **output.selection,
    )
    output.show(rows)
