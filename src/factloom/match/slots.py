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
        return values >= 0 if self.allowed is None else self._is_allowed[values]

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
            if len(spans):
                found.append(self._bind(bindable, matches, spans))
        return Bound(*map(joined, zip(*found, strict=True))) if found else Bound(*[NONE] * 5)

    def anywhere(self, segment: Segment) -> Bound:
        """Binds every span of the slot's range, to start matches from."""
        found = []
        for bindable in self.bindables(segment):
            if self.range.allowed is None:
                spans = np.arange(len(bindable.layer))
            else:
                keys = self.range.domain.keys_of(segment, bindable, self.range.allowed)
                spans = bindable.spans_of_key.gather(keys)[1].astype(np.int64)
                spans = self._with_list_ends(bindable, spans)
            found.append(self._bind(bindable, spans, spans))
        return Bound(*map(joined, zip(*found, strict=True)))

    def _with_list_ends(self, bindable: Bindable, spans: Array) -> Array:
        """A pattern may reach a member of a list through the member at its end."""
        if self.closes_pattern and bindable.members_before is not None:
            return distinct(np.concatenate([spans, spans - bindable.members_before[spans]]))
        if self.opens_pattern and bindable.members_after is not None:
            return distinct(np.concatenate([spans, spans + bindable.members_after[spans]]))
        return spans

    def _bind(self, bindable: Bindable, matches: Array, spans: Array) -> Bound:
        if bindable.cuts is not None:
            allowed = self.cuts_allowed | kinds.IN_DATE * self.range.domain.binds_in_dates
            fits = (bindable.cuts[spans] & (255 - allowed) == 0).nonzero()[0]
            matches, spans = matches[fits], spans[fits]
        members = spans
        if self.opens_pattern or self.closes_pattern:
            touched, others = other_members(bindable, spans, rightward=self.closes_pattern)
            if len(touched):
                matches = np.concatenate([matches, matches[touched]])
                members = np.concatenate([spans, others])
                spans = np.concatenate([spans, spans[touched]])
        values, is_own = bindable.values(members), members is spans
        kept, layer = self.range.admits(values).nonzero()[0], bindable.layer
        if len(kept) < len(values):
            matches, spans, members, values = (
                matches[kept],
                spans[kept],
                members[kept],
                values[kept],
            )
        lefts = layer.starts.take(spans)
        starts = lefts if is_own else layer.starts.take(members)
        return Bound(matches, lefts, layer.ends.take(spans), values, starts)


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
