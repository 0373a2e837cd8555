"""Finds a relation's rows in an index: its patterns propose them, and its scorer ranks them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, best_of_each, distinct, joined, mixed
from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates, feature_names
from factloom.learn.columns import Values, column_domains, known_tuples
from factloom.learn.occurrences import find_occurrences
from factloom.learn.proposals import column_values, has_content
from factloom.learn.relation import RankedPattern, RelationModel
from factloom.learn.repeats import REPEAT_SHARE, find_repeats
from factloom.learn.reversals import reversal_odds
from factloom.learn.running import Found, run_patterns
from factloom.learn.scoring import Scorer, Scores, Statements
from factloom.match.scope import Scope
from factloom.progress import Progress
from factloom.results.rows import Findings
from factloom.results.support import Support
from factloom.syntax.parser import parse
from factloom.syntax.tree import Pattern, Query, Variable

_IMPLIED = 0.88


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
    repeats: Array  # the better tuple that each says again, or -1
    reversal: Array  # in odds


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
    columns = column_values(snapshot, model, domains, known, scope)
    ranges = {name: values.range for name, values in zip(model.variables, columns, strict=True)}
    found = run_patterns(snapshot, queries, ranges, scope, progress)
    candidates = Candidates(
        find_occurrences(snapshot, list(ranges.values()), scope),
        columns,
        np.concatenate([known, *(each.tuples for each in found)]),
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
    is_row = np.isin(np.arange(len(candidates)), rows)
    reversal = np.where(decisions == 0, reversal_odds(candidates, scores.final * is_row), 1)
    scores.final[:] *= reversal / (1 - scores.final * (1 - reversal))
    repeats = find_repeats(candidates, scores.final * is_row)
    scores.final[(repeats >= 0) & (decisions == 0)] *= REPEAT_SHARE
    clearest = sorted(
        range(len(found)), key=lambda n: -patterns[n].precision * _clarity(queries[n])
    )
    supports = [
        Support(assignments, _by_row(of_tuple, rows.searchsorted(matched[n]), len(rows)))
        for n in clearest
        for assignments, of_tuple in found[n].supports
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
        repeats,
        reversal,
    )


def scorer_of(model: RelationModel) -> Scorer:
    weights = [model.association.get(name, 0.0) for name in feature_names(model.variables)]
    uniqueness = np.array([column.uniqueness for column in model.columns])
    return Scorer(model.key, uniqueness, np.array(weights), model.association.get("bias", 0.0))


def _clarity(query: Query) -> float:
    """As evidence, a sentence is clearer if it names the values itself and says how they relate."""
    if not isinstance(query, Pattern):
        return 1.0
    pronouns = sum(isinstance(e, Variable) and e.binds_pronouns for e in query.elements)
    return _IMPLIED ** (2 * (query.about is not None) + pronouns + 4 * (not has_content(query)))


def _statements(
    patterns: Sequence[RankedPattern], found: Sequence[Found], matched: Sequence[Array]
) -> Statements:
    """Each distinct sentence of each tuple, with the best precision among its patterns."""
    tuples, sentences, precisions = [], [], []
    for pattern, each, own in zip(patterns, found, matched, strict=True):
        for assignments, of_tuple in each.supports:
            stated = (of_tuple >= 0).nonzero()[0]
            if len(assignments.values) >= each.tuples.shape[1]:
                owners, matches = assignments.matches.gather(of_tuple[stated])
                stated, hashes = stated[owners], assignments.hits.sentence_hashes[matches]
            else:  # a clause of a join, whose sentences alone state nothing
                hashes = own[stated]
            tuples.append(own[stated])
            sentences.append(hashes)
            precisions.append(np.full(len(stated), pattern.precision))
    owners, merits = joined(tuples), joined(precisions).astype(float)
    best = best_of_each(mixed(owners, joined(sentences)), merits)
    return Statements(owners[best], joined(sentences)[best], merits[best])


def _by_row(of_tuple: Array, rows: Array, count: int) -> Array:
    of_row = np.full(count, -1, np.int32)
    of_row[rows] = of_tuple
    return of_row
