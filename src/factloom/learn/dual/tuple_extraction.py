"""Tuple extraction (Figure 10): retrieve by search patterns, extract, and rank the candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, distinct, find, joined, mixed
from factloom.index.snapshot import Snapshot
from factloom.learn.columns import column_domains, known_tuples, only
from factloom.learn.dual.search_patterns import as_keywords, search_edges
from factloom.learn.dual.settings import Settings
from factloom.learn.dual.tuples import Sample, distinct_rows, keywords_of, names_of, places_in
from factloom.learn.dual.walks import Walks, f_score, scaled
from factloom.learn.engine import Retrieved, SearchEngine
from factloom.learn.graph import Edges
from factloom.learn.relation import RankedPattern, RelationModel
from factloom.learn.running import Found, run_pattern
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.progress import Progress
from factloom.results.rows import Findings
from factloom.results.support import Support
from factloom.syntax.parser import parse

# Which classes of pattern rank the candidates, by method.
SCHEMES = {
    "dual-combine": ("extraction", "search"),
    "dual-ext": ("extraction",),
    "dual-sch": ("search",),
}


class Quality(NamedTuple):
    """What one class of patterns says of each row."""

    patterns: Sequence[RankedPattern]
    edges: Edges
    precision: Array
    recall: Array

    @property
    def f(self) -> Array:
        return f_score(self.precision, self.recall)


@dataclass(frozen=True)
class DualExtraction:
    findings: Findings
    tuples: Array  # by row
    qualities: dict[str, Quality]  # by class of pattern
    decisions: Array  # by row: 1 if the user vouched for it, -1 if the user rejected it
    retrieved: Scope  # D_sch


def find_candidates(
    engine: SearchEngine, model: RelationModel, scope: Scope, progress: Progress
) -> tuple[Array, Scope]:
    """Lines 1 to 6: the candidates, those that most patterns find first; and where it looked."""
    progress("Searching by patterns", 0, None)
    queries = [as_keywords(pattern.query) for pattern in model.search_patterns]
    if queries:  # where the seeds' sentences gave no phrase to search for, all is read
        scope = Retrieved.of(scope, engine.search(queries, Settings.of(model.settings).k_depth))
    ranges = list(map(Range, column_domains(engine.snapshot, model)))
    found = _run_patterns(engine.snapshot, model, ranges, scope, progress)  # line 6
    none = np.empty((0, len(ranges)), np.int64)
    proposed = np.concatenate([none, *(each.tuples for each in found)])
    tuples, votes = np.unique(proposed, axis=0, return_counts=True)
    return tuples[np.argsort(-votes, kind="stable")], scope


def extract_tuples(
    engine: SearchEngine,
    model: RelationModel,
    scope: Scope,
    progress: Progress,
    *,
    with_seeds: bool = False,
) -> DualExtraction:
    """A row that the user vouched for is included if it is stated here, or if `with_seeds`.

    `engine` must hold all of its documents already, as the local one does.
    """
    tuples, retrieved = find_candidates(engine, model, scope, progress)
    snapshot, domains = engine.snapshot, column_domains(engine.snapshot, model)
    known = distinct_rows(known_tuples(domains, model.known_rows))
    if not with_seeds:
        known = known[distinct(Sample.of(domains, known, scope).tuple_of_occurrence)]
    tuples = distinct_rows(tuples, known)
    queries = list(map(keywords_of, names_of(domains, tuples)))
    results = engine.search(queries, Settings.of(model.settings).k_cand)  # line 8
    rows = np.arange(len(results)).repeat([len(ids) for ids in results])
    own_documents = np.sort(mixed(joined(results), rows))

    # Evidence also comes from where a candidate was found, though only its own documents rank it.
    if isinstance(retrieved, Retrieved):
        scope = Retrieved.of(scope, [retrieved.ids, *results])
    ranges = [only(domain, own) for domain, own in zip(domains, tuples.T, strict=True)]
    found = _run_patterns(snapshot, model, ranges, scope, progress)
    supports = [_supports(each, tuples) for each in found]

    progress("Ranking candidates", 0, None)
    sample = Sample.of(domains, tuples, scope)
    is_own = find(own_documents, mixed(sample.document_ids, sample.tuple_of_occurrence)) >= 0
    owners, documents = sample.tuple_of_occurrence[is_own], sample.document_ids[is_own]
    edges, matched = _extraction_edges(snapshot, supports, own_documents)
    sentences = joined([each.segment.sentence_hashes[each.sentences] for each in sample.found])
    unmatched = owners[find(np.sort(matched), mixed(sentences[is_own], owners)) < 0]
    keywords = [as_keywords(pattern.query) for pattern in model.search_patterns]
    graphs = {
        "extraction": (model.active_patterns, edges, unmatched),
        "search": (
            model.search_patterns,
            *search_edges(snapshot, keywords, owners, documents, scope),
        ),
    }
    qualities = {kind: _quality(*graph, len(tuples)) for kind, graph in graphs.items()}

    decisions = np.zeros(len(tuples), np.int8)
    decisions[places_in(known, tuples) >= 0] = 1
    decisions[places_in(known_tuples(domains, model.rejected), tuples) >= 0] = -1
    findings = Findings(
        snapshot,
        dict(zip(model.variables, domains, strict=True)),
        dict(zip(model.variables, tuples.T, strict=True)),
        scores_by(model.method, qualities, decisions),
        [support for own in supports for support in own],
        model.headers,
    )
    return DualExtraction(findings, tuples, qualities, decisions, retrieved)


def scores_by(method: str, qualities: dict[str, Quality], decisions: Array) -> Array:
    scores = np.mean([qualities[kind].f for kind in SCHEMES[method]], axis=0)
    # Rounding keeps the order of a sum, and so of the segments, from breaking ties.
    return np.where(decisions == 0, scores.round(9), decisions > 0)


def _run_patterns(
    snapshot: Snapshot,
    model: RelationModel,
    ranges: Sequence[Range],
    scope: Scope,
    progress: Progress,
) -> list[Found]:
    by_name, patterns = dict(zip(model.variables, ranges, strict=True)), model.active_patterns
    found: list[Found] = []
    for pattern in patterns:
        progress("Running patterns", len(found), len(patterns))
        found.append(run_pattern(snapshot, parse(pattern.query), by_name, scope))
    return found


def _supports(found: Found, tuples: Array) -> list[Support]:
    places = places_in(found.tuples, tuples)
    return [Support(own, np.append(of_tuple, -1)[places]) for own, of_tuple in found.supports]


def _extraction_edges(
    snapshot: Snapshot, supports: Sequence[Sequence[Support]], own_documents: Array
) -> tuple[Edges, Array]:
    """w(t,p) in each row's own documents, and a hash of each row and sentence that it counts."""
    parts, matched = [], []
    for number, ((assignments, of_row), *_) in enumerate(supports):
        rows, hits = (of_row >= 0).nonzero()[0], assignments.hits
        owners, matches = assignments.matches.gather(of_row[rows])
        owners = rows[owners]
        row_of_hit = np.full(len(hits), -1)
        row_of_hit[matches] = owners
        row_of_hit[assignments.repeats] = row_of_hit[assignments.repeated]  # copies count
        pairs = mixed(_document_ids(snapshot, hits.positions), row_of_hit)
        counted = (find(own_documents, pairs) >= 0).nonzero()[0]
        # A gap may fit one occurrence in several ways.
        places = reduce(mixed, hits.starts.values(), pairs)[counted]
        counted = counted[np.unique(places, return_index=True)[1]]
        rows, weights = np.unique(row_of_hit[counted], return_counts=True)
        parts.append((np.full(len(rows), number), rows, weights))
        matched.append(mixed(hits.sentence_hashes[counted], row_of_hit[counted]))
    return Edges(*(joined([part[n] for part in parts]) for n in range(3))), joined(matched)


def _document_ids(snapshot: Snapshot, positions: Array) -> Array:
    homes, ids = snapshot.bases.searchsorted(positions, "right") - 1, np.zeros_like(positions)
    for home in distinct(homes).tolist():
        segment, own = snapshot.segments[home], homes == home
        ids[own] = segment.document_ids[segment.documents_at(positions[own] - snapshot.bases[home])]
    return ids


def _quality(
    patterns: Sequence[RankedPattern], edges: Edges, unmatched: Array, rows: int
) -> Quality:
    """Line 9. A context that fits no kept pattern counts as irrelevant."""
    walks = Walks(edges, rows, len(patterns), np.bincount(unmatched, minlength=rows))
    # A pattern written by hand has no recall, and is taken to be as wide as the average one.
    usual = np.mean([pattern.recall for pattern in patterns if pattern.recall] or [1])
    precision = walks.tuple_precision(np.array([pattern.precision for pattern in patterns]))
    recall = walks.tuple_recall(np.array([pattern.recall or usual for pattern in patterns]))
    return Quality(patterns, edges, scaled(precision), scaled(recall))
