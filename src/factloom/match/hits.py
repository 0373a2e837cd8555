"""What a pattern's search gives. Positions count through the whole index."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from factloom.arrays import Array, joined
from factloom.index.snapshot import Snapshot
from factloom.syntax.tree import Pattern, Variable


@dataclass(frozen=True)
class Matches:
    """A pattern's matches, segment by segment."""

    values: dict[str, Array]  # by variable
    starts: dict[str, Array]  # by variable in the text: where its mention starts in the segment
    positions: Array

    def __len__(self) -> int:
        return len(self.positions)

    @staticmethod
    def join(parts: Sequence["Matches"], pattern: Pattern) -> "Matches":
        in_text = [e.name for e in pattern.elements if isinstance(e, Variable)]
        return Matches(
            {v.name: joined([part.values[v.name] for part in parts]) for v in pattern.variables},
            {name: joined([part.starts[name] for part in parts]) for name in in_text},
            joined([part.positions for part in parts]),
        )

    def take(self, kept: Array) -> "Matches":
        return Matches(
            {name: column.take(kept) for name, column in self.values.items()},
            {name: column.take(kept) for name, column in self.starts.items()},
            self.positions.take(kept),
        )

    def with_sentences(self, snapshot: Snapshot) -> "Hits":
        """A step of its own, since a query with a limit needs the sentences of few matches."""
        bounds = pairwise(self.positions.searchsorted(snapshot.bases).tolist())
        hashes = [
            segment.sentence_hashes[segment.sentences.last_up_to(self.positions[first:stop] - base)]
            for segment, base, (first, stop) in zip(
                snapshot.segments, snapshot.bases, bounds, strict=False
            )
            if first < stop
        ]
        return Hits(self.values, self.starts, self.positions, joined(hashes))


@dataclass(frozen=True)
class Hits(Matches):
    """Matches with what tells a sentence from its copies."""

    sentence_hashes: Array
