"""What every score is made from: some rows, and the leaves of the query that each satisfies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from factloom.arrays import NONE, Array, distinct
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.query.joins import Table
from factloom.query.planner import LeafRows
from factloom.syntax.tree import And, Leaf, Or, Query


@dataclass(frozen=True)
class Evaluation:
    snapshot: Snapshot
    query: Query
    domains: Mapping[str, Domain]
    scope: Scope
    table: Table
    leaves: Sequence[LeafRows]  # as numbered in `Table.origins`
    inferred: Array = field(default_factory=NONE.copy)  # rows of the table
    plausibility: Array = field(default_factory=NONE.copy)  # of each of those, from 0 to 1

    def take(self, rows: Array) -> "Evaluation":
        """Only these rows, none of them inferred, and only the assignments that they use."""
        table, leaves = self.table.take(rows), list(self.leaves)
        origins = {}
        for number, own in table.origins.items():
            used = distinct(own[own >= 0])
            places = np.empty(len(leaves[number].weights) + 1, np.int64)
            places[used], places[-1] = np.arange(len(used)), -1
            leaves[number], origins[number] = leaves[number].take(used), places[own]
        return replace(self, table=Table(table.values, origins), leaves=leaves)

    def by_row(self, leaf: Leaf, by_assignment: Callable[[LeafRows], Array]) -> Array:
        """Spreads a measure of a leaf's assignments over the rows. It is 0 where the leaf fails."""
        measures = [
            np.concatenate([by_assignment(self.leaves[number]), [0.0]]).take(origins)
            for number, origins in self.table.origins.items()
            if self.leaves[number].leaf == leaf
        ]
        return reduce(np.maximum, measures) if measures else np.zeros(len(self.table))

    def satisfies(self, query: Query) -> Array:
        """By row, for a table that `Planner.traced` made."""
        if isinstance(query, Or):
            return reduce(np.logical_or, map(self.satisfies, query.branches))
        if isinstance(query, And):
            tests = [*map(self.satisfies, query.clauses)]
            return reduce(np.logical_and, tests + [~self.satisfies(q) for q in query.excluded])
        return self.by_row(query, lambda rows: np.ones(len(rows.weights))) > 0


def conjuncts(query: Query) -> list[Query]:
    """The paper's clauses, q_1 to q_n. Those under NOT only filter, and are not among them."""
    if not isinstance(query, And):
        return [query]
    return [each for clause in query.clauses for each in conjuncts(clause)]


def exclusions(query: Query) -> list[Query]:
    """The clauses under NOT, at any depth."""
    if isinstance(query, And):
        return [*(each for clause in query.clauses for each in exclusions(clause)), *query.excluded]
    branches = query.branches if isinstance(query, Or) else ()
    return [each for branch in branches for each in exclusions(branch)]
