"""Chooses the rows whose judgement would do a table most good."""

import numpy as np

from factloom.arrays import Array, best_of_each
from factloom.results.rows import Findings, best_first

_MOST_CONSIDERED = 20_000
_RIVAL_WEIGHT = 0.7  # a row that loses to another of its key is seldom right, whatever its score
# What one choice takes from the worth of its patterns, of rows that share a name with it, and of
# rows with a like score.
_PATTERN_SPENT, _NAME_SPENT, _SCORE_SPENT = 0.5, 0.5, 0.1
_LIKE_SCORE = 0.1


def worth_judging(findings: Findings, key: int, is_judged: Array, count: int) -> Array:
    """Rows in doubt, whose patterns carry many other such rows, and unlike one another."""
    columns = [findings.values[variable] for variable in findings.domains]
    weights = np.full(len(findings.scores), _RIVAL_WEIGHT)
    weights[best_of_each(columns[key], findings.scores)] = 1
    doubt = weights * findings.scores * (1 - findings.scores) + 1e-9
    pool = best_first(doubt, columns, _MOST_CONSIDERED, (~is_judged).nonzero()[0])
    doubt, scores, columns = doubt[pool], findings.scores[pool], [c[pool] for c in columns]

    finds = np.array([np.ones(len(pool)), *(s.of_row[pool] >= 0 for s in findings.supports)])
    shares = finds / finds.sum(axis=0)  # by pattern and row
    at_stake = np.log1p(shares @ doubt)  # by pattern
    chosen: list[int] = []
    for _ in range(min(count, len(pool))):
        merit = doubt * (at_stake @ shares) ** 0.25
        merit[chosen] = -1
        chosen.append(best := int(merit.argmax()))
        at_stake *= 1 - _PATTERN_SPENT * finds[:, best]
        doubt *= 1 - _SCORE_SPENT * (abs(scores - scores[best]) < _LIKE_SCORE)
        for values in columns:
            doubt[values == values[best]] *= 1 - _NAME_SPENT
    return pool[chosen]
