"""The sentences behind each row, held as positions until somebody looks at them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from factloom.arrays import (
    NONE,
    Array,
    Groups,
    Ragged,
    joined,
    mixed,
    offsets_of,
    packed,
    run_starts,
)
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.match.hits import Hits

EVIDENCE_KEPT = 5  # sentences a row, by default


@dataclass(frozen=True)
class Assignments:
    """A pattern's distinct assignments, each with one match from each of its distinct sentences."""

    pattern: str
    hits: Hits
    values: dict[str, Array]  # by variable
    matches: Ragged  # by assignment: places in `hits`
    # The other hits, which repeat a match in its own sentence or in a copy, and what each repeats.
    repeats: Array = field(default_factory=NONE.copy)
    repeated: Array = field(default_factory=NONE.copy)
    domains: Mapping[str, Domain] | None = None  # where they are not those of the table

    @classmethod
    def of(cls, pattern: str, hits: Hits, names: Sequence[str]) -> Self:
        keys = packed([hits.values[name] for name in names])
        originals, repeats, repeated = _first_copies(mixed(keys, hits.sentence_hashes))
        groups = Groups.of(keys[originals])
        matches = Ragged(groups.offsets, originals[groups.values])
        firsts = matches.values[matches.offsets[:-1]]
        values = {name: hits.values[name][firsts] for name in names}
        return cls(pattern, hits, values, matches, repeats, repeated)

    def __len__(self) -> int:
        return len(self.matches)

    def to_show(self, snapshot: Snapshot, match: int) -> int:
        """Of a match and its repeats, one chosen by what does not depend on the order of input."""
        if not self._is_repeated[match]:
            return match
        start, end = self.repeated.searchsorted([match, match + 1], sorter=self._by_repeated)
        twins = [match, *self.repeats[self._by_repeated[start:end]].tolist()]
        positions = self.hits.positions[twins]
        documents = _read_at(
            snapshot, positions, lambda s, at: s.document_ids[s.sentence_documents[at]]
        )
        starts = [starts[twins] for starts in self.hits.starts.values()]
        return twins[np.lexsort((*starts, positions, documents))[0]]

    @cached_property
    def _is_repeated(self) -> Array:
        is_repeated = np.zeros(len(self.hits), bool)
        is_repeated[self.repeated] = True
        return is_repeated

    @cached_property
    def _by_repeated(self) -> Array:
        return self.repeated.argsort(kind="stable")


def _first_copies(digests: Array) -> tuple[Array, Array, Array]:
    """The first item with each digest; the others; and the first item that each of those copies.

    Copies are rare, so only they are sorted by index.
    """
    ordered = np.sort(digests)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return np.arange(len(digests)), NONE, NONE
    shift = 64 - min(len(repeated).bit_length() + 5, 24)
    may_repeat = np.zeros(1 << (64 - shift), bool)
    may_repeat[repeated >> shift] = True
    suspects = may_repeat[digests >> shift].nonzero()[0]
    groups = Groups.of(digests[suspects])
    items, firsts = suspects[groups.values], suspects[groups.first_items()].repeat(groups.lengths())
    copies, is_first = items[items != firsts], np.ones(len(digests), bool)
    is_first[copies] = False
    return is_first.nonzero()[0], copies, firsts[items != firsts]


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
    originals, _, _ = _first_copies(mixed(owners, hashes))
    owners, numbers, matches = owners[originals], numbers[originals], matches[originals]
    lengths = _read_at(snapshot, positions[originals], _sentence_lengths)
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


def _sentence_lengths(segment: Segment, sentences: Array) -> Array:
    """From the next start, which lies beside this one in memory, as the end does not."""
    layer = segment.sentences
    following = layer.starts.take(sentences + 1, mode="clip")
    ends = np.where(sentences + 1 < len(layer), following - 1, layer.ends[-1])
    return ends - layer.starts[sentences]


def _read_at(
    snapshot: Snapshot, positions: Array, read: Callable[[Segment, Array], Array]
) -> Array:
    """A number about the sentence at each position of the index."""
    homes = snapshot.bases.searchsorted(positions, "right") - 1
    numbers = np.zeros(len(positions), np.int64)
    for number, segment in enumerate(snapshot.segments):
        if len(own := (homes == number).nonzero()[0]):
            sentences = segment.sentences.last_up_to(positions[own] - snapshot.bases[number])
            numbers[own] = read(segment, sentences)
    return numbers
