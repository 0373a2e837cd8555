"""A variable or an [entity] at its place in a pattern: which spans it takes, and their values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from factloom.arrays import Array, distinct, joined, ranges
from factloom.index.segment import Segment
from factloom.match.domains import Bindable, Domain
from factloom.mentions import kinds

_ANY_CUT = 255
_ALL_ALLOWED = np.empty(0, bool)
_NO_POSITIONS = np.empty(0, np.int32)


@dataclass(frozen=True)
class Range:
    """The values that a variable may take: a domain, perhaps narrowed by other clauses."""

    domain: Domain
    allowed: Array | None = None  # sorted

    def __reduce__(self) -> tuple[Any, ...]:
        return Range, (self.domain, self.allowed)  # without its tables

    @property
    def is_allowed(self) -> Array:
        """By value, and last for -1. It is empty if the range is not narrowed."""
        return _ALL_ALLOWED if self.allowed is None else self._table

    @cached_property
    def _table(self) -> Array:
        table = np.zeros(self.domain.size + 1, bool)
        table[self.allowed] = True
        return table

    def admits(self, values: Array) -> Array:
        return values >= 0 if self.allowed is None else self._table.take(values)

    @cached_property
    def frequency(self) -> float:
        """Its values' mentions in the index; infinite if it is not narrowed."""
        return np.inf if self.allowed is None else self.domain.frequencies(self.allowed).sum()


class Bound(NamedTuple):
    values: Array
    starts: Array


class Slot:
    """`name` is empty for an [entity]. A part binds only where `cuts_allowed` has its cuts.

    `list_step` is 1 at the end of a pattern, where it binds a list's later members too; -1 at the
    start; and 0 elsewhere.
    """

    def __init__(
        self,
        name: str,
        range: Range,
        binds_pronouns: bool = False,
        cuts_allowed: int = 0,
        list_step: int = 0,
        place: int = 0,
    ) -> None:
        self.name, self.range, self.list_step = name, range, list_step
        self._binds_pronouns = binds_pronouns
        self._cuts = cuts_allowed | kinds.IN_DATE * range.domain.binds_in_dates
        self.rules = np.array([place, self._cuts, list_step, binds_pronouns])  # as in `steps`

    def bindables(self, segment: Segment, cuts: int = _ANY_CUT) -> list[Bindable]:
        """The layers that it takes spans from, beside words with these cuts. None is empty."""
        view = self.range.domain.view(segment)
        taken = [view.mentions]
        if self._cuts & cuts:
            taken.append(view.parts)
        if self._binds_pronouns:
            taken.append(view.pronouns)
        return [bindable for bindable in taken if len(bindable.keys)]

    def anywhere(self, segment: Segment) -> Bound:
        """Every span of the slot's range."""
        found = list(self._spans(segment))
        return Bound(
            joined([bindable.values(spans) for bindable, spans in found]),
            joined([bindable.layer.starts.take(spans) for bindable, spans in found]),
        )

    def edges(self, segment: Segment, at_end: bool) -> Array:
        """In order, the places where a pattern can meet the start, or the end, of its spans."""
        edges = [_NO_POSITIONS]
        for bindable, spans in self._spans(segment):
            if self.list_step and len(bindable.members_after):
                # A pattern reaches a member of a list through the member at its near end.
                behind = bindable.members_before if self.list_step > 0 else bindable.members_after
                steps = self.list_step * behind.take(spans).astype(np.int32)
                spans = np.concatenate([spans, (spans - steps).compress(steps)])
            edges.append((bindable.layer.ends if at_end else bindable.layer.starts).take(spans))
        return distinct(np.concatenate(edges))

    def _spans(self, segment: Segment) -> Iterator[tuple[Bindable, Array]]:
        domain, allowed = self.range.domain, self.range.allowed
        for bindable in self.bindables(segment):
            if allowed is None:
                spans = (bindable.value_of_key >= 0).take(bindable.keys).nonzero()[0]
            else:
                spans = bindable.spans_of_key.gather(domain.keys_of(segment, bindable, allowed))[1]
            if len(bindable.cuts):
                spans = spans.compress(bindable.cuts.take(spans) & (_ANY_CUT - self._cuts) == 0)
            yield bindable, spans


def other_members(bindable: Bindable, spans: Array, rightward: bool) -> tuple[Array, Array]:
    """Where a mention is the near end of a list: its place in `spans`, and each other member."""
    ahead, behind = bindable.members_after, bindable.members_before
    if not rightward:
        ahead, behind = behind, ahead
    ends = (ahead.take(spans) != 0).nonzero()[0]
    near = spans.take(ends)
    is_end = behind.take(near) == 0
    ends, near = ends.compress(is_end), near.compress(is_end)
    counts = ahead.take(near).astype(np.int64)
    owner, members = ranges(near + 1 if rightward else near - counts, counts)
    return ends.take(owner), members
