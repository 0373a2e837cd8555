"""Explains a row of a dual method: its precision and recall, or the step that lost it."""

import numpy as np

from factloom.learn.dual.tuple_extraction import SCHEMES, DualExtraction, Quality
from factloom.learn.dual.tuples import places_in
from factloom.learn.relation import RelationModel
from factloom.learn.why import PATTERNS_SHOWN, Asked, scored_row
from factloom.match.scope import Scope
from factloom.results.explanation import Explanation, nearest_sentences


def explain(
    extraction: DualExtraction, model: RelationModel, asked: Asked, scope: Scope
) -> Explanation:
    [row] = places_in(extraction.tuples, asked.values)
    if row >= 0:
        return _explain_score(extraction, model, row, str(asked))

    if sentences := nearest_sentences(asked.bound, extraction.retrieved):
        step = "no extraction pattern fits the retrieved sentences that hold its names."
    elif sentences := nearest_sentences(asked.bound, scope):
        step = "no search pattern retrieves its documents. Raise k_width or k_depth."
    else:
        step = "no sentence holds its names together."
    return Explanation(False, f"{asked} is missing: {step}", evidence=sentences)


def _explain_score(
    extraction: DualExtraction, model: RelationModel, row: int, shown: str
) -> Explanation:
    findings, reasons = extraction.findings, []
    for kind in SCHEMES[model.method]:
        reasons += _reasons(kind, extraction.qualities[kind], row)
    is_row = np.arange(len(findings.scores)) == row
    return scored_row(findings, is_row, model.cutoff, extraction.decisions[row], shown, reasons)


def _reasons(kind: str, quality: Quality, row: int) -> list[str]:
    numbers = quality.edges.patterns[quality.edges.tuples == row]
    patterns = sorted((quality.patterns[n] for n in numbers), key=lambda pattern: -pattern.f)
    return [
        f"By {kind} patterns, of which it fits {len(patterns)}: precision "
        f"{quality.precision[row]:.2f}, recall {quality.recall[row]:.2f}, F {quality.f[row]:.2f}.",
        *(
            f"  Precision {p.precision:.2f}, recall {p.recall:.2f}: {p.query}"
            for p in patterns[:PATTERNS_SHOWN]
        ),
    ]
