"""Folds many thousands of overlapping patterns into a short list that finds the same rows."""

import heapq
from collections.abc import Sequence

import numpy as np

from factloom.arrays import NONE, Array, Ragged, offsets_of
from factloom.learn.graph import ContextGraph
from factloom.learn.occurrences import arrangements
from factloom.learn.relation import RankedPattern
from factloom.learn.scoring import LEAST_PRECISION
from factloom.syntax.tree import Gap, Pattern, Variable

MOST_PATTERNS = 60
_LEAST_GAIN = 0.15
_CONSIDERED = 20_000


def short_list(
    graph: ContextGraph,
    precision: Array,
    recall: Array,
    worth: Array,
    variables: Sequence[Variable],
    list_patterns: Array = NONE,
) -> tuple[RankedPattern, ...]:
    """Most useful first. It ends in the patterns of mere co-occurrence, which rank what is left."""
    chosen = np.array(
        list(dict.fromkeys([*list_patterns[:1], *_select(graph, precision, worth)])), np.int64
    )
    learned = {}
    for number, pattern in zip(chosen, graph.patterns(chosen, variables), strict=True):
        figures = round(float(precision[number]), 3), round(float(recall[number]), 3)
        learned[str(pattern)] = RankedPattern(str(pattern), *figures, lists=number in list_patterns)
    for in_text, about in arrangements(len(variables)):
        elements = [element for column in in_text for element in (Gap(), variables[column])][1:]
        query = str(Pattern(tuple(elements), None if about is None else variables[about]))
        learned.setdefault(query, RankedPattern(query, LEAST_PRECISION))
    return tuple(learned.values())


def _select(graph: ContextGraph, precision: Array, worth: Array) -> list[int]:
    """Greedily takes the pattern that most raises the best precision of the tuples worth finding.

    A near-duplicate of one already taken raises nothing, and so is never taken.
    """
    patterns, tuples, _ = graph.edges
    tuples_of = Ragged(offsets_of(np.bincount(patterns, minlength=graph.pattern_count)), tuples)
    # Squaring makes a precise pattern worth more than a loose one that covers a little more.
    merit = precision**2 * np.where(graph.has_content, 1, 0.999)
    gains = merit * np.bincount(patterns, worth[tuples], graph.pattern_count)
    considered = np.argsort(-gains, kind="stable")[:_CONSIDERED]
    queue = [(-gains[p], p) for p in considered[gains[considered] > 0].tolist()]
    reached = np.zeros(len(worth))
    chosen: list[int] = []
    while queue and len(chosen) < MOST_PATTERNS and (not chosen or -queue[0][0] >= _LEAST_GAIN):
        _, pattern = heapq.heappop(queue)
        own = tuples_of[pattern]
        gain = float(np.maximum(merit[pattern] - reached[own], 0) @ worth[own])
        if queue and gain < -queue[0][0] - 1e-9:  # gains only fall, so a stale one is a bound
            heapq.heappush(queue, (-gain, pattern))
        elif gain >= _LEAST_GAIN or not chosen:
            reached[own] = np.maximum(reached[own], merit[pattern])
            chosen.append(pattern)
    return chosen
