"""A table's precision, from judgements of a random sample of its rows."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    precision: float
    low: float
    high: float
    right: int  # in the sample
    wrong: int


@dataclass(frozen=True)
class Audit:
    """A sample of the kept rows that nobody had judged when it was drawn."""

    sample: Sequence[tuple[str, ...]]  # in random order, so that any prefix is a sample too
    population: int  # the rows that it was drawn from
    vouched: int  # the other kept rows: seeds and accepted rows

    def estimate(self, right: int, wrong: int) -> Estimate | None:
        """The precision of the table as it was at the draw; None before any judgement.

        The interval is exact for sampling without replacement: it holds each number of right
        rows in the population that would make this sample no rarer than 2.5% on either side.
        """
        from scipy.stats import hypergeom

        judged, tail = right + wrong, (1 - CONFIDENCE) / 2
        if not judged:
            return None
        possible = range(right, self.population - wrong + 1)

        def is_enough(truth: int) -> bool:
            return hypergeom.sf(right - 1, self.population, truth, judged) > tail

        def is_too_many(truth: int) -> bool:
            return hypergeom.cdf(right, self.population, truth, judged) <= tail

        counts = (
            self.population * right / judged,
            right + bisect_left(possible, True, key=is_enough),
            right + bisect_left(possible, True, key=is_too_many) - 1,
        )
        precision, low, high = (
            (self.vouched + count) / (self.vouched + self.population) for count in counts
        )
        return Estimate(precision, low, high, right, wrong)
