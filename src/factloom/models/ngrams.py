"""The n-gram model (M_ng). The index gives exact counts, and back-off covers what never occurs."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from factloom.arrays import Array, distinct, find, packed
from factloom.index import vocabulary
from factloom.index.snapshot import Snapshot
from factloom.match.budget import Budget
from factloom.match.domains import Domain
from factloom.match.matcher import Matcher
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.syntax.tree import Gap, Pattern, Variable, Wildcard, Word, bound_names
from factloom.text.tokens import string_hashes

BACK_OFF = 0.4  # the price of forgetting one token of history, as in "stupid back-off"
ORDER = 5


class NgramModel:
    """A whole mention is one token of an n-gram. Probabilities are given as natural logarithms."""

    def __init__(self, snapshot: Snapshot, domains: Mapping[str, Domain], scope: Scope) -> None:
        self._snapshot, self._domains, self._scope = snapshot, domains, scope
        self._log_tokens = np.log(max(snapshot.cached("tokens", self._count_tokens), 1))

    def _count_tokens(self) -> int:
        return sum(
            int((s.sentences.ends - s.sentences.starts)[s.is_live[s.sentence_documents]].sum())
            for s in self._snapshot.segments
        )

    def of_counts(self, counts: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(counts) - self._log_tokens

    def of_values(self, name: str, values: Array) -> Array:
        """The unigram probability of each value of a variable."""
        return self.of_counts(np.maximum(self._domains[name].frequencies(values), 1))

    def of_unseen(self, pattern: Pattern, rows: Mapping[str, Array]) -> Array:
        """The probability of the pattern with each row filled in, where that never occurs.

        Each token is predicted from the longest history that it does occur with. Gaps and
        wildcards are no tokens: an n-gram that spans one is summed over its fillers.
        """
        elements, size = pattern.elements, len(next(iter(rows.values())))
        tokens = [at for at, e in enumerate(elements) if not isinstance(e, Gap | Wildcard)]
        budget = Budget(self._snapshot)
        ranges = {name: Range(self._domains[name], distinct(rows[name])) for name in rows}

        @cache
        def count(first: int, last: int) -> Array:
            ngram = Pattern(elements[tokens[first] : tokens[last] + 1])
            return np.broadcast_to(self._count(ngram, rows, ranges, budget), size)

        total = np.zeros(size)
        for last in range(len(tokens)):
            # Even a token that the corpus lacks keeps a little probability.
            estimate = self.of_counts(np.maximum(count(last, last), BACK_OFF))
            for first in range(last - 1, max(last - ORDER, -1), -1):
                estimate = estimate + np.log(BACK_OFF)
                if len(seen := count(first, last).nonzero()[0]):
                    history = np.maximum(count(first, last - 1), count(first, last))
                    estimate[seen] = np.log(count(first, last)[seen] / history[seen])
            total += estimate
        if isinstance(pattern.about, Variable):
            total += np.log(BACK_OFF) + self.of_values(pattern.about.name, rows[pattern.about.name])
        return np.minimum(total, self.of_counts(np.array(BACK_OFF)))  # below what is seen once

    def _count(
        self, ngram: Pattern, rows: Mapping[str, Array], ranges: Mapping[str, Range], budget: Budget
    ) -> Array | int:
        match ngram.elements:
            case (Variable(name),):
                return np.maximum(self._domains[name].frequencies(rows[name]), 1)
            case (Word(term),) if self._scope.admits_all(self._snapshot):
                return int(vocabulary.uses(self._snapshot.segments, string_hashes([term]))[0])
        hits = Matcher(self._snapshot, ngram, ranges, self._scope).run(budget)
        if not (names := bound_names(ngram)):
            return len(hits)
        keys = packed([np.concatenate([hits.values[name], rows[name]]) for name in names])
        wanted = distinct(keys[len(hits) :])
        counts = np.bincount(find(wanted, keys[: len(hits)]) + 1, minlength=len(wanted) + 1)
        return counts[1:][find(wanted, keys[len(hits) :])]
