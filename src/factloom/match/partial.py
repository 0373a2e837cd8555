"""Matches of the middle of a pattern, grown one step at a time in either direction."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from factloom.arrays import Array, mixed
from factloom.index.segment import Segment
from factloom.match import steps
from factloom.match.domains import Bindable
from factloom.match.slots import Slot
from factloom.match.steps import FIRST_SLOT, SKIPPED
from factloom.syntax.tree import GAP_WORDS
from factloom.text.interning import intern


class Partial:
    """`table` is as in `steps`, and `slots` are those that it has bound, in order."""

    def __init__(self, segment: Segment, positions: Array, width: int) -> None:
        self._segment, self._text, self._size = segment, segment.concordance, len(segment.words)
        self.table, self.slots = np.empty((FIRST_SLOT, len(positions)), np.int32), list[Slot]()
        steps.open_matches.sized(self._size)(positions, width, self.table)

    def take_words(self, terms: Array, words: range, side: int) -> None:
        grown, take = self._room(0, 1), steps.take_words.sized(self._size)
        count = take(self._text, terms, words.start, words.stop, side, self.table, grown)
        self.table = grown[:-1, :count]

    def take_wildcard(self, side: int) -> None:
        grown, take = self._room(0, 2), steps.take_wildcard.sized(self._size)
        count = take(self._text, self._segment.mentions, side, self.table, grown)
        self.table = grown[:-1, :count]

    def take_gap(self, side: int) -> None:
        grown = self._room(0, GAP_WORDS + 1)
        count = steps.take_gap.sized(self._size)(self._text, side, self.table, grown)
        self.table = grown[:-1, :count]

    def take_slot(
        self, slot: Slot, bindables: list[Bindable], side: int, spend: Callable[[int], None]
    ) -> None:
        take = steps.take_spans.sized(self._size)
        rules = slot.range.is_allowed, slot.bad_cuts, slot.list_step, side, self.table
        grown, count = self._room(2, len(bindables) + 1), 0
        for number, spans in enumerate(bindables):
            # Each later layer needs room for one span a match.
            room = grown.shape[1] - (len(bindables) - number - 1) * self.table.shape[1]
            while (made := take(spans, *rules, grown[:, count:room])) < 0:
                spend(room)
                grown, room = np.hstack([grown, grown]), room + grown.shape[1]
            count += made
        self.table = grown[:-1, :count]
        self.slots.append(slot)

    def copy(self, lines: Array, is_kept: Array, into: Array) -> int:
        places = np.empty(self.table.shape[1], np.int32)
        return steps.copy_matches.sized(self._size)(self.table, lines, is_kept, places, into)

    def _room(self, new_lines: int, children: int) -> Array:
        lines, matches = self.table.shape
        return np.empty((lines + new_lines + 1, children * matches + 1), np.int32)

    def drop_repeats(self) -> None:
        """Several gaps reach the same place in many ways, which would multiply without end."""
        skipped, (left, right, _, *bound) = self.table[SKIPPED], self.table
        digests = reduce(mixed, bound, mixed(left, right))
        numbers, firsts = intern(digests, self._size, expected=len(digests) // 2)
        self.table = self.table.take(firsts, axis=1)
        np.minimum.at(self.table[SKIPPED], numbers, skipped)
