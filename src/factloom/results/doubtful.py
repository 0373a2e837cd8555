"""Chooses the rows whose judgement would teach the learner most."""

import numpy as np

from factloom.arrays import Array
from factloom.results.rows import Findings, best_first

_MOST_CONSIDERED = 4000
_SPENT = 0.5  # of a pattern's worth, once a row of it is chosen


def worth_judging(findings: Findings, is_judged: Array, count: int) -> Array:
    """Rows in doubt, whose patterns carry many other such rows, and unlike one another."""
    columns = [findings.values[variable] for variable in findings.domains]
    pool = best_first(findings.scores, columns, _MOST_CONSIDERED, (~is_judged).nonzero()[0])
    scores = findings.scores[pool]
    # A wrong row costs more the higher it stands, so this peaks above one half.
    doubt = scores**2 * (1 - scores) + 1e-9
    finds = np.array([np.ones(len(pool)), *(s.of_row[pool] >= 0 for s in findings.supports)])
    shares = finds / finds.sum(axis=0)  # by pattern and row
    at_stake = shares @ doubt
    chosen: list[int] = []
    for _ in range(min(count, len(pool))):
        merit = doubt * np.sqrt(at_stake @ shares)
        merit[chosen] = -1
        chosen.append(best := int(merit.argmax()))
        at_stake *= 1 - _SPENT * finds[:, best]
        for values in columns:
            doubt[values[pool] == values[pool[best]]] *= 1 - _SPENT
    return pool[chosen]
