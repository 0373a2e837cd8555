"""The rows of one clause: its distinct assignments, and the matches behind each."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from factloom.arrays import Array, packed
from factloom.kernels import kernel
from factloom.match.domains import Domain
from factloom.match.hits import Matches
from factloom.query.doubts import match_weights
from factloom.results.support import Assignments, Support
from factloom.syntax.tree import Leaf, Pattern, bound_names
from factloom.text.interning import intern


class LeafRows(ABC):
    """The assignments of one pattern or relation, as they stood when the plan reached it.

    Reading sentences is dear, so it is done only for chosen assignments, which are distinct.
    """

    leaf: Leaf
    values: dict[str, Array]
    weights: Array  # a pattern's count of matches, with every copy, or a relation's score

    @abstractmethod
    def supports(self, chosen: Array) -> list[Support]: ...

    @abstractmethod
    def evidence(self, chosen: Array, domains: Mapping[str, Domain]) -> Array:
        """How much speaks for each, in clean sentences or as odds."""

    def most_evidence(self, chosen: Array, domains: Mapping[str, Domain]) -> Array:
        """A ceiling on that, which reads no text."""
        return self.evidence(chosen, domains)


class PatternRows(LeafRows):
    leaf: Pattern

    def __init__(self, pattern: Pattern, matches: Matches) -> None:
        self.leaf, self._matches, self._size = pattern, matches, matches.snapshot.positions
        columns = {name: matches.values(name) for name in bound_names(pattern)}
        keys = packed(list(columns.values()))
        self._row_of_match, firsts = intern(keys, self._size, expected=len(keys) * 3 // 4)
        self.values = {name: column.take(firsts) for name, column in columns.items()}
        self.weights = np.zeros(len(firsts), np.int32)
        _count.sized(self._size)(self._row_of_match, self.weights)

    def _matches_of(self, chosen: Array) -> tuple[Matches, Array]:
        """A copy, with the assignment of each."""
        is_chosen = np.zeros(len(self.weights), bool)
        is_chosen[chosen] = True
        places = is_chosen.take(self._row_of_match).nonzero()[0]
        return self._matches.take(places), self._row_of_match.take(places)

    def supports(self, chosen: Array) -> list[Support]:
        found = Assignments.of(
            str(self.leaf), self._matches_of(chosen)[0].hits(), list(self.values)
        )
        in_order = packed([column[chosen] for column in self.values.values()]).argsort()
        return [Support(found, in_order.argsort())]

    def evidence(self, chosen: Array, domains: Mapping[str, Domain]) -> Array:
        """A sentence counts once, with its copies, and by its best match."""
        matches, rows = self._matches_of(chosen)
        digests = matches.sentence_hashes()
        digests += rows
        sentences, _ = intern(digests, self._size, expected=len(digests))
        weights, totals = match_weights(self.leaf, matches, domains), np.zeros(len(self.weights))
        _add_best.sized(self._size)(rows, sentences, weights, np.zeros(len(rows)), totals)
        return totals.take(chosen).round(6)  # sums in any order are then equal

    def most_evidence(self, chosen: Array, domains: Mapping[str, Domain]) -> Array:
        return self.weights.take(chosen)


@kernel
def _count(rows: Array, counts: Array) -> None:
    for row in rows:
        counts[row] += 1


@kernel
def _add_best(rows: Array, sentences: Array, weights: Array, best: Array, totals: Array) -> None:
    """Adds up, by row, the greatest weight in each of its sentences."""
    for match in range(len(rows)):
        gain = max(weights[match] - best[sentences[match]], 0.0)
        best[sentences[match]] += gain
        totals[rows[match]] += gain
