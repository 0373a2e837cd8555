"""Learns a relation as the paper does: pattern search, and then tuple extraction."""

from dataclasses import replace

from factloom.errors import LearningError
from factloom.learn.dual.pattern_search import rank_patterns, with_best
from factloom.learn.dual.tuple_extraction import extract_tuples
from factloom.learn.engine import SearchEngine
from factloom.learn.relation import RelationModel
from factloom.match.scope import Scope
from factloom.progress import Progress
from factloom.results.cutoff import two_classes
from factloom.results.rows import Findings


def learn_by_duality(
    engine: SearchEngine, draft: RelationModel, scope: Scope, progress: Progress
) -> tuple[RelationModel, Findings]:
    model = with_best(draft, rank_patterns(engine, draft, scope, progress))
    if model.method == "dual-sch" and not model.search_patterns:
        raise LearningError(
            "The seeds' sentences give no search pattern of two words, so dual-sch has nothing to "
            "rank by. Use dual-ext, or give other examples."
        )
    extraction = extract_tuples(engine, model, scope, progress, with_seeds=True)
    # The paper has no cut-off, and its F-scores are no probabilities, so they are split in two.
    scores = extraction.findings.scores
    scores = scores[(extraction.decisions == 0) & (scores > 0)]
    cutoff = float(two_classes(scores)) if len(scores) else model.cutoff
    return replace(model, cutoff=cutoff), extraction.findings
