"""TextJoiner's three scoring functions. They are worked out in logarithms, to stay in range."""

from functools import reduce

import numpy as np

from factloom.arrays import Array
from factloom.models.ngrams import NgramModel
from factloom.query.scoring import Evaluation, conjuncts
from factloom.syntax.tree import And, Or, Query, RelationClause, bound_names

_LOG_RANGE = 700  # beyond it, a float is 0 or infinite
_DIGITS = 9  # of a logarithm; what differs beyond them is rounding, and must not break a tie


def score_l(found: Evaluation) -> Array:
    """Equation 1: the clause with the most variables, and of several such the last."""
    widest = max(reversed(conjuncts(found.query)), key=lambda clause: len(bound_names(clause)))
    return _plain(_log_s(found, widest))


def score_all(found: Evaluation) -> Array:
    """Equation 2: the product over the clauses."""
    return _plain(_log_s(found, And(tuple(conjuncts(found.query)))))


def score_r(found: Evaluation) -> Array:
    """Equation 3: the product of the row's ranks, counted from the worst. Ties share the lowest."""
    product = np.ones(len(found.table))
    for clause in conjuncts(found.query):
        scores = _log_s(found, clause).round(_DIGITS)
        ranks = np.sort(scores).searchsorted(scores) + 1
        product = np.minimum(product * ranks, np.exp(_LOG_RANGE - 20))
    return product


def _plain(logarithms: Array) -> Array:
    return np.exp(logarithms.round(_DIGITS).clip(-_LOG_RANGE, _LOG_RANGE))


def _log_s(found: Evaluation, query: Query) -> Array:
    """s(a, q): a sum over the sub-queries of P(q with a filled in) / the product of P(value)."""
    if isinstance(query, Or):
        return reduce(np.logaddexp, (_log_s(found, branch) for branch in query.branches))
    if isinstance(query, And):
        return reduce(np.add, (_log_s(found, clause) for clause in query.clauses))
    if isinstance(query, RelationClause):  # it has no n-gram, so its own score stands in
        scores = found.weights(query)
        scores[found.inferred] = np.maximum(scores[found.inferred], found.plausibility / 2)
        return np.log(np.maximum(scores, np.finfo(float).tiny))
    model, values = NgramModel(found.snapshot, found.domains, found.scope), found.table.values
    counts, names = found.weights(query), bound_names(query)
    joint = model.of_counts(counts)
    if len(unseen := found.inferred[counts[found.inferred] == 0]):
        joint[unseen] = model.of_unseen(query, {name: values[name][unseen] for name in names})
    return joint - sum(model.of_values(name, values[name]) for name in names)
