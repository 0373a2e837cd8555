"""Gathers finished matches into one table, with its runs as in `steps`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array
from factloom.kernels import kernel, read
from factloom.match.steps import STOP

ALL_KEPT = np.empty(0, bool)


class Found(NamedTuple):
    table: Array
    runs: Array

    def chosen(self, lines: Array, is_kept: Array, size: int) -> tuple[Found, Array]:
        """Some lines of the kept matches, and their places. `size` is that of the index."""
        count = np.count_nonzero(is_kept) if len(is_kept) else self.table.shape[1]
        copy = Found(np.empty((len(lines), count), np.int32), self.runs.copy())
        places = np.empty(count + 1, np.int32)
        _copy.sized(size)(self.table, lines, is_kept, places, *copy)
        return copy, places[:-1]


def end_to_end(parts: list[Found], lines: int) -> Found:
    if len(parts) == 1:
        return parts[0]
    tables, all_runs, size = [np.empty((lines, 0), np.int32)], [np.empty((0, 2), np.int64)], 0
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
    table: Array, lines: Array, is_kept: Array, places: Array, into: Array, runs: Array
) -> None:
    count = low = 0
    for run in range(len(runs)):
        for match in range(low, runs[run, STOP]):
            places[count] = match
            count += int(is_kept[match]) if len(is_kept) else 1
        low, runs[run, STOP] = int(runs[run, STOP]), count
    for line in range(len(lines)):
        old, new = table[lines[line]], into[line]
        for match in range(count):
            new[match] = read(old, places[match])
