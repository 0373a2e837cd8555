"""Numbers distinct hashes with a hash table, which is several times as fast as sorting them."""

import numpy as np

from factloom.arrays import Array
from factloom.kernels import kernel

_SPREAD = 0x2545F4914F6CDD1D  # so that plain numbers serve as well as hashes


def intern(hashes: Array, characters: int, expected: int = 0) -> tuple[Array, Array]:
    """Numbers hashes as they first appear: each item's number, and each number's first item.

    `characters` is the size of the text that they came from. The `expected` number of distinct
    ones takes one pass.
    """
    numbers = np.empty(len(hashes), np.int32)
    slots, count = max(64 << (len(hashes) >> 10).bit_length(), 2 << expected.bit_length()), -1
    while count < 0:
        table, (known, firsts) = np.full(slots, -1, np.int32), np.empty((2, slots // 2), np.int64)
        count = _intern.sized(characters)(hashes, table, known, numbers, firsts)
        slots *= 8
    return numbers, firsts[:count]


@kernel
def _intern(hashes: Array, table: Array, known: Array, numbers: Array, firsts: Array) -> int:
    """Returns how many hashes are distinct, or -1 if the table is too small for them."""
    count, mask = 0, len(table) - 1
    for item in range(len(hashes)):
        digest = int(hashes[item])
        slot = (digest * _SPREAD >> 32) & mask
        while table[slot] >= 0 and known[table[slot]] != digest:
            slot = (slot + 1) & mask
        if table[slot] < 0:
            if count == len(known):
                return -1
            table[slot], known[count], firsts[count] = count, digest, item
            count += 1
        numbers[item] = table[slot]
    return count
