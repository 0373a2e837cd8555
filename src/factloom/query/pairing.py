"""Pairs two variables' candidates, by the mean relation vector and by where they meet.

On a corpus far smaller than the paper's, the relation vector alone pairs most values wrongly. So
it is one of several signs, and a small logistic model learns what each is worth from the query's
own rows: the known pairs are its positive cases, and their rivals its negative ones.
"""

import numpy as np

from factloom.arrays import Array, best_of_each, distinct, find
from factloom.models.vectors import unit
from factloom.query.candidates import Candidates
from factloom.query.meetings import Met

_KEY_SHARE = 0.75  # a column with so many distinct values for each row rarely repeats one
_PRIOR_WEIGHT, _RIDGE = 0.2, 3.0  # with few rows to learn from, each sign counts a little in favour
_NEWTON_STEPS = 10
_MOST_RIVALS = 20_000


def likely_pairs(
    one: Candidates, other: Candidates, exemplars: Array, met: Met
) -> tuple[Array, Array, Array]:
    """The places of each pair's two candidates, and its probability. Known pairs have 1."""
    width = len(other.values)
    offsets = other.vectors[other.of_row[exemplars]] - one.vectors[one.of_row[exemplars]]
    relation = unit(offsets.mean(axis=0))
    known = distinct(one.of_row * width + other.of_row)
    pairs = distinct(np.concatenate([known, met.pairs, _best_aligned(one, other, relation)]))
    firsts, seconds = np.divmod(pairs, width)
    entities = one.domain.identities(one.values), other.domain.identities(other.values)
    pairs = pairs[entities[0][firsts] != entities[1][seconds]]
    sides = np.divmod(pairs, width)

    counts = np.zeros((len(pairs), met.counts.shape[1]))
    places = find(pairs, met.pairs)
    counts[places[places >= 0]] = met.counts[places >= 0]
    signs = _signs(one, other, sides, relation, counts)

    is_known = find(known, pairs) >= 0
    keys = [side for side in sides if len(distinct(side[is_known])) >= _KEY_SHARE * len(known)]
    is_rival = ~is_known & np.any([np.isin(s, s[is_known]) for s in keys or sides], axis=0)
    belief = _fitted(signs, is_known, is_rival)
    for key in keys:  # a value of a key takes one partner
        is_best = np.zeros(len(pairs), bool)
        is_best[best_of_each(key, belief * ~is_rival)] = True
        belief *= is_best & ~is_rival
    return *sides, np.where(is_known, 1, belief)


def _alignment(cosines: Array, first_along: Array, second_along: Array) -> Array:
    """The cosine between the relation vector and the offset from one unit vector to another."""
    return (second_along - first_along) / np.sqrt(np.maximum(2 - 2 * cosines, 1e-3))


def _best_aligned(one: Candidates, other: Candidates, relation: Array) -> Array:
    """The paper's pairs: for each first candidate, the second whose offset fits best."""
    firsts, seconds = (side.vectors.any(axis=1).nonzero()[0] for side in (one, other))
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
    """Logistic regression by Newton's method. Many rivals are thinned, and weigh more for it."""
    rivals = is_rival.nonzero()[0]
    stride = len(rivals) // _MOST_RIVALS + 1
    cases = np.concatenate([is_known.nonzero()[0], rivals[::stride]])
    spread = np.hypot(signs[is_known].std(axis=0), signs[cases].std(axis=0)) + 0.01
    scaled = np.column_stack([(signs - signs[is_known].mean(axis=0)) / spread, np.ones(len(signs))])
    inputs, truth = scaled[cases], is_known[cases]
    importance = np.where(truth, 1, stride)
    prior = np.append(np.full(signs.shape[1], _PRIOR_WEIGHT), 0)
    weights = prior.copy()
    for _ in range(_NEWTON_STEPS):
        belief = _logistic(inputs @ weights)
        slope = inputs.T @ (importance * (belief - truth)) + _RIDGE * (weights - prior)
        curvature = (inputs.T * (importance * belief * (1 - belief))) @ inputs
        step = np.linalg.solve(curvature + _RIDGE * np.eye(len(weights)), slope)
        weights -= step / max(np.abs(step).max(), 1)
    return _logistic(scaled @ weights)


def _logistic(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)
