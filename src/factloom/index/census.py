"""What a commit works out for each key and string, visited one segment at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from factloom.arrays import Array, offsets_of
from factloom.index.keys import CHARACTERS_A_KEY, Keys
from factloom.index.liveness import LiveCounts
from factloom.index.numbering import number_strings
from factloom.index.paging import release, scratch
from factloom.index.segment import Segment

_HELD_KEYS = 1 << 22  # beyond these, each segment's pages are given back after its visit


@dataclass(frozen=True)
class Visit:
    """One segment, and its share of the census."""

    segment: Segment
    is_live: Array
    keys: Keys
    first_string: int  # among those of all segments
    names: Array  # by string
    spellings: Array  # by string
    counts: Array  # by key: its uses in live documents
    identities: Array  # by key: the name or page that stands for its entity; to be filled

    @property
    def columns(self) -> tuple[Array, Array, Array]:
        """Each key's kind, surface and count."""
        return self.keys.kinds, self.keys.surfaces, self.counts

    def names_of(self, keys: Array) -> Array:
        return self.names.take(self.keys.surfaces.take(keys))


class Census:
    def __init__(self, folder: Path, segments: Sequence[Segment], live: Sequence[Array]) -> None:
        self.folder, self._segments, self._live = folder, segments, live
        tables = [segment.keys for segment in segments]
        self._first_strings = offsets_of([len(keys.name_hashes) for keys in tables]).tolist()
        first_keys = offsets_of([len(keys) for keys in tables]).tolist()
        self.segments, self.keys = len(segments), first_keys[-1]
        self.strings = self._first_strings[-1]
        self.work = CHARACTERS_A_KEY * self.keys  # what a kernel is sized for
        self._scratch: list[Array] = []
        self._names, self._spellings = (self._by_segment(self._first_strings) for _ in range(2))
        self._counts, self._identities = (self._by_segment(first_keys) for _ in range(2))
        for visit in self:
            visit.keys.check_bounds()
            visit.counts[:] = LiveCounts(visit.segment, visit.is_live).of_keys()
        self.size = number_strings(tables, self._names, self._spellings, self.work, self._release)

    def __iter__(self) -> Iterator[Visit]:
        for number, (segment, is_live) in enumerate(zip(self._segments, self._live, strict=True)):
            # A segment's own `Keys` would keep all that it has worked out.
            keys = Keys(segment.arrays) if self.keys > _HELD_KEYS else segment.keys
            own = self._names, self._spellings, self._counts, self._identities
            yield Visit(
                segment, is_live, keys, self._first_strings[number], *(by[number] for by in own)
            )
            self._release(keys)

    def table(self, dtype: type[np.generic] = np.int32, *width: int) -> Array:
        """Zeros, by name or by spelling."""
        return np.zeros((self.size, *width), dtype)

    def _by_segment(self, offsets: Sequence[int]) -> list[Array]:
        self._scratch.append(scratch(self.folder, offsets[-1], np.int32))
        return [self._scratch[-1][start:end] for start, end in pairwise(offsets)]

    def _release(self, keys: Keys) -> None:
        if self.keys > _HELD_KEYS:
            release([keys.kinds, *self._scratch])
