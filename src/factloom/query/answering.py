"""From a parsed query to scored findings."""

from collections.abc import Callable, Mapping

import numpy as np

from factloom.errors import QueryError
from factloom.index.snapshot import Snapshot
from factloom.match.domains import BUILT_IN_TYPES, Domain, stored_domain
from factloom.match.lists import Entries, list_domain
from factloom.match.scope import Scope
from factloom.query.planner import LeafRows, Planner
from factloom.query.ranking import score_rows
from factloom.results.rows import Findings
from factloom.results.support import Support
from factloom.syntax.tree import Query, RelationClause, bound_names, leaves

RelationRows = Callable[[RelationClause, Mapping[str, Domain]], LeafRows]


def answer(
    snapshot: Snapshot,
    query: Query,
    lists: Mapping[str, Entries],
    scope: Scope,
    relation_rows: RelationRows,
) -> Findings:
    domains = variable_domains(snapshot, query, lists)
    planner = Planner(snapshot, scope, lambda clause: relation_rows(clause, domains))
    table = planner.run(query, domains)
    # The clause that ties the most variables together gives the best evidence.
    used = sorted(table.origins, key=lambda leaf: -len(planner.leaves[leaf].values))
    supports = [
        Support(assignments, np.append(of_row, -1)[table.origins[leaf]])
        for leaf in used
        for assignments, of_row in planner.leaves[leaf].supports
    ]
    scores = score_rows(table, planner.leaves)
    return Findings(snapshot, domains, table.values, scores, supports, notes=planner.notes)


def variable_domains(
    snapshot: Snapshot, query: Query, lists: Mapping[str, Entries]
) -> dict[str, Domain]:
    """A type given anywhere holds everywhere. A list named as a variable is that variable's type."""
    declared = {v.name: v.type for leaf in leaves(query) for v in leaf.variables if v.type}
    types = {name: declared.get(name, name if name in lists else "") for name in bound_names(query)}
    return {name: domain_of(snapshot, type_name, lists) for name, type_name in types.items()}


def domain_of(snapshot: Snapshot, type_name: str, lists: Mapping[str, Entries]) -> Domain:
    if type_name in lists:
        return list_domain(snapshot, lists[type_name])
    if domain := stored_domain(snapshot, type_name):
        return domain
    raise QueryError(
        f"The type {type_name!r} is not built in ({', '.join(BUILT_IN_TYPES)}), and no document "
        f"carries it. Give its list with --type {type_name}=FILE."
    )
