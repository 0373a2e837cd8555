"""Scores the rows of a query."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array
from factloom.query.joins import Table
from factloom.query.planner import LeafRows


def score_rows(table: Table, leaves: Sequence[LeafRows]) -> Array:
    """The sum over a row's clauses of log2(1 + its count of distinct sentences)."""
    scores = np.zeros(len(table))
    for leaf, origins in table.origins.items():
        scores += np.log2(1 + np.append(leaves[leaf].weights, 0))[origins]
    return scores
