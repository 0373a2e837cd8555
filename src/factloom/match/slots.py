"""A variable or an [entity] at its place in a pattern: which spans it takes, and their values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from factloom.arrays import NONE, Array, distinct, joined, ranges
from factloom.index.segment import Segment
from factloom.match.domains import Bindable, Domain
from factloom.mentions import kinds


@dataclass(frozen=True)
class Range:
    """The values that a variable may take: a domain, perhaps narrowed by other clauses."""

    domain: Domain
    allowed: Array | None = None  # sorted

    def __reduce__(self) -> tuple[Any, ...]:
        return Range, (self.domain, self.allowed)  # without its tables

    @cached_property
    def _is_allowed(self) -> Array:
        table = np.zeros(self.domain.size + 1, bool)
        table[self.allowed] = True
        return table

    def admits(self, values: Array) -> Array:
        return values >= 0 if self.allowed is None else self._is_allowed.take(values)

    @cached_property
    def frequency(self) -> float:
        """Its values' mentions in the index; infinite if it is not narrowed."""
        return np.inf if self.allowed is None else self.domain.frequencies(self.allowed).sum()


class Bound(NamedTuple):
    """Each way to bind a slot: the match that it extends, the match's new edges, and the value."""

    matches: Array
    lefts: Array
    rights: Array
    values: Array
    starts: Array  # of the value's own mention, which in a list is not where the pattern touches


@dataclass(frozen=True)
class Slot:
    name: str  # empty for an [entity]
    range: Range
    binds_pronouns: bool = False
    cuts_allowed: int = 0  # a part binds only where a word of the pattern adjoins its cut
    opens_pattern: bool = False
    closes_pattern: bool = False
    needs_end: bool = True  # whether anything reads where its span ends

    @property
    def _cuts(self) -> int:
        return self.cuts_allowed | kinds.IN_DATE * self.range.domain.binds_in_dates

    def bindables(self, segment: Segment) -> list[Bindable]:
        view = self.range.domain.view(segment)
        parts = [view.parts] if self._cuts else []
        return [view.mentions, *parts, *([view.pronouns] if self.binds_pronouns else [])]

    def beside(self, segment: Segment, edges: Array, rightward: bool) -> Bound:
        """Binds the spans that start, or end, at the edges of partial matches."""
        found: list[Bound] = []
        located = self._starting(segment, edges) if rightward else self._ending(segment, edges)
        for bindable, matches, spans in located:
            matches, spans = self._well_cut(bindable, matches, spans)
            if len(spans):
                found.append(self._bind(bindable, matches, spans, edges if rightward else None))
        return Bound(*map(joined, zip(*found, strict=True))) if found else Bound(*[NONE] * 5)

    def _starting(self, segment: Segment, edges: Array) -> Iterator[tuple[Bindable, Array, Array]]:
        for bindable in self.bindables(segment):
            yield bindable, *bindable.layer.starting_at(edges)

    def _ending(self, segment: Segment, edges: Array) -> Iterator[tuple[Bindable, Array, Array]]:
        spans, overhangs = segment.mentions.last_opened(edges)
        for bindable in self.bindables(segment):
            if bindable.layer is segment.mentions:
                matches = (overhangs == 0).nonzero()[0]
                yield bindable, matches, spans.take(matches)
            elif bindable.cuts is None:
                yield bindable, *bindable.layer.ending_at(edges)
            else:
                # A part lies within a mention, and ends with it only if it is cut on the left.
                may_share_end = self._cuts & (kinds.CUT_LEFT | kinds.IN_DATE)
                if len(within := (overhangs >= (0 if may_share_end else 1)).nonzero()[0]):
                    matches, parts = bindable.layer.ending_at(edges.take(within))
                    yield bindable, within.take(matches), parts

    def anywhere(
        self, segment: Segment, before: int | None = None, after: int | None = None
    ) -> Bound:
        """Binds every span of the slot's range, or those with the given terms beside them."""
        found = []
        for bindable in self.bindables(segment):
            layer = bindable.layer
            if self.range.allowed is None:
                spans = np.arange(len(layer))
            else:
                keys = self.range.domain.keys_of(segment, bindable, self.range.allowed)
                spans = bindable.spans_of_key.gather(keys)[1]
                spans = self._with_list_ends(bindable, spans).astype(np.int64)
            if before is not None:
                spans = spans.compress(segment.terms_at(layer.starts.take(spans) - 1) == before)
            if after is not None:
                spans = spans.compress(segment.terms_at(layer.ends.take(spans)) == after)
            found.append(self._bind(bindable, *self._well_cut(bindable, spans, spans)))
        return Bound(*map(joined, zip(*found, strict=True)))

    def _with_list_ends(self, bindable: Bindable, spans: Array) -> Array:
        """A pattern may reach a member of a list through the member at its end."""
        if self.closes_pattern and bindable.members_before is not None:
            ends = spans - bindable.members_before.take(spans)
        elif self.opens_pattern and bindable.members_after is not None:
            ends = spans + bindable.members_after.take(spans)
        else:
            return spans
        return distinct(np.concatenate([spans, ends[ends != spans]]))

    def _well_cut(self, bindable: Bindable, matches: Array, spans: Array) -> tuple[Array, Array]:
        if bindable.cuts is None or not len(spans):
            return matches, spans
        fits = (bindable.cuts.take(spans) & (255 - self._cuts) == 0).nonzero()[0]
        return matches.take(fits), spans.take(fits)

    def _bind(
        self, bindable: Bindable, matches: Array, spans: Array, edges: Array | None = None
    ) -> Bound:
        """`edges`, by match, spare looking up where the spans start."""
        layer, members, direct = bindable.layer, spans, len(spans)
        if self.opens_pattern or self.closes_pattern:
            touched, others = other_members(bindable, spans, rightward=self.closes_pattern)
            if len(touched):
                members = np.concatenate([spans, others])
                matches = np.concatenate([matches, matches.take(touched)])
                spans = np.concatenate([spans, spans.take(touched)])
        values = bindable.values(members)
        kept = self.range.admits(values).nonzero()[0]
        if len(kept) < len(values):
            matches, spans, values = matches.take(kept), spans.take(kept), values.take(kept)
        starts = lefts = layer.starts.take(spans) if edges is None else edges.take(matches)
        if len(members) > direct:
            direct = int(kept.searchsorted(direct))
            starts = np.concatenate([lefts[:direct], layer.starts.take(members[kept[direct:]])])
        rights = layer.ends.take(spans) if self.needs_end else lefts
        return Bound(matches, lefts, rights, values, starts)


def other_members(bindable: Bindable, spans: Array, rightward: bool) -> tuple[Array, Array]:
    """Where a span is the near end of a list: its place in `spans`, and each other member."""
    ahead, behind = bindable.members_after, bindable.members_before
    if ahead is None or behind is None:
        return spans[:0], spans[:0]
    if not rightward:
        ahead, behind = behind, ahead
    ends = (ahead.take(spans) != 0).nonzero()[0]
    near = spans.take(ends)
    is_end = behind.take(near) == 0
    ends, near = ends.compress(is_end), near.compress(is_end)
    if not len(ends):
        return ends, ends
    counts = ahead.take(near).astype(np.int64)
    owner, members = ranges(near + 1 if rightward else near - counts, counts)
    return ends.take(owner), members
