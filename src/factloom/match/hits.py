"""What a pattern's search gives. Positions count through the whole index."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, joined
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
    tables: list[tuple[int, Array]]  # as in `steps`, by the number of each segment that has any
    value_lines: Mapping[str, int]  # by variable
    start_lines: Mapping[str, int]

    def __len__(self) -> int:
        return sum(table.shape[1] for _, table in self.tables)

    def line(self, number: int) -> Array:
        return joined([table[number] for _, table in self.tables])

    def values(self, name: str) -> Array:
        return self.line(self.value_lines[name])

    def by_segment(self) -> Iterator[tuple[Segment, Array, slice]]:
        """Each segment's table, and its place among all the matches."""
        first = 0
        for number, table in self.tables:
            yield (
                self.snapshot.segments[number],
                table,
                slice(first, first := first + table.shape[1]),
            )

    def where(self, groups: Array, is_kept: Array, count: int) -> tuple["Matches", Array]:
        """The `count` matches whose groups are kept, and those groups."""
        tables, first = [], 0
        kept = np.empty((len(self.tables[0][1]) + 1 if self.tables else 1, count + 1), np.int32)
        for (number, _), (segment, table, own) in zip(self.tables, self.by_segment(), strict=True):
            keep = _keep_groups.sized(len(segment.words))
            if (stop := keep(table, groups[own], is_kept, kept, first)) > first:
                tables.append((number, kept[:-1, first:stop]))
            first = stop
        return Matches(self.snapshot, tables, self.value_lines, self.start_lines), kept[-1, :count]

    def sentence_hashes(self) -> Array:
        hashes = np.empty(len(self), np.int64)
        for segment, table, own in self.by_segment():
            marks, find = segment.sentences.start_marks, _find_hashes.sized(len(segment.words))
            find(marks, segment.sentence_hashes, table, hashes[own])
        return hashes

    def hits(self) -> Hits:
        return Hits(
            {name: self.line(number) for name, number in self.value_lines.items()},
            {name: self.line(number) for name, number in self.start_lines.items()},
            joined([table[LEFT] + self.snapshot.bases[number] for number, table in self.tables]),
            self.sentence_hashes(),
        )


@kernel
def _keep_groups(table: Array, groups: Array, is_kept: Array, kept: Array, first: int) -> int:
    """Appends matches to `kept`, with their groups as its last line. Returns where they end."""
    places, stop = kept[len(table)], first
    for match in range(len(groups)):
        places[min(stop, len(places) - 1)] = match
        stop += read(is_kept, groups[match])
    for match in range(first, min(stop, len(places))):
        for line in range(len(table)):
            kept[line, match] = table[line, places[match]]
        places[match] = groups[places[match]]
    return stop


@kernel
def _find_hashes(marks: Array, sentence_hashes: Array, table: Array, hashes: Array) -> None:
    for match in range(len(hashes)):
        hashes[match] = last_marked(marks, int(table[LEFT, match]))
    for match in range(len(hashes)):
        hashes[match] = read(sentence_hashes, hashes[match])
