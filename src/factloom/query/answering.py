"""From a parsed query to scored findings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from factloom.arrays import Array
from factloom.errors import QueryError
from factloom.index.snapshot import Snapshot
from factloom.match.domains import BUILT_IN_TYPES, Domain, stored_domain
from factloom.match.lists import Entries, list_domain
from factloom.match.scope import Scope
from factloom.query.confidence import confidence, most_confident
from factloom.query.leaves import LeafRows
from factloom.query.plan import plan_lines, plan_notes
from factloom.query.planner import Planner
from factloom.query.ranking import DEFAULT_RANK, ranking_named
from factloom.query.scoring import Evaluation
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
    *,
    rank: str = DEFAULT_RANK,
    infer: bool = False,
    explain: bool = False,
    limit: int | None = None,
) -> Findings:
    """With a limit, rows that cannot be among that many best may be left out, and only counted."""
    ranking, domains = ranking_named(rank), variable_domains(snapshot, query, lists)
    planner = Planner(snapshot, scope, lambda clause: relation_rows(clause, domains))
    table = planner.run(query, domains)
    notes = plan_notes(planner.steps)
    if explain:
        notes[:0] = plan_lines(planner.steps)
    found = Evaluation(snapshot, query, domains, scope, table, planner.leaves)
    resembled: dict[int, Array] = {}
    if infer:
        from factloom.query.inference import with_inferred_rows

        found, resembled, remarks = with_inferred_rows(found, planner)
        notes += remarks
    total = len(found.table)
    if limit and ranking is confidence and not infer:
        found, scores = most_confident(found, limit)
    else:
        scores = ranking(found)
    # An inferred row shows no evidence, so only the leaves of the found rows give any.
    supports = _Supports(found, list(table.origins))
    return Findings(
        snapshot,
        domains,
        found.table.values,
        scores,
        supports,
        notes=notes,
        resembled=resembled,
        left_out=total - len(scores),
    )


def supports_of(found: Evaluation, numbers: Iterable[int]) -> list[Support]:
    """The clause that ties the most variables together gives the best evidence.

    After that the order is the query's, since the plan's depends on the sizes of segments.
    """
    written = {leaf: place for place, leaf in enumerate(leaves(found.query))}
    numbered = {number: found.leaves[number] for number in numbers}
    used = sorted(numbered, key=lambda n: (-len(numbered[n].values), written[numbered[n].leaf]))
    return [support for number in used for support in found.supports(number)]


@dataclass
class _Supports(Sequence[Support]):
    """Found only once somebody looks at a row's sentences."""

    found: Evaluation
    numbers: list[int]

    @cached_property
    def _all(self) -> list[Support]:
        return supports_of(self.found, self.numbers)

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]


def variable_domains(
    snapshot: Snapshot, query: Query, lists: Mapping[str, Entries]
) -> dict[str, Domain]:
    types = variable_types(query, lists)
    return {name: domain_of(snapshot, type_name, lists) for name, type_name in types.items()}


def variable_types(query: Query, lists: Mapping[str, Entries]) -> dict[str, str]:
    """A type given anywhere holds everywhere. A list named as a variable is its type."""
    declared = {v.name: v.type for leaf in leaves(query) for v in leaf.variables if v.type}
    return {name: declared.get(name, name if name in lists else "") for name in bound_names(query)}


def domain_of(snapshot: Snapshot, type_name: str, lists: Mapping[str, Entries]) -> Domain:
    if type_name in lists:
        return list_domain(snapshot, lists[type_name])
    if domain := stored_domain(snapshot, type_name):
        return domain
    raise QueryError(
        f"The type {type_name!r} is not built in ({', '.join(BUILT_IN_TYPES)}), and no document "
        f"carries it. Give its list with --type {type_name}=FILE."
    )
