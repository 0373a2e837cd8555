"""One pass over the mentions that occur together: every place where a tuple could be stated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations, pairwise, permutations
from typing import NamedTuple, Self

import numpy as np

from factloom.arrays import Array, mixed, ranges
from factloom.index.scans import map_segments
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.learn.misreadings import is_misread, is_modifier
from factloom.match.domains import Bindable
from factloom.match.scope import Scope
from factloom.match.slots import Range, Slot, other_members
from factloom.mentions import kinds

WINDOW = 18  # W_max: the most tokens between two values

# What a mention asks of a pattern, besides the cuts of `kinds`: a word on that side, or a `~`.
FIRST_IN_PATTERN, LAST_IN_PATTERN = 16, 32


class Arrangement(NamedTuple):
    """The columns that stand in the sentence, left to right, and the one that is its subject."""

    in_text: tuple[int, ...]
    about: int | None


@dataclass(frozen=True)
class Occurrences:
    """Those of one arrangement in one segment. Each array has one row for each occurrence."""

    segment: Segment
    arrangement: Arrangement
    sentences: Array
    values: Array  # by column
    starts: Array  # by place in the sentence, as are the next two
    ends: Array
    demands: Array
    lists: Array  # equal for occurrences that differ only in the member of one list or cell

    def __len__(self) -> int:
        return len(self.sentences)

    def take(self, chosen: Array) -> Self:
        arrays = self.sentences, self.values, self.starts, self.ends, self.demands, self.lists
        return type(self)(self.segment, self.arrangement, *(array[chosen] for array in arrays))


class _Spans(NamedTuple):
    starts: Array  # sorted
    ends: Array
    values: Array
    demands: Array
    heads: Array  # where its list starts, or else it


def arrangements(width: int) -> Iterator[Arrangement]:
    for about in (None, *range(width)):
        in_text = [column for column in range(width) if column != about]
        if in_text:
            yield from (Arrangement(order, about) for order in permutations(in_text))


def find_occurrences(
    snapshot: Snapshot, columns: Sequence[Range], scope: Scope, *, with_misread: bool = False
) -> list[Occurrences]:
    narrowest = min(columns, key=lambda column: (column.frequency, column.domain.size))
    scan = partial(_occurrences_in, snapshot, columns, narrowest, scope, with_misread)
    return [each for found in map_segments(snapshot, scan) for each in found]


def _occurrences_in(
    snapshot: Snapshot,
    columns: Sequence[Range],
    narrowest: Range,
    scope: Scope,
    with_misread: bool,
    segment: Segment,
) -> list[Occurrences]:
    sentences = _sentences_of(segment, narrowest)
    if (admitted := scope.admits(snapshot, segment, sentences)) is not None:
        sentences = sentences[admitted]
    spans = [_spans_in(segment, column, sentences) for column in columns]
    found = [_arrange(segment, columns, spans, each) for each in arrangements(len(columns))]
    if not with_misread:
        found = [
            o.take(~is_misread(segment, o.starts, o.arrangement.about is not None)) for o in found
        ]
    return [occurrences for occurrences in found if len(occurrences)]


def _sentences_of(segment: Segment, column: Range) -> Array:
    """Those that mention one of the column's values, or whose document is about one."""
    slot = Slot("", column, binds_pronouns=True, cuts_allowed=kinds.CUT_LEFT | kinds.CUT_RIGHT)
    subjects = column.domain.view(segment).subjects(np.arange(len(segment.is_live)))
    is_chosen = column.admits(subjects)[segment.sentence_documents]
    is_chosen[segment.sentences.last_up_to(slot.anywhere(segment).starts)] = True
    return is_chosen.nonzero()[0]


def _spans_in(segment: Segment, column: Range, sentences: Array) -> _Spans:
    view, parts = column.domain.view(segment), []
    bounds = segment.sentences.starts[sentences] - 1, segment.sentences.ends[sentences]

    def within(bindable: Bindable) -> Array:
        before, last = map(bindable.layer.last_up_to, bounds)
        return ranges(before + 1, last - before)[1]

    def admitted(bindable: Bindable, spans: Array) -> Array:
        return column.admits(bindable.values(spans)).nonzero()[0]

    def add(bindable: Bindable, touched: Array, members: Array, demands: Array | int) -> None:
        layer, before = bindable.layer, bindable.members_before
        starts, ends = layer.starts[touched], layer.ends[touched]
        heads = layer.starts[members - before[members]] if len(before) else starts
        demands = np.broadcast_to(demands, len(members)).astype(np.uint8)
        parts.append((starts, ends, bindable.values(members), demands, heads))

    mentions, inner, cuts = within(view.mentions), within(view.parts), segment.part_cuts
    own, layer = mentions[admitted(view.mentions, mentions)], view.mentions.layer
    leans = is_modifier(segment, layer.starts[own], layer.ends[own])
    add(view.mentions, own, own, kinds.CUT_RIGHT * leans)
    if not column.domain.binds_in_dates:
        inner = inner[cuts[inner] != kinds.IN_DATE]
    inner = inner[admitted(view.parts, inner)]
    add(view.parts, inner, inner, cuts[inner] & (kinds.CUT_LEFT | kinds.CUT_RIGHT | kinds.PRONOUN))
    for rightward, demand in ((True, LAST_IN_PATTERN), (False, FIRST_IN_PATTERN)):
        touched, members = other_members(view.mentions, mentions, rightward)
        kept = admitted(view.mentions, members)
        add(view.mentions, mentions[touched[kept]], members[kept], demand)
    spans = _Spans(*map(np.concatenate, zip(*parts, strict=True)))
    order = spans.starts.argsort(kind="stable")
    return _Spans(*(array[order] for array in spans))


def _arrange(
    segment: Segment, columns: Sequence[Range], spans: Sequence[_Spans], arrangement: Arrangement
) -> Occurrences:
    in_text, about = arrangement
    own = [spans[column] for column in in_text]
    chosen = [np.arange(len(own[0].starts))]  # by place in the sentence: which of its spans
    sentences = segment.sentences.last_up_to(own[0].starts)
    subjects = sentences
    if about is not None:
        subjects = (
            columns[about].domain.view(segment).subjects(segment.sentence_documents[sentences])
        )
        kept = columns[about].admits(subjects).nonzero()[0]
        chosen, sentences, subjects = [kept], sentences[kept], subjects[kept]
    for previous, following in pairwise(own):
        ends = previous.ends[chosen[-1]]
        reach = np.minimum(ends + WINDOW + 1, segment.sentences.ends[sentences])
        first = following.starts.searchsorted(ends)
        counts = following.starts.searchsorted(reach) - first
        owner, nexts = ranges(first, counts * (previous.demands[chosen[-1]] != LAST_IN_PATTERN))
        fits = following.demands[nexts] != FIRST_IN_PATTERN
        owner = owner[fits]
        chosen = [*(places[owner] for places in chosen), nexts[fits]]
        sentences, subjects = sentences[owner], subjects[owner]

    def by_place(field: str) -> Array:
        return np.stack([getattr(s, field)[at] for s, at in zip(own, chosen, strict=True)], axis=1)

    values = np.empty((len(sentences), len(columns)), np.int64)
    values[:, in_text] = by_place("values")
    if about is not None:
        values[:, about] = subjects
    identities = [c.domain.identities(values[:, n]) for n, c in enumerate(columns)]
    is_apart = np.ones(len(sentences), bool)
    for one, other in combinations(identities, 2):
        is_apart &= one != other
    arrays = (
        *map(by_place, ("starts", "ends", "demands")),
        _lists(segment, sentences, by_place("heads")),
    )
    narrow = sentences.astype(np.int32), values.astype(np.int32)  # there may be tens of millions
    return Occurrences(segment, arrangement, *narrow, *arrays).take(is_apart)


def _lists(segment: Segment, sentences: Array, heads: Array) -> Array:
    documents = segment.sentence_documents[sentences]
    lists = reduce(mixed, heads.T, segment.document_ids[documents])
    cells = segment.sentence_is_cell[sentences].nonzero()[0]
    places = segment.arrays["cell.sentences"].searchsorted(sentences[cells])
    address = (segment.arrays[f"cell.{name}"][places] for name in ("tables", "rows", "columns"))
    lists[cells] = reduce(mixed, address, segment.document_ids[documents[cells]])
    return lists
