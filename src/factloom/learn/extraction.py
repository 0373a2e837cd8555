"""Finds a relation's rows in an index: its patterns propose them, and its scorer ranks them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, best_of_each, distinct, joined, mixed
from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates, feature_names
from factloom.learn.columns import Values, column_domains, known_tuples
from factloom.learn.findings import Found, run_pattern
from factloom.learn.occurrences import find_occurrences
from factloom.learn.relation import RankedPattern, RelationModel
from factloom.learn.scoring import Scorer, Scores
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.profiles import read_profiles
from factloom.models.types import background
from factloom.progress import Progress
from factloom.results.rows import Findings
from factloom.results.support import Support
from factloom.syntax.parser import parse
from factloom.syntax.tree import Pattern, Query, Word
from factloom.text import lexicon as lx

_PROPOSING_PRECISION = 0.4  # a looser pattern only ranks values that others have proposed


@dataclass(frozen=True)
class Extraction:
    """The rows, with the steps that led to their scores. Arrays are by candidate tuple."""

    findings: Findings
    rows: Array  # the candidate that each row is
    candidates: Candidates
    scores: Scores
    columns: list[Values]
    matched: list[tuple[RankedPattern, Array]]  # each pattern, and the tuples that it finds
    decisions: Array


def extract(
    snapshot: Snapshot,
    model: RelationModel,
    scope: Scope,
    progress: Progress,
    *,
    with_seeds: bool = False,
) -> Extraction:
    """A row that the user vouched for is included if it is stated here, or if `with_seeds`."""
    domains, patterns = column_domains(snapshot, model), model.active_patterns
    known, rejected = known_tuples(domains, model.known_rows), known_tuples(domains, model.rejected)
    queries = [parse(pattern.query) for pattern in patterns]
    progress("Finding values", 0, None)
    columns = _column_values(snapshot, model, domains, queries, known, scope)
    ranges = {name: values.range for name, values in zip(model.variables, columns, strict=True)}
    found: list[Found] = []
    for query in queries:
        progress("Running patterns", len(found), len(queries))
        found.append(run_pattern(snapshot, query, ranges, scope))
    proposed = np.concatenate([known, *(each.tuples for each in found)])
    candidates = Candidates(
        find_occurrences(snapshot, list(ranges.values()), scope), columns, proposed
    )
    known_numbers, *matched, _ = np.split(
        candidates.extra, np.cumsum([len(known), *(len(f.tuples) for f in found)])
    )

    decisions, refused = np.zeros(len(candidates), np.int8), candidates.numbers_of(rejected)
    decisions[known_numbers[(candidates.sentence_counts[known_numbers] > 0) | with_seeds]] = 1
    decisions[refused[refused >= 0]] = -1
    is_listed = np.zeros(len(candidates), bool)
    is_listed[
        joined([own for pattern, own in zip(patterns, matched, strict=True) if pattern.lists])
    ] = True
    statements = _statements(patterns, found, matched)
    scores = scorer_of(model).score(
        candidates, candidates.features(), statements, is_listed, decisions
    )

    rows = distinct(joined([*matched, (decisions > 0).nonzero()[0]]))
    supports = [
        Support(assignments, _by_row(of_tuple, rows.searchsorted(own), len(rows)))
        for each, own in zip(found, matched, strict=True)
        for assignments, of_tuple in each.supports
    ]
    findings = Findings(
        snapshot,
        dict(zip(model.variables, domains, strict=True)),
        dict(zip(model.variables, candidates.tuples[rows].T, strict=True)),
        scores.final[rows],
        supports,
        model.headers,
    )
    return Extraction(
        findings,
        rows,
        candidates,
        scores,
        columns,
        list(zip(patterns, matched, strict=True)),
        decisions,
    )


def scorer_of(model: RelationModel) -> Scorer:
    weights = [model.association.get(name, 0.0) for name in feature_names(model.variables)]
    uniqueness = np.array([column.uniqueness for column in model.columns])
    return Scorer(model.key, uniqueness, np.array(weights), model.association.get("bias", 0.0))


def has_content(query: Query) -> bool:
    return not isinstance(query, Pattern) or any(
        isinstance(e, Word)
        and e.term[0].isalpha()
        and not lx.CLASSES_OF_TERM.get(e.term, 0) & lx.FUNCTION
        for e in query.elements
    )


def _column_values(
    snapshot: Snapshot,
    model: RelationModel,
    domains: Sequence[Domain],
    queries: Sequence[Query],
    known: Array,
    scope: Scope,
) -> list[Values]:
    """A column with no list takes what the better patterns find, and the commonest names."""
    columns = [Values(Range(domain)) for domain in domains]
    open_columns = [
        n for n, column in enumerate(model.columns) if not column.entries or len(domains) == 1
    ]
    if not open_columns:
        return columns
    ranges = {name: Range(domain) for name, domain in zip(model.variables, domains, strict=True)}
    precise = [
        q
        for q, p in zip(queries, model.active_patterns, strict=True)
        if p.precision >= _PROPOSING_PRECISION
    ]
    telling = [query for query in precise if has_content(query)] or precise[:3] or queries[:1]
    proposed = np.concatenate(
        [known, *(run_pattern(snapshot, q, ranges, scope).tuples for q in telling)]
    )
    for number in open_columns:
        pool, learned = distinct(proposed[:, number]), model.columns[number].learned
        if learned and model.columns[number].type in ("", "name"):
            profiles = read_profiles(snapshot, np.union1d(pool, background(snapshot)))
            columns[number] = Values.typed(domains[number], learned, profiles, known[:, number])
        elif model.columns[number].type in ("", "name") or len(domains) == 1:
            columns[number] = Values(Range(domains[number], pool))
    return columns


def _statements(
    patterns: Sequence[RankedPattern], found: Sequence[Found], matched: Sequence[Array]
) -> tuple[Array, Array]:
    """Each distinct sentence of each tuple, with the best precision among its patterns."""
    tuples, sentences, precisions = [], [], []
    for pattern, each, own in zip(patterns, found, matched, strict=True):
        for assignments, of_tuple in each.supports:
            stated = (of_tuple >= 0).nonzero()[0]
            if len(assignments.values) >= each.tuples.shape[1]:
                owners, matches = assignments.matches.gather(of_tuple[stated])
                stated, hashes = stated[owners], assignments.hits.sentence_hashes[matches]
            else:  # a clause of a join, whose sentences alone state nothing
                hashes = np.zeros(len(stated), np.int64)
            tuples.append(own[stated])
            sentences.append(hashes)
            precisions.append(np.full(len(stated), pattern.precision))
    owners, merits = joined(tuples), joined(precisions).astype(float)
    best = best_of_each(mixed(owners, joined(sentences)), merits)
    return owners[best], merits[best]


def _by_row(of_tuple: Array, rows: Array, count: int) -> Array:
    of_row = np.full(count, -1, np.int32)
    of_row[rows] = of_tuple
    return of_row
