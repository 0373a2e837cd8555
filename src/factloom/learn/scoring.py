"""From the precision of a tuple's patterns to the probability that it is a row of the relation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, mixed, numbered
from factloom.learn.candidates import Candidates
from factloom.learn.relation import LEAST_PRECISION
from factloom.models.regression import logit

GREATEST_PRECISION = 0.97
_SET_FLOOR = 0.7
_REPEAT_WEIGHT = 0.3
_POPULARITY_WEIGHT = 0.5
_READING_RIVALRY, _CLEARLY_BETTER = 0.5, 3.0  # in odds
_ASSOCIATION_BOUNDS = (-2.4, 0.8)  # in log-odds: it can sink a row further than it can lift one
_KNOWN_ODDS = 60.0
_NO_RIVALRY, _FULL_RIVALRY = 0.65, 0.95  # of a column's uniqueness
_MOST_RIVALRY = 0.8  # even a key with one value has namesakes, and a past


class Statements(NamedTuple):
    """Each is a tuple in one sentence, with the best precision among the patterns that find it."""

    tuples: Array
    sentences: Array
    precisions: Array

    def contested(self, candidates: Candidates) -> Array:
        """The precisions, less where a better pattern reads the same sentence another way."""
        precisions = np.minimum(self.precisions, GREATEST_PRECISION)
        odds, excess = precisions / (1 - precisions), np.zeros(len(precisions))
        for values in candidates.tuples[self.tuples].T:
            readings, examples = numbered(mixed(self.sentences, values))
            best = np.zeros(len(examples))
            np.maximum.at(best, readings, odds * candidates.membership[self.tuples])
            excess = np.maximum(excess, best[readings] - _CLEARLY_BETTER * odds)
        return odds / (1 + odds + _READING_RIVALRY * excess)


class Scores(NamedTuple):
    """By tuple. `final` is the probability; the rest are the steps to it."""

    final: Array
    best_precision: Array
    association: Array  # in log-odds
    popularity: Array  # in odds
    uncontested: Array  # the probability before rivals count


@dataclass(frozen=True)
class Scorer:
    key: int
    uniqueness: Array  # by column
    weights: Array  # of the candidates' features, in log-odds
    bias: float

    @property
    def rivalry(self) -> Array:
        """By column: the chance that, of the rows which share its value, only one is right."""
        share = (self.uniqueness - _NO_RIVALRY) / (_FULL_RIVALRY - _NO_RIVALRY)
        return np.clip(share, 0, _MOST_RIVALRY)

    def score(
        self,
        candidates: Candidates,
        features: Array,
        statements: Statements,
        is_listed: Array,
        decisions: Array,
    ) -> Scores:
        """`is_listed` marks tuples from a complete list. `decisions` is 1, -1 or 0 for none."""
        tuples, _, precisions = statements
        if not candidates.columns[self.key].is_listed:
            precisions = statements.contested(candidates)
        best = np.zeros(len(candidates))
        np.maximum.at(best, tuples, precisions)
        repeats = np.bincount(tuples, precisions**2, len(candidates)) - best**2
        association = np.clip(features @ self.weights + self.bias, *_ASSOCIATION_BOUNDS)
        # A set is its type, and patterns only order its members.
        precision = best if len(candidates.keys) > 1 else _SET_FLOOR + (1 - _SET_FLOOR) * best
        evidence = logit(np.clip(precision, LEAST_PRECISION, GREATEST_PRECISION))
        odds = np.exp(evidence + association) * (1 + np.maximum(repeats, 0)) ** _REPEAT_WEIGHT
        odds *= candidates.memberships[~candidates.is_strict].prod(axis=0)
        # Among keys of no known class, many are one thing misnamed, or no key at all.
        has_sure_keys = candidates.columns[self.key].is_closed
        popularity = np.ones(len(candidates))
        for column, values in enumerate(candidates.keys):
            if has_sure_keys and column != self.key and not candidates.columns[column].is_listed:
                popularity *= _popularity(values, best**3 * candidates.membership)
        odds *= popularity
        limits = np.where(candidates.is_strict[:, None], candidates.memberships, 1)
        odds = np.where(decisions > 0, _KNOWN_ODDS, odds * (decisions == 0))

        # The values of one key compete, as far as the relation gives a key only one.
        spared = np.ones(len(candidates))
        for column, keys in enumerate(candidates.keys):
            claims = odds * np.delete(limits, column, axis=0).prod(axis=0)
            others = np.maximum(np.bincount(keys, claims)[keys] - claims, 0)
            spared *= 1 - self.rivalry[column] * others / (1 + odds + others)
        keys, list_odds = candidates.keys[self.key], np.zeros(len(candidates))
        np.maximum.at(list_odds, keys[is_listed], odds[is_listed])
        final = spared * limits.prod(axis=0) * odds / (1 + odds + list_odds[keys] * ~is_listed)
        return Scores(
            np.where(decisions > 0, 1, final),
            best,
            association,
            popularity,
            limits.prod(axis=0) * odds / (1 + odds),
        )


def _popularity(values: Array, sureness: Array) -> Array:
    """By tuple, in odds. Where keys share values, one that other keys surely have is likelier."""
    others = np.log1p(np.maximum(np.bincount(values, sureness)[values] - sureness, 0))
    typical = others @ sureness / max(sureness.sum(), 1e-9)
    return np.exp(_POPULARITY_WEIGHT * (others - typical))
