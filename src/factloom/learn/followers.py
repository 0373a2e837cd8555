"""Judges a pattern by what it adds to the leading ones.

`american ... by $director` is mostly right, but only in the sentences that `directed by $director`
reads anyway. The rows that it alone finds are writers and producers.
"""

import numpy as np

from factloom.arrays import Array, run_starts
from factloom.learn.candidates import Candidates
from factloom.learn.graph import ContextGraph
from factloom.learn.relation import LEAST_PRECISION

_SELF_CREDIT = 0.25  # for a trusted row that neither a leader nor the seeds' key word vouches for
_PRIOR_ROWS = 3.0  # a worded pattern that adds little keeps the precision that it has overall


class Followers:
    def __init__(
        self, graph: ContextGraph, candidates: Candidates, vouched: Array, relevance: Array
    ) -> None:
        """`vouched` is by tuple, from 0 to 1, and `relevance` by pattern."""
        self._graph, self._candidates, self._relevance = graph, candidates, relevance
        self._credit = np.maximum(vouched, _SELF_CREDIT)

    def discounted(self, precision: Array, leaders: Array, trusted: Array, rivals: Array) -> Array:
        """By pattern: no more than its precision in the sentences that no better leader reads."""
        graph, candidates = self._graph, self._candidates
        statements = candidates.statement_of_occurrence
        led_statements = best_precisions(graph, candidates, precision, leaders)
        led_tuples = np.zeros(len(candidates))
        np.maximum.at(led_tuples, candidates.tuple_of_statement, led_statements)

        followers = np.setdiff1d((precision > LEAST_PRECISION).nonzero()[0], leaders[:1])
        overall = precision[followers]
        owners, occurrences = graph.occurrences_of.gather(followers)
        is_own = led_statements[statements[occurrences]] <= overall[owners]
        owners, tuples = owners[is_own], candidates.tuple_of_occurrence[occurrences[is_own]]
        is_first = run_starts(owners << 32 | tuples)
        owners, tuples = owners[is_first], tuples[is_first]

        credit = np.maximum(led_tuples[tuples] > overall[owners], self._credit[tuples])
        support = np.bincount(owners, trusted[tuples] * credit, len(followers))
        against = np.bincount(owners, rivals[tuples], len(followers))
        prior = overall * graph.has_content[followers]  # `$x in $y` must earn its precision
        added = support * self._relevance[followers] + _PRIOR_ROWS * prior
        discounted = precision.copy()
        discounted[followers] = np.minimum(overall, added / (support + against + _PRIOR_ROWS))
        return discounted


def best_precisions(
    graph: ContextGraph, candidates: Candidates, precision: Array, patterns: Array
) -> Array:
    """By statement: the best precision among those of the patterns that find it."""
    owners, occurrences = graph.occurrences_of.gather(patterns)
    best = np.zeros(len(candidates.tuple_of_statement))
    statements = candidates.statement_of_occurrence[occurrences]
    np.maximum.at(best, statements, precision[patterns][owners])
    return best
