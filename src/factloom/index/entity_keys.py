"""Finds an entity's keys in a segment. They are listed in the order of their entities."""

from collections.abc import Mapping

import numpy as np

from factloom.arrays import Array
from factloom.index.keys import CHARACTERS_A_KEY
from factloom.kernels import kernel, read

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
    given = arrays["entity_of_key"], keys, arrays["fences"], wanted
    collect, found = _collect.sized(CHARACTERS_A_KEY * len(keys)), np.empty(0, np.int32)
    count = 2 * len(entities) + 1
    while count > len(found):
        found = np.empty(count, np.int32)
        count = collect(*given, found)
    return found[:count]


@kernel
def _collect(entities: Array, keys: Array, fences: Array, wanted: Array, found: Array) -> int:
    """Counts the keys of the wanted entities, and writes as many as there is room for."""
    count = 0
    for entity in wanted:
        low, high = 0, len(fences)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if fences[middle] < entity else (low, middle)
        high = min(low * _KEYS_A_FENCE, len(keys))
        low = max(high - _KEYS_A_FENCE, 0)
        while low < high:
            middle = (low + high) >> 1
            is_before = read(entities, keys[middle]) < entity
            low, high = (middle + 1, high) if is_before else (low, middle)
        while low < len(keys) and read(entities, keys[low]) == entity:
            if count < len(found):
                found[count] = keys[low]
            count, low = count + 1, low + 1
    return count
