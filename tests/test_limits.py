"""Limits from both sides, mostly by the quick trials of benchmarks/limits.py."""

import runpy
from pathlib import Path

import pytest

from factloom import QueryError
from factloom.match import budget

pytest.importorskip("resource")
SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "limits.py"))
QUICK = {name: trial for name, trial in SCRIPT["TRIALS"].items() if trial.is_quick}


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.parametrize("side", ["inside", "past"])
def test_it_works_inside_and_is_refused_past(name, side):
    assert SCRIPT["fault_at"](QUICK[name], getattr(QUICK[name], side)) == ""


def test_with_phrases_share_the_work_limit_of_their_query(build, monkeypatch):
    index = build([{"text": "We saw Pell. " + "It was a big old red hat. " * 100}])
    monkeypatch.setattr(budget, "_STEPS_A_TOKEN", 0)
    monkeypatch.setattr(budget, "_LEAST_STEPS", 250)
    clauses = [f'"saw $x" WITH "{words}"' for words in ("a big old", "big old red", "old red hat")]
    for clause in clauses:
        assert [row["x"] for row in index.query(clause)] == ["Pell"]
    with pytest.raises(QueryError, match="too many ways"):
        index.query(" AND ".join(clauses))
