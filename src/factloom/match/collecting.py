"""Gathers finished matches into one table, with its runs as in `steps`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array
from factloom.match.steps import STOP


class Found(NamedTuple):
    table: Array
    runs: Array

    def take(self, places: Array) -> Found:
        """A copy of some matches, whose places are in order."""
        runs = self.runs.copy()
        runs[:, STOP] = places.searchsorted(runs[:, STOP])
        return Found(self.table.take(places, axis=1), runs)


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
