"""Integers stored in as few bits as the greatest of them needs, and read in any order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from factloom.arrays import Array, Groups, Ragged, offsets_of
from factloom.kernels import Record, kernel, kernel_helper, prefetch, read

_HEADER = 2  # 32-bit words: the width and the length
_SPARE = 3  # words after the last value, so that 8 bytes can be read from any of its own
_WIDEST = 31


def pack(values: Array, size: int) -> Array:
    """No value is negative. `size` is that of their text, as for a kernel."""
    width = max(int(values.max(initial=0)).bit_length(), 1)
    stored = np.zeros(_HEADER + len(values) * width // 32 + _SPARE, "<u4")
    stored[:_HEADER] = width, len(values)
    _pack.sized(size)(values, width, stored[_HEADER:])
    return stored


@dataclass(frozen=True)
class Packed(Record):
    windows: Array  # for each byte, the 64 bits that start with it
    width: int
    length: int

    @classmethod
    def of(cls, stored: Array) -> Self:
        (width, length), body = map(int, stored[:_HEADER]), stored[_HEADER:]
        if not 0 < width <= _WIDEST or width * length > 8 * body.nbytes:
            raise IndexError("An array of packed integers has a wrong header.")
        return cls(np.ndarray(body.nbytes - 7, "<i8", body, strides=1), width, length)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, places: Array | slice) -> Array:
        values: Array
        if isinstance(places, slice):
            start, stop, _ = places.indices(self.length)
            values = np.empty(max(stop - start, 0), np.int32)
            _unpack_run.sized(self.length)(self, start, values)
        else:
            values, flat = np.empty(places.shape, np.int32), places.astype(np.int64, copy=False)
            _unpack_each.sized(self.length)(self, flat.ravel(), values.ravel())
        return values

    def clipped(self, places: Array) -> Array:
        """A place beyond either end reads that end."""
        return self[places.clip(0, self.length - 1)]


@dataclass(frozen=True)
class Postings(Ragged, Record):
    """Lists of packed integers."""

    values: Packed  # type: ignore[assignment]  # it is indexed as an array is

    @staticmethod
    def arrays(name: str, offsets: Array, values: Array, size: int) -> dict[str, Array]:
        return {f"{name}.offsets": offsets.astype(np.int32), f"{name}.values": pack(values, size)}

    @classmethod
    def grouping(cls, name: str, keys: Array, count: int, size: int) -> dict[str, Array]:
        """The arrays that list the items with each of `count` keys."""
        offsets = offsets_of(np.bincount(keys, minlength=count))
        return cls.arrays(name, offsets, Groups.of(keys).values.astype(np.int32), size)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(arrays[f"{name}.offsets"], Packed.of(arrays[f"{name}.values"]))


@kernel_helper
def unpack(packed: Packed, place: int) -> int:
    bit = int(place) * packed.width
    return read(packed.windows, bit >> 3) >> (bit & 7) & ((1 << packed.width) - 1)


@kernel_helper
def prefetch_packed(packed: Packed, place: int) -> None:
    prefetch(packed.windows, int(place) * packed.width >> 3)


@kernel
def _pack(values: Array, width: int, words: Array) -> None:
    held = bits = count = 0
    for value in values:
        held, bits = held | int(value) << bits, bits + width
        words[count] = held & 0xFFFFFFFF
        count, held, bits = count + (bits >> 5), held >> (bits & 32), bits & 31
    words[count] = held


@kernel
def _unpack_run(packed: Packed, start: int, values: Array) -> None:
    for place in range(len(values)):
        values[place] = unpack(packed, start + place)


@kernel
def _unpack_each(packed: Packed, places: Array, values: Array) -> None:
    for item in range(len(places)):
        values[item] = unpack(packed, places[item])
