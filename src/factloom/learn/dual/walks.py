"""QuestP and QuestR (Figures 4 and 6): precision and recall, passed between tuples and patterns."""

from collections.abc import Callable

import numpy as np

from factloom.arrays import NONE, Array
from factloom.learn.graph import Edges

_TOLERANCE, _MOST_STEPS = 1e-9, 2000


class Walks:
    """Each rule maps an array by tuple to one by pattern, or back."""

    def __init__(
        self, edges: Edges, tuple_count: int, pattern_count: int, unmatched: Array | None = None
    ) -> None:
        """`unmatched` counts each tuple's occurrences that fit no pattern. They add to w(t)."""
        self._patterns, self._tuples, weights = edges
        self._tuple_count, self._pattern_count = tuple_count, pattern_count
        of_tuple = self._by_tuple(weights) + (0 if unmatched is None else unmatched)
        self._share_of_tuple = weights / of_tuple[self._tuples]  # w(t,p) / w(t)
        self._share_of_pattern = weights / self._by_pattern(weights)[self._patterns]  # ... / w(p)

    def _by_tuple(self, of_edge: Array) -> Array:
        return np.bincount(self._tuples, of_edge, self._tuple_count).astype(float)

    def _by_pattern(self, of_edge: Array) -> Array:
        return np.bincount(self._patterns, of_edge, self._pattern_count).astype(float)

    def pattern_precision(self, of_tuple: Array) -> Array:
        return self._by_pattern(of_tuple[self._tuples] * self._share_of_pattern)  # P1

    def tuple_precision(self, of_pattern: Array) -> Array:
        return self._by_tuple(of_pattern[self._patterns] * self._share_of_tuple)  # P2

    def pattern_recall(self, of_tuple: Array) -> Array:
        return self._by_pattern(of_tuple[self._tuples] * self._share_of_tuple)  # R1

    def tuple_recall(self, of_pattern: Array) -> Array:
        return self._by_tuple(of_pattern[self._patterns] * self._share_of_pattern)  # R2

    def quest_p(self, seeds: Array, leak: float, rejected: Array = NONE) -> Array:
        """By pattern. A seed keeps a precision of 1, and a counter-example one of 0."""

        def pinned(precision: Array) -> Array:
            precision[seeds], precision[rejected] = 1, 0
            return precision

        def step(precision: Array) -> Array:
            return pinned((1 - leak) * self.tuple_precision(self.pattern_precision(precision)))

        return self.pattern_precision(_converged(step, pinned(np.zeros(self._tuple_count))))

    def quest_r(self, seeds: Array, leak: float) -> Array:
        """By pattern. At each step the walk goes back to a seed with probability `leak`."""
        start = np.zeros(self._tuple_count)
        start[seeds] = 1 / len(seeds)  # R0

        def step(recall: Array) -> Array:
            return (1 - leak) * self.tuple_recall(self.pattern_recall(recall)) + leak * start

        return self.pattern_recall(_converged(step, start))


def _converged(step: Callable[[Array], Array], values: Array) -> Array:
    for _ in range(_MOST_STEPS):
        previous, values = values, step(values)
        if np.abs(values - previous).max() < _TOLERANCE:
            break
    return values


def scaled(values: Array) -> Array:
    """To [0, 1]. Recall sums to 1 over all patterns, so unscaled it alone would decide F."""
    return values / (values.max(initial=0) or 1)


def f_score(precision: Array, recall: Array) -> Array:
    return 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)
