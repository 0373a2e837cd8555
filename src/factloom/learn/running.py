"""Runs a relation's patterns on the matcher, whether they were learned or written by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple, NoReturn

import numpy as np

from factloom.arrays import Array, joined
from factloom.errors import QueryError
from factloom.index.scans import map_groups
from factloom.index.snapshot import Snapshot
from factloom.learn.misreadings import is_misread, is_modifier, is_possessor
from factloom.match.budget import Budget
from factloom.match.hits import Hits, hits_end_to_end
from factloom.match.matcher import Matcher
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.progress import Progress, silent
from factloom.query.answering import supports_of, variable_domains
from factloom.query.planner import Planner
from factloom.query.scoring import Evaluation
from factloom.results.support import Assignments, Support
from factloom.syntax.tree import Pattern, Query, RelationClause, Variable, Word, bound_names
from factloom.text import lexicon as lx

_SEGMENTS_AT_ONCE = 2  # of a large index, on each thread


@dataclass(frozen=True)
class Found:
    """The rows of one pattern."""

    tuples: Array  # a row of values for each
    supports: list[Support]  # the first one's sentences state the rows


def run_pattern(
    snapshot: Snapshot, query: Query, ranges: Mapping[str, Range], scope: Scope
) -> Found:
    return run_patterns(snapshot, [query], ranges, scope)[0]


def run_patterns(
    snapshot: Snapshot,
    queries: Sequence[Query],
    ranges: Mapping[str, Range],
    scope: Scope,
    progress: Progress = silent,
) -> list[Found]:
    """Each segment is visited once for all of them, as the index may be larger than memory."""
    runs: dict[Query, _Run] = {
        query: _Run(query, ranges, Matcher(snapshot, query, ranges, scope), Budget(snapshot))
        for query in queries
        if isinstance(query, Pattern) and set(bound_names(query)) == set(ranges)
    }
    parts: dict[Query, list[Hits]] = {pattern: [] for pattern in runs}
    scan = partial(_scan, snapshot, list(runs.values()))
    for done, results in enumerate(map_groups(snapshot, scan, _SEGMENTS_AT_ONCE)):
        progress("Running patterns", done * _SEGMENTS_AT_ONCE, len(snapshot.segments))
        for run, (hits, spent) in zip(runs.values(), results, strict=True):
            run.budget.absorb(spent, run.pattern)
            parts[run.pattern].append(hits)
    found = {run.pattern: _found(run, parts.pop(run.pattern)) for run in runs.values()}
    return [
        found[query] if query in found else _planned(snapshot, query, ranges, scope)
        for query in queries
    ]


class _Run(NamedTuple):
    pattern: Pattern
    ranges: Mapping[str, Range]
    matcher: Matcher
    budget: Budget


def _scan(snapshot: Snapshot, runs: Sequence[_Run], group: range) -> list[tuple[Hits, Budget]]:
    results = []
    for pattern, ranges, matcher, budget in runs:
        hits, spent = matcher.hits_in(group, budget)
        if not any(map(_is_negation, pattern.elements)):
            hits = _well_read(snapshot, hits, pattern, ranges)
        results.append((hits, spent))
    return results


def _found(run: _Run, parts: list[Hits]) -> Found:
    hits = hits_end_to_end(parts) if parts else run.matcher.run()  # an index may have no segment
    found = Assignments.of(str(run.pattern), hits, list(run.ranges))
    tuples = np.stack(list(found.values.values()), axis=1)
    return Found(tuples.astype(np.int64), [Support(found, np.arange(len(found)))])


def _planned(snapshot: Snapshot, query: Query, ranges: Mapping[str, Range], scope: Scope) -> Found:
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

    return hits.take(joined(list(map(is_kept, np.diff(bounds).nonzero()[0].tolist()))))
