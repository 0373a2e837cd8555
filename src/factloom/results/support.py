"""The sentences behind each row, held as positions until somebody looks at them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from factloom.arrays import Array, Groups, Ragged, joined, mixed, offsets_of, packed, run_starts
from factloom.index.snapshot import Snapshot
from factloom.match.matcher import Hits

EVIDENCE_KEPT = 5  # sentences a row, by default


@dataclass(frozen=True)
class Assignments:
    """A pattern's distinct assignments, each with one match from each of its distinct sentences."""

    pattern: str
    hits: Hits
    values: dict[str, Array]  # by variable
    matches: Ragged  # by assignment: places in `hits`

    @classmethod
    def of(cls, pattern: str, hits: Hits, names: Sequence[str]) -> Self:
        keys = packed([hits.values[name] for name in names])
        originals = _first_copies(mixed(keys, hits.sentence_hashes))
        groups = Groups.of(keys[originals])
        matches = Ragged(groups.offsets, originals[groups.values])
        firsts = matches.values[matches.offsets[:-1]]
        return cls(pattern, hits, {name: hits.values[name][firsts] for name in names}, matches)

    def __len__(self) -> int:
        return len(self.matches)


def _first_copies(digests: Array) -> Array:
    """The first item with each digest. Copies are rare, so only they are sorted by index."""
    ordered = np.sort(digests)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return np.arange(len(digests))
    shift = 64 - min(len(repeated).bit_length() + 5, 24)
    may_repeat = np.zeros(1 << (64 - shift), bool)
    may_repeat[repeated >> shift] = True
    suspects = may_repeat[digests >> shift].nonzero()[0]
    is_first = np.ones(len(digests), bool)
    is_first[suspects] = False
    is_first[suspects[Groups.of(digests[suspects]).first_items()]] = True
    return is_first.nonzero()[0]


class Support(NamedTuple):
    """What one pattern contributes to a table."""

    assignments: Assignments
    of_row: Array  # by row: its assignment, or -1


class Picks(NamedTuple):
    """For some rows: how many distinct sentences each has, and the best of them, best first."""

    counts: Array
    offsets: Array
    supports: Array
    matches: Array


def pick_sentences(
    snapshot: Snapshot, supports: Sequence[Support], rows: Array, most: int
) -> Picks:
    """Earlier supports come first, each showing one sentence before any shows two.

    Within a support the shortest sentence is best, as it says least besides the fact.
    """
    parts = []
    for number, (assignments, of_row) in enumerate(supports):
        chosen = of_row[rows]
        if len(present := (chosen >= 0).nonzero()[0]):
            owner, matches = assignments.matches.gather(chosen[present])
            hits = assignments.hits
            found = hits.sentence_hashes[matches], hits.positions[matches]
            parts.append((present[owner], np.full(len(owner), number), matches, *found))
    owners, numbers, matches, hashes, positions = (joined([p[n] for p in parts]) for n in range(5))
    originals = _first_copies(mixed(owners, hashes))
    owners, numbers, matches = owners[originals], numbers[originals], matches[originals]
    lengths = _sentence_lengths(snapshot, positions[originals])
    order = packed([owners, numbers, lengths, hashes[originals] & 0xFFFFF]).argsort()
    turns = _ranks_in_runs(packed([owners, numbers])[order])
    order = order[turns < most]
    order = order[packed([owners[order], turns[turns < most], numbers[order]]).argsort()]
    order = order[_ranks_in_runs(owners[order]) < most]
    counts = np.bincount(owners, minlength=len(rows))
    return Picks(counts, offsets_of(np.minimum(counts, most)), numbers[order], matches[order])


def _ranks_in_runs(ordered: Array) -> Array:
    places = np.arange(len(ordered))
    return places - np.maximum.accumulate(places * run_starts(ordered))


def _sentence_lengths(snapshot: Snapshot, positions: Array) -> Array:
    homes = snapshot.bases.searchsorted(positions, "right") - 1
    lengths = np.zeros(len(positions), np.int64)
    for number, segment in enumerate(snapshot.segments):
        if len(own := (homes == number).nonzero()[0]):
            layer = segment.sentences
            sentences = layer.last_up_to(positions[own] - snapshot.bases[number])
            lengths[own] = layer.ends[sentences] - layer.starts[sentences]
    return lengths
