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
from factloom.learn.typing import ColumnTyper, first_rows
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.types import LearnedType
from factloom.progress import Progress

_ODD_SHARE = 0.6  # of the precision of the seeds' usual best pattern
_LEAST_FILLER_WEIGHT = 0.5

# For two columns: which is the key, and how unique each column's values are.
CARDINALITIES = {
    "one-one": (0, (1.0, 1.0)),
    "many-one": (0, (1.0, 0.0)),
    "one-many": (1, (0.0, 1.0)),
    "many-many": (0, (0.0, 0.0)),
}


def learn_by_contrast(
    snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress, notes: list[str]
) -> RelationModel:
    """`draft` has the columns, the seeds and the user's decisions."""
    domains = column_domains(snapshot, draft)
    seeds, rejected = known_tuples(domains, draft.known_rows), known_tuples(domains, draft.rejected)
    variables = draft.typed_variables
    key, uniqueness = CARDINALITIES.get(draft.cardinality, (None, None))

    def judge(columns: Sequence[Values]) -> tuple[Contrast, Judgement]:
        progress("Judging patterns", 0, None)
        found = find_occurrences(snapshot, [values.range for values in columns], scope)
        candidates = Candidates(found, columns, np.concatenate([seeds, rejected]))
        decisions = np.zeros(len(candidates), np.int8)
        decisions[candidates.extra] = [1] * len(seeds) + [-1] * len(rejected)
        contrast = Contrast(candidates, decisions, key, uniqueness and np.array(uniqueness))
        return contrast, contrast.run()

    columns = [Values(Range(domain)) for domain in domains]
    types: dict[int, LearnedType | None] = {}
    untyped = [n for n, column in enumerate(draft.columns) if column.type == "name"]
    if untyped:
        progress("Learning types", 0, None)
        rows, weights = first_rows(snapshot, domains, variables, seeds, scope)
        is_filler = weights >= _LEAST_FILLER_WEIGHT
        for number in untyped:
            typer = ColumnTyper(
                snapshot, draft.headers[number], seeds[:, number], rows[:, number], weights
            )
            types[number] = learned = typer.choose(rows[is_filler, number])
            if learned:
                columns[number] = Values.typed(
                    domains[number], learned, typer.profiles, typer.seeds
                )
                is_filler &= columns[number].membership_of(rows[:, number]) > 0.5
    contrast, judgement = judge(columns)

    _check_seeds(contrast, judgement, draft, domains, notes)

    progress("Choosing patterns", 0, None)
    precision = judgement.precision * (judgement.precision > LEAST_PRECISION)
    scorer = judgement.scorer
    association = dict(zip(feature_names(draft.variables), scorer.weights.tolist(), strict=True))
    return replace(
        draft,
        columns=tuple(
            replace(column, learned=types.get(n), uniqueness=float(scorer.uniqueness[n]))
            for n, column in enumerate(draft.columns)
        ),
        patterns=short_list(
            contrast.graph,
            precision,
            judgement.recall,
            judgement.scores.final,
            variables,
            contrast.list_patterns,
        ),
        key=contrast.key,
        association=association | {"bias": scorer.bias},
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
    telling = contrast.statement_precisions(judgement.precision * graph.is_telling)
    np.maximum.at(best, candidates.tuple_of_statement, telling)
    names = [
        " | ".join(row)
        for row in zip(
            *(d.names(v) for d, v in zip(domains, candidates.tuples[seeds].T, strict=True)),
            strict=True,
        )
    ]
    for seed, name in zip(seeds, names, strict=True):
        if seed not in stated:
            notes.append(f"The seed {name} is not stated: no sentence holds its names together.")
        elif best[seed] < _ODD_SHARE * np.median(best[stated]):
            notes.append(
                f"The seed {name} is odd: it fits none of the patterns that the others share. Check it."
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
