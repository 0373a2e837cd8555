"""Doubts a row whose names are made as those of the opposite columns are.

`said $speaker ... $employer` also finds a firm before its analyst. A type that is learned from
such rows cannot show that, but the names can: a John is seldom an employer, or an Inc a speaker.
"""

import numpy as np

from factloom.arrays import Array, numbered
from factloom.learn.candidates import Candidates
from factloom.models.profiles import name_shapes
from factloom.text.tokens import string_hashes

_WORTH_CHECKING = 0.25
_ENOUGH_ROWS = 50
_RARE_SHAPE = 0.002  # of a column's names
_TRUST = 0.7  # a name's shapes are not independent


def reversal_odds(candidates: Candidates, scores: Array) -> Array:
    """By tuple: what its odds are multiplied by, where two columns may hold any name."""
    odds, checked = np.ones(len(scores)), (scores >= _WORTH_CHECKING).nonzero()[0]
    domain, *others = (column.range.domain for column in candidates.columns)
    is_closed = any(column.is_closed for column in candidates.columns)
    if is_closed or others != [domain] or len(checked) < _ENOUGH_ROWS:
        return odds
    values, places = np.unique(candidates.tuples[checked], return_inverse=True)
    firsts, seconds = places.reshape(-1, 2).T
    leaning = np.zeros(len(values))  # toward the first column
    for texts in name_shapes(domain.names(values)):
        shapes = numbered(string_hashes(texts))[0]
        for column, sign in ((firsts, 1), (seconds, -1)):
            is_member = np.isin(np.arange(len(values)), column)
            alike = np.bincount(shapes, is_member)[shapes] - is_member
            leaning += sign * np.log(alike / is_member.sum() + _RARE_SHAPE)
    odds[checked] = np.exp(_TRUST * np.minimum(leaning[firsts] - leaning[seconds], 0))
    return odds
