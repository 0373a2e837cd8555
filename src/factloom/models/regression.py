"""Logistic regression over a few hundred dense features at most."""

import numpy as np

from factloom.arrays import Array

_MOST_STEPS = 15
_LONGEST_STEP = 3.0
_BIAS_PENALTY = 0.02  # keeps the bias finite when every label is the same


def sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(logits, -40, 40)))


def logit(probabilities: Array) -> Array:
    return np.log(probabilities / (1 - probabilities))


def fit_logistic(
    features: Array, labels: Array, penalty: float, prior: Array | None = None
) -> tuple[Array, float]:
    """Weights and bias, by Newton's method. The L2 penalty pulls the weights toward `prior`."""
    design = np.column_stack([features, np.ones(len(features), features.dtype)])
    centre = np.append(np.zeros(features.shape[1]) if prior is None else prior, 0)
    penalties = np.append(np.full(features.shape[1], penalty), _BIAS_PENALTY)
    weights = centre.copy()
    for _ in range(_MOST_STEPS):
        predicted = sigmoid(design @ weights.astype(design.dtype))
        scaled = design * np.sqrt(predicted * (1 - predicted))[:, None]
        gradient = (labels - predicted).astype(design.dtype) @ design - penalties * (
            weights - centre
        )
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), gradient)
        weights += step / max(1, abs(step).max() / _LONGEST_STEP)
        if abs(step).max() < 0.01:
            break
    return weights[:-1], float(weights[-1])
