"""The default score, from 0 to 1: a row's evidence, against what chance would give it.

The paper divides by each value's frequency, which puts names seen once on top; a plain count puts
the famous on top. Here a clause's odds are its weighted sentences over a level of noise that grows
slowly with its values' frequencies. The branches of an OR add their odds, and the clauses of an
AND take the geometric mean of their probabilities, so a row is about as good as its weakest.
"""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from itertools import batched

import numpy as np

from factloom.arrays import NONE, Array
from factloom.query.repeats import with_repeats_lowered
from factloom.query.scoring import ALL, Evaluation, conjuncts
from factloom.query.soundness import Soundness
from factloom.syntax.tree import And, Leaf, Or, Pattern, Query, leaves

_LEAST_NOISE = 0.3  # in sentences
_NOISY_FREQUENCY = 400  # a value with this many mentions matches about once by chance
_INFERRED = 0.1  # what a sure inference is worth, in sentences, shared among the patterns
_ROUNDING = 1 - 1e-9  # lets in the rows that may tie, however each was rounded
_SPARE = 2  # further rows, to take the places of repeats
_SHORTLIST = 3  # rows scored first, for each one wanted
_POOL = 20  # rows that those are chosen from, roughly, for each one
_FEW_ROWS = 150  # scoring so many more costs less than their ceilings
_FACTORS_A_ROOT = 8  # a root is dear, but a long product could fall to 0


def confidence(found: Evaluation) -> Array:
    return most_confident(found, len(found.table))[1]


def most_confident(found: Evaluation, limit: int) -> tuple[Evaluation, Array]:
    """Rows among which are the best `limit`, and their scores."""
    wanted = limit + _SPARE * (len(found.domains) > 1)
    while True:
        best, odds = _best_odds(found, wanted)
        scores, repeats = with_repeats_lowered(best, odds / (1 + odds), wanted)
        if wanted - repeats >= limit or wanted >= len(found.table):
            return best, scores
        wanted = limit + 2 * repeats


def _best_odds(found: Evaluation, limit: int) -> tuple[Evaluation, Array]:
    """The best `limit` rows and all that tie with them, or more, before repeats are lowered.

    No match weighs more than 1, so counting them gives each row a ceiling with no text read. The
    rows with the highest ceilings are scored first, and then the others that may still beat them.
    """
    size = _SHORTLIST * limit
    soundness = Soundness(found.snapshot, found.domains, found.table.values)
    if len(found.table) <= size + _FEW_ROWS:
        return found, _Odds(found, soundness).exact(ALL)
    rough = _combined(found.query, partial(_rough_ceiling, found))
    pool = (rough >= _nth_highest(rough[::_POOL], size)).nonzero()[0]
    rows, odds, least = NONE, np.empty(0), 0.0
    while len(pool):
        of_pool, rough[pool] = _Odds(found.take(pool), soundness), -1
        # A first choice that went by earlier queries would meet unread names on every repeat.
        blind, ceilings = of_pool.ceilings()
        chosen = (ceilings >= least if least else blind >= _nth_highest(blind, size)).nonzero()[0]
        while len(chosen):
            rows = np.concatenate([rows, pool[chosen]])
            odds, ceilings[chosen] = np.concatenate([odds, of_pool.exact(chosen)]), -1
            least = _nth_highest(odds, limit) * _ROUNDING
            chosen = (ceilings >= least).nonzero()[0]
        pool = (rough >= least).nonzero()[0]
    best = (odds >= least).nonzero()[0]
    return found.take(rows[best]), odds[best]


def _nth_highest(values: Array, place: int) -> float:
    return np.partition(values, -place)[-place] if len(values) >= place else 0


def _combined(query: Query, odds_of: Callable[[Leaf], Array]) -> Array:
    if isinstance(query, Or):
        return reduce(np.add, (_combined(branch, odds_of) for branch in query.branches))
    if isinstance(query, And):
        clauses = conjuncts(query)
        each = (_combined(clause, odds_of) for clause in clauses)
        batches = batched((odds / (1 + odds) for odds in each), _FACTORS_A_ROOT, strict=False)
        mean = reduce(np.multiply, (reduce(np.multiply, b) ** (1 / len(clauses)) for b in batches))
        return mean / (1 - mean)
    return odds_of(query)


class _Odds:
    """Of some rows. What their values alone decide is looked up once."""

    def __init__(self, found: Evaluation, soundness: Soundness) -> None:
        self._found, self._soundness = found, soundness
        self._entities = soundness.entities(found.table.values)
        noise_of = {name: _noise(found, name) for name in found.domains}
        self._noises = {id(leaf): _least(noise_of, leaf) for leaf in leaves(found.query)}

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

        return self._soundness.exact(self._entities[:, chosen]) * _combined(found.query, of_leaf)

    def ceilings(self) -> list[Array]:
        """The two of `Soundness.ceilings`."""
        odds = _combined(
            self._found.query,
            lambda leaf: _most_evidence(self._found, leaf) / self._noises[id(leaf)],
        )
        return [odds * weights for weights in self._soundness.ceilings(self._entities)]


def _rough_ceiling(found: Evaluation, leaf: Leaf) -> Array:
    """A higher one, which looks up nothing about the values."""
    return _most_evidence(found, leaf) / (_LEAST_NOISE if isinstance(leaf, Pattern) else 1)


def _most_evidence(found: Evaluation, leaf: Leaf) -> Array:
    return found.by_row(leaf, lambda rows, chosen: rows.most_evidence(chosen, found.domains))


def _noise(found: Evaluation, name: str) -> Array:
    counts = found.domains[name].frequencies(found.table.values[name])
    return _LEAST_NOISE + np.sqrt(counts / _NOISY_FREQUENCY)


def _least(noise_of: Mapping[str, Array], leaf: Leaf) -> Array:
    """Chance matches are bounded by the rarest value: a village rarely meets anything by chance."""
    least = reduce(np.minimum, (noise_of[variable.name] for variable in leaf.variables))
    return least if isinstance(leaf, Pattern) else np.ones(len(least))
