"""The quick ways to order, number and store many integers, against the plain ones."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factloom.arrays import Groups, find, numbered
from factloom.index.packing import Packed, pack
from factloom.text.interning import Interner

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


@pytest.mark.parametrize("size", [0, 10**9], ids=["interpreted", "compiled"])
@given(st.integers(1, 31).flatmap(lambda bits: st.lists(st.integers(0, 2**bits - 1))))
def test_packed_integers_read_back(size, values):
    packed = Packed.of(pack(np.array(values, np.int32), size))
    assert packed[:].tolist() == values and packed[1:-1].tolist() == values[1:-1]
    assert packed[np.arange(len(values))[::-1]].tolist() == values[::-1]


@pytest.mark.parametrize("name", KEYS)
def test_numbers_last_through_batches_and_growth(name):
    interner, keys = Interner(0), KEYS[name].astype(np.int64)
    numbers = np.concatenate([interner.add(batch)[0] for batch in np.split(keys, 8)])
    assert interner.hashes.tolist() == list(dict.fromkeys(keys.tolist()))
    assert (interner.hashes[numbers] == keys).all()
