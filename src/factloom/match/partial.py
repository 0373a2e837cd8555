"""Matches of the middle of a pattern, grown one element at a time in either direction."""

import numpy as np

from factloom.arrays import Array, Groups, packed
from factloom.index.layer import starting_any
from factloom.index.segment import Segment
from factloom.match.slots import Slot
from factloom.syntax.tree import GAP_WORDS

LEFT, RIGHT = 0, 1


class Partial:
    """The columns are each match's two edges, then each bound slot's value and start."""

    def __init__(self, segment: Segment, columns: list[Array], slots: list[Slot]) -> None:
        self.segment, self.columns, self.slots = segment, columns, slots

    def __len__(self) -> int:
        return len(self.columns[LEFT])

    def _keep(self, matches: Array, rightward: bool, edges: Array) -> None:
        moved = RIGHT if rightward else LEFT
        self.columns = [
            edges if n == moved else c.take(matches) for n, c in enumerate(self.columns)
        ]

    def _edges(self, rightward: bool) -> Array:
        return self.columns[RIGHT if rightward else LEFT].astype(np.int64, copy=False)

    def take_word(self, term: int, rightward: bool) -> None:
        at = self._edges(True) if rightward else self._edges(False) - 1
        matches = (self.segment.terms_at(at) == term).nonzero()[0]
        self._keep(matches, rightward, at.take(matches) + rightward)

    def sift(self, slot: Slot) -> None:
        """Keeps the matches that a span of the slot follows, without binding it."""
        edges = self._edges(True)
        matches = starting_any([each.layer for each in slot.bindables(self.segment)], edges)
        self._keep(matches, True, edges.take(matches))

    def take_slot(self, slot: Slot, rightward: bool) -> None:
        bound = slot.beside(self.segment, self._edges(rightward), rightward)
        self._keep(bound.matches, rightward, bound.rights if rightward else bound.lefts)
        self.columns += [bound.values, bound.starts]
        self.slots.append(slot)

    def take_wildcard(self, rightward: bool) -> None:
        edges, layer, step = self._edges(rightward), self.segment.mentions, 1 if rightward else -1
        words = (self.segment.words.take(edges if rightward else edges - 1) != 0).nonzero()[0]
        matches, spans = layer.starting_at(edges) if rightward else layer.ending_at(edges)
        far_edges, stepped = (layer.ends if rightward else layer.starts).take(spans), edges + step
        long = (far_edges != stepped.take(matches)).nonzero()[0]
        moved = np.concatenate([stepped.take(words), far_edges.take(long)])
        self._keep(np.concatenate([words, matches.take(long)]), rightward, moved)

    def take_gap(self, rightward: bool) -> None:
        edges, direction = self._edges(rightward), 1 if rightward else -1
        crossed = edges[:, None] + (direction * np.arange(GAP_WORDS) - (not rightward))
        is_open = np.ones((len(edges), GAP_WORDS + 1), bool)
        is_clear = ~self.segment.stops_gap[self.segment.terms_at(crossed)]
        np.logical_and.accumulate(is_clear, axis=1, out=is_open[:, 1:])
        matches, widths = is_open.nonzero()
        self._keep(matches, rightward, edges[matches] + direction * widths)

    def drop_repeats(self) -> None:
        """Several gaps reach the same place in many ways, which would multiply without end."""
        firsts = Groups.of(packed(self.columns)).first_items()
        self.columns = [column[firsts] for column in self.columns]
