"""Learns a relation from its seeds with the `contrast` method."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from factloom.arrays import distinct
from factloom.errors import LearningError
from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates, feature_names
from factloom.learn.columns import Values, column_domains, known_tuples
from factloom.learn.contrast import Contrast, Judgement
from factloom.learn.occurrences import find_occurrences
from factloom.learn.relation import RelationModel
from factloom.learn.scoring import LEAST_PRECISION
from factloom.learn.selection import short_list
from factloom.learn.typing import ColumnTyper, first_rows, profile_values
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.types import LearnedType
from factloom.progress import Progress

_ODD_SHARE = 0.6  # of the precision of the seeds' usual best pattern
_OUTDONE_SHARE, _ONE_VALUE = 0.8, 0.8
_LEAST_FILLER_WEIGHT = 0.5


def learn_by_contrast(
    snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress, notes: list[str]
) -> RelationModel:
    """`draft` has the columns, the seeds and the user's decisions."""
    learner = _Learner(snapshot, draft, scope, progress)
    if learner.untyped:
        learner.learn_types()
    contrast, judgement = learner.judge()
    _check_seeds(contrast, judgement, draft, learner.domains, notes)
    return learner.relation(contrast, judgement)


class _Learner:
    def __init__(
        self, snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress
    ) -> None:
        self._snapshot, self._draft, self._scope, self._progress = snapshot, draft, scope, progress
        self.domains = column_domains(snapshot, draft)
        self.seeds = known_tuples(self.domains, draft.known_rows)
        self._rejected = known_tuples(self.domains, draft.rejected)
        self.untyped = [n for n, column in enumerate(draft.columns) if column.type == "name"]
        self._columns = [Values(Range(domain)) for domain in self.domains]
        self._types: dict[int, LearnedType | None] = {}

    def learn_types(self) -> None:
        self._progress("Learning types", 0, None)
        rows, weights = first_rows(
            self._snapshot, self.domains, self._draft.typed_variables, self.seeds, self._scope
        )
        fillers = rows[weights >= _LEAST_FILLER_WEIGHT]
        profiles = profile_values(self._snapshot, rows[:, self.untyped], weights)
        for number in self.untyped:
            typer = ColumnTyper(self._snapshot, self.seeds[:, number], profiles)
            natural = typer.natural(self._draft.headers[number])
            learned = typer.choose(natural, fillers[:, number], is_key=number == 0)
            self._types[number] = learned
            if learned:
                values = Values.typed(
                    self.domains[number], learned, profiles, typer.seeds, fillers[:, number]
                )
                self._columns[number] = values
                if learned.strict:
                    fillers = fillers[values.membership_of(fillers[:, number]) > 0.5]

    def judge(self) -> tuple[Contrast, Judgement]:
        self._progress("Judging patterns", 0, None)
        found = find_occurrences(
            self._snapshot, [values.range for values in self._columns], self._scope
        )
        candidates = Candidates(found, self._columns, np.concatenate([self.seeds, self._rejected]))
        decisions = np.zeros(len(candidates), np.int8)
        decisions[candidates.extra] = [1] * len(self.seeds) + [-1] * len(self._rejected)
        contrast = Contrast(candidates, decisions, self._draft)
        return contrast, contrast.run()

    def relation(self, contrast: Contrast, judgement: Judgement) -> RelationModel:
        draft, scorer = self._draft, judgement.scorer
        patterns = short_list(
            contrast.graph,
            judgement.precision * (judgement.precision > LEAST_PRECISION),
            judgement.recall,
            judgement.scores.final,
            draft.typed_variables,
            contrast.shape.list_patterns,
        )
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


def _check_seeds(
    contrast: Contrast,
    judgement: Judgement,
    draft: RelationModel,
    domains: Sequence[Domain],
    notes: list[str],
) -> None:
    """Refuses seeds that have nothing in common, and points out one that is unlike the others."""
    graph, candidates = contrast.graph, contrast.candidates
    seeds = candidates.numbers_of(known_tuples(domains, draft.seeds))
    seeds = distinct(seeds[seeds >= 0])
    stated = seeds[candidates.sentence_counts[seeds] > 0]
    best = np.zeros(len(candidates))
    telling = contrast.statements(judgement.precision * graph.is_telling)
    np.maximum.at(best, telling.tuples, telling.precisions)
    names = [
        " | ".join(row)
        for row in zip(
            *(d.names(v) for d, v in zip(domains, candidates.tuples[seeds].T, strict=True)),
            strict=True,
        )
    ]
    keys, key_best = candidates.keys[contrast.shape.key], np.zeros(len(candidates))
    np.maximum.at(key_best, keys, best * candidates.membership)
    has_one_value = judgement.scorer.uniqueness[contrast.shape.key] > _ONE_VALUE
    is_outdone = has_one_value & (best < _OUTDONE_SHARE * key_best[keys])
    for seed, name in zip(seeds, names, strict=True):
        if seed not in stated:
            notes.append(f"The seed {name} is not stated: no sentence holds its names together.")
        elif best[seed] < _ODD_SHARE * np.median(best[stated]) or is_outdone[seed]:
            notes.append(
                f"The seed {name} is odd: it fits the patterns of the others poorly. Check it."
            )
    has_lists = all(column.entries for column in draft.columns)
    if best[stated].max(initial=0) <= LEAST_PRECISION and not (has_lists and len(stated) > 1):
        raise LearningError(
            " ".join(
                [
                    "The seeds share no pattern in this index, so there is nothing to learn from.",
                    *notes,
                ]
            )
            + " Give examples that the text states in like words, or more of them."
        )
