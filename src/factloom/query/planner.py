"""Evaluates a query's tree. Small clauses run first, and narrow the variables of the rest."""

import time
from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np

from factloom.arrays import distinct
from factloom.errors import QueryError
from factloom.index.snapshot import Snapshot
from factloom.match.budget import Budget
from factloom.match.domains import Domain
from factloom.match.matcher import Matcher
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.progress import stopping_point
from factloom.query.joins import Table, anti_join, inner_join, places_in, union
from factloom.query.leaves import LeafRows, PatternRows
from factloom.query.plan import Step
from factloom.syntax.tree import And, Or, Pattern, Query, RelationClause, bound_names, leaves

Ranges = Mapping[str, Range]

MOST_ROWS_HANDLED = 40_000_000  # over all of a query's steps, which bounds time and memory


class Planner:
    def __init__(
        self,
        snapshot: Snapshot,
        scope: Scope,
        relation_rows: Callable[[RelationClause], LeafRows],
    ) -> None:
        self._snapshot, self._scope, self._relation_rows = snapshot, scope, relation_rows
        self._budget, self._rows_handled = Budget(snapshot), 0
        self.leaves: list[LeafRows] = []  # as numbered in `Table.origins`
        self.steps: list[Step] = []

    def run(self, query: Query, domains: Mapping[str, Domain]) -> Table:
        ranges = {name: Range(domain) for name, domain in domains.items()}
        table = self._conjunction(query if isinstance(query, And) else And((query,)), ranges, 0)
        if isinstance(query, Pattern):
            return table  # the matcher has already kept its variables apart
        started, apart = time.perf_counter(), kept_apart(table, domains)
        if len(apart) < len(table):
            self._record(Step("distinct", None, 0, (), len(table), len(apart)), started)
        return apart

    def traced(self, rows: Table, query: Query, domains: Mapping[str, Domain]) -> Table:
        """The given rows, each with its assignment in every leaf that it happens to satisfy."""
        ranges = {name: Range(domains[name], distinct(rows.values[name])) for name in domains}
        origins = {}
        for leaf in dict.fromkeys(leaves(query)):
            found = self._evaluate(leaf, ranges, 0)
            origins[len(self.leaves) - 1] = places_in(rows, found)
        return Table(rows.values, origins)

    def _evaluate(self, query: Query, ranges: Ranges, depth: int) -> Table:
        if isinstance(query, And):
            return self._conjunction(query, ranges, depth + 1)
        if isinstance(query, Or):
            return union([self._branch(branch, ranges, depth + 1) for branch in query.branches])
        rows = (
            self._relation_rows(query)
            if isinstance(query, RelationClause)
            else self._match(query, ranges)
        )
        self.leaves.append(rows)
        return Table(rows.values, {len(self.leaves) - 1: np.arange(len(rows.weights))})

    def _branch(self, query: Query, ranges: Ranges, depth: int) -> Table:
        started, table = time.perf_counter(), self._evaluate(query, ranges, depth)
        self._record(Step("branch", query, depth, (), len(table), None), started)
        return table

    def _match(self, pattern: Pattern, ranges: Ranges) -> LeafRows:
        matches = Matcher(self._snapshot, pattern, ranges, self._scope).matches(self._budget)
        self._count(len(matches))
        return PatternRows(pattern, matches)

    def _conjunction(self, query: And, outer: Ranges, depth: int) -> Table:
        waiting, ranges, size = list(query.clauses), dict(outer), self._snapshot.positions
        if len(waiting) > 1:
            waiting.sort(key=lambda clause: self._estimate(clause, ranges))
        apart: list[Table] = []  # joined only once a later clause connects them, or at the end
        while waiting:
            started, clause = time.perf_counter(), self._next(waiting, ranges)
            narrowed = tuple(n for n in bound_names(clause) if ranges[n].allowed is not None)
            joined = rows = self._evaluate(clause, ranges, depth)
            for other in [other for other in apart if other.values.keys() & rows.values.keys()]:
                apart = [kept for kept in apart if kept is not other]
                joined = inner_join(joined, other, size)
            self._record(Step("clause", clause, depth, narrowed, len(rows), len(joined)), started)
            if not len(joined):
                return Table({name: np.empty(0, np.int64) for name in bound_names(query)}, {})
            apart.append(joined)
            if waiting:
                ranges |= _narrowed(joined, ranges)
        table = apart.pop()
        for other in reversed(apart):
            started, table = time.perf_counter(), inner_join(table, other, size)
            self._record(Step("product", None, depth, (), len(other), len(table)), started)
        for clause in query.excluded:
            started = time.perf_counter()
            rows = self._evaluate(clause, ranges | _narrowed(table, ranges), depth)
            table = anti_join(table, rows)
            step = Step("not", clause, depth, bound_names(clause), len(rows), len(table))
            self._record(step, started)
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

    def _record(self, step: Step, started: float) -> None:
        self._count(step.rows_left or 0)
        self.steps.append(step._replace(seconds=time.perf_counter() - started))

    def _count(self, rows: int) -> None:
        stopping_point()
        self._rows_handled += rows
        if self._rows_handled > MOST_ROWS_HANDLED:
            raise QueryError(
                f"The query's clauses give more than {MOST_ROWS_HANDLED:,} rows between them. "
                "Use fewer clauses, or add one with a rarer word."
            )


def kept_apart(table: Table, domains: Mapping[str, Domain]) -> Table:
    """Different variables bind different entities."""
    identities = [domains[name].identities(column) for name, column in table.values.items()]
    clashes = np.zeros(len(table), bool)
    for one, other in combinations(identities, 2):
        clashes |= one == other
    return table.take((~clashes).nonzero()[0]) if clashes.any() else table


def _narrowed(table: Table, ranges: Ranges) -> dict[str, Range]:
    return {n: Range(ranges[n].domain, distinct(column)) for n, column in table.values.items()}
