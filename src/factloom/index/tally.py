"""Adds up votes for candidates, in bounded memory however many are cast."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, joined, run_starts
from factloom.files import naming_errors
from factloom.index.paging import spool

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
    def __init__(self, folder: Path, names: int) -> None:
        self._folder, self._names = folder, names
        self._ballots, self._count = spool(folder), 0

    def cast(self, names: Array, candidates: Array, votes: Array) -> None:
        ballots = np.stack([names.astype(np.int64) << 32 | candidates, votes], axis=1)
        with naming_errors(self._folder):
            self._ballots.write(ballots.ravel().data)
            self._ballots.flush()
        self._count += len(ballots)

    def counted(self) -> Iterator[Votes]:
        """A range of names at a time. They are numbered by hash, so ranges are of like size."""
        step = -(-self._names // (self._count // _AT_ONCE + 1))
        with self._ballots:
            for first in range(0, self._names if self._count else 0, step):
                ballots = self._among(first, first + step)
                pairs, votes = ballots.take(ballots[:, 0].argsort(), axis=0).T
                firsts = run_starts(pairs).nonzero()[0]
                pairs = pairs[firsts]
                yield Votes(pairs >> 32, pairs & 0xFFFFFFFF, np.add.reduceat(votes, firsts))

    def _among(self, first: int, end: int) -> Array:
        self._ballots.seek(0)
        chosen = []
        while block := self._ballots.read(16 * _AT_ONCE):
            ballots = np.frombuffer(block, np.int64).reshape(-1, 2)
            names = ballots[:, 0] >> 32
            chosen.append(ballots.take(((names >= first) & (names < end)).nonzero()[0], axis=0))
        return joined(chosen)
