"""Where the matching of a pattern starts in one segment: at whatever has the fewest places."""

from collections.abc import Mapping

import numpy as np

from factloom.arrays import NONE, Array
from factloom.index.segment import Segment
from factloom.kernels import filled
from factloom.match import steps
from factloom.match.domains import Bindable
from factloom.match.slots import Slot
from factloom.mentions import kinds

_DENSE = 128  # a word is common if it fills one position in so many
_SLOT_COST = 3  # of starting from a mention, against starting from a word


class Anchor:
    """The elements `first` to `stop` of a pattern. For a slot they are none, at one of its edges.

    `hashes` and `terms` are by element, and `slots` by their places among those.
    """

    def __init__(
        self, segment: Segment, hashes: Array, slots: Mapping[int, Slot], positions: int
    ) -> None:
        """`positions` is the size of the whole index."""
        self._segment, self._slots, size = segment, slots, len(segment.words)
        self.terms, rarest = np.empty(len(hashes), np.int64), np.zeros(4, np.int64)
        places = steps.find_rarest.sized(size)(segment.concordance, hashes, self.terms, rarest)
        self.first, self.stop, self._low, self._high = rarest.tolist()
        self.cost: float = places
        self._slot_place: int | None = None
        has_words = self.stop > 0
        for place, slot in slots.items() if places else ():
            if has_words and slot.range.allowed is None:
                continue
            cost = _SLOT_COST * size * min(slot.range.frequency / positions, 1) + 1
            if cost < self.cost or (not has_words and self._slot_place is None):
                # A word beside the slot rules out most of its spans before they are bound.
                self.first = self.stop = place + bool(self.terms[place + 1 : place + 2].any())
                self.cost, self._slot_place = cost, place

    def bindables(self) -> dict[Slot, list[Bindable]]:
        cuts = [0, *self._segment.term_cuts.take(self.terms).tolist(), 0]
        return {
            slot: slot.bindables(
                self._segment, cuts[place] & kinds.CUT_LEFT | cuts[place + 2] & kinds.CUT_RIGHT
            )
            for place, slot in self._slots.items()
        }

    def positions(self, bindables: Mapping[Slot, list[Bindable]]) -> Array:
        segment, size = self._segment, len(self._segment.words)
        if self._slot_place is not None:
            return self._slots[self._slot_place].edges(segment, self.first > self._slot_place)
        positions = segment.postings.values[self._low : self._high]
        if self.stop - self.first > 1 or len(positions) * _DENSE <= size:
            return positions
        # A common word: only its places beside spans, in order, so that memory is read in sequence.
        left, right = (
            bindables[self._slots[place]] if place in self._slots else []
            for place in (self.first - 1, self.stop)
        )
        before = _two([bindable.layer.end_marks for bindable in left])
        after = _two([bindable.layer.start_marks for bindable in right])
        given = positions, *before, *after, np.zeros(len(segment.mentions.start_marks), np.uint32)
        return filled(steps.sift.sized(size), given, len(positions), np.int32)[0]


def _two(marks: list[Array]) -> tuple[Array, Array]:
    """`sift` takes two tables a side. With more, that side goes unsifted."""
    return (marks[0], marks[-1]) if 0 < len(marks) <= 2 else (NONE, NONE)
