"""A variable or an [entity] at its place in a pattern: which spans it takes, and their values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from factloom.arrays import Array, distinct, joined, ranges
from factloom.index.segment import Segment
from factloom.match.domains import Bindable, Domain
from factloom.match.edges import edges_of, spans_of
from factloom.mentions import kinds

_ANY_CUT = 255
_ALL_ALLOWED = np.empty(0, np.uint8)
_NO_POSITIONS = np.empty(0, np.int32)


@dataclass(frozen=True)
class Range:
    """The values that a variable may take: a domain, perhaps narrowed by other clauses."""

    domain: Domain
    allowed: Array | None = None  # sorted
    _keys: dict[int, Array] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Range, (self.domain, self.allowed)  # without its tables

    @cached_property
    def allowed_bits(self) -> Array:
        """A bit for each value, which keeps it in the CPU's cache. Empty if it is not narrowed."""
        if self.allowed is None:
            return _ALL_ALLOWED
        bits = np.zeros(self.domain.size // 8 + 1, np.uint8)
        np.bitwise_or.at(bits, self.allowed >> 3, (1 << (self.allowed & 7)).astype(np.uint8))
        return bits

    def keys_in(self, segment: Segment, bindable: Bindable) -> Array:
        """Those of its values. Layers mostly share their keys, and patterns their ranges."""
        values = bindable.value_of_key
        if self.allowed is None:
            return (values >= 0).nonzero()[0]
        if id(values) not in self._keys:  # the domain keeps each such array alive
            self._keys[id(values)] = self.domain.keys_of(segment, bindable, self.allowed)
        return self._keys[id(values)]

    def admits(self, values: Array) -> Array:
        if self.allowed is None:
            return values >= 0
        return (values >= 0) & (self.allowed_bits.take(values >> 3) >> (values & 7) & 1 != 0)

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
        self._cuts = cuts_allowed | kinds.IN_DATE * range.domain.binds_in_dates
        self._cuts |= kinds.PRONOUN * binds_pronouns
        self.rules = np.array([place, self._cuts, list_step])  # as in `steps`

    def bindables(self, segment: Segment, cuts: int = _ANY_CUT) -> list[Bindable]:
        """The layers that it takes spans from, beside words with these cuts. None is empty."""
        view = self.range.domain.view(segment)
        taken = [view.mentions, view.parts] if self._cuts & cuts else [view.mentions]
        return [bindable for bindable in taken if len(bindable.keys)]

    def anywhere(self, segment: Segment) -> Bound:
        """Every span of the slot's range."""
        found = list(self._spans(segment))
        return Bound(
            joined([bindable.values(spans) for bindable, spans in found]),
            joined([bindable.layer.starts[spans] for bindable, spans in found]),
        )

    def edges(self, segment: Segment, at_end: bool, term: int) -> Array:
        """In order, the starts or the ends of its spans that this term stands next to."""
        edges = (
            edges_of(segment.concordance, bindable, spans, self.list_step, at_end, term)
            for bindable, spans in self._spans(segment)
        )
        return distinct(np.concatenate([_NO_POSITIONS, *edges]))

    def _spans(self, segment: Segment) -> Iterator[tuple[Bindable, Array]]:
        for bindable in self.bindables(segment):
            keys = self.range.keys_in(segment, bindable)
            yield bindable, spans_of(segment.concordance, bindable, keys, self._cuts)


def other_members(bindable: Bindable, spans: Array, rightward: bool) -> tuple[Array, Array]:
    """Where a mention is the near end of a list: its place in `spans`, and each other member."""
    ahead, behind = bindable.members_after, bindable.members_before
    if not rightward:
        ahead, behind = behind, ahead
    ends = (ahead[spans] != 0).nonzero()[0]
    near = spans.take(ends)
    is_end = behind[near] == 0
    ends, near = ends.compress(is_end), near.compress(is_end)
    counts = ahead[near].astype(np.int64)
    owner, members = ranges(near + 1 if rightward else near - counts, counts)
    return ends.take(owner), members
