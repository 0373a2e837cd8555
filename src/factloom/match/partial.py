"""Matches of the middle of a pattern, grown one step at a time in either direction."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from factloom.arrays import Array, mixed
from factloom.kernels import kernel
from factloom.match import steps
from factloom.match.collecting import Found
from factloom.match.domains import Domain
from factloom.match.slots import Slot
from factloom.match.steps import FIRST_SLOT, LEFT, RIGHT, SKIPPED, STOP
from factloom.syntax.tree import GAP_WORDS
from factloom.text.interning import intern


class Partial:
    """`table` and `runs` are as in `steps`, and `slots` are those that it has bound, in order."""

    def __init__(
        self, domain: Domain, group: range, terms: Array, positions: Array, runs: Array, width: int
    ) -> None:
        """`terms` and `runs` count segments from the start of their `group`."""
        self._group, self._views, self._size = group, domain.views(group), domain.snapshot.positions
        self._terms, self.runs, self._stops = terms, runs, np.empty(len(runs), np.int64)
        self.table, self.slots = np.empty((FIRST_SLOT, len(positions)), np.int32), list[Slot]()
        self.table[LEFT], self.table[SKIPPED] = positions, 0
        np.add(positions, width, out=self.table[RIGHT])

    def take_words(self, words: range, side: int) -> None:
        self._take(steps.take_words, 0, 1, self._views, self._terms, words.start, words.stop, side)

    def take_wildcard(self, side: int) -> None:
        self._take(steps.take_wildcard, 0, 2, self._views, side)

    def take_gap(self, side: int) -> None:
        self._take(steps.take_gap, 0, GAP_WORDS + 1, self._views, side)

    def take_slot(self, slot: Slot, side: int, spend: Callable[[int], None]) -> None:
        views, children = slot.range.domain.views(self._group), 3
        given = views, self._terms, slot.rules, slot.range.allowed_bits, side
        while not self._take(steps.take_spans, 2, children, *given):
            spend(children * self.table.shape[1])
            children *= 3
        self.slots.append(slot)

    def _take(self, step: kernel[..., int], new_lines: int, children: int, *given: Any) -> bool:
        """False if the matches have more children than that, on average."""
        lines, matches = self.table.shape
        grown = np.empty((lines + new_lines + 1, children * matches + 16), np.int32)
        count = step.sized(self._size)(*given, self.table, self.runs, self._stops, grown)
        if count >= 0:
            self.table = grown[:-1, :count]
        return count >= 0

    def drop_repeats(self) -> None:
        """Several gaps reach the same place in many ways, which would multiply without end."""
        skipped, (left, right, _, *bound) = self.table[SKIPPED], self.table
        runs = np.arange(len(self.runs)).repeat(np.diff(self.runs[:, STOP], prepend=0))
        digests = reduce(mixed, [left, right, *bound], runs)
        numbers, firsts = intern(digests, self._size, expected=len(digests) // 2)
        self.table, self.runs = Found(self.table, self.runs).take(firsts)
        np.minimum.at(self.table[SKIPPED], numbers, skipped)
