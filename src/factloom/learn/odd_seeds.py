"""Refuses seeds that have nothing in common, and points out one that is unlike the others."""

import numpy as np

from factloom.arrays import Array, distinct
from factloom.errors import LearningError
from factloom.learn.contrast import Contrast, Judgement
from factloom.learn.relation import DEFAULT_CUTOFF, LEAST_PRECISION

_ODD_SHARE = 0.5  # of the score that a typical seed would have on its own merits
_FEW_SEEDS = 10  # among more, a wrong one does no harm
_ONE_VALUE = 0.85  # of uniqueness
_WELL_LED, _OUTLED = 0.6, 1.6  # a share of the leading patterns, and times the seed's share


def contradicted(contrast: Contrast, judgement: Judgement, rows: Array) -> Array:
    """The few seeds, if any, for whose key the text clearly gives another value."""
    seeds = contrast.candidates.numbers_of(rows)
    wrong = [s for s in seeds if len(seeds) <= _FEW_SEEDS and _is_outled(contrast, judgement, s)]
    return np.array(wrong if 3 * len(wrong) < len(seeds) else [], np.int64)


def _is_outled(contrast: Contrast, judgement: Judgement, seed: int) -> bool:
    """A seed holds its rivals' scores down, but not how many of the leading patterns find them."""
    key, led = contrast.shape.key, judgement.led
    keys, has_one_value = (
        contrast.candidates.keys[key],
        judgement.scorer.uniqueness[key] >= _ONE_VALUE,
    )
    return bool(
        has_one_value and led[keys == keys[seed]].max() >= max(_WELL_LED, _OUTLED * led[seed])
    )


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
    for seed in seeds.tolist():
        if seed not in stated:
            notes.append(
                f"The seed {shown(seed)} is not stated: no sentence holds its names together."
            )
            continue
        is_own, is_outled = keys == keys[seed], _is_outled(contrast, judgement, seed)
        if is_outled or scores[seed] < _ODD_SHARE * np.median(scores[stated]):
            best = int(np.argmax((judgement.led if is_outled else scores) * is_own))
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
