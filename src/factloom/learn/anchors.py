"""What the seeds alone say of a relation's shape, before any row is trusted.

Trusted rows are chosen by the patterns, so they cannot tell whether a key has several values.
Seeds can: they are a fair sample. A pattern explains them well if it covers many keys, and finds
each seed among few other values.
"""

from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, distinct, mixed, numbered
from factloom.learn.candidates import Candidates
from factloom.learn.graph import ContextGraph

_ANCHORS = 20
_CONTENT_ODDS = 5.0  # before any evidence, for a pattern with a content word over one without
_GREATEST_COVERAGE = 0.9
_WRONG_VALUE_ODDS = 0.3  # that a right pattern finds a seed's key but not its value
_KEY_SWITCH = np.log(5)  # a seed: how much better another column must explain them to be the key
_LISTED_SHARE, _LEAST_LIST = 0.75, 1.3


class Shape(NamedTuple):
    key: int
    list_patterns: Array  # they state all of a key's values together


def keys_covered(graph: ContextGraph, keys: Array) -> Array:
    """By pattern: how many distinct keys it finds."""
    pairs = distinct(graph.edges.patterns << 32 | keys[graph.edges.tuples])
    return np.bincount(pairs >> 32, minlength=graph.pattern_count)


def find_shape(
    graph: ContextGraph, candidates: Candidates, seeds: Array, declared_key: int | None
) -> Shape:
    """The first column is the key, unless the seeds clearly come from one-to-many."""
    first, *others = range(len(candidates.keys)) if declared_key is None else [declared_key]
    fit, shape = _explain(graph, candidates, seeds, first)
    for column in () if len(shape.list_patterns) else others:
        other_fit, other = _explain(graph, candidates, seeds, column, must_cover=True)
        if other_fit - fit > _KEY_SWITCH * len(seeds):
            fit, shape = other_fit, other
    return shape


def _explain(
    graph: ContextGraph, candidates: Candidates, seeds: Array, key: int, must_cover: bool = False
) -> tuple[float, Shape]:
    """The log-likelihood of the seeds' values under their best pattern, given their keys."""
    patterns, tuples, _ = graph.edges
    keys, count = candidates.keys[key], graph.pattern_count
    coverage = keys_covered(graph, keys)
    coverage = np.minimum(coverage / coverage.max(), _GREATEST_COVERAGE)
    near = np.isin(keys, keys[seeds])[tuples]
    patterns, tuples = patterns[near], tuples[near]
    fits, seeds_found = np.log(np.where(graph.has_content, _CONTENT_ODDS, 1)), np.zeros(count)
    for seed in seeds:
        values = np.bincount(patterns[keys[tuples] == keys[seed]], minlength=count)
        is_found = np.bincount(patterns[tuples == seed], minlength=count)
        by_chance = (1 - coverage) / (keys == keys[seed]).sum()
        by_chance *= np.where(values > 0, _WRONG_VALUE_ODDS, 1)
        fits += np.log(is_found * coverage / np.maximum(values, 1) + by_chance)
        seeds_found += is_found
    is_convincing = graph.has_content & (seeds_found >= 0.75 * len(seeds))
    if must_cover:
        fits[~is_convincing] = -1e9
    anchors = np.argsort(-fits, kind="stable")[:_ANCHORS]
    belief = np.exp(fits[anchors] - fits[anchors[0]])
    lists = candidates.each(lambda occurrences: occurrences.lists)
    states_lists = [
        is_convincing[p] and _states_lists(graph, candidates, keys, lists, p) for p in anchors
    ]
    is_list_valued = belief[states_lists].sum() > belief.sum() / 2
    agreed = anchors[np.array(states_lists) & (belief > belief[states_lists].max(initial=0) / 2)]
    return float(fits[anchors[0]]), Shape(key, agreed if is_list_valued else anchors[:0])


def _states_lists(
    graph: ContextGraph, candidates: Candidates, keys: Array, lists: Array, pattern: int
) -> bool:
    """Whether a key has several values under it, which mostly stand in one list or cell."""
    occurrences = graph.occurrences_of[pattern]
    tuples = candidates.tuple_of_occurrence[occurrences]
    groups, examples = numbered(mixed(lists[occurrences], keys[tuples]))
    owners, _ = numbered(keys[tuples[examples]])
    longest = np.zeros(owners.max() + 1, np.int64)
    np.maximum.at(longest, owners, np.bincount(distinct(groups << 32 | tuples) >> 32))
    return bool(
        longest.sum() > _LISTED_SHARE * len(distinct(tuples)) and longest.mean() > _LEAST_LIST
    )
