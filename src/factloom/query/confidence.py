"""The default score, from 0 to 1: a row's evidence, against what chance would give it.

The paper divides by each value's frequency, which puts names seen once on top; a plain count puts
the famous on top. Here a clause's odds are its weighted sentences over a level of noise that grows
slowly with its values' frequencies. The branches of an OR add their odds, and the clauses of an
AND take the geometric mean of their probabilities, so a row is about as good as its weakest.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from factloom.arrays import Array
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.mentions import kinds
from factloom.query.doubts import match_weights
from factloom.query.planner import LeafRows
from factloom.query.scoring import Evaluation, conjuncts
from factloom.syntax.tree import And, Or, Pattern, Query, RelationClause, bound_names, leaves

_LEAST_NOISE = 0.3  # in sentences
_NOISY_FREQUENCY = 400  # a value with this many mentions matches about once by chance
_NO_PAGE = 0.5  # the weight of a name that no document is about, as it may be a fragment
_STRAY_VALUE = 0.2
_INFERRED = 0.1  # what a sure inference is worth, in sentences, shared among the patterns
_SUREST = 0.999
_ROUNDING = 1 + 1e-9  # keeps a ceiling above its score, however each was rounded
_SHORTLIST, _LEAST_SHORTLIST = 3, 50  # rows scored first: for each one wanted, and besides


def confidence(found: Evaluation) -> Array:
    return _scores(found, _soundness_of_rows(found), _evidence)


def most_confident(found: Evaluation, limit: int) -> tuple[Evaluation, Array]:
    """Some rows and their scores, among which are the best `limit` and all that tie with them.

    No match weighs more than 1, so counting them gives each row a ceiling with no text read.
    """
    size = _SHORTLIST * limit + _LEAST_SHORTLIST
    if len(found.table) <= 2 * size:  # too few to be worth the ceilings
        return found, confidence(found)
    soundness = _soundness_of_rows(found)
    ceilings = _scores(found, soundness, _most_evidence) * _ROUNDING

    def scored(rows: Array) -> tuple[Evaluation, Array]:
        part = found.take(rows)
        return part, _scores(part, soundness[rows], _evidence)

    part, scores = scored(ceilings.argpartition(-size)[-size:])
    contenders = (ceilings >= np.partition(scores, -limit)[-limit]).nonzero()[0]
    return (part, scores) if len(contenders) <= size else scored(contenders)


_Evidence = Callable[[Evaluation, LeafRows], Array]


def _scores(found: Evaluation, soundness: Array, weigh: _Evidence) -> Array:
    odds = soundness * _odds(found, found.query, weigh)
    return odds / (1 + odds)


def _odds(found: Evaluation, query: Query, weigh: _Evidence) -> Array:
    if isinstance(query, Or):
        return reduce(np.add, (_odds(found, branch, weigh) for branch in query.branches))
    if isinstance(query, And):
        clauses = conjuncts(query)
        each = (_odds(found, clause, weigh) for clause in clauses)
        mean = reduce(np.multiply, ((odds / (1 + odds)) ** (1 / len(clauses)) for odds in each))
        return mean / (1 - mean)
    evidence = found.by_row(query, lambda rows: weigh(found, rows))
    if len(found.inferred):
        shares = sum(1 for _ in leaves(found.query, excluded=False))
        evidence[found.inferred] += _INFERRED * found.plausibility / shares
    return evidence if isinstance(query, RelationClause) else evidence / _noise(found, query)


def _evidence(found: Evaluation, rows: LeafRows) -> Array:
    if isinstance(rows.leaf, RelationClause):
        scores = rows.weights.clip(0, _SUREST)
        return scores / (1 - scores)
    assignments = rows.supports[0].assignments
    weights = match_weights(found.snapshot, rows.leaf, assignments.hits, found.domains)
    return assignments.totals(weights, np.maximum).round(6)  # sums in any order are then equal


def _most_evidence(found: Evaluation, rows: LeafRows) -> Array:
    return _evidence(found, rows) if isinstance(rows.leaf, RelationClause) else rows.weights


def _noise(found: Evaluation, pattern: Pattern) -> Array:
    """Chance matches are bounded by the rarest value: a village rarely meets anything by chance."""
    names = bound_names(pattern)
    counts = (found.domains[name].frequencies(found.table.values[name]) for name in names)
    return _LEAST_NOISE + np.sqrt(reduce(np.minimum, counts) / _NOISY_FREQUENCY)


def _soundness_of_rows(found: Evaluation) -> Array:
    columns = found.table.values.items()
    return reduce(np.multiply, (_soundness(found.domains[n], values) for n, values in columns))


def _soundness(domain: Domain, values: Array) -> Array:
    """A stray number among names is suspect; so is a name with no page, where most have one."""
    sorts = domain.snapshot.cached("sorts", lambda: _entity_sorts(domain.snapshot))
    sort = sorts.take(np.maximum(domain.identities(values), -1))
    subjects, others, numbers = (np.count_nonzero(sort == n) / max(len(sort), 1) for n in range(3))
    no_page = _NO_PAGE ** min(2 * subjects, 1)
    return np.array([1, no_page, 1 if numbers > subjects + others else _STRAY_VALUE]).take(sort)


def _entity_sorts(snapshot: Snapshot) -> Array:
    """By entity: 0 for a subject, 1 another name, 2 a value. Last, a name only on a list."""
    sorts = np.ones(len(snapshot.catalogue) + 1, np.uint8)
    for segment in snapshot.segments:
        sorts[segment.entity_of_key[segment.subject_keys[segment.is_live]]] = 0
    sorts[:-1][snapshot.catalogue.kinds != kinds.NAME] = 2
    sorts[-1] = 0
    return sorts
