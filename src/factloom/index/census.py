"""Numbers the names and spellings of all segments alike, and visits the segments one at a time.

Numbers follow the order of hashes, so a tie that goes by number does not depend on batches.
0 is none. A title has a number apart from its name's, which also stands for its page. Any other
spelling that comes first among its name's shares the name's number, which keeps tables short.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from factloom.arrays import Array, offsets_of
from factloom.index.keys import FLAG_BITS, IS_NO_TITLE, Keys
from factloom.index.liveness import LiveCounts
from factloom.index.paging import release, scratch
from factloom.index.segment import Segment
from factloom.kernels import kernel

_AT_ONCE = 1 << 17  # strings that are merged together; they fit the cache
_CHARACTERS_A_KEY = 32  # of text that takes as long to interpret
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
        self._strings = offsets_of([len(segment.keys.name_hashes) for segment in segments]).tolist()
        self._keys = offsets_of([len(segment.keys) for segment in segments]).tolist()
        self.segments, self.strings, self.keys = len(segments), self._strings[-1], self._keys[-1]
        self.titled_keys = sum(len(segment.keys.titles) for segment in segments)
        self.short_keys = sum(len(segment.keys.referents) for segment in segments)
        self._names, self._spellings = (scratch(folder, self.strings, np.int32) for _ in range(2))
        self._counts, self._identities = (scratch(folder, self.keys, np.int32) for _ in range(2))
        self.work = _CHARACTERS_A_KEY * self.keys  # what a kernel is sized for
        self.size = self._number()  # of a table by name or by spelling
        for visit in self:
            visit.counts[:] = LiveCounts(visit.segment, visit.is_live).of_keys()

    def __iter__(self) -> Iterator[Visit]:
        for number, (segment, is_live) in enumerate(zip(self._segments, self._live, strict=True)):
            strings, keys = (slice(*at[number : number + 2]) for at in (self._strings, self._keys))
            # A segment's own `Keys` would keep all that it has worked out.
            own = Keys(segment.arrays) if self.keys > _HELD_KEYS else segment.keys
            yield Visit(
                *(segment, is_live, own, strings.start),
                *(self._names[strings], self._spellings[strings]),
                *(self._counts[keys], self._identities[keys]),
            )
            self._release([segment])

    def table(self, dtype: type[np.generic] = np.int32, *width: int) -> Array:
        return np.zeros((self.size, *width), dtype)

    def _number(self) -> int:
        """Each segment's strings are sorted by name, so a range of names is a slice of each."""
        parts, size = self.strings // _AT_ONCE + 1, 1
        width = int(np.iinfo(np.int64).max) // parts
        cuts = []
        for segment in self._segments:
            Keys(segment.arrays).check_bounds()
            ordered = segment.keys.name_hashes  # unless it is damaged; all must get a number
            cuts.append(
                np.sort([0, *ordered.searchsorted(np.arange(1, parts) * width), len(ordered)])
            )
            self._release([segment])
        for part in range(parts if cuts else 0):
            slices = [slice(*own[part : part + 2]) for own in cuts]
            hashes, variants = [], []
            for segment, own in zip(self._segments, slices, strict=True):
                hashes.append(segment.keys.name_hashes[own].copy())
                variants.append(segment.keys.variants[own].copy())
                self._release([segment])
            merged = np.concatenate(hashes), np.concatenate(variants)
            order, names, spellings, free = np.zeros((4, len(merged[0]) + 1), np.int32)
            shift = (width // len(free)).bit_length()
            _sort_strings.sized(self.work)(*merged, part * width, shift, free, order[:-1])
            size = _number_strings.sized(self.work)(*merged, order[:-1], size, names, spellings)
            at = offsets_of(list(map(len, hashes)))
            for number, (own, first) in enumerate(zip(slices, self._strings, strict=False)):
                self._names[first:][own] = names[at[number] : at[number + 1]]
                self._spellings[first:][own] = spellings[at[number] : at[number + 1]]
                self._release([])
        return size

    def _release(self, segments: Sequence[Segment]) -> None:
        if self.keys > _HELD_KEYS:
            release([self._names, self._spellings, self._counts, self._identities])
            release(segment.keys.kinds for segment in segments)


@kernel
def _sort_strings(
    hashes: Array, variants: Array, least: int, shift: int, free: Array, order: Array
) -> None:
    """Hashes spread evenly, so their high bits put each string very near its place."""
    last = len(free) - 2
    for string in range(len(hashes)):
        free[min(max((int(hashes[string]) - least) >> shift, 0), last) + 1] += 1
    for bucket in range(last):
        free[bucket + 1] += free[bucket]
    for string in range(len(hashes)):
        bucket = min(max((int(hashes[string]) - least) >> shift, 0), last)
        order[free[bucket]] = string
        free[bucket] += 1
    for end in range(1, len(order)):
        string, at = order[end], end
        while at > 0 and (
            hashes[order[at - 1]] > hashes[string]
            or (
                hashes[order[at - 1]] == hashes[string]
                and variants[order[at - 1]] > variants[string]
            )
        ):
            order[at] = order[at - 1]
            at -= 1
        order[at] = string


@kernel
def _number_strings(
    hashes: Array, variants: Array, order: Array, size: int, names: Array, spellings: Array
) -> int:
    """Numbers start at `size`. The next free one is returned."""
    name = spelling = size - 1
    last_hash = last_variant = -1
    for at in range(len(order)):
        string = order[at]
        digest, variant = int(hashes[string]), int(variants[string]) >> FLAG_BITS
        if digest != last_hash:
            name = spelling = spelling + 1
            last_variant = variant if variants[string] & IS_NO_TITLE else 0
        spelling += int(variant != last_variant)
        names[string], spellings[string] = name, spelling
        last_hash, last_variant = digest, variant
    return spelling + 1
