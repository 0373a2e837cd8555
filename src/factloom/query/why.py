"""Says where a row stands in a query's table, or which clause lost it."""

from collections.abc import Mapping, Sequence

import numpy as np

from factloom.errors import QueryError
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.query.answering import RelationRows
from factloom.query.joins import Table, places_in
from factloom.query.planner import Planner, kept_apart
from factloom.query.scoring import Evaluation, conjuncts, exclusions
from factloom.results.explanation import Explanation, nearest_sentences
from factloom.results.rows import Rows, bracketed
from factloom.syntax.tree import Leaf, Query, RelationClause, leaves


def explain_row(
    rows: Rows, query: Query, names: Sequence[str], scope: Scope, relation_rows: RelationRows
) -> Explanation:
    """`rows` is the query's whole table, and `names` has a value for each of its variables."""
    findings, domains = rows.findings, rows.findings.domains
    if len(names) != len(domains):
        variables = ", ".join(f"${name}" for name in domains)
        raise QueryError(
            f"Give one value for each of the query's variables, in order: {variables}."
        )
    given = dict(zip(domains, names, strict=True))
    row = Table({variable: domains[variable].find([name]) for variable, name in given.items()}, {})
    for variable, name in given.items():
        if row.values[variable][0] < 0:
            return Explanation(False, _why_no_value(variable, name, domains[variable]))

    def traced(within: Scope) -> Evaluation:
        planner = Planner(findings.snapshot, within, lambda clause: relation_rows(clause, domains))
        table = planner.traced(row, query, domains)
        return Evaluation(findings.snapshot, query, domains, within, table, planner.leaves)

    found = traced(scope)
    shown = bracketed([domains[v].names(row.values[v])[0] for v in domains])
    reasons = [_standing(found, leaf) for leaf in dict.fromkeys(leaves(query))]
    values = [(domain, int(row.values[variable][0])) for variable, domain in domains.items()]
    places = (rows.order == places_in(row, Table(findings.values, {}))[0]).nonzero()[0]
    if not len(places):
        if scope != Scope() and traced(Scope()).satisfies(query)[0]:
            reasons.append("It matches outside the scope: drop --where or --no-tables to see it.")
        verdict = f"{shown} is missing: {_what_lost_it(found, domains)}."
        return Explanation(False, verdict, reasons, nearest_sentences(values, scope))
    held = rows[int(places[0])]
    verdict = f"{shown} is row {places[0] + 1:,} of {len(rows):,}, with the score {held.score:.3g}"
    verdict += "." if held.kept else ", below the cut-off."
    if held.inferred:
        alike = ", ".join(map(bracketed, held.resembles))
        reasons.insert(0, f"It is inferred: no sentence states it, but it resembles {alike}.")
    return Explanation(True, verdict, reasons, held.evidence)


def _why_no_value(variable: str, name: str, domain: Domain) -> str:
    catalogue = domain.snapshot.catalogue
    if catalogue.find([name])[0] >= 0:
        return f"{name} is in the index, but is not of the type of ${variable}."
    return f"{name} is no name that ${variable} can bind.{catalogue.suggestion(name)}"


def _standing(found: Evaluation, leaf: Leaf) -> str:
    if not found.satisfies(leaf)[0]:
        return f"{leaf}: no match"
    if isinstance(leaf, RelationClause):
        return f"{leaf}: a row with the score {found.weights(leaf)[0]:.3g}"
    count = found.by_row(
        leaf, lambda rows, own: rows.supports(own)[0].assignments.matches.lengths()
    )[0]
    return f"{leaf}: {count:,.0f} sentence{'s' * int(count != 1)}"


def _what_lost_it(found: Evaluation, domains: Mapping[str, Domain]) -> str:
    if not len(kept_apart(found.table, domains)):
        return "different variables must bind different entities"
    failed = [str(clause) for clause in conjuncts(found.query) if not found.satisfies(clause)[0]]
    if failed:
        return f"it does not match {' or '.join(failed)}"
    excluding = (clause for clause in exclusions(found.query) if np.any(found.satisfies(clause)))
    return f"it is excluded by {' and '.join(f'NOT {clause}' for clause in excluding)}"
