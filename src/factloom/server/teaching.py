"""Learning relations, reviewing their tables and recording decisions, for HTTP and MCP alike."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

import factloom
from factloom import Relation
from factloom.api import revising
from factloom.api.review import Review
from factloom.index.snapshot import Snapshot
from factloom.progress import Progress
from factloom.server import inputs, outputs
from factloom.server.asking import within
from factloom.server.jobs import Jobs
from factloom.server.shelf import Shelf

_TABLES_HELD = 6
_HISTOGRAM_BINS = 100

_ROW_CHANGES: dict[inputs.Decision, Callable[[Relation, list[str]], Relation]] = {
    "accepted": Relation.accept,
    "rejected": Relation.reject,
    "undecided": revising.undecide,
}
_PATTERN_CHANGES: dict[inputs.Decision, Callable[[Relation, str], Relation]] = {
    "accepted": Relation.accept_pattern,
    "rejected": Relation.reject_pattern,
    "undecided": revising.undecide_pattern,
}


class _Extracted(NamedTuple):
    relation: Relation
    rows: factloom.Rows

    def serves(self, relation: Relation, snapshot: Snapshot) -> bool:
        is_current = self.rows.findings.snapshot.manifest == snapshot.manifest
        return is_current and revising.only_adds_verdicts(self.relation, relation)


class Teaching:
    def __init__(self, index: factloom.Index, shelf: Shelf) -> None:
        self.index, self.shelf, self.jobs = index, shelf, Jobs()
        self._held: dict[str, _Extracted] = {}
        self._lock = Lock()

    def learn(self, lesson: inputs.Lesson) -> outputs.Job:
        self.shelf.check_unused(lesson.name)

        def work(progress: Progress) -> Callable[[], None]:
            learned = self.index.learn(
                lesson.seeds, lesson.columns, types=lesson.types, progress=progress
            )

            def finish() -> None:
                self.shelf.add(lesson.name, learned)
                self._hold(lesson.name, learned, learned.rows)

            return finish

        return self.jobs.start(lesson.name, "learn", work)

    def learn_again(self, name: str) -> outputs.Job:
        start = self.shelf.load(name)

        def work(progress: Progress) -> Callable[[], None]:
            learned = self.index.learn(start, progress=progress)

            def finish() -> None:
                self.shelf.change(name, lambda latest: revising.rebased(learned, start, latest))
                self._hold(name, learned, learned.rows)

            return finish

        return self.jobs.start(name, "learn", work)

    def extract(self, name: str) -> outputs.Job:
        relation = self.shelf.load(name)

        def work(progress: Progress) -> Callable[[], None]:
            rows = self.index.extract(relation, progress=progress)
            return lambda: self._hold(name, relation, rows)

        return self.jobs.start(name, "extract", work)

    def review(self, name: str, progress: Progress) -> Review:
        """Extracts the rows first, unless those at hand still serve."""
        relation = self.shelf.load(name)
        if held := self._serving(name, relation):
            return Review(relation, held.rows)
        self._hold(name, relation, rows := self.index.extract(relation, progress=progress))
        return Review(relation, rows)

    def table(self, name: str, asked: inputs.RelationWindow, progress: Progress) -> outputs.Table:
        review = self.review(name, progress)
        if asked.row:
            rows = review.named([asked.row])
        elif asked.part == "doubtful":
            rows = review.worth_judging(min(asked.offset + asked.limit, inputs.MOST_ROWS))
        else:
            rows = review.rows(asked.part, asked.containing)
        shown = within(rows, asked)
        return outputs.Table.of(shown, rows.total, asked.evidence, review.verdicts(shown))

    def decide_row(self, name: str, decision: inputs.RowDecision) -> None:
        def change(relation: Relation) -> Relation:
            if held := self._held.get(name):
                relation = revising.undecide_spellings(relation, decision.names, held.rows)
            return _ROW_CHANGES[decision.verdict](relation, decision.names)

        self.shelf.change(name, change)

    def decide_pattern(self, name: str, decision: inputs.PatternDecision) -> None:
        change = _PATTERN_CHANGES[decision.verdict]
        self.shelf.change(name, lambda relation: change(relation, decision.query))

    def merge(self, name: str, merge: inputs.Merge) -> None:
        if len(set(merge.names)) < 2:
            raise factloom.LearningError("These are the same name. Give two different ones.")
        if merge.merged:
            self.shelf.change(name, lambda relation: relation.merge(*merge.names))
        else:
            self.shelf.change(name, lambda relation: revising.unmerge(relation, merge.names))

    def move_cutoff(self, name: str, cutoff: float) -> None:
        self.shelf.change(name, lambda relation: revising.with_cutoff(relation, cutoff))

    def describe(self, name: str) -> outputs.Relation:
        relation = self.shelf.load(name)
        model, held = relation.model, self._serving(name, relation)
        return outputs.Relation(
            name=name,
            file=str(self.shelf.path(name)),
            columns=relation.columns,
            variables=model.variables,
            seeds=model.seeds,
            accepted=model.accepted,
            rejected=model.rejected,
            merged=model.same,
            cutoff=model.cutoff,
            patterns=_patterns(relation),
            standing=_standing(relation, held) if held else None,
        )

    def _serving(self, name: str, relation: Relation) -> _Extracted | None:
        held = self._held.get(name)
        return held if held and held.serves(relation, self.index.snapshot) else None

    def _hold(self, name: str, relation: Relation, rows: factloom.Rows) -> None:
        with self._lock:
            self._held.pop(name, None)
            self._held[name] = _Extracted(relation, rows)
            if len(self._held) > _TABLES_HELD:
                del self._held[next(iter(self._held))]


def _patterns(relation: Relation) -> list[outputs.Pattern]:
    """With the rejected ones, and in an order that a verdict does not change."""
    model = relation.model
    verdicts: dict[str, inputs.Decision] = {}
    verdicts |= dict.fromkeys(model.accepted_patterns, "accepted")
    verdicts |= dict.fromkeys(model.rejected_patterns, "rejected")
    learned = {pattern.query: pattern for pattern in model.patterns}
    listed = replace(model, accepted_patterns=tuple(verdicts), rejected_patterns=()).active_patterns
    return [
        outputs.Pattern(
            query=pattern.query,
            precision=pattern.precision,
            recall=pattern.recall,
            example=pattern.example,
            verdict=verdicts.get(pattern.query, "undecided"),
        )
        for pattern in sorted(
            (learned.get(each.query, each) for each in listed), key=lambda p: (-p.f, p.query)
        )
    ]


def _standing(relation: Relation, held: _Extracted) -> outputs.Standing:
    review, now, then = Review(relation, held.rows), relation.model, held.relation.model
    return outputs.Standing(
        kept=review.count("kept"),
        below=review.count("below"),
        decided=review.count("decided"),
        histogram=review.histogram(_HISTOGRAM_BINS),
        pending=len(now.accepted + now.rejected) - len(then.accepted + then.rejected),
        notes=held.rows.notes,
    )
