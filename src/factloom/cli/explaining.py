"""The command that explains one row."""

from typing import Annotated

from cyclopts import Parameter

import factloom
from factloom.cli.options import IndexPath, ScopeOptions, named_files
from factloom.cli.terminal import printable


def why(
    index: IndexPath,
    source: Annotated[str, Parameter(name="QUERY|RELATION", help="A query, or a .toml file.")],
    values: Annotated[list[str], Parameter(name="VALUE", help="The row: one for each column.")],
    /,
    *,
    type: Annotated[list[str] | None, Parameter(help="A query's type, as NAME=FILE.")] = None,
    relation: Annotated[list[str] | None, Parameter(help="A query's @NAME, as NAME=FILE.")] = None,
    scope: ScopeOptions | None = None,
) -> None:
    """Explain a row's score, or the step that lost it.

    Example: factloom why wiki.idx capital.toml Peru Lima
    """
    scope = scope or ScopeOptions()
    explanation = factloom.open(index).why(
        source,
        values,
        types=named_files("--type", type),
        relations=named_files("--relation", relation),
        where=scope.where or (),
        tables=not scope.no_tables,
    )
    print(printable(str(explanation)))
