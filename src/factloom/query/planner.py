"""Evaluates a query's tree. Small clauses run first, and narrow the variables of the rest."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from factloom.arrays import Array, distinct
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.match.matcher import Budget, Matcher
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.query.joins import Table, anti_join, inner_join, union
from factloom.results.support import Assignments, Support
from factloom.syntax.tree import And, Leaf, Or, Pattern, Query, RelationClause, bound_names

Ranges = Mapping[str, Range]


@dataclass(frozen=True)
class LeafRows:
    """The assignments of one pattern or relation, as they stood when the plan reached it."""

    leaf: Leaf
    values: dict[str, Array]
    weights: Array  # a pattern's count of distinct sentences, or a relation's score
    supports: list[Support]


@dataclass(frozen=True)
class Step:
    """One line of a plan."""

    clause: str
    narrowed: tuple[str, ...]  # the variables that earlier clauses had bound
    rows: int
    joined_rows: int
    seconds: float


class Planner:
    def __init__(
        self,
        snapshot: Snapshot,
        scope: Scope,
        relation_rows: Callable[[RelationClause], LeafRows],
    ) -> None:
        self._snapshot, self._scope, self._relation_rows = snapshot, scope, relation_rows
        self._budget = Budget(snapshot)
        self.leaves: list[LeafRows] = []  # as numbered in `Table.origins`
        self.steps: list[Step] = []
        self.notes: list[str] = []

    def run(self, query: Query, domains: Mapping[str, Domain]) -> Table:
        ranges = {name: Range(domain) for name, domain in domains.items()}
        table = self._conjunction(query if isinstance(query, And) else And((query,)), ranges, True)
        if isinstance(query, Pattern):
            return table  # the matcher has already kept its variables apart
        for one, other in combinations(table.values, 2):
            identities = (domains[name].identities(table.values[name]) for name in (one, other))
            table = table.take(np.not_equal(*identities).nonzero()[0])
        return table

    def _evaluate(self, query: Query, ranges: Ranges) -> Table:
        if isinstance(query, And):
            return self._conjunction(query, ranges, False)
        if isinstance(query, Or):
            return union([self._evaluate(branch, ranges) for branch in query.branches])
        rows = (
            self._relation_rows(query)
            if isinstance(query, RelationClause)
            else self._match(query, ranges)
        )
        self.leaves.append(rows)
        return Table(rows.values, {len(self.leaves) - 1: np.arange(len(rows.weights))})

    def _match(self, pattern: Pattern, ranges: Ranges) -> LeafRows:
        hits = Matcher(self._snapshot, pattern, ranges, self._scope).run(self._budget)
        found = Assignments.of(str(pattern), hits, bound_names(pattern))
        support = Support(found, np.arange(len(found)))
        return LeafRows(pattern, found.values, found.matches.lengths(), [support])

    def _conjunction(self, query: And, outer: Ranges, is_top: bool) -> Table:
        table, ranges = None, dict(outer)
        waiting = list(query.clauses)
        if len(waiting) > 1:
            waiting.sort(key=lambda clause: self._estimate(clause, ranges))
        apart: list[Table] = []  # joined only once a later clause connects them, or at the end
        while waiting or apart:
            started = time.perf_counter()
            if not waiting:
                table = apart.pop() if table is None else inner_join(table, apart.pop())
                continue
            clause = self._next(waiting, ranges)
            narrowed = tuple(n for n in bound_names(clause) if ranges[n].allowed is not None)
            joined = rows = self._evaluate(clause, ranges)
            for other in [other for other in apart if other.values.keys() & rows.values.keys()]:
                apart = [kept for kept in apart if kept is not other]
                joined = inner_join(joined, other)
            if is_top:
                self._record(str(clause), narrowed, len(rows), len(joined), started)
            if not len(joined):
                return Table({name: np.empty(0, np.int64) for name in bound_names(query)}, {})
            apart.append(joined)
            if waiting:
                ranges |= _narrowed(joined, ranges)
        assert table is not None
        for clause in query.excluded:
            started = time.perf_counter()
            rows = self._evaluate(clause, ranges | _narrowed(table, ranges))
            table = anti_join(table, rows)
            if is_top:
                self._record(f"NOT {clause}", bound_names(clause), len(rows), len(table), started)
            if not len(table):
                break
        return table

    def _next(self, waiting: list[Query], ranges: Ranges) -> Query:
        """The smallest clause, unless what is bound by now has made another smaller."""
        if len(waiting) == 1 or all(each.allowed is None for each in ranges.values()):
            return waiting.pop(0)
        costs = [self._estimate(clause, ranges) for clause in waiting[:8]]
        return waiting.pop(costs.index(min(costs)))

    def _estimate(self, query: Query, ranges: Ranges) -> float:
        if isinstance(query, And):
            return min(self._estimate(clause, ranges) for clause in query.clauses)
        if isinstance(query, Or):
            return sum(self._estimate(branch, ranges) for branch in query.branches)
        if isinstance(query, RelationClause):
            return 0
        return Matcher(self._snapshot, query, ranges, self._scope).estimate()

    def _record(
        self, clause: str, narrowed: tuple[str, ...], rows: int, joined: int, started: float
    ) -> None:
        self.steps.append(Step(clause, narrowed, rows, joined, time.perf_counter() - started))
        if not joined and len(self.steps) > 1 and narrowed:
            self.notes.append(f"The clause {clause} emptied the join: no earlier row passes it.")
        elif not joined:
            self.notes.append(f"The clause {clause} matches nothing.")


def _narrowed(table: Table, ranges: Ranges) -> dict[str, Range]:
    return {n: Range(ranges[n].domain, distinct(column)) for n, column in table.values.items()}
