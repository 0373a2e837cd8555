"""Gathers finished matches into one table, with its runs as in `steps`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array
from factloom.kernels import kernel, read
from factloom.match.budget import MOST_MATCHES
from factloom.match.steps import STOP

_NO_RUNS = np.empty((0, 2), np.int64)


class Found(NamedTuple):
    table: Array
    runs: Array


class Collector:
    def __init__(self, lines: int, positions: int) -> None:
        """`positions` is the size of the index."""
        self._table, self._runs, self._count = np.empty((lines, 0), np.int32), list[Array](), 0
        self._copy = _copy.sized(positions)

    def add(self, table: Array, runs: Array, lines: Array, is_kept: Array, more: int) -> int:
        """Takes some lines of the kept matches, or of all if `is_kept` is empty, and counts them.

        About `more` such tables will follow.
        """
        old, first, size = self._table, self._count, table.shape[1]
        if first + size > old.shape[1]:
            room = size + min(first + size * more * 2 + first // 2, MOST_MATCHES + first)
            self._table = np.empty((len(old), room), np.int32)  # unwritten, it takes no memory
            self._table[:, :first] = old[:, :first]
        places = np.empty(size, np.int32)
        self._count = self._copy(table, runs, lines, is_kept, places, self._table, first)
        self._runs.append(runs)
        return self._count - first

    def whole(self) -> Found:
        runs = self._runs[0] if len(self._runs) == 1 else np.concatenate([_NO_RUNS, *self._runs])
        return Found(self._table[:, : self._count], runs)


def end_to_end(parts: list[Found], lines: int) -> Found:
    if len(parts) == 1:
        return parts[0]
    tables, all_runs, size = [np.empty((lines, 0), np.int32)], [_NO_RUNS], 0
    for table, runs in parts:
        tables.append(table)
        all_runs.append(runs + np.array([0, size]))
        size += table.shape[1]
    return Found(np.concatenate(tables, axis=1), np.concatenate(all_runs))


def each_run(runs: Array) -> Iterator[tuple[int, slice]]:
    """The segment and the matches of each run that has any."""
    first = 0
    for number, stop in runs.tolist():
        if stop > first:
            yield number, slice(first, first := stop)


@kernel
def _copy(
    table: Array, runs: Array, lines: Array, is_kept: Array, places: Array, into: Array, first: int
) -> int:
    count = low = 0
    for run in range(len(runs)):
        for match in range(low, runs[run, STOP]):
            places[count] = match
            count += int(is_kept[match]) if len(is_kept) else 1
        low, runs[run, STOP] = int(runs[run, STOP]), first + count
    for line in range(len(lines)):
        old, new = table[lines[line]], into[line, first:]
        for match in range(count):
            new[match] = read(old, places[match])
    return first + count
