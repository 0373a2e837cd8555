"""Infers rows that no sentence states in the query's words (A_wv), and merges them in."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np

from factloom.arrays import Array, distinct
from factloom.errors import QueryError
from factloom.match.lists import ListDomain
from factloom.models.vectors import Vectors, load_vectors, training_command
from factloom.query.candidates import Candidates, expanded
from factloom.query.confidence import confidence
from factloom.query.joins import Table, anti_join, inner_join, places_in, union
from factloom.query.likeness import of_their_kind
from factloom.query.meetings import Meetings
from factloom.query.pairing import likely_pairs
from factloom.query.planner import Planner, kept_apart
from factloom.query.scoring import Evaluation, exclusions
from factloom.results.rows import best_first

EXEMPLARS = 20  # the best rows, which say what the relation is
_MOST_KNOWN = 2000  # the best rows, from which the pairing learns
_LEAST_PLAUSIBILITY = 0.5
_LEAST_WITH_LISTS = 0.25  # lists rule out values of the wrong type, so less proof will do
_MOST_INFERRED = 1000
_RESEMBLED = 3


def required_vectors(found: Evaluation) -> Vectors:
    vectors = load_vectors(found.snapshot)
    if vectors is None:
        raise QueryError(
            "Inference needs entity vectors, and this index has none. "
            f"Train them with: {training_command(found.snapshot)}"
        )
    return vectors


def with_inferred_rows(
    found: Evaluation, planner: Planner
) -> tuple[Evaluation, dict[int, Array], list[str]]:
    """The merged rows; the found rows that each inferred one resembles; and notes for the user."""
    vectors = required_vectors(found)
    columns = [found.table.values[name] for name in found.domains]
    known = found.table.take(best_first(confidence(found), columns, _MOST_KNOWN))
    embedded = _embedded(known, found, vectors)
    exemplars = np.all([each.any(axis=1) for each in embedded], axis=0).nonzero()[0][:EXEMPLARS]
    if len(exemplars) < 2:
        note = "Nothing was inferred: that takes two matching rows whose names have vectors."
        return found, {}, [*vectors.notes, note]
    candidates = {
        name: expanded(domain, known.values[name], vectors)
        for name, domain in found.domains.items()
    }
    proposed, plausibility = _proposals(found, candidates, exemplars)
    fresh = anti_join(kept_apart(proposed, found.domains), found.table)
    columns = [fresh.values[name] for name in found.domains]
    fresh = fresh.take(
        best_first(plausibility[places_in(fresh, proposed)], columns, _MOST_INFERRED)
    )
    fresh = of_their_kind(found.snapshot, fresh, candidates)
    fresh = _not_excluded(found, planner.traced(fresh, found.query, found.domains))
    merged = union([found.table, fresh])
    rows = places_in(fresh, merged)

    sides = zip(_embedded(fresh, found, vectors), embedded, strict=True)
    likeness = sum((new @ old[exemplars].T for new, old in sides), np.zeros(1))
    nearest = places_in(known.take(exemplars), merged)[(-likeness).argsort(axis=1)[:, :_RESEMBLED]]
    notes = vectors.notes + ["No further row is likely enough to infer."] * (not len(rows))
    plausibility = plausibility[places_in(fresh, proposed)]
    return (
        replace(found, table=merged, inferred=rows, plausibility=plausibility),
        dict(zip(rows.tolist(), nearest, strict=True)),
        notes,
    )


def _embedded(rows: Table, found: Evaluation, vectors: Vectors) -> list[Array]:
    domains = found.domains.items()
    return [vectors.of(domain.identities(rows.values[name]))[0] for name, domain in domains]


def _proposals(
    found: Evaluation, candidates: dict[str, Candidates], exemplars: Array
) -> tuple[Table, Array]:
    """Rows, each with its plausibility.

    The variable with the most values is paired with each of the others, and the pairs are joined.
    """
    hub, *others = sorted(candidates, key=lambda name: -len(distinct(candidates[name].of_row)))
    is_listed = all(isinstance(domain, ListDomain) for domain in found.domains.values())
    least = _LEAST_WITH_LISTS if is_listed else _LEAST_PLAUSIBILITY
    if not others:
        alone = candidates[hub]
        plausibility = alone.membership()
        likely = (plausibility >= least).nonzero()[0]
        return Table({hub: alone.values[likely]}, {}), plausibility[likely]
    meetings = Meetings(found, candidates)
    tables, beliefs = [], []
    for number, other in enumerate(others):
        one, two = candidates[hub], candidates[other]
        met = meetings.of(hub, other)
        firsts, seconds, belief = likely_pairs(one, two, exemplars, met, needs_word=not is_listed)
        likely = (belief >= least).nonzero()[0]
        values = {hub: one.values[firsts[likely]], other: two.values[seconds[likely]]}
        tables.append(Table(values, {number: likely}))
        beliefs.append(belief)
    rows = reduce(partial(inner_join, size=found.snapshot.positions), tables)
    plausibility = reduce(np.multiply, (beliefs[n][pairs] for n, pairs in rows.origins.items()))
    likely = (plausibility >= least).nonzero()[0]
    return Table(rows.take(likely).values, {}), plausibility[likely]


def _not_excluded(found: Evaluation, traced: Table) -> Table:
    """NOT binds inferred rows too, wherever in the query it stands."""
    judged, is_excluded = replace(found, table=traced), np.zeros(len(traced), bool)
    for clause in exclusions(found.query):
        is_excluded |= judged.satisfies(clause)
    return traced.take((~is_excluded).nonzero()[0])
