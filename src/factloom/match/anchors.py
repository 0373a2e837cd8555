"""Where the matching of a pattern starts: at whatever has the fewest places."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from factloom.arrays import NONE, Array, joined
from factloom.index.packing import unpack
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.kernels import Record, bit_count, kernel, member, read
from factloom.match.domains import Views, any_entity
from factloom.match.edges import ANY_TERM
from factloom.match.rarest import NO_WORD, find_rarest
from factloom.match.slots import Slot
from factloom.match.steps import cuts_beside

_CHUNK = 16_000  # partial matches extended at a time: few enough to stay in the CPU's cache
_DENSE = 128  # a word is common if it fills one position in so many
_COMMON_WORDS_KEPT = 32  # over all segments, at 1.5 MB each
_SLOT_COST = 3  # of starting from a mention, against starting from a word
_UNROLLED = 2  # few blocks of 32 positions have more matches
_LOW_31 = (1 << 31) - 1


class Anchor:
    """The elements `first` to `stop` of a pattern. For a slot they are a word beside it, or none.

    `hashes` is by element, `terms` by segment and element, and `slots` by element too.
    """

    def __init__(self, snapshot: Snapshot, hashes: Array, slots: Mapping[int, Slot]) -> None:
        self._snapshot, self._slots, rows = snapshot, slots, len(snapshot.segments) + 1
        self.terms, found = np.empty((rows, len(hashes)), np.int64), np.zeros((rows, 4), np.int64)
        self.entities = any_entity(snapshot)
        find, views = find_rarest.sized(snapshot.positions), self.entities.all_views
        places = find(views, hashes, self.terms, found) if snapshot.segments else 0
        self._ranges, (self.first, self.stop, _, _) = found, found[-1].tolist()
        self.cost: float = places if places >= 0 else np.inf
        self._slot_place: int | None = None
        for place, slot in slots.items():
            if places < 0 or slot.range.allowed is not None:
                cost = _SLOT_COST * min(slot.range.frequency, snapshot.positions) + 1
                if cost < self.cost:
                    # A word beside the slot rules out most of its spans before they are bound.
                    self.first = self.stop = place
                    if place + 1 < len(hashes) and hashes[place + 1] != NO_WORD:
                        self.first, self.stop = place + 1, place + 2
                    elif place and hashes[place - 1] != NO_WORD:
                        self.first = place - 1
                    self.cost, self._slot_place = cost, place

    def chunks(self, group: range) -> Iterator[tuple[Array, Array]]:
        """Some positions in these segments, and their runs as in `steps`."""
        pieces, runs, size = [], [], 0
        each = self._of_words if self._slot_place is None else self._of_slot
        for number, positions in zip(group, each(group), strict=True):
            for at in range(0, len(positions), _CHUNK):
                pieces.append(positions[at : at + _CHUNK])
                runs.append((number - group.start, size := size + len(pieces[-1])))
                if size >= _CHUNK:
                    yield joined(pieces), np.array(runs)
                    pieces, runs, size = [], [], 0
        if pieces:
            yield joined(pieces), np.array(runs)

    def _of_slot(self, group: range) -> Iterator[Array]:
        assert self._slot_place is not None
        slot, at_end = self._slots[self._slot_place], self.first > self._slot_place
        for number in group:
            terms, width, edges = self.terms[number], self.stop - self.first, NONE
            if terms[0] >= 0:
                term = int(terms[self.first]) if width else ANY_TERM
                edges = slot.edges(self._snapshot.segments[number], at_end, term)
            yield edges if at_end else edges - width

    def _of_words(self, group: range) -> Iterable[Array]:
        size, ranges = self._snapshot.positions, self._ranges[group.start : group.stop]
        if self.stop - self.first == 1 and self.cost * _DENSE > size:
            return map(self._of_common_word, group)
        stops = list(accumulate(max(high - low, 0) for low, high, _, _ in ranges.tolist()))
        positions = np.empty(stops[-1], np.int32)
        _list.sized(size)(self.entities.views(group), ranges, positions)
        return (positions[start:stop] for start, stop in pairwise([0, *stops]))

    def _of_common_word(self, number: int) -> Array:
        """Only its places beside spans, in order, so that memory is read in sequence."""
        (low, high), segment = self._ranges[number, :2].tolist(), self._snapshot.segments[number]
        if high <= low:
            return NONE
        marks = _Marks(*self._marks(number, self.first - 1), *self._marks(number, self.stop))
        bits = self._snapshot.cached("common words", _CommonWords).bits(segment, low, high)
        kept = np.empty(high - low + 1, np.int32)
        return kept[: _sift.sized(self._snapshot.positions)(bits, marks, kept)]

    def _marks(self, number: int, place: int) -> tuple[Array, Array]:
        """`_sift` takes two tables a side. With no slot, that side goes unsifted."""
        if place not in self._slots:
            return NONE, NONE
        segment = self._snapshot.segments[number]
        cuts = cuts_beside(segment.concordance.cuts, self.terms[number], place)
        layers = [bindable.layer for bindable in self._slots[place].bindables(segment, cuts)]
        marks = [layer.end_marks if place < self.first else layer.start_marks for layer in layers]
        return (marks[0], marks[-1]) if marks else (NONE, NONE)


@dataclass(frozen=True)
class _Marks(Record):
    """Two tables for each side of a word. Empty ones ask nothing of their side."""

    before: Array
    or_before: Array
    after: Array
    or_after: Array


class _CommonWords:
    """A bit for each position of a segment, set at one word. The last few words are kept."""

    def __init__(self) -> None:
        self.bits = lru_cache(_COMMON_WORDS_KEPT)(self._bits)

    @staticmethod
    def _bits(segment: Segment, low: int, high: int) -> Array:
        bits = np.zeros(len(segment.mentions.start_marks), np.uint32)
        _set_bits.sized(len(segment.words))(segment.postings.values[low:high], bits)
        return bits


@kernel
def _list(views: Views, ranges: Array, positions: Array) -> None:
    """Each segment's range of postings, end to end."""
    count = 0
    for number in range(len(ranges)):
        postings = member(views, number).text.postings.values
        for place in range(ranges[number, 0], ranges[number, 1]):
            positions[count] = unpack(postings, place)
            count += 1


@kernel
def _set_bits(positions: Array, bits: Array) -> None:
    for position in positions:
        block = int(position) >> 5
        bits[block] = read(bits, block) | 1 << (int(position) & 31)


@kernel
def _sift(bits: Array, marks: _Marks, kept: Array) -> int:
    """Lists the positions of a word that have a mark on each side, in either table."""
    before, or_before, after, or_after = marks.before, marks.or_before, marks.after, marks.or_after
    count = 0
    for block in range(len(bits) - 1):
        left = int(bits[block])
        if len(before):
            left &= read(before, block) | read(or_before, block)
        if len(after):
            following = (read(after, block + 1) | read(or_after, block + 1)) & 1
            left &= (read(after, block) | read(or_after, block)) >> 1 & _LOW_31 | following << 31
        for _ in range(max(bit_count(left), _UNROLLED)):  # a loop of one length is not mispredicted
            kept[count] = block << 5 | bit_count(left - 1 & ~left) & 31
            count, left = count + (left != 0), left & left - 1
    return count
