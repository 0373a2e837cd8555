"""What a pattern's search gives. Positions count through the whole index."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from factloom.arrays import Array
from factloom.index.layer import last_marked
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.kernels import kernel, read
from factloom.match.steps import LEFT


@dataclass(frozen=True)
class Hits:
    """A pattern's matches, segment by segment, with what tells a sentence from its copies."""

    values: dict[str, Array]  # by variable
    starts: dict[str, Array]  # by variable in the text: where its mention starts in the segment
    positions: Array
    sentence_hashes: Array

    def __len__(self) -> int:
        return len(self.positions)


@dataclass(frozen=True)
class Matches:
    """The same before any sentence is read, since a query with a limit needs few sentences."""

    snapshot: Snapshot
    table: Array  # as in `steps`
    bounds: list[int]  # where each segment's matches start, and where the last one's end
    value_lines: Mapping[str, int]  # by variable
    start_lines: Mapping[str, int]

    def __len__(self) -> int:
        return self.bounds[-1]

    def values(self, name: str) -> Array:
        return self.table[self.value_lines[name]]

    def take(self, kept: Array) -> "Matches":
        """`kept` is sorted."""
        table, bounds = self.table.take(kept, axis=1), kept.searchsorted(self.bounds).tolist()
        return Matches(self.snapshot, table, bounds, self.value_lines, self.start_lines)

    def by_segment(self) -> Iterator[tuple[Segment, slice]]:
        for segment, (first, stop) in zip(
            self.snapshot.segments, pairwise(self.bounds), strict=True
        ):
            if first < stop:
                yield segment, slice(first, stop)

    def sentence_hashes(self) -> Array:
        hashes = self.table[LEFT].astype(np.int64)
        for segment, own in self.by_segment():
            to_hashes = _to_sentence_hashes.sized(len(segment.words))
            to_hashes(segment.sentences.start_marks, segment.sentence_hashes, hashes[own])
        return hashes

    def hits(self) -> Hits:
        return Hits(
            {name: self.table[line] for name, line in self.value_lines.items()},
            {name: self.table[line] for name, line in self.start_lines.items()},
            self.table[LEFT] + self.snapshot.bases[:-1].repeat(np.diff(self.bounds)),
            self.sentence_hashes(),
        )


@kernel
def _to_sentence_hashes(marks: Array, hashes: Array, positions: Array) -> None:
    for place in range(len(positions)):
        positions[place] = last_marked(marks, int(positions[place]))
    for place in range(len(positions)):
        positions[place] = read(hashes, positions[place])
