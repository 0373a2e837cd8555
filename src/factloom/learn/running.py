"""Runs one of a relation's patterns on the matcher, whether it was learned or written by hand."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NoReturn

import numpy as np

from factloom.arrays import Array, joined
from factloom.errors import QueryError
from factloom.index.scans import map_here
from factloom.index.snapshot import Snapshot
from factloom.learn.misreadings import is_misread, is_modifier, is_possessor
from factloom.match.hits import Hits
from factloom.match.matcher import Matcher
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.query.answering import supports_of, variable_domains
from factloom.query.planner import Planner
from factloom.query.scoring import Evaluation
from factloom.results.support import Assignments, Support
from factloom.syntax.tree import Pattern, Query, RelationClause, Variable, Word, bound_names
from factloom.text import lexicon as lx


@dataclass(frozen=True)
class Found:
    """The rows of one pattern."""

    tuples: Array  # a row of values for each
    supports: list[Support]  # the first one's sentences state the rows


def run_pattern(
    snapshot: Snapshot, query: Query, ranges: Mapping[str, Range], scope: Scope
) -> Found:
    if isinstance(query, Pattern) and set(bound_names(query)) == set(ranges):
        hits = Matcher(snapshot, query, ranges, scope).run()
        if not any(_is_negation(element) for element in query.elements):
            hits = _well_read(snapshot, hits, query, ranges)
        found = Assignments.of(str(query), hits, list(ranges))
        tuples = np.stack(list(found.values.values()), axis=1)
        return Found(tuples.astype(np.int64), [Support(found, np.arange(len(found)))])
    domains = variable_domains(snapshot, query, {}) | {n: r.domain for n, r in ranges.items()}
    planner = Planner(snapshot, scope, _refuse_relation)
    table = planner.run(query, domains)
    table = table.take(
        np.logical_and.reduce([r.admits(table.values[n]) for n, r in ranges.items()]).nonzero()[0]
    )
    evaluation = Evaluation(snapshot, query, domains, scope, table, planner.leaves)
    supports = [
        Support(replace(assignments, domains=domains), of_row)
        for assignments, of_row in supports_of(evaluation, table.origins)
    ]
    return Found(
        np.stack([table.values[name] for name in ranges], axis=1).astype(np.int64), supports
    )


def _refuse_relation(clause: RelationClause) -> NoReturn:
    raise QueryError(f"A relation's pattern cannot use another relation, as {clause} does.")


def _is_negation(element: object) -> bool:
    return isinstance(element, Word) and lx.CLASSES_OF_TERM.get(element.term, 0) & lx.NEGATION != 0


def _well_read(
    snapshot: Snapshot, hits: Hits, pattern: Pattern, ranges: Mapping[str, Range]
) -> Hits:
    if not hits.starts or not len(hits):
        return hits
    starts = np.stack(list(hits.starts.values()), axis=1)
    bounds = np.searchsorted(
        snapshot.bases.searchsorted(hits.positions, "right"),
        np.arange(len(snapshot.bases)),
        "right",
    )
    # Where a pattern spells no word after a value, the text may go on to what is really meant.
    checks = [
        (element.name, is_modifier)
        for element, after in pairwise((*pattern.elements, None))
        if isinstance(element, Variable) and not isinstance(after, Word)
    ]
    last = pattern.elements[-1]
    if isinstance(last, Variable) and any(isinstance(e, Word) for e in pattern.elements[-2:]):
        checks.append((last.name, is_possessor))

    def is_kept(number: int) -> Array:
        segment, own = snapshot.segments[number], slice(*bounds[number : number + 2])
        misread = is_misread(segment, starts[own], pattern.about is not None)
        for name, is_wrong in checks:
            layer = ranges[name].domain.view(segment).mentions.layer
            places, spans = layer.starting_at(hits.starts[name][own])
            misread[places] |= is_wrong(segment, layer.starts[spans], layer.ends[spans])
        return ~misread

    kept = joined(list(map_here(snapshot, is_kept, np.diff(bounds).nonzero()[0].tolist())))
    return replace(
        hits,
        values={name: column[kept] for name, column in hits.values.items()},
        starts={name: column[kept] for name, column in hits.starts.items()},
        positions=hits.positions[kept],
        sentence_hashes=hits.sentence_hashes[kept],
    )
