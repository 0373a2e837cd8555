"""Adds up votes for candidates, in bounded memory however many are cast."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, joined, run_starts
from factloom.index.paging import release, scratch

_AT_ONCE = 1 << 20  # ballots


class Votes(NamedTuple):
    """Each pair of a name and a candidate once, in order."""

    names: Array
    candidates: Array
    totals: Array

    def winners(self, merits: Array) -> Array:
        """The place of each name's best candidate. Of equals, the last wins."""
        is_first = run_starts(self.names)
        best = np.maximum.reduceat(merits, is_first.nonzero()[0])
        leaders = (merits == best[is_first.cumsum() - 1]).nonzero()[0]
        return leaders[run_starts(self.names[leaders][::-1])[::-1]]


class Tally:
    def __init__(self, folder: Path, most_ballots: int, names: int) -> None:
        self._pairs, self._votes = (scratch(folder, most_ballots, np.int64) for _ in range(2))
        self._count, self._names = 0, names

    def cast(self, names: Array, candidates: Array, votes: Array) -> None:
        own = slice(self._count, self._count + len(names))
        self._pairs[own], self._votes[own] = names.astype(np.int64) << 32 | candidates, votes
        self._count = own.stop
        release([self._pairs, self._votes])

    def counted(self) -> Iterator[Votes]:
        """A range of names at a time. They are numbered by hash, so ranges are of like size."""
        step = -(-self._names // (self._count // _AT_ONCE + 1))
        for first in range(0, self._names, step):
            pairs, votes = self._ballots(first << 32, (first + step << 32) - 1)
            order = pairs.argsort()
            firsts = run_starts(pairs[order]).nonzero()[0]
            pairs = pairs[order[firsts]]
            yield Votes(pairs >> 32, pairs & 0xFFFFFFFF, np.add.reduceat(votes[order], firsts))

    def _ballots(self, least: int, most: int) -> tuple[Array, Array]:
        pairs, votes = [], []
        for start in range(0, self._count, _AT_ONCE):
            own = self._pairs[start : min(start + _AT_ONCE, self._count)]
            chosen = ((own >= least) & (own <= most)).nonzero()[0]
            pairs.append(own[chosen])
            votes.append(self._votes[start:][chosen])
            release([self._pairs, self._votes])
        return joined(pairs), joined(votes)
