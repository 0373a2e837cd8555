"""Bounds the context graph, whatever the size of the corpus."""

import numpy as np

from factloom.arrays import Array, mixed, numbered
from factloom.learn.candidates import Candidates

MOST_OCCURRENCES = 90_000  # beyond these, patterns are judged on a sample of the keys
_LEAST_MEMBERSHIP = 0.14


def sample_occurrences(candidates: Candidates, decisions: Array, key: int) -> Array:
    """By occurrence: whether it is used. Keys are drawn whole, so that rivals stay together.

    A key that is mentioned everywhere costs most and teaches no more, so it is drawn less often.
    """
    tuples = candidates.tuple_of_occurrence
    is_used = (candidates.membership >= _LEAST_MEMBERSHIP) | (decisions != 0)
    keys, examples = numbered(candidates.tuples[:, key])
    costs = np.bincount(keys[tuples], is_used[tuples], len(examples))
    draws = (mixed(candidates.tuples[examples, key], 0) >> 40 & 0xFFFF) * np.sqrt(costs)
    order = np.argsort(draws, kind="stable")
    is_drawn = np.zeros(len(examples), bool)
    is_drawn[order[costs[order].cumsum() <= MOST_OCCURRENCES]] = True
    is_drawn[keys[decisions != 0]] = True
    return (is_used & is_drawn[keys])[tuples]
