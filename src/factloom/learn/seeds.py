"""Makes a draft relation from the user's examples: its header, its columns' kinds, its seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from factloom.errors import LearningError
from factloom.index import vocabulary
from factloom.index.snapshot import Snapshot
from factloom.learn.columns import column_domains, find_rows
from factloom.learn.long_forms import is_stated, stated_form
from factloom.learn.relation import MOST_COLUMNS, Column, Names, RelationModel
from factloom.learn.words import words_like
from factloom.match.domains import any_entity
from factloom.match.lists import Entries, list_domain
from factloom.match.phrases import uses_as_written
from factloom.mentions import kinds
from factloom.text.tokens import string_hashes, terms_of

MOST_SEEDS = 10_000
_MOSTLY = 1.5  # times its mentions
_SEEDS_CHECKED = 10  # for how a column is written, and for nearest names


def is_header(snapshot: Snapshot, rows: Sequence[Names], known_names: Sequence[str]) -> bool:
    """Whether a file's first row names its columns. The index can tell a label from a name."""
    first, others = rows[0], rows[1 : 1 + _SEEDS_CHECKED]
    if {cell.casefold() for cell in first} & {name.casefold() for name in known_names}:
        return True
    if not others:  # only a row of common words, where no columns are named
        is_label = (
            _is_plain_word(snapshot, cell) and _lower_count(snapshot, cell) for cell in first
        )
        return not known_names and all(is_label)
    labels = [[_is_plain_word(snapshot, cell) for cell in row] for row in (first, *others)]
    if all(map(str.islower, first)) and not any(all(map(str.islower, row)) for row in others):
        return True
    if is_stated([any_entity(snapshot)] * len(first), first) and not all(labels[0]):
        return False
    if all(map(all, labels)):  # plain words throughout, such as drug and disease
        phrases = [list_domain(snapshot, ((cell,),)) for cell in first]
        return not is_stated(phrases, first)
    is_common = [
        label and _lower_count(snapshot, cell) > 0
        for label, cell in zip(labels[0], first, strict=True)
    ]
    return all(labels[0]) or any(
        common and not any(row[n] for row in labels[1:]) for n, common in enumerate(is_common)
    )


def looks_misspelt(snapshot: Snapshot, row: Names) -> bool:
    """Whether each cell is no word of the corpus, but is near one of its names."""
    catalogue = snapshot.catalogue
    return all(
        not _lower_count(snapshot, cell) and len(cell) > 2 and catalogue.nearest(cell)
        for cell in row
    )


def _lower_count(snapshot: Snapshot, text: str) -> int:
    """How often the rarest of its words occurs in lower case."""
    hashes = string_hashes(terms_of(text.replace("_", " ")))
    counts = vocabulary.lower_case_uses(snapshot.segments, hashes)
    return int(np.min(counts)) if len(hashes) and not any(map(str.isdigit, text)) else 0


def _is_plain_word(snapshot: Snapshot, cell: str) -> bool:
    [entity] = snapshot.catalogue.find([cell])
    if entity < 0:
        return not cell[:1].isdigit()
    return (
        len(cell) > 2
        and " " not in cell
        and _lower_count(snapshot, cell) > snapshot.catalogue.counts[entity]
    )


def draft_relation(
    snapshot: Snapshot,
    seeds: Sequence[Names],
    headers: Sequence[str],
    types: Mapping[str, Entries | str],
) -> RelationModel:
    """`types` gives a column a list, or the name of a built-in type or label."""
    _check_shape(seeds, headers)
    by_header = {header.casefold(): header for header in headers}
    for name in types:
        if name.casefold() not in by_header:
            raise LearningError(
                f"A type is given for {name}, but the columns are: {', '.join(headers)}."
            )
    given = {by_header[name.casefold()]: type_ for name, type_ in types.items()}
    columns = [
        _column(snapshot, header, [row[n] for row in seeds], given.get(header))
        for n, header in enumerate(headers)
    ]
    draft = RelationModel(tuple(columns), seeds=tuple(dict.fromkeys(seeds)))
    domains, sample = column_domains(snapshot, draft), draft.seeds[:_SEEDS_CHECKED]
    if all(column.type != "name" for column in columns):
        return draft
    is_lost = 2 * sum(is_stated(domains, row) for row in sample) <= len(sample)
    for n, names in enumerate(zip(*sample, strict=True)):
        if is_lost or 2 * sum(name.split()[-1].islower() for name in names) > len(names):
            columns[n] = _as_words(snapshot, columns[n], names)
    return replace(draft, columns=tuple(columns))


def _check_shape(seeds: Sequence[Names], headers: Sequence[str]) -> None:
    if not seeds:
        raise LearningError("There are no seeds. Give about three example rows.")
    if len(seeds) > MOST_SEEDS or len(headers) > MOST_COLUMNS:
        raise LearningError(
            f"There are {len(seeds):,} seeds of {len(headers)} columns, and the limits are "
            f"{MOST_SEEDS:,} and {MOST_COLUMNS}. Keep fewer, or learn a relation for each column."
        )
    if len({header.casefold() for header in headers}) < len(headers):
        raise LearningError(f"Two columns share a name: {', '.join(headers)}. Rename one.")
    for row in seeds:
        if len(row) != len(headers) or not all(row):
            raise LearningError(
                f"The seed {' | '.join(row)} needs one name for each of: {', '.join(headers)}."
            )


def _column(
    snapshot: Snapshot, header: str, names: Sequence[str], given: Entries | str | None
) -> Column:
    if isinstance(given, str):
        return Column(header, type=given)
    if given:  # a seed belongs to its column's type, whether or not the list has it
        absent = [
            n
            for n, value in zip(names, list_domain(snapshot, given).find(names), strict=True)
            if value < 0
        ]
        return Column(header, given + tuple((name,) for name in dict.fromkeys(absent)))
    entities = snapshot.catalogue.find(names)
    found = set(snapshot.catalogue.kinds[entities[entities >= 0]].tolist())
    for name, own_kinds in (
        ("year", {kinds.YEAR}),
        ("date", {kinds.DATE}),
        ("number", {kinds.YEAR, kinds.NUMBER, kinds.QUANTITY}),
        ("name", {kinds.NAME}),
    ):
        if found and found <= own_kinds:
            return Column(header, type=name)
    return Column(header, type="" if found else "name")


def _as_words(snapshot: Snapshot, column: Column, names: Sequence[str]) -> Column:
    """Values that the text mostly writes as plain words need a list of such words."""
    if column.type != "name":
        return column
    entities, as_mentions = snapshot.catalogue.find(names), np.zeros(len(names))
    as_mentions[entities >= 0] = snapshot.catalogue.counts[entities[entities >= 0]]
    # Only `Danish krone` may keep its capital: `Aspirin` is how a cell is typed.
    spellings = [(name.lower(), name if name.split()[-1].islower() else "") for name in names]
    uses = uses_as_written(snapshot, list(chain(*spellings))).reshape(-1, 2)
    as_words = uses.max(axis=1)
    if 2 * (as_words > _MOSTLY * as_mentions).sum() <= (as_words + as_mentions > 0).sum():
        return column
    written = [own[best] for own, best in zip(spellings, uses.argmax(axis=1), strict=True)]
    return Column(column.name, words_like(snapshot, written), grows=True)


def in_long_forms(snapshot: Snapshot, draft: RelationModel, notes: list[str]) -> RelationModel:
    """A seed that is not stated as it was typed may be stated under its names' long forms."""
    domains, seeds = column_domains(snapshot, draft), list(draft.seeds)
    for place, row in enumerate(seeds[:_SEEDS_CHECKED] if len(domains) > 1 else ()):
        if (form := stated_form(domains, row) or row) != row:
            notes.append(f"The seed {' | '.join(row)} is read as {' | '.join(form)}.")
            seeds[place] = form
    return replace(draft, seeds=tuple(dict.fromkeys(seeds)))


def check_names(snapshot: Snapshot, draft: RelationModel, notes: list[str]) -> None:
    """Names each example that the index lacks, and refuses to go on if no seed is left."""
    domains, rows = column_domains(snapshot, draft), draft.known_rows + draft.rejected
    values = find_rows(domains, rows)
    is_absent = values < 0
    for domain, own, is_unknown in zip(domains, values.T, is_absent.T, strict=True):
        is_unknown[own >= 0] = domain.frequencies(own[own >= 0]) == 0
    problems: list[str] = []
    for row, column in zip(*is_absent.nonzero(), strict=True):
        name, role = rows[row][column], "seed" if row < len(draft.known_rows) else "counter-example"
        nearest = snapshot.catalogue.suggestion(name) if len(problems) < _SEEDS_CHECKED else ""
        lack = f"is not in the index.{nearest}"
        if nearest and list_domain(snapshot, ((name,),)).frequencies(np.zeros(1, np.int64))[0]:
            remedy = f"--type {draft.headers[column]}=FILE"
            lack = f"occurs only as plain words. List such values with {remedy}."
        problems.append(f"The {role} {' | '.join(rows[row])} is not used: {name!r} {lack}")
    if is_absent[: len(draft.known_rows)].any(axis=1).all():
        raise LearningError(
            "\n".join(["No seed is usable. Check their spelling, or the index.", *problems])
        )
    notes += problems
