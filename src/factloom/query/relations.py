"""The rows of a learned relation, as a clause of a query."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from factloom.arrays import Array, best_of_each, packed
from factloom.errors import QueryError
from factloom.match.domains import Domain
from factloom.query.leaves import LeafRows
from factloom.results.rows import Findings
from factloom.results.support import Assignments, Support
from factloom.syntax.tree import RelationClause

_SUREST = 0.999


def relation_leaf(
    clause: RelationClause, domains: Mapping[str, Domain], findings: Findings, is_kept: Array
) -> LeafRows:
    """Its kept rows. The relation has its own types, so values are carried over by name."""
    if len(clause.variables) != len(findings.domains):
        columns = ", ".join(findings.headers or findings.domains)
        raise QueryError(f"{clause} needs one variable for each of its columns: {columns}.")
    names = dict(zip(findings.domains, (v.name for v in clause.variables), strict=True))
    kept = is_kept.nonzero()[0]
    values: dict[str, Array] = {}
    fits = np.ones(len(kept), bool)
    for column, name in names.items():
        source, own = findings.domains[column], findings.values[column][kept]
        own = own if source is domains[name] else domains[name].find(source.names(own))
        fits &= (own >= 0) & (values.setdefault(name, own) == own)
    places = fits.nonzero()[0]
    keys = packed([column[places] for column in values.values()])
    places = places[best_of_each(keys, findings.scores[kept[places]])]
    supports = [
        Support(_renamed(assignments, names, findings.domains), of_row[kept[places]])
        for assignments, of_row in findings.supports
    ]
    values = {name: column[places] for name, column in values.items()}
    return _RelationRows(clause, values, findings.scores[kept[places]], supports)


@dataclass
class _RelationRows(LeafRows):
    leaf: RelationClause
    values: dict[str, Array]
    weights: Array
    of_all: list[Support]

    def supports(self, chosen: Array) -> list[Support]:
        return [Support(own, of_row[chosen]) for own, of_row in self.of_all]

    def evidence(self, chosen: Array, domains: Mapping[str, Domain]) -> Array:
        scores = self.weights[chosen].clip(0, _SUREST)
        return scores / (1 - scores)


def _renamed(
    assignments: Assignments, names: Mapping[str, str], domains: Mapping[str, Domain]
) -> Assignments:
    """Evidence marks its spans by the query's variables."""
    starts = {
        names[column]: at for column, at in assignments.hits.starts.items() if column in names
    }
    own_domains = {name: domains[column] for column, name in names.items()}
    return replace(assignments, hits=replace(assignments.hits, starts=starts), domains=own_domains)
