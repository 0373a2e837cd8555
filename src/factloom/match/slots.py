"""A variable or an [entity] at its place in a pattern: which spans it takes, and their values."""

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

    def bindables(self, segment: Segment) -> list[Bindable]:
        view = self.range.domain.view(segment)
        takes_parts = self.cuts_allowed or self.range.domain.binds_in_dates
        parts = [view.parts] if takes_parts else []
        return [view.mentions, *parts, *([view.pronouns] if self.binds_pronouns else [])]

    def beside(self, segment: Segment, edges: Array, rightward: bool) -> Bound:
        """Binds the spans that start, or end, at the edges of partial matches."""
        found: list[Bound] = []
        for bindable in self.bindables(segment):
            layer = bindable.layer
            matches, spans = layer.starting_at(edges) if rightward else layer.ending_at(edges)
            matches, spans = self._well_cut(bindable, matches, spans)
            if len(spans):
                near = edges.take(matches)
                lefts = near if rightward else layer.starts.take(spans)
                rights = layer.ends.take(spans) if rightward and self.needs_end else near
                found.append(self._bind(bindable, spans, matches, lefts, rights))
        return Bound(*map(joined, zip(*found, strict=True))) if found else Bound(*[NONE] * 5)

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
            spans, _ = self._well_cut(bindable, spans, spans)
            lefts = layer.starts.take(spans)
            rights = layer.ends.take(spans) if self.needs_end else lefts
            found.append(self._bind(bindable, spans, spans, lefts, rights))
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
        allowed = self.cuts_allowed | kinds.IN_DATE * self.range.domain.binds_in_dates
        fits = (bindable.cuts.take(spans) & (255 - allowed) == 0).nonzero()[0]
        return matches.take(fits), spans.take(fits)

    def _bind(
        self, bindable: Bindable, spans: Array, matches: Array, lefts: Array, rights: Array
    ) -> Bound:
        starts = lefts
        if self.opens_pattern or self.closes_pattern:
            touched, others = other_members(bindable, spans, rightward=self.closes_pattern)
            if len(touched):
                spans = np.concatenate([spans, others])
                starts = np.concatenate([starts, bindable.layer.starts.take(others)])
                matches, lefts, rights = (
                    np.concatenate([each, each.take(touched)]) for each in (matches, lefts, rights)
                )
        bound = Bound(matches, lefts, rights, bindable.values(spans), starts)
        is_admitted = self.range.admits(bound.values)
        if np.count_nonzero(is_admitted) == len(spans):
            return bound
        kept = is_admitted.nonzero()[0]
        return Bound(*(column.take(kept) for column in bound))


def other_members(bindable: Bindable, spans: Array, rightward: bool) -> tuple[Array, Array]:
    """Where a span is the near end of a list: its place in `spans`, and each other member."""
    ahead, behind = bindable.members_after, bindable.members_before
    if ahead is None or behind is None:
        return spans[:0], spans[:0]
    if not rightward:
        ahead, behind = behind, ahead
    ends = (ahead.take(spans) != 0).nonzero()[0]
    ends = ends[behind[spans[ends]] == 0]
    if not len(ends):
        return ends, ends
    counts = ahead[spans[ends]].astype(np.int64)
    owner, members = ranges(spans[ends] + 1 if rightward else spans[ends] - counts, counts)
    return ends[owner], members
