"""The default score, from 0 to 1: a row's evidence, against what chance would give it.

The paper divides by each value's frequency, which puts names seen once on top; a plain count puts
the famous on top. Here a clause's odds are its weighted sentences over a level of noise that grows
slowly with its values' frequencies. The branches of an OR add their odds, and the clauses of an
AND take the geometric mean of their probabilities, so a row is about as good as its weakest.
"""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from factloom.arrays import NONE, Array
from factloom.index.snapshot import Snapshot
from factloom.mentions import kinds
from factloom.query.scoring import ALL, Evaluation, conjuncts
from factloom.syntax.tree import And, Leaf, Or, Pattern, Query, leaves

_LEAST_NOISE = 0.3  # in sentences
_NOISY_FREQUENCY = 400  # a value with this many mentions matches about once by chance
_NO_PAGE = 0.5  # the weight of a name that no document is about, as it may be a fragment
_STRAY_VALUE = 0.2
_INFERRED = 0.1  # what a sure inference is worth, in sentences, shared among the patterns
_ROUNDING = 1 - 1e-9  # lets in the rows that may tie, however each was rounded
_SHORTLIST = 2  # rows scored first, for each one wanted
_POOL = 20  # rows that those are chosen from, roughly, for each one
_FEW_ROWS = 150  # scoring so many more costs less than their ceilings


def confidence(found: Evaluation) -> Array:
    odds = _Odds(found, _Soundness(found)).exact(ALL)
    return odds / (1 + odds)


def most_confident(found: Evaluation, limit: int) -> tuple[Evaluation, Array]:
    """The best `limit` rows and all that tie with them, or more, and their scores.

    No match weighs more than 1, so counting them gives each row a ceiling with no text read. The
    rows with the highest ceilings are scored first, and then the others that may still beat them.
    """
    size = _SHORTLIST * limit
    if len(found.table) <= size + _FEW_ROWS:
        return found, confidence(found)
    soundness, rough = _Soundness(found), _combined(found.query, partial(_rough_ceiling, found))
    pool = (rough >= _nth_highest(rough[::_POOL], size)).nonzero()[0]
    rows, odds, least = NONE, np.empty(0), 0.0
    while len(pool):
        of_pool, rough[pool] = _Odds(found.take(pool), soundness), -1
        ceilings = of_pool.ceilings()
        chosen = (ceilings >= (least or _nth_highest(ceilings, size))).nonzero()[0]
        while len(chosen):
            rows = np.concatenate([rows, pool[chosen]])
            odds, ceilings[chosen] = np.concatenate([odds, of_pool.exact(chosen)]), -1
            least = _nth_highest(odds, limit) * _ROUNDING
            chosen = (ceilings >= least).nonzero()[0]
        pool = (rough >= least).nonzero()[0]
    best = (odds >= least).nonzero()[0]
    return found.take(rows[best]), odds[best] / (1 + odds[best])


def _nth_highest(values: Array, place: int) -> float:
    return np.partition(values, -place)[-place] if len(values) >= place else 0


def _combined(query: Query, odds_of: Callable[[Leaf], Array]) -> Array:
    if isinstance(query, Or):
        return reduce(np.add, (_combined(branch, odds_of) for branch in query.branches))
    if isinstance(query, And):
        clauses = conjuncts(query)
        each = (_combined(clause, odds_of) for clause in clauses)
        mean = reduce(np.multiply, ((odds / (1 + odds)) ** (1 / len(clauses)) for odds in each))
        return mean / (1 - mean)
    return odds_of(query)


class _Odds:
    """Of some rows. What their values alone decide is looked up once."""

    def __init__(self, found: Evaluation, soundness: "_Soundness") -> None:
        self._found, self._soundness = found, soundness.of(found)
        self._noises = {id(leaf): _noise(found, leaf) for leaf in leaves(found.query)}

    def exact(self, chosen: Array | slice) -> Array:
        found = self._found

        def of_leaf(leaf: Leaf) -> Array:
            evidence = found.by_row(
                leaf, lambda rows, own: rows.evidence(own, found.domains), chosen
            )
            if len(found.inferred):
                shares = sum(1 for _ in leaves(found.query, excluded=False))
                evidence[found.inferred] += _INFERRED * found.plausibility / shares
            return evidence / self._noises[id(leaf)][chosen]

        return self._soundness[chosen] * _combined(found.query, of_leaf)

    def ceilings(self) -> Array:
        return self._soundness * _combined(
            self._found.query,
            lambda leaf: _most_evidence(self._found, leaf) / self._noises[id(leaf)],
        )


def _rough_ceiling(found: Evaluation, leaf: Leaf) -> Array:
    """A higher one, which looks up nothing about the values."""
    return _most_evidence(found, leaf) / (_LEAST_NOISE if isinstance(leaf, Pattern) else 1)


def _most_evidence(found: Evaluation, leaf: Leaf) -> Array:
    return found.by_row(leaf, lambda rows, chosen: rows.most_evidence(chosen, found.domains))


def _noise(found: Evaluation, leaf: Leaf) -> Array:
    """Chance matches are bounded by the rarest value: a village rarely meets anything by chance."""
    if not isinstance(leaf, Pattern):
        return np.ones(len(found.table))
    values = found.table.values
    counts = [found.domains[v.name].frequencies(values[v.name]) for v in leaf.variables]
    return _LEAST_NOISE + np.sqrt(reduce(np.minimum, counts) / _NOISY_FREQUENCY)


class _Soundness:
    """A stray number among names is suspect; so is a name with no page, where most have one."""

    def __init__(self, found: Evaluation) -> None:
        self._of_entity = found.snapshot.cached("sorts", lambda: _entity_sorts(found.snapshot))
        self._weights = {}
        for name in found.table.values:
            sorts = self._sorts(found, name)
            subjects, numbers = (np.count_nonzero(sorts == n) / max(len(sorts), 1) for n in (0, 2))
            no_page = _NO_PAGE ** min(2 * subjects, 1)
            self._weights[name] = np.array([1, no_page, 1 if numbers > 0.5 else _STRAY_VALUE])

    def _sorts(self, found: Evaluation, name: str) -> Array:
        identities = found.domains[name].identities(found.table.values[name])
        return self._of_entity.take(np.maximum(identities, -1))

    def of(self, found: Evaluation) -> Array:
        """Of these rows, or of some of them."""
        each = (weights.take(self._sorts(found, name)) for name, weights in self._weights.items())
        return reduce(np.multiply, each)


def _entity_sorts(snapshot: Snapshot) -> Array:
    """By entity: 0 for a subject, 1 another name, 2 a value. Last, a name only on a list."""
    sorts = np.ones(len(snapshot.catalogue) + 1, np.uint8)
    for segment in snapshot.segments:
        sorts[segment.entity_of_key[segment.subject_keys[segment.is_live]]] = 0
    sorts[:-1][snapshot.catalogue.kinds != kinds.NAME] = 2
    sorts[-1] = 0
    return sorts
