"""The default score, from 0 to 1: a row's evidence, against what chance would give it.

The paper divides by each value's frequency, which puts names seen once on top; a plain count puts
the famous on top. Here a clause's odds are its weighted sentences over a level of noise that grows
slowly with its values' frequencies. The branches of an OR add their odds, and the clauses of an
AND take the geometric mean of their probabilities, so a row is about as good as its weakest.
"""

from functools import reduce

import numpy as np

from factloom.arrays import Array
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.mentions import kinds
from factloom.query.leaves import LeafRows
from factloom.query.scoring import Evaluation, conjuncts
from factloom.syntax.tree import And, Or, Pattern, Query, RelationClause, bound_names, leaves

_LEAST_NOISE = 0.3  # in sentences
_NOISY_FREQUENCY = 400  # a value with this many mentions matches about once by chance
_NO_PAGE = 0.5  # the weight of a name that no document is about, as it may be a fragment
_STRAY_VALUE = 0.2
_INFERRED = 0.1  # what a sure inference is worth, in sentences, shared among the patterns
_ROUNDING = 1 - 1e-9  # lets in the rows that may tie, however each was rounded
_SHORTLIST = 2  # rows scored first, for each one wanted
_FEW_ROWS = 150  # scoring so many more costs less than their ceilings


def confidence(found: Evaluation) -> Array:
    odds = _soundness_of_rows(found) * _odds(found, found.query, is_ceiling=False)
    return odds / (1 + odds)


def most_confident(found: Evaluation, limit: int) -> tuple[Evaluation, Array]:
    """The best `limit` rows and all that tie with them, or more, and their scores.

    No match weighs more than 1, so counting them gives each row a ceiling with no text read.
    """
    size = _SHORTLIST * limit
    if len(found.table) <= size + _FEW_ROWS:
        return found, confidence(found)
    soundness = _soundness_of_rows(found)
    ceilings = soundness * _odds(found, found.query, is_ceiling=True)

    def odds_of(rows: Array) -> Array:
        return soundness[rows] * _odds(found.take(rows), found.query, is_ceiling=False)

    rows = ceilings.argpartition(-size)[-size:]
    odds, ceilings[rows] = odds_of(rows), -1
    least = np.partition(odds, -limit)[-limit] * _ROUNDING
    if len(others := (ceilings >= least).nonzero()[0]):
        rows, odds = np.concatenate([rows, others]), np.concatenate([odds, odds_of(others)])
    best = (odds >= np.partition(odds, -limit)[-limit] * _ROUNDING).nonzero()[0]
    return found.take(rows[best]), odds[best] / (1 + odds[best])


def _odds(found: Evaluation, query: Query, is_ceiling: bool) -> Array:
    if isinstance(query, Or):
        return reduce(np.add, (_odds(found, branch, is_ceiling) for branch in query.branches))
    if isinstance(query, And):
        clauses = conjuncts(query)
        each = (_odds(found, clause, is_ceiling) for clause in clauses)
        mean = reduce(np.multiply, ((odds / (1 + odds)) ** (1 / len(clauses)) for odds in each))
        return mean / (1 - mean)

    def weigh(rows: LeafRows, chosen: Array) -> Array:
        return (rows.most_evidence if is_ceiling else rows.evidence)(chosen, found.domains)

    evidence = found.by_row(query, weigh)
    if len(found.inferred):
        shares = sum(1 for _ in leaves(found.query, excluded=False))
        evidence[found.inferred] += _INFERRED * found.plausibility / shares
    return evidence if isinstance(query, RelationClause) else evidence / _noise(found, query)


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
