"""Learns the type of each column that has no list, from the seeds and what their patterns find."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array, distinct
from factloom.errors import QueryError
from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates
from factloom.learn.columns import Values, only
from factloom.learn.findings import run_pattern
from factloom.learn.graph import ContextGraph
from factloom.learn.occurrences import find_occurrences
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.profiles import Profiles, read_profiles
from factloom.models.types import LearnedType, TypeLearner, background
from factloom.syntax.tree import Variable

_PATTERNS_TRIED = 60
_MOST_PROFILED = 12_000
_PLAIN_MAJORITY = 0.6


def first_rows(
    snapshot: Snapshot,
    domains: Sequence[Domain],
    variables: Sequence[Variable],
    seeds: Array,
    scope: Scope,
) -> tuple[Array, Array]:
    """What the seeds' most promising patterns find with no types: tuples, and a weight for each."""
    ranges = [only(domains[0], seeds[:, 0]), *map(Range, domains[1:])]
    candidates = Candidates(
        find_occurrences(snapshot, ranges, scope), list(map(Values, ranges)), seeds
    )
    graph = ContextGraph(candidates.found, candidates.tuple_of_occurrence, None, candidates.extra)
    patterns, tuples, _ = graph.edges
    is_seed = np.isin(tuples, candidates.extra)
    support, against = (np.bincount(patterns, w, graph.pattern_count) for w in (is_seed, ~is_seed))
    promise = support**2 * (support / (support + against + 1)) ** 0.5 * graph.has_content
    # Of the patterns that fit the very same sentences, the ones to try are the most general.
    tried = _varied(graph, promise)
    open_ranges = {v.name: Range(domain) for v, domain in zip(variables, domains, strict=True)}
    found, weights = [seeds], [np.zeros(len(seeds))]
    for number, pattern in zip(tried, graph.patterns(tried, variables), strict=True):
        try:
            rows = run_pattern(snapshot, pattern, open_ranges, scope).tuples
        except QueryError:  # too broad to say anything of a type
            continue
        keys = len(distinct(rows[:, 0]))
        found.append(rows)
        weights.append(
            np.full(len(rows), promise[number] * keys / max(len(rows), 1) * np.log1p(keys))
        )
    merits = np.concatenate(weights)
    return np.concatenate(found), merits / max(merits.max(), 1e-9)


def _varied(graph: ContextGraph, promise: Array) -> Array:
    best = np.argsort(-promise, kind="stable")[: 20 * _PATTERNS_TRIED]
    tried, seen = [], {}
    for pattern in best[promise[best] > 0].tolist():
        sentences = graph.occurrences_of[pattern].tobytes()
        seen[sentences] = seen.get(sentences, 0) + 1
        if seen[sentences] <= 2:
            tried.append(pattern)
    return np.array(tried[:_PATTERNS_TRIED], np.int64)


class ColumnTyper:
    def __init__(
        self, snapshot: Snapshot, header: str, seeds: Array, values: Array, weights: Array
    ) -> None:
        """`values` are what the first patterns found in this column, each with its weight."""
        self._header, self.seeds = header, distinct(seeds)
        order = np.argsort(-weights, kind="stable")
        pool = values[order][np.sort(np.unique(values[order], return_index=True)[1])]
        if len(pool) > _MOST_PROFILED:
            pool = np.union1d(pool[: _MOST_PROFILED // 4], pool[:: 2 * len(pool) // _MOST_PROFILED])
        entities = distinct(np.concatenate([pool, self.seeds, background(snapshot)]))
        self.profiles: Profiles = read_profiles(snapshot, entities)
        self.learner = TypeLearner(snapshot, self.profiles, entities.searchsorted(self.seeds))
        self.natural = self.learner.closed() or self.learner.defined(header)

    def choose(self, fillers: Array) -> LearnedType | None:
        """A natural class, if it narrows what the patterns find; else whatever is like that."""
        is_filler = np.isin(self.profiles.entities, fillers)
        if self.natural and is_filler.any():
            is_member = self.natural.membership(self.profiles) > 0.5
            if is_member[is_filler].mean() < _PLAIN_MAJORITY:
                return self.natural
            is_filler |= is_member
        return self.learner.like(is_filler) or self.natural
