"""The default method: judge patterns by trusted rows against their rivals, in widening rounds.

Only the best value of each key is ever trusted, so a pattern that is too broad always meets
rivals, and the rounds cannot run away with it.
"""

from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, best_of_each, mixed
from factloom.learn.anchors import find_shape, keys_covered
from factloom.learn.candidates import Candidates
from factloom.learn.graph import ContextGraph
from factloom.learn.scoring import GREATEST_PRECISION, LEAST_PRECISION, Scorer, Scores
from factloom.models.regression import fit_logistic

MOST_OCCURRENCES = 120_000  # beyond these, patterns are judged on a sample of the keys
_GROWTH = 2
_LEAST_TRUSTED_SCORE = 0.25
_SMOOTHING = 0.35  # times the root of the trusted rows: chance patterns multiply as they do
_DOUBT = 3.0  # rivals assumed of a pattern such as `$x ... $y .`, which says next to nothing
_LEADERS = 10
_LEADING_PRECISION, _GREATEST_LIFT = 0.9, 1.8
_COUNTER_EXAMPLE_WEIGHT = 3.0
_ASSOCIATION_SHARE, _ASSOCIATION_MARGIN, _ASSOCIATION_PENALTY = 0.4, 2.0, 10.0
_PRIOR_WEIGHT, _PRIOR_KEY_SHARE_WEIGHT = 0.27, 0.5  # in standard deviations of a feature


@dataclass(frozen=True)
class Judgement:
    """What one round concludes. The first three are by pattern."""

    precision: Array
    recall: Array
    support: Array  # how many trusted rows it finds
    scorer: Scorer
    scores: Scores
    trusted: Array  # by tuple


class Contrast:
    def __init__(
        self, candidates: Candidates, decisions: Array, key: int | None, uniqueness: Array | None
    ) -> None:
        """`decisions` is by tuple: 1 for a seed, -1 for a counter-example. The rest is declared."""
        self.candidates, self._decisions, self._declared = candidates, decisions, uniqueness
        self._seeds = (decisions > 0).nonzero()[0]
        self._features = candidates.features()
        self._least_support = min(
            2, max(1, int((candidates.sentence_counts[self._seeds] > 0).sum()))
        )
        self.graph = graph = ContextGraph(
            candidates.found,
            candidates.tuple_of_occurrence,
            self._sample(key or 0),
            self._seeds if self._least_support == 1 else None,
        )
        self._statements = candidates.statement_of_occurrence
        self._extents = np.bincount(graph.edges.patterns, minlength=graph.pattern_count)
        self._uniqueness = np.array(
            [keys_covered(graph, k) / self._extents for k in candidates.keys]
        )
        self.key, self.list_patterns = key or 0, self._seeds[:0]
        if graph.pattern_count:
            self.key, self.list_patterns = find_shape(graph, candidates, self._seeds, key)
        self._is_listed = np.zeros(len(candidates), bool)
        self._is_listed[
            candidates.tuple_of_occurrence[graph.occurrences_of.gather(self.list_patterns)[1]]
        ] = True

    def _sample(self, key: int) -> Array | None:
        """By occurrence: whether it is used. Keys are taken whole, so that rivals stay together."""
        candidates = self.candidates
        share = MOST_OCCURRENCES / max(len(candidates.tuple_of_occurrence), 1)
        if share >= 1:
            return None
        values = candidates.tuples[:, key]
        is_drawn = (mixed(values, 0) >> 40 & 0xFFFF) < share * 0xFFFF
        is_drawn |= np.isin(values, values[self._decisions != 0])
        return is_drawn[candidates.tuple_of_occurrence]

    def run(self) -> Judgement:
        keys, trusted, size = self.candidates.keys[self.key], self._decisions > 0, len(self._seeds)
        is_seen = np.bincount(self.graph.edges.tuples, minlength=len(keys)) > 0
        while True:
            judgement = self._judge(trusted)
            scores = judgement.scores.final
            best = best_of_each(keys, scores, -np.arange(len(keys)))
            best = best[is_seen[best] & (scores[best] >= _LEAST_TRUSTED_SCORE)]
            size *= _GROWTH
            trusted = self._decisions > 0
            trusted[best[np.argsort(-scores[best], kind="stable")[:size]]] = True
            if size >= len(best):
                return self._judge(trusted)

    def _judge(self, trusted: Array) -> Judgement:
        candidates, keys = self.candidates, self.candidates.keys[self.key]
        is_judged = np.bincount(keys, trusted)[keys] > 0
        trusted = trusted | (self._is_listed & is_judged & (self._decisions >= 0))
        rivals = (
            np.where(
                self._decisions < 0, _COUNTER_EXAMPLE_WEIGHT, is_judged * candidates.membership
            )
            * ~trusted
        )
        support, against = self._tally(trusted), self._tally(rivals)
        smoothing = 1 + _SMOOTHING * np.sqrt(trusted.sum())
        precision = support / (support + against + smoothing)  # P1, with rivals pinned at 0
        precision[support < self._least_support] = 0
        recall = support / trusted.sum()

        merit = precision**2 * recall * np.log1p(self._extents)
        leaders = np.argsort(-merit, kind="stable")[:_LEADERS]
        weights = merit[leaders] ** 2 + 1e-12
        uniqueness = self._declared
        if uniqueness is None:
            uniqueness = self._uniqueness[:, leaders] @ weights / max(weights.sum(), 1e-12)
        # Smoothing, and rivals that are true, hold every pattern down. The leaders show how far.
        ceiling = max(precision[leaders] @ weights / max(weights.sum(), 1e-12), 1e-3)
        self._discount_bare_patterns(precision, support, against + smoothing, trusted, merit)
        lift = np.clip(_LEADING_PRECISION / ceiling, 1, _GREATEST_LIFT)
        precision = np.minimum(
            precision * np.where(self.graph.is_telling, lift, 1), GREATEST_PRECISION
        )

        scorer = self._fit_scorer(trusted, rivals, uniqueness)
        statements = candidates.tuple_of_statement, self.statement_precisions(precision)
        scores = scorer.score(
            candidates, self._features, statements, self._is_listed, self._decisions
        )
        return Judgement(precision, recall, support, scorer, scores, trusted)

    def _tally(self, weights: Array) -> Array:
        """By pattern: the summed weight of its distinct tuples."""
        patterns, tuples, _ = self.graph.edges
        return np.bincount(patterns, weights[tuples], self.graph.pattern_count)

    def _discount_bare_patterns(
        self, precision: Array, support: Array, against: Array, trusted: Array, merit: Array
    ) -> None:
        """`$x ... in $y` gets no credit for sentences that `$x is based in $y` already explains."""
        graph, candidates = self.graph, self.candidates
        telling = merit * graph.has_content
        leaders = np.argsort(-telling, kind="stable")[:_LEADERS]
        leaders = leaders[telling[leaders] > merit.max(initial=0) / 4]
        is_explained = np.zeros(len(candidates.tuple_of_statement), bool)
        is_explained[self._statements[graph.occurrences_of.gather(leaders)[1]]] = True
        bare = (~graph.has_content & (precision > LEAST_PRECISION)).nonzero()[0]
        owners, occurrences = graph.occurrences_of.gather(bare)
        tuples = candidates.tuple_of_occurrence[occurrences]
        is_own = trusted[tuples] & ~is_explained[self._statements[occurrences]]
        pairs = np.unique(owners[is_own] << 32 | tuples[is_own])
        own = np.bincount(pairs >> 32, minlength=len(bare))
        precision[bare] = own / (own + against[bare] + _DOUBT * ~graph.is_telling[bare])

    def _fit_scorer(self, trusted: Array, rivals: Array, uniqueness: Array) -> Scorer:
        """Learns how trusted rows differ from their rivals, apart from any pattern."""
        features, labelled = self._features, (trusted | (rivals >= 0.5)).nonzero()[0]
        spreads = features.std(axis=0) + 0.1
        prior = np.full(len(spreads), _PRIOR_WEIGHT)
        prior[1 + self.key * (len(spreads) - 1) // len(uniqueness)] = _PRIOR_KEY_SHARE_WEIGHT
        design = (features[labelled] - features.mean(axis=0)) / spreads
        weights, _ = fit_logistic(design, trusted[labelled], _ASSOCIATION_PENALTY, prior)
        share = _ASSOCIATION_SHARE * uniqueness[self.key]
        weights = np.round(share * weights / spreads, 3)
        bias = share * _ASSOCIATION_MARGIN - np.median(features[trusted] @ weights)
        return Scorer(self.key, np.round(uniqueness, 3), weights, round(float(bias), 3))

    def statement_precisions(self, precision: Array) -> Array:
        """By statement: the best precision among its patterns."""
        active = (precision > LEAST_PRECISION).nonzero()[0]
        owners, occurrences = self.graph.occurrences_of.gather(active)
        best = np.zeros(len(self.candidates.tuple_of_statement))
        np.maximum.at(best, self._statements[occurrences], precision[active][owners])
        return best
