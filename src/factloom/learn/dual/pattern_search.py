"""Pattern search by dual partial materialisation (Figure 9)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, distinct
from factloom.errors import LearningError
from factloom.learn.columns import column_domains, known_tuples, only
from factloom.learn.dual import search_patterns
from factloom.learn.dual.settings import Settings
from factloom.learn.dual.tuples import (
    Sample,
    distinct_rows,
    keywords_of,
    names_of,
    places_in,
    written_occurrences,
)
from factloom.learn.dual.walks import Walks, scaled
from factloom.learn.engine import Retrieved, SearchEngine
from factloom.learn.graph import ContextGraph, Edges
from factloom.learn.relation import Names, RankedPattern, RelationModel
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.progress import Progress
from factloom.syntax.tree import Gap, Pattern, Variable


class Ranking(NamedTuple):
    """Every pattern found, with its precision and recall."""

    search: list[RankedPattern]
    extraction: list[RankedPattern]


def rank_patterns(
    engine: SearchEngine, draft: RelationModel, scope: Scope, progress: Progress
) -> Ranking:
    """Tuples are held by name between searches, since a remote one renumbers the index."""
    settings, rows = Settings.of(draft.settings), draft.known_rows
    progress("Searching for the seeds", 0, None)
    of_seeds = engine.search(list(map(keywords_of, rows)), settings.k_seed)  # line 3
    attributes = dict.fromkeys(name for row in rows for name in keywords_of(row))
    of_attributes = engine.search([(name,) for name in attributes], settings.k_seed)  # line 8
    near_seeds = Retrieved.of(scope, of_seeds + of_attributes)
    others = _unlabelled(column_domains(engine.snapshot, draft), draft, near_seeds, settings)
    others += draft.rejected
    of_others = engine.search(list(map(keywords_of, others)), settings.k_seed)  # line 12

    progress("Ranking patterns", 0, None)
    domains = column_domains(engine.snapshot, draft)
    tuples = distinct_rows(known_tuples(domains, [*rows, *others]))  # line 10
    sample = Sample.of(domains, tuples, Retrieved.of(scope, of_seeds + of_others))
    seeds, rejected = (
        distinct(places_in(tuples, known_tuples(domains, own))) for own in (rows, draft.rejected)
    )
    if not np.isin(sample.tuple_of_occurrence, seeds).any():
        raise LearningError(
            "No sentence that the search found holds a seed's names together, so there is nothing "
            "to learn from. Give examples that the text states, or raise k_seed."
        )

    def ranked(queries: Sequence[str], edges: Edges) -> list[RankedPattern]:  # line 14
        walks = Walks(edges, len(tuples), len(queries))
        precision = scaled(walks.quest_p(seeds, settings.leak, rejected))
        recall = scaled(walks.quest_r(seeds, settings.leak))
        return [
            RankedPattern(query, float(f"{p:.4g}"), float(f"{r:.4g}"))
            for query, p, r in zip(queries, precision, recall, strict=True)
        ]

    keywords = search_patterns.found_near(sample, seeds, settings.l_max)
    edges, _ = search_patterns.search_edges(  # line 13
        engine.snapshot, keywords, sample.tuple_of_occurrence, sample.document_ids, scope
    )
    return Ranking(
        ranked(list(map(search_patterns.as_query, keywords)), edges),
        ranked(*extraction_graph(sample, seeds, draft.typed_variables, settings.l_max)),
    )


def with_best(model: RelationModel, ranking: Ranking) -> RelationModel:
    """Keeps the patterns that pass the filters of section 5.3 (Figure 10, lines 1 and 5)."""
    settings = Settings.of(model.settings)

    def best(patterns: list[RankedPattern], count: int) -> tuple[RankedPattern, ...]:
        def order(p: RankedPattern) -> tuple[float, float, int, str]:
            return -getattr(p, settings.rank_by), -p.f, len(p.query), p.query

        wanted = (p for p in patterns if p.query not in model.rejected_patterns)
        return tuple(sorted(wanted, key=order)[:count])

    precise = [p for p in ranking.extraction if p.precision >= settings.least_precision]
    return replace(
        model,
        search_patterns=best(search_patterns.focused(ranking.search), settings.k_width),
        patterns=best(precise, settings.k_ext),
        settings=settings.as_entries(),
    )


def extraction_graph(
    sample: Sample, seeds: Array, variables: Sequence[Variable], longest: int
) -> tuple[list[str], Edges]:
    """G_e: the patterns of Definition 2 that occur with a seed (line 5), and their contexts."""
    graph = ContextGraph(sample.found, sample.tuple_of_occurrence, lone_tuples=seeds)
    patterns, tuples, weights = graph.edges
    numbers = distinct(patterns[np.isin(tuples, seeds)])
    trees = graph.patterns(numbers, variables)
    fits = np.array([_is_extraction_pattern(tree, longest) for tree in trees], bool)
    kept = np.isin(patterns, numbers[fits])
    edges = Edges(numbers[fits].searchsorted(patterns[kept]), tuples[kept], weights[kept])
    return [str(tree) for tree, is_kept in zip(trees, fits, strict=True) if is_kept], edges


def _is_extraction_pattern(pattern: Pattern, longest: int) -> bool:
    """Definition 2: a phrase around each variable, and between phrases a gap or nothing."""
    for is_gap, run in groupby(pattern.elements, lambda element: isinstance(element, Gap)):
        elements = list(run)
        places = [n for n, element in enumerate(elements) if isinstance(element, Variable)]
        if not is_gap and (
            len(elements) > longest * len(places)
            or max(places[0] + 1, len(elements) - places[-1]) > longest
        ):
            return False
    return True


def _unlabelled(
    domains: Sequence[Domain], draft: RelationModel, scope: Scope, settings: Settings
) -> list[Names]:
    """Lines 6 to 10: the commonest tuples that share a name with a seed and fit its patterns."""
    given, occurrences = distinct_rows(known_tuples(domains, draft.known_rows)), []
    for column, domain in enumerate(domains):
        ranges = [Range(each) for each in domains]
        ranges[column] = only(domain, given[:, column])
        for found in written_occurrences(domain.snapshot, ranges, scope):
            is_new = np.ones(len(found), bool)
            for earlier in range(column):
                is_new &= ~np.isin(found.values[:, earlier], given[:, earlier])
            occurrences.append(found.take(is_new))
    sample = Sample.among(occurrences, distinct_rows(given, *(o.values for o in occurrences)))
    if not sample.found:
        return []
    seeds, owners = places_in(sample.tuples, given), sample.tuple_of_occurrence
    graph = ContextGraph(sample.found, owners)
    of_seeds = distinct(graph.edges.patterns[np.isin(graph.edges.tuples, seeds)])
    extracted = distinct(graph.occurrences_of.gather(of_seeds)[1])  # line 9
    frequency = np.bincount(owners[extracted], minlength=len(sample.tuples))
    frequency[seeds] = 0
    top = np.argsort(-frequency, kind="stable")[: settings.unlabelled(len(seeds))]
    return names_of(domains, sample.tuples[top[frequency[top] > 0]])
