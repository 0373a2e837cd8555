"""The commands that ask with patterns."""

from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

import factloom
from factloom.cli.options import Cutoff, IndexPath, Scheduler, ScopeOptions, named_files
from factloom.cli.output import OutputOptions
from factloom.cli.terminal import counted, note, progress_bar
from factloom.query.ranking import DEFAULT_RANK

_SUGGESTIONS_SHOWN = 10


@Parameter(name="*", group="Query")
@dataclass(frozen=True)
class QueryOptions:
    type: Annotated[list[str] | None, Parameter(help="A type's list, as NAME=FILE.")] = None
    relation: Annotated[
        list[str] | None, Parameter(help="A saved relation for @NAME($a, $b), as NAME=FILE.")
    ] = None
    rank: Annotated[str, Parameter(help="The score: confidence, or TextJoiner's l, all or r.")] = (
        DEFAULT_RANK
    )
    infer: Annotated[
        bool, Parameter(help="Add likely rows that no sentence matches. Needs `factloom vectors`.")
    ] = False


def query(
    index: IndexPath,
    text: Annotated[
        str, Parameter(name="QUERY", help="Patterns or a marked-up sentence, in single quotes.")
    ],
    /,
    *,
    cutoff: Cutoff = "none",
    explain: Annotated[bool, Parameter(help="Show each clause's rows and time.")] = False,
    suggest: Annotated[bool, Parameter(help="Propose further patterns for the query.")] = False,
    scheduler: Scheduler = None,
    options: QueryOptions | None = None,
    scope: ScopeOptions | None = None,
    output: OutputOptions | None = None,
) -> None:
    """Find the rows that match a query.

    Example: factloom query wiki.idx '"$city is the capital of $country"'
    """
    options, scope = options or QueryOptions(), scope or ScopeOptions()
    opened, output = factloom.open(index, scheduler=scheduler), output or OutputOptions()
    output.spare(*options.type or (), *options.relation or ())
    given: dict[str, Any] = {
        "types": named_files("--type", options.type),
        "relations": named_files("--relation", options.relation),
        "where": scope.where or (),
        "tables": not scope.no_tables,
    }
    ranking: dict[str, Any] = {"rank": options.rank, "infer": options.infer, "cutoff": cutoff}
    output.show(opened.query(text, explain=explain, **ranking, **given, **output.selection))
    if suggest:
        patterns = opened.suggest(text, **given)[:_SUGGESTIONS_SHOWN]
        note("Patterns to add with OR:" if patterns else "The rows suggest no further pattern.")
        for pattern in patterns:
            quality = f"precision {pattern.precision:.2f}, recall {pattern.recall:.2f}"
            note(f"  {pattern.query}", f"      {quality}: {pattern.example}")


def vectors(
    index: IndexPath,
    /,
    *,
    dimensions: Annotated[int, Parameter(help="The length of a vector.")] = 100,
    epochs: Annotated[
        int | None, Parameter(help="Passes over the text. By default, more for less text.")
    ] = None,
    seed: Annotated[int, Parameter(help="The same seed gives the same vectors.")] = 0,
    jobs: Annotated[int, Parameter(help="Cores to use. With several, runs differ.")] = 1,
) -> None:
    """Train the entity vectors that --infer needs.

    Example: factloom vectors wiki.idx
    """
    with progress_bar() as progress:
        count = factloom.open(index).train_vectors(
            dimensions=dimensions, epochs=epochs, seed=seed, jobs=jobs, progress=progress
        )
    note(f"{index} has vectors for {counted(count, 'entity', 'entities')}.")
