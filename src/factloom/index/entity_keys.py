"""Finds an entity's keys in a segment. They are listed in the order of their entities."""

from collections.abc import Mapping

import numpy as np

from factloom.arrays import Array, ranges
from factloom.index.keys import CHARACTERS_A_KEY
from factloom.kernels import kernel

_KEYS_A_FENCE = 16  # of the listed keys, one in so many has its entity beside it


def entity_key_arrays(entity_of_key: Array, keys_by_entity: Array) -> dict[str, Array]:
    """Fills in `keys_by_entity`, which lacks the spare place that ends `entity_of_key`."""
    pairs = np.left_shift(entity_of_key[:-1], 32, dtype=np.int64)
    pairs |= np.arange(len(pairs), dtype=np.int32)
    pairs.sort()
    keys_by_entity[:] = pairs
    fences = (pairs[::_KEYS_A_FENCE] >> 32).astype(np.int32)
    return {"entity_of_key": entity_of_key, "keys_by_entity": keys_by_entity, "fences": fences}


def keys_of(arrays: Mapping[str, Array], entities: Array) -> Array:
    keys, wanted = arrays["keys_by_entity"], entities.astype(np.int32)
    firsts, lengths = arrays["fences"].searchsorted(wanted), np.empty(len(wanted), np.int64)
    if len(arrays["entity_of_key"]) != len(keys) + 1:
        raise IndexError("The keys are not those of this segment.")
    _narrow.sized(CHARACTERS_A_KEY * len(keys))(
        arrays["entity_of_key"], keys, wanted, firsts, lengths
    )
    return keys.take(ranges(firsts, lengths)[1])


@kernel
def _narrow(entities: Array, keys: Array, wanted: Array, firsts: Array, lengths: Array) -> None:
    """`firsts` comes with the next fence of each entity. Damaged keys are kept within bounds."""
    for item in range(len(wanted)):
        high = min(int(firsts[item]) * _KEYS_A_FENCE, len(keys))
        low = max(high - _KEYS_A_FENCE, 0)
        while low < high:
            middle = (low + high) >> 1
            if entities[min(max(keys[middle], 0), len(keys))] < wanted[item]:
                low = middle + 1
            else:
                high = middle
        while high < len(keys) and entities[min(max(keys[high], 0), len(keys))] == wanted[item]:
            high += 1
        firsts[item], lengths[item] = low, high - low
