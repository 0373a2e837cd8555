"""What every score is made from: some rows, and the leaves of the query that each satisfies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from factloom.arrays import NONE, Array, distinct, find
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.query.joins import Table
from factloom.query.leaves import LeafRows
from factloom.results.support import Support
from factloom.syntax.tree import And, Leaf, Or, Query

ALL = slice(None)  # rows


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

    def take(self, rows: Array) -> Evaluation:
        """Only these rows, none of them inferred."""
        table = self.table.take(rows)
        return Evaluation(self.snapshot, self.query, self.domains, self.scope, table, self.leaves)

    def by_row(
        self, leaf: Leaf, measure: Callable[[LeafRows, Array], Array], chosen: Array | slice = ALL
    ) -> Array:
        """Measures the assignment that each row has in a leaf. It is 0 where the leaf fails."""
        measures = []
        for number, all_origins in self.table.origins.items():
            if (rows := self.leaves[number]).leaf is leaf or rows.leaf == leaf:
                origins = all_origins[chosen]
                if origins.min(initial=0) >= 0:
                    measures.append(measure(rows, origins).astype(float, copy=False))
                else:
                    measures.append(np.zeros(len(origins)))
                    if len(held := (origins >= 0).nonzero()[0]):
                        measures[-1][held] = measure(rows, origins[held])
        return reduce(np.maximum, measures) if measures else np.zeros(len(self.table))[chosen]

    def weights(self, leaf: Leaf) -> Array:
        return self.by_row(leaf, lambda rows, chosen: rows.weights[chosen])

    def supports(self, number: int) -> list[Support]:
        """Those of one leaf, by row of the table."""
        origins = self.table.origins[number]
        used = distinct(origins[origins >= 0])
        places = find(used, origins)
        return [
            Support(assignments, np.append(of_used, -1)[places])
            for assignments, of_used in self.leaves[number].supports(used)
        ]

    def satisfies(self, query: Query) -> Array:
        """By row, for a table that `Planner.traced` made."""
        if isinstance(query, Or):
            return reduce(np.logical_or, map(self.satisfies, query.branches))
        if isinstance(query, And):
            tests = [*map(self.satisfies, query.clauses)]
            return reduce(np.logical_and, tests + [~self.satisfies(q) for q in query.excluded])
        return self.by_row(query, lambda _, chosen: np.ones(len(chosen))) > 0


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
