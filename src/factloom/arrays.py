"""The array shapes and set operations that recur in every layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

NONE = np.empty(0, np.int64)
_WORTH_PACKING, _WORTH_ORDERING = 300, 500  # keys
_ODD_MULTIPLIER = np.int64(0x2545F4914F6CDD1D)


def joined(parts: Sequence[Array]) -> Array:
    """Concatenates, with no copy of a single part and no error on none."""
    if len(parts) == 1:
        return parts[0]
    return np.concatenate(parts) if parts else NONE


def offsets_of(lengths: Array | Sequence[int]) -> Array:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.asarray(lengths).cumsum(out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Spells out many ranges: for each element, which range it is from, and its value."""
    offsets = offsets_of(lengths)
    owner = np.arange(len(starts)).repeat(lengths)
    return owner, np.arange(offsets[-1]) + (starts - offsets[:-1]).take(owner)


def mixed(first: Array, second: Array | int) -> Array:
    """A 64-bit hash of two columns of integers."""
    spread = first.astype(np.int64, copy=False) * _ODD_MULTIPLIER
    return ((spread ^ (spread >> 29)) + second) * _ODD_MULTIPLIER


def run_starts(ordered: Array) -> Array:
    """True at the first of each run of equal values."""
    starts = np.empty(len(ordered), bool)
    starts[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def distinct(values: Array) -> Array:
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def _searched(ordered: Array, wanted: Array) -> Array:
    """Many searches of a long array are much quicker in order."""
    if min(len(ordered), len(wanted)) < _WORTH_ORDERING or wanted.ndim > 1:
        return ordered.searchsorted(wanted)
    order, places = _sorted(wanted)[0], np.empty(len(wanted), np.int64)
    places[order] = ordered.searchsorted(wanted.take(order))
    return places


def find(ordered: Array, wanted: Array) -> Array:
    """The place of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(_searched(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


def lookup(ordered: Array, values: Array, wanted: Array, missing: Array | float) -> Array:
    """Reads a mapping that is held as sorted keys beside their values."""
    if not len(ordered):
        return np.full(len(wanted), missing)
    places = _searched(ordered, wanted)
    is_found = ordered.take(places, mode="clip") == wanted
    return np.where(is_found, values.take(places, axis=0, mode="clip"), missing)


def packed(columns: Sequence[Array]) -> Array:
    """One integer a row that sorts as the rows do. The columns hold no negative number."""
    keys = columns[0].astype(np.int64, copy=False)
    for column in columns[1:]:
        width = int(column.max(initial=0)) + 1
        if (int(keys.max(initial=0)) + 1) * width >= 1 << 63:
            keys = Groups.of(keys).group_of_item()
        keys = keys * width
        keys += column
    return keys


@dataclass(frozen=True)
class Ragged:
    """Lists of differing length: list `i` is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Array
    values: Array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Array:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def lengths(self, indexes: Array | None = None) -> Array:
        if indexes is None:
            return self.offsets[1:] - self.offsets[:-1]
        return self.offsets[indexes + 1] - self.offsets[indexes]

    def gather(self, indexes: Array) -> tuple[Array, Array]:
        """The chosen lists end to end: for each value, its list's place in `indexes`, and it."""
        lengths = self.lengths(indexes)
        if lengths.max(initial=0) > len(self.values):  # damage must not fill the memory
            raise IndexError("A list is longer than all the lists together.")
        owner, places = ranges(self.offsets[indexes], lengths)
        return owner, self.values[places]


def _sorted(keys: Array) -> tuple[Array, Array]:
    """The stable order of some integers, and numbers that are equal where the sorted ones are."""
    if len(keys) < _WORTH_PACKING:
        order = keys.argsort(kind="stable")
        return order, keys[order]
    # Sorting values is several times as fast as sorting indexes, so each carries its own.
    least, bits = int(keys.min()), len(keys).bit_length()
    dropped = max((int(keys.max()) - least).bit_length() + bits - 64, 0)
    marked = np.subtract(keys, least, dtype=np.int64).view(np.uint64)
    marked >>= dropped
    marked <<= bits
    marked |= np.arange(len(keys), dtype=np.uint64)
    marked.sort()
    low_bits = (1 << bits) - 1
    order = (marked & low_bits).view(np.int64)
    if not dropped:
        marked >>= bits
        return order, marked.view(np.int64)
    ordered = keys.take(order)
    # A few that differ only in the dropped bits may be out of order.
    shared = distinct(marked[1:][ordered[1:] < ordered[:-1]] >> bits << bits)
    firsts, stops = marked.searchsorted(shared), marked.searchsorted(shared | low_bits, "right")
    places = ranges(firsts, stops - firsts)[1]
    mended = places[ordered[places].argsort(kind="stable")]
    order[places], ordered[places] = order[mended], ordered[mended]
    return order, ordered


class Groups(Ragged):
    """The items of an array, gathered by equal key. Groups are in key order, items in their own."""

    @classmethod
    def of(cls, keys: Array) -> Self:
        order, ordered = _sorted(keys)
        return cls(np.concatenate([run_starts(ordered), [True]]).nonzero()[0], order)

    def first_items(self) -> Array:
        return self.values.take(self.offsets[:-1])

    def group_of_item(self) -> Array:
        groups = np.empty(len(self.values), np.int64)
        groups[self.values] = np.arange(len(self)).repeat(self.lengths())
        return groups


def numbered(keys: Array) -> tuple[Array, Array]:
    """Numbers the distinct keys in order: each item's number, and an item with each number."""
    order, ordered = _sorted(keys)
    starts = run_starts(ordered)
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = starts.cumsum() - 1
    return numbers, order[starts]


def best_of_each(keys: Array, *merits: Array) -> Array:
    """For each distinct key, in order, the item of greatest merit. Later merits break ties."""
    items = np.arange(len(keys))
    group, examples = numbered(keys)
    for merit in merits:
        best = merit[examples]
        np.maximum.at(best, group[items], merit[items])
        items = items[merit[items] == best[group[items]]]
        examples[group[items]] = items
    return examples
