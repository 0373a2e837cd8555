"""The quick ways to order many keys, against the plain one."""

import numpy as np
import pytest

from factloom.arrays import Groups, find, numbered

DRAW = np.random.default_rng(0)
HASHES = DRAW.integers(-(2**63), 2**63, 700)
KEYS = {
    "small": DRAW.integers(-5, 40, 2000).astype(np.int32),
    "hashes": DRAW.choice(HASHES, 2000),
    "hashes that differ in their last bits": DRAW.choice(HASHES, 2000) ^ DRAW.integers(0, 4, 2000),
}


@pytest.mark.parametrize("keys", KEYS.values(), ids=KEYS)
def test_keys_are_grouped_numbered_and_found_as_by_a_stable_sort(keys):
    ordered, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    numbers, examples = numbered(keys)
    assert (Groups.of(keys).values == keys.argsort(kind="stable")).all()
    assert (numbers == places).all() and (examples == firsts).all()
    assert (find(ordered, keys) == places).all()
