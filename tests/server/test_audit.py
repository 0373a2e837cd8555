"""The audit's interval, against the exact chance of every sample."""

from math import comb

import pytest

from factloom.results.audit import Audit


@pytest.mark.parametrize(("population", "size"), [(25, 20), (200, 10), (1000, 30)])
def test_the_interval_holds_the_truth_95_times_in_100(population, size):
    estimates = [Audit([], population, 0).estimate(n, size - n) for n in range(size + 1)]
    coverages = [
        sum(
            comb(truth, e.right) * comb(population - truth, e.wrong) / comb(population, size)
            for e in estimates
            if e.low <= truth / population <= e.high
        )
        for truth in range(population + 1)
    ]
    assert 0.95 <= min(coverages) < 0.98  # nor is it needlessly wide


def test_a_whole_table_leaves_no_doubt_and_vouched_rows_count_as_right():
    estimate = Audit([], 15, vouched=5).estimate(12, 3)
    assert estimate.low == estimate.precision == estimate.high == 17 / 20
    assert Audit([], 15, vouched=5).estimate(0, 0) is None
