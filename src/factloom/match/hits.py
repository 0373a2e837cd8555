"""What a pattern's search gives. Positions count through the whole index."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, joined
from factloom.index.layer import last_marked
from factloom.index.snapshot import Snapshot
from factloom.kernels import kernel, member, prefetch, read
from factloom.match.collecting import Found
from factloom.match.domains import Views, any_entity
from factloom.match.steps import LEFT, SEGMENT, STOP, run_at


@dataclass(frozen=True)
class Hits:
    """A pattern's matches, segment by segment, with what tells a sentence from its copies."""

    values: dict[str, Array]  # by variable
    starts: dict[str, Array]  # by variable in the text: where its mention starts in the segment
    positions: Array
    sentence_hashes: Array

    def __len__(self) -> int:
        return len(self.positions)

    def take(self, chosen: Array) -> Hits:
        return _made_from([self], lambda columns: columns[0][chosen])


def hits_end_to_end(parts: Sequence[Hits]) -> Hits:
    return _made_from(parts, joined)


def _made_from(parts: Sequence[Hits], make: Callable[[list[Array]], Array]) -> Hits:
    return Hits(
        {name: make([part.values[name] for part in parts]) for name in parts[0].values},
        {name: make([part.starts[name] for part in parts]) for name in parts[0].starts},
        make([part.positions for part in parts]),
        make([part.sentence_hashes for part in parts]),
    )


@dataclass(frozen=True)
class Matches:
    """The same before any sentence is read, since a query with a limit needs few sentences."""

    snapshot: Snapshot
    table: Array  # as in `steps`, as are the runs
    runs: Array
    value_lines: Mapping[str, int]  # by variable
    start_lines: Mapping[str, int]

    def __len__(self) -> int:
        return self.table.shape[1]

    def values(self, name: str) -> Array:
        return self.table[self.value_lines[name]]

    def take(self, places: Array) -> Matches:
        """A copy of some, whose places are in order."""
        table, runs = Found(self.table, self.runs).take(places)
        return Matches(self.snapshot, table, runs, self.value_lines, self.start_lines)

    def sentence_hashes(self) -> Array:
        hashes = np.empty(len(self), np.int64)
        if len(hashes):
            views = any_entity(self.snapshot).all_views
            _find_hashes.sized(self.snapshot.positions)(views, self.table, self.runs, hashes)
        return hashes

    def hits(self) -> Hits:
        lengths = np.diff(self.runs[:, STOP], prepend=0)
        return Hits(
            {name: self.table[number] for name, number in self.value_lines.items()},
            {name: self.table[number] for name, number in self.start_lines.items()},
            self.table[LEFT] + self.snapshot.bases[self.runs[:, SEGMENT]].repeat(lengths),
            self.sentence_hashes(),
        )


@kernel
def _find_hashes(views: Views, table: Array, runs: Array, hashes: Array) -> None:
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        view, own, lefts = member(views, number), hashes[low:high], table[LEFT, low:high]
        for match in range(len(own)):
            own[match] = last_marked(view.sentence_marks, int(lefts[match]))
            prefetch(view.sentence_hashes, own[match])
        for match in range(len(own)):
            own[match] = read(view.sentence_hashes, own[match])
