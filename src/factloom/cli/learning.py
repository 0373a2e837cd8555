"""The commands that learn from examples, and reuse what was learned."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import factloom
from factloom.cli.options import Cutoff, IndexPath, Scheduler, ScopeOptions, named_files
from factloom.cli.output import OutputOptions
from factloom.cli.pattern_table import print_patterns
from factloom.cli.terminal import counted, note, progress_bar

RelationPath = Annotated[Path, Parameter(name="RELATION", help="A file that learn --save wrote.")]


@Parameter(name="*", group="Learning")
@dataclass(frozen=True)
class LearningOptions:
    type: Annotated[
        list[str] | None,
        Parameter(help="A column's list, as COLUMN=FILE; or COLUMN=TYPE, for year or a category."),
    ] = None
    counter_examples: Annotated[
        Path | None, Parameter(name="--not", help="A file of rows that are wrong.")
    ] = None
    columns: Annotated[
        str | None, Parameter(help="Names for the columns, with commas, if SEEDS has no header.")
    ] = None
    cardinality: Annotated[
        str | None,
        Parameter(help="one-one, many-one, one-many or many-many. The default is to estimate it."),
    ] = None
    method: Annotated[
        str | None, Parameter(help="contrast (the default), dual-combine, dual-ext or dual-sch.")
    ] = None
    set: Annotated[
        list[str] | None, Parameter(help="A setting of the paper's methods, as NAME=VALUE.")
    ] = None


@Parameter(name="*", group="Search engine")
@dataclass(frozen=True)
class EngineOptions:
    engine: Annotated[
        str | None,
        Parameter(
            help="Fetch documents into INDEX from mediawiki=URL, opensearch=URL, "
            "elasticsearch=URL, searxng=URL or brave."
        ),
    ] = None
    max_queries: Annotated[int, Parameter(help="The most pages of results to ask it for.")] = (
        factloom.Engine.queries
    )
    max_documents: Annotated[int, Parameter(help="The most documents to take from it.")] = (
        factloom.Engine.documents
    )


def _open(
    index: Path, options: EngineOptions | None, scheduler: str | None
) -> tuple[factloom.Index, factloom.Engine | None]:
    if options is None or options.engine is None:
        return factloom.open(index, scheduler=scheduler), None
    engine = factloom.Engine(options.engine, options.max_queries, options.max_documents)
    note(f"Searching {engine}")
    return factloom.open(engine.open(index).path, scheduler=scheduler), engine


def learn(
    index: IndexPath,
    seeds: Annotated[
        Path,
        Parameter(name="SEEDS", help="About three example rows, or a relation to learn again."),
    ],
    /,
    *,
    save: Annotated[Path | None, Parameter(help="Write the relation to this .toml file.")] = None,
    cutoff: Cutoff = "auto",
    learning: LearningOptions | None = None,
    scheduler: Scheduler = None,
    remote: EngineOptions | None = None,
    scope: ScopeOptions | None = None,
    output: OutputOptions | None = None,
) -> None:
    """Learn a table from a few example rows.

    Example: factloom learn wiki.idx capitals.csv --save capital.toml
    """
    learning, scope, output = (
        learning or LearningOptions(),
        scope or ScopeOptions(),
        output or OutputOptions(),
    )
    output.spare(seeds, learning.counter_examples, *learning.type or ())
    if save:
        _check_replaceable(save, seeds)
    opened, engine = _open(index, remote, scheduler)
    with progress_bar() as progress:
        relation = opened.learn(
            seeds,
            [name.strip() for name in learning.columns.split(",")] if learning.columns else None,
            types=named_files("--type", learning.type),
            counter_examples=learning.counter_examples or (),
            method=learning.method,
            cardinality=learning.cardinality,
            settings=named_files("--set", learning.set),
            engine=engine,
            where=scope.where or (),
            tables=not scope.no_tables,
            progress=progress,
        )
    if save:
        relation.save(save)
        note(f"Wrote {save}: {counted(len(relation.patterns), 'pattern')}.")
    output.show(relation.table(cutoff=cutoff, **output.selection))


def _check_replaceable(save: Path, seeds: Path) -> None:
    """Saving must not cost the user a seed file, or decisions that this run knows nothing of."""
    if save.suffix.lower() != ".toml" or not save.parent.is_dir():
        raise factloom.LearningError(
            f"--save {save}: give a name that ends in .toml, in a folder that exists."
        )
    if save.exists() and save.stat().st_size and not (seeds.exists() and save.samefile(seeds)):
        old = factloom.Relation.load(save).model
        if (
            old.accepted
            or old.accepted_patterns
            or old.rejected_patterns
            or old.same
            or old.rejected
        ):
            raise factloom.LearningError(
                f"{save} holds decisions that saving would lose. To learn from them, give it in "
                "place of the seeds; or save under another name."
            )


def extract(
    index: IndexPath,
    relation: RelationPath,
    /,
    *,
    names: Annotated[
        Path | None, Parameter(name="--for", help="Fill in only this list of the first column.")
    ] = None,
    cutoff: Cutoff = "auto",
    scheduler: Scheduler = None,
    remote: EngineOptions | None = None,
    scope: ScopeOptions | None = None,
    output: OutputOptions | None = None,
) -> None:
    """Find the rows of a saved relation, in the same index or another.

    Example: factloom extract other.idx capital.toml
    """
    scope, output = scope or ScopeOptions(), output or OutputOptions()
    output.spare(relation, names)
    opened, engine = _open(index, remote, scheduler)
    with progress_bar() as progress:
        rows = opened.extract(
            relation,
            engine=engine,
            names=names,
            cutoff=cutoff,
            where=scope.where or (),
            tables=not scope.no_tables,
            progress=progress,
            **output.selection,
        )
    output.show(rows)


def patterns(
    relation: RelationPath,
    /,
    *,
    by: Annotated[Literal["f", "precision", "recall"], Parameter(help="The ranking.")] = "f",
    search: Annotated[bool, Parameter(help="Show the search patterns of a dual method.")] = False,
    limit: Annotated[int | None, Parameter(help="The most patterns. A terminal gets 20.")] = None,
    format: Annotated[
        Literal["table", "csv", "jsonl"] | None, Parameter(help="A pipe gets csv by default.")
    ] = None,
) -> None:
    """Show a relation's patterns, with their precision and recall.

    Example: factloom patterns capital.toml
    """
    loaded = factloom.Relation.load(relation)
    ranked = sorted(
        loaded.search_patterns if search else loaded.patterns, key=lambda p: -getattr(p, by)
    )
    print_patterns(ranked, format or ("table" if sys.stdout.isatty() else "csv"), limit)


def expand(
    index: IndexPath,
    names: Annotated[list[str], Parameter(name="NAME", help="A few names of one kind.")],
    /,
    *,
    kind: Annotated[
        str, Parameter(help="What they are, such as river: a hint, and the header.")
    ] = "name",
    cutoff: Cutoff = "auto",
    output: OutputOptions | None = None,
) -> None:
    """Grow a few names into a ranked set of their like.

    Example: factloom expand wiki.idx Canada Japan Peru
    """
    output = output or OutputOptions()
    with progress_bar() as progress:
        rows = factloom.open(index).expand(
            names, type_name=kind, cutoff=cutoff, progress=progress, **output.selection
        )
    output.show(rows)
