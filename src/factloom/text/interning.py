"""Numbers distinct hashes with a hash table, which is several times as fast as sorting them."""

import numpy as np
from numpy.typing import DTypeLike

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper, prefetch

_SPREAD = 0x2545F4914F6CDD1D  # so that plain numbers serve as well as hashes
_AHEAD = 12  # items
_GROWTH = 4


class Interner:
    """Numbers hashes as they first appear, over any number of calls."""

    def __init__(self, size: int, expected: int = 0, dtype: DTypeLike = np.int64) -> None:
        """`size` is that of their text, as for a kernel. The `expected` number takes one pass."""
        self._size, self._count = size, 0
        self._allocate(max(2 << expected.bit_length(), 64), dtype)

    def _allocate(self, slots: int, dtype: DTypeLike) -> None:
        self.table = np.zeros(slots, np.int32)  # has numbers plus 1, at or after their `slot_of`
        self._known = np.empty(slots // 2 + 1, dtype)

    @property
    def hashes(self) -> Array:
        """By number."""
        return self._known[1 : self._count + 1]

    def add(self, hashes: Array) -> tuple[Array, Array]:
        """Each item's number, and the first item with each number that is new."""
        numbers, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
        old, number = self._count, _intern.sized(max(self._size, len(hashes)))
        while (count := number(hashes, self.table, self._known, old, numbers, firsts)) < 0:
            earlier, self._count = self.hashes, 0
            self._allocate(len(self.table) * _GROWTH, earlier.dtype)
            self.add(earlier)
        self._count = count
        return numbers, firsts[: count - old]


def intern(hashes: Array, size: int, expected: int) -> tuple[Array, Array]:
    return Interner(size, expected, hashes.dtype).add(hashes)


@kernel_helper
def slot_of(digest: int, slots: int) -> int:
    return (int(digest) * _SPREAD >> 32) & (slots - 1)


@kernel
def _intern(
    hashes: Array, table: Array, known: Array, old: int, numbers: Array, firsts: Array
) -> int:
    """Returns how many hashes are known now, or -1 if the table is too small for them."""
    count, last, slots = old, len(hashes) - 1, len(table)
    for item in range(len(hashes)):
        prefetch(table, slot_of(hashes[min(item + 2 * _AHEAD, last)], slots))
        prefetch(known, table[slot_of(hashes[min(item + _AHEAD, last)], slots)])
        digest, slot = hashes[item], slot_of(hashes[item], slots)
        while table[slot] and known[table[slot]] != digest:
            slot = (slot + 1) & (slots - 1)
        if not table[slot]:
            if count == len(known) - 1:
                return -1
            firsts[count - old], count = item, count + 1
            table[slot], known[count] = count, digest
        numbers[item] = table[slot] - 1
    return count
