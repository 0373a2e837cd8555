"""The quick trials of benchmarks/limits.py: each limit from both sides, under its caps."""

import runpy
from pathlib import Path

import pytest

pytest.importorskip("resource")
SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "limits.py"))
QUICK = {name: trial for name, trial in SCRIPT["TRIALS"].items() if trial.is_quick}


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.parametrize("side", ["inside", "past"])
def test_it_works_inside_and_is_refused_past(name, side):
    assert SCRIPT["fault_at"](QUICK[name], getattr(QUICK[name], side)) == ""
