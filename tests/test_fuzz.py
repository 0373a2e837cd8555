"""The first cases of each fuzzer in benchmarks/fuzz.py."""

import runpy
from pathlib import Path
from random import Random

import pytest

PARSERS = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "fuzz.py"))["PARSERS"]


@pytest.mark.parametrize("name", PARSERS)
def test_random_input_is_read_soundly_or_refused(name):
    generate, check = PARSERS[name]
    for seed in range(300):
        check(generate(Random(seed), 200))
