"""Decides which rows of a ranking are kept."""

import math
from collections.abc import Callable

import numpy as np

from factloom.arrays import Array
from factloom.errors import QueryError

Cutoff = str | float

_UNDERSTATEMENT = 0.7  # doubtful rows are right more often than their confidence says


def kept_rows(scores: Array, cutoff: Cutoff, automatic: Callable[[Array], float]) -> Array:
    """`automatic` gives the least score to keep, by a rule that suits this kind of score."""
    if cutoff == "none":
        return np.ones(len(scores), bool)
    if cutoff in ("auto", "gap"):
        rule = automatic if cutoff == "auto" else largest_gap
        return scores >= (rule(scores) if len(scores) else 0)
    try:
        least = float(cutoff)
    except ValueError:
        least = math.nan
    if math.isnan(least):
        raise QueryError(f"The cut-off {cutoff!r} is not auto, gap, none or a number.")
    return scores >= least


def largest_gap(scores: Array) -> float:
    """TextJoiner's rule: cut where the score drops most between consecutive rows."""
    ordered = np.sort(scores)[::-1]
    return ordered[np.argmax(ordered[:-1] - ordered[1:])] if len(ordered) > 1 else ordered[0]


def two_classes(scores: Array) -> float:
    """Otsu's rule on the logarithms: the cut that best parts high scores from low ones."""
    ordered = np.sort(scores)[::-1]
    logarithms = np.log(np.maximum(ordered, np.finfo(float).tiny))
    above = np.arange(1, len(ordered))
    lead = (logarithms - logarithms.mean()).cumsum()[:-1]
    return (
        ordered[np.argmax(lead**2 / (above * (len(ordered) - above)))] if len(above) else ordered[0]
    )


def best_expected_f1(confidences: Array) -> float:
    """The cut with the best F1 if each row is right about as often as it says. It may keep all."""
    ordered = np.sort(confidences)[::-1]
    right = (ordered**_UNDERSTATEMENT).cumsum()
    return ordered[np.argmax(right / (np.arange(1, len(ordered) + 1) + right[-1]))]
