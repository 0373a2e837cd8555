"""The ways to learn a relation, and to extract its rows, by the name that `--method` takes."""

from dataclasses import replace

from factloom.errors import LearningError
from factloom.index.snapshot import Snapshot
from factloom.learn.extraction import Extraction, extract
from factloom.learn.learning import CARDINALITIES, learn_by_contrast
from factloom.learn.relation import RelationModel
from factloom.learn.seeds import check_names
from factloom.match.scope import Scope
from factloom.progress import Progress
from factloom.results.rows import Findings, Rows

METHODS = ("contrast",)


def learn(
    snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress, notes: list[str]
) -> tuple[RelationModel, Findings]:
    """The learned relation, and its rows in this index."""
    if draft.method not in METHODS:
        raise LearningError(f"The method {draft.method!r} is not one of: {', '.join(METHODS)}.")
    if draft.cardinality and (draft.cardinality not in CARDINALITIES or len(draft.columns) != 2):
        raise LearningError(
            f"A cardinality is for two columns, and is one of: {', '.join(CARDINALITIES)}."
        )
    check_names(snapshot, draft, notes)
    if len(draft.columns) == 1:
        from factloom.learn.sets import learn_set

        model = learn_set(snapshot, draft, scope, progress)
    else:
        model = learn_by_contrast(snapshot, draft, scope, progress, notes)
    extraction = extract(snapshot, model, scope, progress, with_seeds=True)
    return _with_examples(model, extraction), replace(extraction.findings, notes=notes)


def find_rows(
    snapshot: Snapshot, model: RelationModel, scope: Scope, progress: Progress
) -> Findings:
    return extract(snapshot, model, scope, progress).findings


def _with_examples(model: RelationModel, extraction: Extraction) -> RelationModel:
    """Each pattern's example is the sentence of its best row."""
    findings, examples = extraction.findings, {}
    for support in findings.supports:
        for row in Rows(replace(findings, supports=[support]), support.of_row >= 0, limit=1):
            examples[support.assignments.pattern] = row.evidence[0].sentence
    patterns = (replace(p, example=examples.get(p.query, "")) for p in model.patterns)
    return replace(model, patterns=tuple(patterns))
