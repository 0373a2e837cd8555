"""Learns the type of each column that has no list, from the seeds and what their patterns find."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from factloom.arrays import NONE, Array, distinct, find
from factloom.errors import QueryError
from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates
from factloom.learn.columns import Values, only
from factloom.learn.graph import ContextGraph
from factloom.learn.occurrences import find_occurrences
from factloom.learn.running import run_pattern
from factloom.learn.templates import defining_forms
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.profiles import Profiles, read_profiles
from factloom.models.types import (
    LearnedType,
    TypeLearner,
    background,
    likely_members,
    nouns_of,
    shared_nouns,
)
from factloom.syntax.tree import Variable

_PATTERNS_TRIED = 60
_WORDLESS = 0.5  # of the promise of a pattern with a content word
_MOST_PROFILED = 4000  # a column
_PLAIN_MAJORITY = 0.5
_FEW_ROWS = 4
_FEW_MEMBERS = 800
_SLICE = 5  # times its members
_SURE_TYPICAL, _MANY_EXAMPLES = 0.5, 250  # either shows that a class has no great holes


@dataclass(frozen=True)
class FirstRows:
    """The seeds, then what their most promising patterns find with no types."""

    tuples: Array
    patterns: Array  # by row, from 1; 0 stands for the seeds
    merits: Array  # by pattern

    @property
    def weights(self) -> Array:
        """By row: 1 for the best pattern's, and more for the seeds."""
        best = self.merits[1:].max(initial=1e-9)
        return (np.minimum(self.merits, 2 * best) / best)[self.patterns]

    def favouring(self, column: int, entities: Array, membership: Array) -> FirstRows:
        """A pattern that states the relation finds little but values of the right type."""
        places = find(entities, self.tuples[:, column])
        patterns, count = self.patterns[places >= 0], len(self.merits)
        members = np.bincount(patterns, membership[places[places >= 0]], count)
        purity = (members + 1) / (np.bincount(patterns, minlength=count) + _FEW_ROWS)
        return replace(self, merits=self.merits * purity**2)


def first_rows(
    snapshot: Snapshot,
    domains: Sequence[Domain],
    variables: Sequence[Variable],
    seeds: Array,
    scope: Scope,
) -> FirstRows:
    ranges = [only(domains[0], seeds[:, 0]), *map(Range, domains[1:])]
    candidates = Candidates(
        find_occurrences(snapshot, ranges, scope), list(map(Values, ranges)), seeds
    )
    graph = ContextGraph(candidates.found, candidates.tuple_of_occurrence, None, candidates.extra)
    support = graph.count_among(candidates.extra)
    promise = support**2 * (support / (graph.extents + 1)) ** 0.5
    promise *= np.maximum(graph.has_content, _WORDLESS * (graph.is_telling & graph.is_tight))
    tried = _varied(graph, promise)
    open_ranges = {v.name: Range(domain) for v, domain in zip(variables, domains, strict=True)}
    found, merits = [seeds], [np.inf]
    for number, pattern in zip(tried, graph.patterns(tried, variables), strict=True):
        try:
            forms = defining_forms(pattern) or [pattern]
            rows = np.concatenate(
                [run_pattern(snapshot, f, open_ranges, scope).tuples for f in forms]
            )
        except QueryError:  # too broad to say anything of a type
            continue
        keys = len(distinct(rows[:, 0]))
        found.append(rows)
        merits.append(promise[number] * keys / max(len(rows), 1) * np.log1p(keys))
    owners = np.arange(len(found)).repeat(list(map(len, found)))
    return FirstRows(np.concatenate(found), owners, np.array(merits))


def _varied(graph: ContextGraph, promise: Array) -> Array:
    """The most promising patterns. Of those that fit the very same places, two are enough.

    Those with no content word are counted apart, since the seeds may share theirs by chance.
    """
    best = np.argsort(-promise, kind="stable")[: 20 * _PATTERNS_TRIED]
    tried, seen, has_content = [], Counter[tuple[bytes, bool]](), graph.has_content
    for pattern in best[promise[best] > 0].tolist():
        kind = graph.occurrences_of[pattern].tobytes(), has_content[pattern]
        seen[kind] += 1
        if seen[kind] <= 2:
            tried.append(pattern)
    return np.array(tried[:_PATTERNS_TRIED], np.int64)


def profile_values(
    snapshot: Snapshot, rows: Array, weights: Array, headers: Sequence[str]
) -> Profiles:
    """The profiles of the best rows' values, of a sample of the rest, and of the background.

    Whatever is defined as the header or the seeds are is among them, though no pattern finds it.
    """
    order, pools = np.argsort(-weights, kind="stable"), [background(snapshot)]
    for values, header in zip(rows[order].T, headers, strict=True):
        pool = values[np.sort(np.unique(values, return_index=True)[1])]
        pools += [pool[:_MOST_PROFILED], pool[:: max(4 * len(pool) // _MOST_PROFILED, 1)]]
        seeds = distinct(values[weights[order] > 1])
        pools.append(likely_members(snapshot, nouns_of(header)))
        pools.append(likely_members(snapshot, shared_nouns(snapshot, seeds)))
    return read_profiles(snapshot, distinct(np.concatenate(pools)))


class ColumnTyper:
    def __init__(
        self,
        snapshot: Snapshot,
        seeds: Array,
        profiles: Profiles,
        header: str,
        vouched: Array = NONE,
    ) -> None:
        """`vouched` are the values of all the rows that the user has given or accepted."""
        self.seeds, self.profiles = distinct(seeds), profiles
        self._header, self._accepted = header, np.setdiff1d(vouched, seeds)
        self._is_named = profiles.described_as([f"is a: {noun}" for noun in nouns_of(header)])
        self.learner = TypeLearner(snapshot, profiles, profiles.entities.searchsorted(self.seeds))

    @cached_property
    def natural(self) -> LearnedType | None:
        return self.learner.natural(
            self._header, self.profiles.entities.searchsorted(self._accepted)
        )

    def choose(self, fillers: Array, is_key: bool) -> LearnedType | None:
        """The natural class if it is small, or narrows the keys; else whatever is like the fillers.

        A large class, such as actors, is known too patchily to rule a value out.
        """
        natural, is_filler = self.natural, np.isin(self.profiles.entities, fillers)
        if natural and is_filler.any():
            is_member = natural.membership(self.profiles) > 0.5
            narrows = is_key and is_member[is_filler].mean() < _PLAIN_MAJORITY
            is_well_known = natural.typical >= _SURE_TYPICAL or is_member.sum() >= _MANY_EXAMPLES
            is_small = is_member.sum() < _FEW_MEMBERS and (is_key or is_well_known)
            # Three famous towns are a class of their own, but the header asks for any town.
            is_slice = (self._is_named & is_filler).sum() > _SLICE * is_member.sum()
            if (narrows or is_small) and not is_slice:
                return natural
            is_filler |= is_member
        return self.learner.like(is_filler) or natural
