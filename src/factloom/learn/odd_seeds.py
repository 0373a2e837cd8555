"""Refuses seeds that have nothing in common, and points out one that is unlike the others."""

import numpy as np

from factloom.arrays import Array, distinct
from factloom.errors import LearningError
from factloom.learn.contrast import Contrast, Judgement
from factloom.learn.relation import DEFAULT_CUTOFF, LEAST_PRECISION

_ODD_SHARE = 0.5  # of the score that a typical seed would have on its own merits
_ONE_VALUE = 0.85  # of uniqueness
_WELL_LED, _OUTLED = 0.6, 1.6  # a share of the leading patterns, and times the seed's share


def check_seeds(contrast: Contrast, judgement: Judgement, rows: Array, notes: list[str]) -> None:
    candidates, scores = contrast.candidates, contrast.unaided(judgement)
    seeds = distinct(candidates.numbers_of(rows))
    seeds = seeds[seeds >= 0]
    stated = seeds[candidates.sentence_counts[seeds] > 0]

    def shown(number: int) -> str:
        values = candidates.tuples[number][:, None]
        columns = zip(candidates.columns, values, strict=True)
        return " | ".join(column.range.domain.names(value)[0] for column, value in columns)

    keys = candidates.keys[contrast.shape.key]
    has_one_value = judgement.scorer.uniqueness[contrast.shape.key] >= _ONE_VALUE
    for seed in seeds.tolist():
        if seed not in stated:
            notes.append(
                f"The seed {shown(seed)} is not stated: no sentence holds its names together."
            )
            continue
        # A seed holds its rivals' scores down, but not how many of the leading patterns find them.
        led = judgement.led * (keys == keys[seed])
        is_outled = has_one_value and led.max() >= max(_WELL_LED, _OUTLED * led[seed])
        if is_outled or scores[seed] < _ODD_SHARE * np.median(scores[stated]):
            best = int(np.argmax(led if is_outled else scores * (keys == keys[seed])))
            is_clear = is_outled or scores[best] >= DEFAULT_CUTOFF
            instead = f", and the text points to {shown(best)}" if is_clear else ""
            notes.append(
                f"The seed {shown(seed)} is odd: "
                f"it fits the others' patterns poorly{instead}. Check it."
            )

    telling = contrast.statements(judgement.precision * contrast.graph.is_telling)
    is_found = np.isin(stated, telling.tuples[telling.precisions > LEAST_PRECISION])
    # With a list for each column, occurring together is itself a start.
    has_lists = all(column.is_listed for column in candidates.columns) and len(stated) > 1
    if not is_found.any() and not has_lists:
        problem = "The seeds share no pattern in this index, so there is nothing to learn from."
        remedy = "Give examples that the text states in like words, or more of them."
        raise LearningError(" ".join([problem, *notes, remedy]))
