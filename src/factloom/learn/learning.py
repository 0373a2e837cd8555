"""Learns a relation from its seeds with the `contrast` method."""

from dataclasses import replace

import numpy as np

from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates, feature_names
from factloom.learn.column_types import ColumnTyper, first_rows, profile_values
from factloom.learn.columns import Values, column_domains, known_tuples
from factloom.learn.contrast import Contrast, Judgement
from factloom.learn.occurrences import find_occurrences
from factloom.learn.odd_seeds import check_seeds, contradicted, without_unstated
from factloom.learn.relation import LEAST_PRECISION, RelationModel
from factloom.learn.selection import Goals, short_list
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.types import LearnedType
from factloom.progress import Progress

_LEAST_FILLER_WEIGHT = 0.5


def learn_by_contrast(
    snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress, notes: list[str]
) -> RelationModel:
    """`draft` has the columns, the seeds and the user's decisions."""
    learner = _Learner(snapshot, without_unstated(snapshot, draft, notes), scope, progress)
    if learner.untyped:
        learner.learn_types()
    contrast, judgement = learner.judge()
    check_seeds(contrast, judgement, learner.seeds, draft.known_rows, notes)
    if len(wrong := contradicted(contrast, judgement, learner.seeds)):
        contrast = contrast.without(wrong)
        judgement = contrast.run()
    return replace(learner.relation(contrast, judgement), seeds=draft.seeds)


class _Learner:
    def __init__(
        self, snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress
    ) -> None:
        self._snapshot, self._draft, self._scope, self._progress = snapshot, draft, scope, progress
        self.domains = column_domains(snapshot, draft)
        self._known = known_tuples(self.domains, draft.known_rows)
        # Rows accepted in review are borderline by design, so only seeds say what is typical.
        seeds = known_tuples(self.domains, [row for row in draft.seeds if row in draft.known_rows])
        self.seeds = seeds if len(seeds) > 1 else self._known
        self._rejected = known_tuples(self.domains, draft.rejected)
        self.untyped = [n for n, column in enumerate(draft.columns) if column.type == "name"]
        self._columns = [Values(Range(domain)) for domain in self.domains]
        self._types: dict[int, LearnedType | None] = {}

    def learn_types(self) -> None:
        self._progress("Learning types", 0, None)
        first = first_rows(
            self._snapshot, self.domains, self._draft.typed_variables, self.seeds, self._scope
        )
        profiles = profile_values(
            self._snapshot,
            np.concatenate([self._known, first.tuples])[:, self.untyped],
            np.append(np.ones(len(self._known)), first.weights),
            [self._draft.headers[number] for number in self.untyped],
        )
        headers = self._draft.headers
        typers = {
            n: ColumnTyper(
                self._snapshot, self.seeds[:, n], profiles, headers[n], self._known[:, n]
            )
            for n in self.untyped
        }
        for number, typer in typers.items():
            if typer.natural and number:
                fit = typer.natural.membership(profiles)
                first = first.favouring(number, profiles.entities, fit)
        fillers = np.concatenate([self._known, first.tuples[first.weights >= _LEAST_FILLER_WEIGHT]])
        for number, typer in typers.items():
            learned = typer.choose(fillers[:, number], is_key=number == 0)
            self._types[number] = learned
            if learned:
                values = Values.typed(
                    self.domains[number],
                    learned,
                    profiles.entities,
                    learned.membership(profiles),
                    self._known[:, number],
                    fillers[:, number],
                )
                self._columns[number] = values
                if learned.strict:
                    fillers = fillers[values.membership_of(fillers[:, number]) > 0.5]

    def judge(self) -> tuple[Contrast, Judgement]:
        self._progress("Judging patterns", 0, None)
        found = find_occurrences(
            self._snapshot, [values.range for values in self._columns], self._scope
        )
        candidates = Candidates(found, self._columns, np.concatenate([self._known, self._rejected]))
        decisions = np.zeros(len(candidates), np.int8)
        decisions[candidates.extra] = [1] * len(self._known) + [-1] * len(self._rejected)
        contrast = Contrast(candidates, decisions, candidates.numbers_of(self.seeds), self._draft)
        return contrast, contrast.run()

    def relation(self, contrast: Contrast, judgement: Judgement) -> RelationModel:
        draft, scorer, candidates = self._draft, judgement.scorer, contrast.candidates
        # A row's sentences share its worth, so a wording is kept though others state its rows too.
        shares = judgement.scores.final / np.maximum(candidates.sentence_counts, 1)
        patterns = short_list(
            contrast.graph,
            judgement.precision * (judgement.precision > LEAST_PRECISION),
            judgement.recall,
            Goals(candidates.statement_of_occurrence, shares[candidates.tuple_of_statement]),
            draft.typed_variables,
            contrast.shape.list_patterns,
        )
        by_hand = (pattern for pattern in draft.patterns if pattern.is_by_hand)
        patterns = tuple({pattern.query: pattern for pattern in (*patterns, *by_hand)}.values())
        columns = (
            replace(column, learned=self._types.get(n), uniqueness=float(scorer.uniqueness[n]))
            for n, column in enumerate(draft.columns)
        )
        weights = dict(zip(feature_names(draft.variables), scorer.weights.tolist(), strict=True))
        association = weights | {"bias": scorer.bias}
        return replace(
            draft,
            columns=tuple(columns),
            patterns=patterns,
            key=scorer.key,
            association=association,
        )
