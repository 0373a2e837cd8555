"""The commands that make and look after an index."""

import json as json_format
import time
from dataclasses import asdict, dataclass
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import factloom
from factloom.cli.options import IndexPath, Scheduler
from factloom.cli.terminal import counted, listed, note, printable, progress_bar

if TYPE_CHECKING:
    from factloom.index.building import Changes
    from factloom.index.upkeep import Info

_TYPES_SHOWN = 10


@Parameter(name="*", group="Fields of a record")
@dataclass(frozen=True)
class FieldOptions:
    text_field: Annotated[str, Parameter(help="The field that holds the text.")] = "text"
    title_field: Annotated[str, Parameter(help="The field that holds the title.")] = "title"
    url_field: Annotated[str, Parameter(help="The field that holds the URL.")] = "url"
    id_field: Annotated[str, Parameter(help="The field that holds the id.")] = "id"


def index(
    index: IndexPath,
    inputs: Annotated[list[str], Parameter(name="INPUT", help="Files, folders or URLs.")],
    /,
    *,
    jobs: Annotated[int | None, Parameter(help="Cores to use. The default is all.")] = None,
    scheduler: Scheduler = None,
    skip_bad: Annotated[bool, Parameter(help="Go on past bad input, and count it.")] = False,
    fields: FieldOptions | None = None,
) -> None:
    """Create an index, or add new and changed documents to it.

    Example: factloom index wiki.idx simplewiki.jsonl
    """
    from pathlib import Path

    from factloom.sources.files import is_url

    started = time.perf_counter()
    sources = [given if is_url(given) else Path(given) for given in inputs]
    with progress_bar() as progress:
        built = factloom.build(
            index,
            sources,
            jobs=jobs,
            scheduler=scheduler,
            skip_bad=skip_bad,
            progress=progress,
            **asdict(fields or FieldOptions()),
        )
    assert built.changes is not None
    _report(built.changes, time.perf_counter() - started)
    note(f"{index} holds {_contents(built.info())}.")


def _report(changes: Changes, seconds: float) -> None:
    from factloom.sources.document import CLEANED

    counts = {what: getattr(changes, what) for what in ("replaced", "unchanged", "removed")}
    others = (f"{count:,} {what}" for what, count in counts.items() if count)
    note(f"{listed([counted(changes.added, 'document') + ' added', *others])} in {seconds:.1f} s.")
    for reason, count in changes.skipped.most_common():
        first = changes.first_skipped.get(reason)
        is_cleaned = reason.startswith(CLEANED)
        what = (
            f"{counted(count, 'document')} {reason}"
            if is_cleaned
            else f"Skipped {count:,}: {reason}"
        )
        note(f"{what}{f' (first: {first})' if first else ''}.")
    note(*(f"  {error}" for error in changes.errors))


def _contents(info: Info) -> str:
    return listed(
        [
            counted(info.documents, "document"),
            counted(info.redirects, "redirect") if info.redirects else "",
            counted(info.tokens, "token"),
            counted(info.mentions, "mention"),
            counted(info.entities, "entity", "entities"),
            counted(info.tables, "table"),
        ]
    )


def info(
    index: IndexPath,
    /,
    *,
    json: Annotated[bool, Parameter(help="Print one JSON object, with every type.")] = False,
) -> None:
    """Show what an index holds.

    Example: factloom info wiki.idx
    """
    facts = asdict(factloom.open(index).info())
    if json:
        print(json_format.dumps(facts))
        return
    types = facts["types"]
    commonest = (f"{name} ({count:,})" for name, count in islice(types.items(), _TYPES_SHOWN))
    more = f"and {len(types) - _TYPES_SHOWN:,} more" if len(types) > _TYPES_SHOWN else ""
    facts |= {"fields": listed(facts["fields"]), "types": listed([*commonest, more])}
    for name, value in facts.items():
        print(
            f"{name:<10} {f'{value:,}' if isinstance(value, int) else printable(value) or 'none'}"
        )


def check(index: IndexPath, /) -> None:
    """Verify every byte of an index against its checksums.

    Example: factloom check wiki.idx
    """
    factloom.open(index).check()
    note(f"{index} is intact.")


def remove(
    index: IndexPath,
    sources: Annotated[
        list[str], Parameter(name="SOURCE", help="Documents' URLs, or indexed files or folders.")
    ],
    /,
) -> None:
    """Remove documents from an index.

    Example: factloom remove wiki.idx simplewiki.jsonl
    """
    note(f"Removed {counted(factloom.open(index).remove(sources), 'document')}.")
