"""Finds an entity's keys in a segment. They are listed in the order of their entities."""

from collections.abc import Mapping

import numpy as np

from factloom.arrays import Array
from factloom.index.keys import CHARACTERS_A_KEY
from factloom.kernels import kernel, prefetch, read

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
    if len(arrays["entity_of_key"]) != len(keys) + 1:
        raise IndexError("The keys are not those of this segment.")
    given = arrays["entity_of_key"], keys
    collect, found = _collect.sized(CHARACTERS_A_KEY * len(keys)), np.empty(0, np.int32)
    count = 2 * len(entities) + 1
    while count > len(found):
        found = np.empty(count, np.int32)
        count = collect(*given, arrays["fences"].searchsorted(wanted), wanted, found)
    return found[:count]


@kernel
def _collect(entities: Array, keys: Array, fences: Array, wanted: Array, found: Array) -> int:
    """Counts the keys of the wanted entities, and writes as many as there is room for.

    `fences` has the first fence that is not below each. The searches take each step together, so
    that their reads overlap.
    """
    for item in range(len(wanted)):
        fences[item] = max((fences[item] - 1) * _KEYS_A_FENCE, -1)  # now the last key that is below
        prefetch(keys, fences[item] + 1)
    step = _KEYS_A_FENCE >> 1
    while step:
        for item in range(len(wanted)):
            at = int(fences[item]) + step
            if at < len(keys):
                fences[item] += step * (read(entities, keys[at]) < wanted[item])
        step >>= 1
    count = 0
    for item in range(len(wanted)):
        at = int(fences[item]) + 1
        while at < len(keys) and read(entities, keys[at]) == wanted[item]:
            if count < len(found):
                found[count] = keys[at]
            count, at = count + 1, at + 1
    return count
