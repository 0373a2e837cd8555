"""Pairs two variables' candidates, by the mean relation vector and by where they meet.

On a corpus far smaller than the paper's, the relation vector alone pairs most values wrongly. So
it is one of several signs, and a small logistic model learns what each is worth from the query's
own rows: the known pairs are its positive cases, and their rivals its negative ones.
"""

import numpy as np

from factloom.arrays import Array, best_of_each, distinct, find
from factloom.models.regression import fit_logistic, sigmoid
from factloom.models.vectors import unit
from factloom.query.candidates import Candidates
from factloom.query.meetings import KINDS_OF_MEETING, Met

_KEY_REPEATS = 0.25  # a column is a key if fewer of the known rows than this repeat a value
_PRIOR_WEIGHT, _RIDGE = 0.2, 3.0  # with few rows to learn from, each sign counts a little in favour
_LOWEST_CEILING = 0.3
_WORD_IS_USUAL = 0.1  # if this share of the known pairs have it outside their own matches
_RULED_OUT = 30.0
_MOST_RIVALS = 10_000


def likely_pairs(
    one: Candidates, other: Candidates, exemplars: Array, met: Met, *, needs_word: bool
) -> tuple[Array, Array, Array]:
    """The places of each pair's two candidates, and its probability. Known pairs have 1.

    With `needs_word`, a pair must meet beside a word of the query, if known pairs tend to.
    """
    width = len(other.values)
    offsets = other.vectors[other.of_row[exemplars]] - one.vectors[one.of_row[exemplars]]
    relation = unit(offsets.mean(axis=0))
    known = distinct(one.of_row * width + other.of_row)
    proposed = distinct(np.concatenate([met.pairs, _best_aligned(one, other, relation)]))
    pairs = distinct(np.concatenate([known, proposed]))
    firsts, seconds = np.divmod(pairs, width)
    entities = one.domain.identities(one.values), other.domain.identities(other.values)
    pairs = pairs[entities[0][firsts] != entities[1][seconds]]
    sides = pairs // width, pairs % width

    counts = np.zeros((len(pairs), met.counts.shape[1]))
    places = find(pairs, met.pairs)
    counts[places[places >= 0]] = met.counts[places >= 0]
    signs = _signs(one, other, sides, relation, counts)

    is_known = find(known, pairs) >= 0
    repeats = [1 - len(distinct(side[is_known])) / len(known) for side in sides]
    keys = [(side, rate) for side, rate in zip(sides, repeats, strict=True) if rate < _KEY_REPEATS]
    shares_value = [np.isin(side, side[is_known]) for side in [key for key, _ in keys] or sides]
    is_reversed = _in_wrong_role(entities[0][sides[0]], entities[1][sides[1]], is_known)
    # A known pair that nothing else proposes would teach that a lack of signs is a good sign.
    is_lesson = is_known & (find(proposed, pairs) >= 0)
    if not is_lesson.any():
        return *sides, is_known.astype(float)
    logits = _fitted(signs, is_lesson, ~is_known & np.any([*shares_value, is_reversed], axis=0))
    # Some rivals are true and merely unstated, so a true pair gets only this (Elkan and Noto).
    ceiling = max(sigmoid(logits[is_lesson]).mean(), _LOWEST_CEILING)
    has_word = counts[:, KINDS_OF_MEETING.index("beside a word of the query")] > 0
    if needs_word and has_word[is_lesson].mean() >= _WORD_IS_USUAL:
        logits[~has_word] = -_RULED_OUT
    logits[is_known], penalties = np.inf, np.zeros(len(pairs))
    for key, rate in keys:  # the rarer a second partner is among the known rows, the more it costs
        is_second = np.ones(len(pairs), bool)
        is_second[best_of_each(key, logits)] = False
        penalties[is_second] += 2 * np.log(_KEY_REPEATS / max(rate, 0.001))
    return *sides, np.minimum(sigmoid(logits - penalties) / ceiling, 1)


def _in_wrong_role(firsts: Array, seconds: Array, is_known: Array) -> Array:
    """Pairs that hold an entity on the other side from the known rows, if those keep to sides."""
    is_swapped = np.isin(firsts, seconds[is_known]) | np.isin(seconds, firsts[is_known])
    return is_swapped & (is_swapped[is_known].mean() < _KEY_REPEATS)


def _alignment(cosines: Array, first_along: Array, second_along: Array) -> Array:
    """The cosine between the relation vector and the offset from one unit vector to another."""
    return (second_along - first_along) / np.sqrt(np.maximum(2 - 2 * cosines, 1e-3))


def _best_aligned(one: Candidates, other: Candidates, relation: Array) -> Array:
    """The paper's pairs: for each first candidate, the second whose offset fits best."""
    firsts, seconds = (np.flatnonzero(side.vectors.any(axis=1)) for side in (one, other))
    left, right = one.vectors[firsts], other.vectors[seconds]
    best = [
        _alignment(part @ right.T, (part @ relation)[:, None], right @ relation).argmax(axis=1)
        for part in np.array_split(left, len(left) // 256 + 1)
    ]
    return firsts * len(other.values) + seconds[np.concatenate(best)]


def _signs(
    one: Candidates, other: Candidates, sides: tuple[Array, Array], relation: Array, counts: Array
) -> Array:
    """By pair: numbers that each grow with the chance that it is in the relation."""
    firsts, seconds = sides
    cosines = np.einsum("ij,ij->i", one.vectors[firsts], other.vectors[seconds])
    along = (one.vectors @ relation)[firsts], (other.vectors @ relation)[seconds]
    signs = [_alignment(cosines, *along), cosines, one.likeness[firsts], other.likeness[seconds]]
    for kind in counts.T:
        signs.append(np.log1p(kind))
        signs += [np.sqrt(kind / (np.bincount(side, kind)[side] + 1)) for side in sides]
    return np.stack(signs, axis=1)


def _fitted(signs: Array, is_known: Array, is_rival: Array) -> Array:
    """Each pair's log-odds. A sign that would count against a pair is dropped as an accident."""
    rivals = is_rival.nonzero()[0]
    stride = len(rivals) // _MOST_RIVALS + 1
    cases = np.concatenate([is_known.nonzero()[0], rivals[::stride]])
    spread = np.hypot(signs[is_known].std(axis=0), signs[cases].std(axis=0)) + 0.01
    scaled = (signs - signs[is_known].mean(axis=0)) / spread
    while True:
        prior = np.full(scaled.shape[1], _PRIOR_WEIGHT)
        weights, bias = fit_logistic(scaled[cases], is_known[cases], _RIDGE, prior)
        if (weights >= 0).all():
            return scaled @ weights + bias - np.log(stride)  # the rivals were thinned
        scaled = scaled[:, weights >= 0]
