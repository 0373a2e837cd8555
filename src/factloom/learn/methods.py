"""The ways to learn a relation, and to extract its rows, by the name that `--method` takes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import Concatenate

from factloom.errors import LearningError
from factloom.index.scans import sweeping
from factloom.index.snapshot import Snapshot
from factloom.learn import why
from factloom.learn.columns import column_domains
from factloom.learn.dual import why as dual_why
from factloom.learn.dual.learning import learn_by_duality
from factloom.learn.dual.settings import Settings
from factloom.learn.dual.tuple_extraction import SCHEMES, extract_tuples
from factloom.learn.engine import LocalEngine
from factloom.learn.extraction import extract
from factloom.learn.learning import learn_by_contrast
from factloom.learn.relation import CARDINALITIES, GUESSED_RECALL, RelationModel
from factloom.learn.running import run_pattern
from factloom.learn.sampling import sample_segments
from factloom.learn.seeds import check_names, in_long_forms
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.progress import Progress, silent
from factloom.results.explanation import Explanation
from factloom.results.rows import Findings, Rows
from factloom.syntax.parser import parse

METHODS = ("contrast", *SCHEMES)


def _sweeps[**P, R](
    work: Callable[Concatenate[Snapshot, P], R],
) -> Callable[Concatenate[Snapshot, P], R]:
    @wraps(work)
    def swept(snapshot: Snapshot, /, *arguments: P.args, **options: P.kwargs) -> R:
        with sweeping(snapshot):
            return work(snapshot, *arguments, **options)

    return swept


@_sweeps
def learn(
    snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress, notes: list[str]
) -> tuple[RelationModel, Findings]:
    """The learned relation, and its rows in this index."""
    check_method(draft)
    allowed = list(CARDINALITIES) if len(draft.columns) == 2 else ["many-many"]
    if draft.cardinality and draft.cardinality not in allowed:
        raise LearningError(f"For these columns, the cardinality is one of: {', '.join(allowed)}.")
    draft = in_long_forms(snapshot, draft, notes)
    check_names(snapshot, draft, notes)
    if draft.method in SCHEMES:
        model, findings = learn_by_duality(LocalEngine(snapshot, scope), draft, scope, progress)
        return _with_examples(model, draft, findings), replace(findings, notes=notes)
    sample = sample_segments(snapshot, draft.known_rows, notes)
    if len(draft.columns) == 1:
        from factloom.learn.sets import learn_set

        model = learn_set(sample, draft, scope, progress)
    else:
        model = learn_by_contrast(sample, draft, scope, progress, notes)
    model = _without_idle_guesses(sample, model, scope)
    extraction = extract(snapshot, model, scope, progress, with_seeds=True)
    return _with_examples(model, draft, extraction.findings), replace(
        extraction.findings, notes=notes
    )


@_sweeps
def find_rows(
    snapshot: Snapshot, model: RelationModel, scope: Scope, progress: Progress
) -> Findings:
    check_method(model)
    if model.method in SCHEMES:
        return extract_tuples(LocalEngine(snapshot, scope), model, scope, progress).findings
    return extract(snapshot, model, scope, progress).findings


@_sweeps
def explain(
    snapshot: Snapshot, model: RelationModel, names: Sequence[str], scope: Scope
) -> Explanation:
    check_method(model)
    if model.method in SCHEMES:
        tuples = extract_tuples(LocalEngine(snapshot, scope), model, scope, silent)
        findings, explain_row = tuples.findings, partial(dual_why.explain, tuples)
    else:
        extraction = extract(snapshot, model, scope, silent)
        findings, explain_row = extraction.findings, partial(why.explain, extraction)
    asked = why.asked_row(findings, model, names)
    return asked if isinstance(asked, Explanation) else explain_row(model, asked, scope)


def check_method(model: RelationModel) -> None:
    if model.method not in METHODS:
        raise LearningError(f"The method {model.method!r} is not one of: {', '.join(METHODS)}.")
    if model.method in SCHEMES and len(model.columns) == 1:
        raise LearningError(
            f"The method {model.method} needs two columns or more. For a set, use contrast."
        )
    Settings.of(model.settings)


def _with_examples(model: RelationModel, draft: RelationModel, findings: Findings) -> RelationModel:
    """Each pattern's example is the sentence of its best row."""
    examples = {}
    for support in findings.supports:
        for row in Rows(replace(findings, supports=[support]), support.of_row >= 0, limit=1):
            examples[support.assignments.pattern] = row.evidence[0].sentence
    own = {pattern.query for pattern in draft.patterns if pattern.is_by_hand}
    patterns = (
        p if p.query in own else replace(p, example=examples.get(p.query, ""))
        for p in model.patterns
    )
    return replace(model, patterns=tuple(patterns))


def _without_idle_guesses(snapshot: Snapshot, model: RelationModel, scope: Scope) -> RelationModel:
    """They go before any row is extracted, so that the saved relation gives the very same rows."""
    ranges = dict(zip(model.variables, map(Range, column_domains(snapshot, model)), strict=True))
    kept = (
        p
        for p in model.patterns
        if p.recall != GUESSED_RECALL
        or len(run_pattern(snapshot, parse(p.query), ranges, scope).tuples)
    )
    return replace(model, patterns=tuple(kept))
