"""Learns how trusted rows differ from their rivals apart from any pattern: how often, how early."""

import numpy as np

from factloom.arrays import Array
from factloom.learn.scoring import Scorer
from factloom.models.regression import fit_logistic

_SHARE = 0.3  # of the fitted log-odds: the rows were chosen partly by these very features
_MARGIN = 2.0  # in fitted log-odds: how far a typical trusted row stands above neutral
_PENALTY = 10.0
_PRIOR_WEIGHT, _PRIOR_KEY_SHARE_WEIGHT = 0.27, 0.5  # in standard deviations of a feature
_MOST_EXAMPLES = 30_000


class Association:
    def __init__(self, features: Array, key: int, columns: int) -> None:
        self._features, self._key = features, key
        sample = features[:: len(features) // _MOST_EXAMPLES + 1]
        self._means, self._spreads = sample.mean(axis=0), sample.std(axis=0) + 0.1
        self._prior = np.full(features.shape[1], _PRIOR_WEIGHT)
        self._prior[1 + key * (features.shape[1] - 1) // columns] = _PRIOR_KEY_SHARE_WEIGHT

    def fit(self, trusted: Array, rivals: Array, uniqueness: Array) -> Scorer:
        labelled = (trusted | (rivals >= 0.5)).nonzero()[0]
        labelled = labelled[:: len(labelled) // _MOST_EXAMPLES + 1]
        design = (self._features[labelled] - self._means) / self._spreads
        weights, _ = fit_logistic(design, trusted[labelled], _PENALTY, self._prior)
        weights = np.maximum(weights, 0)  # standing together more may not help, but never harms
        share = _SHARE * uniqueness[self._key]
        weights = np.round(share * weights / self._spreads, 3)
        bias = share * _MARGIN - np.median(self._features[trusted] @ weights)
        return Scorer(self._key, np.round(uniqueness, 3), weights, round(float(bias), 3))
