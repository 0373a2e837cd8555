"""Numbers distinct hashes with a hash table, which is several times as fast as sorting them."""

import numpy as np

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper, prefetch

_SPREAD = 0x2545F4914F6CDD1D  # so that plain numbers serve as well as hashes
_AHEAD = 12  # items


def intern(hashes: Array, characters: int, expected: int = 0) -> tuple[Array, Array]:
    """Numbers hashes as they first appear: each item's number, and each number's first item.

    `characters` is the size of the text that they came from. The `expected` number of distinct
    ones takes one pass.
    """
    numbers = np.empty(len(hashes), np.int32)
    slots, count = max(64 << (len(hashes) >> 10).bit_length(), 2 << expected.bit_length()), -1
    while count < 0:
        table, firsts = np.zeros(slots, np.int32), np.empty(slots // 2, np.int32)
        known = np.empty(slots // 2 + 1, hashes.dtype)
        count = _intern.sized(characters)(hashes, table, known, numbers, firsts)
        slots *= 8
    return numbers, firsts[:count]


@kernel_helper
def _slot(table: Array, digest: int) -> int:
    return (int(digest) * _SPREAD >> 32) & (len(table) - 1)


@kernel
def _intern(hashes: Array, table: Array, known: Array, numbers: Array, firsts: Array) -> int:
    """Returns how many hashes are distinct, or -1 if the table is too small for them.

    `table` has places in `known`, which count from 1.
    """
    count, last = 0, len(hashes) - 1
    for item in range(len(hashes)):
        prefetch(table, _slot(table, hashes[min(item + 2 * _AHEAD, last)]))
        prefetch(known, table[_slot(table, hashes[min(item + _AHEAD, last)])])
        digest, slot = hashes[item], _slot(table, hashes[item])
        while table[slot] and known[table[slot]] != digest:
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            if count == len(firsts):
                return -1
            firsts[count], count = item, count + 1
            table[slot], known[count] = count, digest
        numbers[item] = table[slot] - 1
    return count
