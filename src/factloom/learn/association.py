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


def fit_association(
    features: Array, trusted: Array, rivals: Array, key: int, uniqueness: Array
) -> Scorer:
    labelled = (trusted | (rivals >= 0.5)).nonzero()[0]
    labelled = labelled[:: len(labelled) // _MOST_EXAMPLES + 1]
    sample = features[:: len(features) // _MOST_EXAMPLES + 1]
    spreads = sample.std(axis=0) + 0.1
    prior = np.full(len(spreads), _PRIOR_WEIGHT)
    prior[1 + key * (len(spreads) - 1) // len(uniqueness)] = _PRIOR_KEY_SHARE_WEIGHT
    design = (features[labelled] - sample.mean(axis=0)) / spreads
    weights, _ = fit_logistic(design, trusted[labelled], _PENALTY, prior)
    share = _SHARE * uniqueness[key]
    weights = np.round(share * weights / spreads, 3)
    bias = share * _MARGIN - np.median(features[trusted] @ weights)
    return Scorer(key, np.round(uniqueness, 3), weights, round(float(bias), 3))
