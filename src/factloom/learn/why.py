"""Explains a relation's row: the steps to its score, or the step that lost it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array
from factloom.errors import LearningError
from factloom.learn.extraction import Extraction, scorer_of
from factloom.learn.long_forms import stated_form
from factloom.learn.relation import LEAST_PRECISION, RelationModel
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.results.explanation import Explanation, nearest_sentences
from factloom.results.rows import Findings, Rows

PATTERNS_SHOWN = 5


@dataclass(frozen=True)
class Asked:
    """The row to explain."""

    names: Sequence[str]
    bound: list[tuple[Domain, int]]  # by column

    @property
    def values(self) -> Array:
        return np.array([[value for _, value in self.bound]])

    def __str__(self) -> str:
        return " | ".join(self.names)


def asked_row(
    findings: Findings, model: RelationModel, names: Sequence[str]
) -> Asked | Explanation:
    """The row; or the explanation, if one of its names is no value of its column at all."""
    if len(names) != len(model.columns):
        raise LearningError(f"Give one value for each column: {', '.join(model.headers)}.")
    catalogue, domains = findings.snapshot.catalogue, findings.domains.values()
    bound = []
    for name, column, domain in zip(names, model.columns, domains, strict=True):
        value = domain.find([name])
        bound.append((domain, int(value[0])))
        if value[0] < 0 and column.grows:
            lack = f"used as the other values of {column.name} are. Add a seed that has it."
        elif value[0] < 0 and column.entries:
            lack = f"in the list for {column.name}."
        elif value[0] < 0 and catalogue.find([name])[0] >= 0:
            lack = f"of the type {column.type}."
        elif value[0] < 0 or not domain.frequencies(value)[0]:
            lack = f"in the index.{catalogue.suggestion(name)}"
        else:
            continue
        return Explanation(False, f"{' | '.join(names)} is missing: {name} is not {lack}")
    return Asked(names, bound)


def scored_row(
    findings: Findings, is_row: Array, cutoff: float, decision: int, shown: str, reasons: list[str]
) -> Explanation:
    """A found row's score, rank and evidence, around the reasons that its method gives."""
    [score], [row] = findings.scores[is_row], Rows(findings, is_row)
    rank = int((findings.scores > score).sum()) + 1
    standing = "kept" if score >= cutoff else f"below the cut-off of {cutoff}"
    if decision:
        reasons = ["You gave it as an example." if decision > 0 else "You rejected it.", *reasons]
    verdict = f"{shown} has score {score:.2f} and rank {rank:,}: {standing}."
    return Explanation(True, verdict, reasons, row.evidence)


def explain(
    extraction: Extraction, model: RelationModel, asked: Asked, scope: Scope
) -> Explanation:
    [number] = extraction.candidates.numbers_of(asked.values)
    if number in extraction.rows:
        return _explain_score(extraction, model, number, str(asked))

    sentences = nearest_sentences(asked.bound, scope)
    step = "no pattern fits the sentences that hold its names."
    for name, value, column, own in zip(
        asked.names, asked.values[0], model.columns, extraction.columns, strict=True
    ):
        if not own.range.admits(np.array([value]))[0]:
            step = f"no precise pattern finds {name} for the column {column.name}"
            step += (
                f", or it does not fit that column's type ({column.learned.description})."
                if column.learned
                else "."
            )
    if not sentences:
        step = "no sentence holds its names together, or one on the other's page."
        if form := stated_form([domain for domain, _ in asked.bound], tuple(asked.names)):
            step += f" The text has {' | '.join(form)}; ask about that."
    return Explanation(False, f"{asked} is missing: {step}", evidence=sentences)


def _explain_score(
    extraction: Extraction, model: RelationModel, number: int, shown: str
) -> Explanation:
    findings, candidates, scores = extraction.findings, extraction.candidates, extraction.scores
    score = scores.final[number]
    patterns = [pattern for pattern, tuples in extraction.matched if number in tuples]
    telling = [pattern for pattern in patterns if pattern.precision > LEAST_PRECISION]
    reasons = [f"Pattern, precision {p.precision:.2f}: {p.query}" for p in telling[:PATTERNS_SHOWN]]
    if len(telling) > PATTERNS_SHOWN:
        reasons.append(f"Less precise patterns that find it too: {len(telling) - PATTERNS_SHOWN}.")
    if not telling:
        reasons.append("No learned pattern finds it; its names only occur together.")
    reasons.append(
        f"Sentences that hold its names: {candidates.sentence_counts[number]:,}. How often "
        f"and how early multiplies its odds by {np.exp(scores.association[number]):.2f}."
    )
    if round(popularity := scores.popularity[number], 1) != 1:
        reasons.append(f"How many other rows share its value multiplies them by {popularity:.2f}.")
    for column, membership in zip(model.columns, candidates.memberships[:, number], strict=True):
        if column.learned:
            reasons.append(
                f"Fit to the type of {column.name} ({column.learned.description}): "
                f"{membership:.2f}."
            )
    if round(reversal := extraction.reversal[number], 1) < 1:
        reasons.append(f"Its names look swapped, which multiplies its odds by {reversal:.2f}.")
    if (original := extraction.repeats[number]) == number:
        reasons.append("Its names are two forms of one name.")
    elif original >= 0:
        [names] = findings.names(extraction.rows.searchsorted([original]))
        reasons.append(f"It says again what {' | '.join(names)} says.")
    contested = {model.key, *scorer_of(model).rivalry.nonzero()[0].tolist()}
    shares = [candidates.keys[n][extraction.rows] == candidates.keys[n][number] for n in contested]
    rivals = (np.any(shares, axis=0) & (extraction.rows != number)).nonzero()[0]
    if len(rivals) and original < 0 and score < 0.9 * scores.uncontested[number]:
        best = findings.best_first(rivals, 1)
        reasons.append(
            f"It competes with {' | '.join(findings.names(best)[0])} "
            f"(score {findings.scores[best[0]]:.2f}); "
            f"alone it would have {scores.uncontested[number]:.2f}."
        )
    is_row, decision = extraction.rows == number, extraction.decisions[number]
    return scored_row(findings, is_row, model.cutoff, decision, shown, reasons)
