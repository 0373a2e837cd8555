"""The default method: judge patterns by trusted rows against their rivals, in widening rounds.

Only the best value of each key is ever trusted, so a pattern that is too broad always meets
rivals, and the rounds cannot run away with it.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, best_of_each, distinct, numbered
from factloom.learn.anchors import Anchors, Shape, keys_covered
from factloom.learn.association import Association
from factloom.learn.candidates import Candidates
from factloom.learn.cues import find_cues, shared_words
from factloom.learn.followers import Followers, best_precisions
from factloom.learn.graph import ContextGraph
from factloom.learn.relation import CARDINALITIES, LEAST_PRECISION, RelationModel
from factloom.learn.repeats import same_facts
from factloom.learn.rivals import Rivals
from factloom.learn.sampling import sample_occurrences
from factloom.learn.scoring import GREATEST_PRECISION, Scorer, Scores, Statements

_GROWTH = 2
_LEAST_TRUSTED_SCORE = 0.25
_SMOOTHING = 0.35  # times the root of the trusted rows: chance patterns multiply as they do
_ANCHORED_MERIT = 0.15  # a row often stated with the seeds' key word is trusted sooner
_ANCHORED_ENOUGH = 0.5
_PHRASE_RELEVANCE = 0.7  # of a phrase with no key word, such as `$y said`, where any name is a key
_LISTED_RELEVANCE, _LOOSE_RELEVANCE = 0.95, 0.6
_FEW_ROWS = 3
_LEADERS = 10
_CUE_MERIT, _CONTENT_MERIT, _TIGHT_MERIT = 3.0, 1.5, 1.5
_LEADING_PRECISION, _GREATEST_LIFT = 0.9, 1.8
_UNANCHORED_LIFT = 0.5  # the rivals of a pattern without the key word are less often true


@dataclass(frozen=True)
class Judgement:
    """What one round concludes."""

    precision: Array  # by pattern, as is recall
    recall: Array
    scorer: Scorer
    scores: Scores
    led: Array  # by tuple: the share of the leading patterns that find it


class _Leaders(NamedTuple):
    patterns: Array
    weights: Array  # they sum to 1


class Contrast:
    def __init__(
        self, candidates: Candidates, decisions: Array, seeds: Array, draft: RelationModel
    ) -> None:
        """`decisions` is by tuple: 1 for a right row, as `seeds` are, and -1 for a wrong one."""
        self.candidates, self._decisions, self._draft = candidates, decisions, draft
        self._declared = CARDINALITIES.get(draft.cardinality)
        key = self._declared[0] if self._declared else None
        self._seeds = distinct(seeds)
        self.graph, self._least_support = self._graph_and_support(key or 0)
        graph = self.graph
        self._features = candidates.features()
        self._extents = graph.extents
        self._uniqueness = (
            np.array([keys_covered(graph, k) for k in candidates.keys]) / self._extents
        )
        nothing = np.zeros(len(candidates.tuple_of_occurrence)), np.zeros(len(candidates))
        self.shape = Shape(key or 0, self._seeds[:0], *nothing)
        if graph.pattern_count:
            self.shape = Anchors(graph, candidates, self._seeds, self._least_support).shape(key)
        listing = self.shape.list_patterns
        self._is_listed = self._found_by(_Leaders(listing, np.ones(len(listing)))) > 0
        self._association = Association(self._features, self.shape.key, len(draft.columns))
        self._rivals = Rivals(candidates, decisions, self.shape)
        self._is_in_graph = np.bincount(graph.edges.tuples, minlength=len(candidates)) > 0
        self._facts = self._first_forms()
        vouched, self.anchored_sentences = self._anchoring()
        self._anchored_merit = _ANCHORED_MERIT * np.log1p(self.anchored_sentences)
        in_place = graph.mean_by_pattern(self.shape.anchored)
        self._relevance = self._relevance_to_seeds(vouched, in_place)
        self._lift_share = graph.is_telling * np.maximum(in_place, _UNANCHORED_LIFT)
        self._followers = Followers(graph, candidates, vouched, self._relevance)
        self._prior_merit = np.log1p(self._extents) * _CUE_MERIT**graph.has_cue
        self._prior_merit *= _CONTENT_MERIT**graph.has_content * _TIGHT_MERIT**graph.is_tight

    def _graph_and_support(self, key: int) -> tuple[ContextGraph, int]:
        """A pattern needs two trusted rows, unless no two seeds have more than a word in common."""
        candidates, seeds = self.candidates, self._seeds
        used = sample_occurrences(candidates, self._decisions, key) & candidates.stand_as(seeds)
        graph_of = partial(ContextGraph, candidates.found, candidates.tuple_of_occurrence, used)
        cues = find_cues(candidates, seeds, key, self._draft.variables)
        if (candidates.sentence_counts[seeds] > 0).sum() < 2:
            return graph_of(seeds, cues), 1
        graph = graph_of(None, cues)
        is_shared = graph.is_telling & (graph.count_among(seeds) > 1)
        if is_shared.any() or not len(cues := shared_words(candidates, seeds)):
            return graph, 2
        return graph_of(seeds, cues), 1

    def _first_forms(self) -> Array:
        """By tuple: one tuple for all that say the same, as Brinex and Brinex Corp do."""
        forms, chosen = np.arange(len(self.candidates)), self._is_in_graph.nonzero()[0]
        groups, _ = same_facts(self.candidates, chosen)
        forms[chosen] = chosen[numbered(groups)[1]][groups]
        return forms

    def _anchoring(self) -> tuple[Array, Array]:
        """By tuple: how surely the user or a key word vouches for it, and in how many sentences."""
        candidates, tuples = self.candidates, self.candidates.tuple_of_statement
        by_statement, vouched = np.zeros(len(tuples)), (self._decisions > 0) * 1.0
        np.maximum.at(by_statement, candidates.statement_of_occurrence, self.shape.anchored)
        np.maximum.at(vouched, tuples, by_statement)
        return vouched, np.bincount(self._facts[tuples], by_statement, len(vouched))[self._facts]

    def _relevance_to_seeds(self, vouched: Array, in_place: Array) -> Array:
        """By pattern: the share of its precision that it keeps.

        Rivals show that a pattern gives each key one value, not that it gives the right kind. So
        a pattern counts only as far as its rows are also stated in the seeds' own words.
        """
        graph, candidates = self.graph, self.candidates
        elsewhere = np.minimum(self._tally(vouched) / self._extents / _ANCHORED_ENOUGH, 1)
        keys = candidates.columns[self.shape.key]
        if keys.is_listed:  # most keys of a list should have a row, in whatever words
            return np.maximum(elsewhere, _LISTED_RELEVANCE)
        is_phrase = graph.is_tight & graph.is_telling
        relevance = np.maximum(
            in_place, elsewhere * np.where(is_phrase, _PHRASE_RELEVANCE, _LOOSE_RELEVANCE**2)
        )
        return relevance * np.where(graph.is_tight | keys.is_closed, 1, _LOOSE_RELEVANCE)

    def without(self, seeds: Array) -> Contrast:
        """The same, as if the user had not given these seeds."""
        decisions = self._decisions.copy()
        decisions[seeds] = 0
        return Contrast(self.candidates, decisions, np.setdiff1d(self._seeds, seeds), self._draft)

    def run(self) -> Judgement:
        keys = self.candidates.keys[self.shape.key]
        trusted = self._decisions > 0
        size = int(trusted.sum())
        is_eligible = self._is_in_graph.copy()
        if self._is_listed.any():  # only a key whose list is known has sure rivals
            is_eligible &= self._is_listed
        while True:
            judgement = self._judge(trusted)
            scores, size = judgement.scores.final, size * _GROWTH
            is_good = is_eligible & (scores >= _LEAST_TRUSTED_SCORE)
            is_good &= scores > np.append(scores, 0)[self.candidates.mirrors]
            # While few rows are trusted, chance patterns score as high as the leading ones do.
            is_early = size < len(distinct(keys[is_good])) / 2
            merit = np.where(is_early, scores * (self._decisions == 0) + judgement.led, scores)
            merit += self._anchored_merit
            best = is_good.nonzero()[0]
            best = best[best_of_each(keys[best], merit[best], -best)]
            trusted = self._decisions > 0
            trusted[best[np.argsort(-merit[best], kind="stable")[:size]]] = True
            if size >= len(best):
                return self._judge(trusted)

    def _judge(self, trusted: Array) -> Judgement:
        keys = self.candidates.keys[self.shape.key]
        is_implied = np.bincount(self._facts, trusted)[self._facts] > 0
        is_implied |= self._is_listed & (np.bincount(keys, trusted)[keys] > 0)
        trusted = trusted | (is_implied & (self._decisions >= 0))
        rivals = self._rivals.of(trusted)
        support = self._tally(trusted)
        against = self._tally(rivals) + 1 + _SMOOTHING * np.sqrt(trusted.sum())
        precision = support / (support + against)  # P1, with rivals pinned at 0
        precision *= self._relevance * (support >= self._least_support)
        recall = support / trusted.sum()

        merit = precision**2 * recall * self._prior_merit
        leaders = _leaders(merit)
        # Smoothing, and rivals that are true, hold every pattern down. The leaders show how far.
        ceiling = max(precision[leaders.patterns] @ leaders.weights, 1e-3)
        lift = np.clip(_LEADING_PRECISION / ceiling, 1, _GREATEST_LIFT)
        precision = self._followers.discounted(precision, leaders.patterns, trusted, rivals)
        precision = np.minimum(
            precision * lift**self._lift_share, self._relevance * GREATEST_PRECISION
        )

        uniqueness = self._estimate_uniqueness(leaders)
        scorer = self._association.fit(trusted, rivals, uniqueness)
        statements = self.statements(precision)
        scores = scorer.score(
            self.candidates, self._features, statements, self._is_listed, self._decisions
        )
        return Judgement(precision, recall, scorer, scores, self._found_by(leaders))

    def _estimate_uniqueness(self, leaders: _Leaders) -> Array:
        """A loose leader gives a key wrong values, so the stricter ones say more of the keys.

        In another column, a broad leader shows repeats that a narrow one has too few rows for.
        """
        if self._declared:
            return np.resize(self._declared[1], len(self.candidates.keys))
        shares, extents = self._uniqueness[:, leaders.patterns], self._extents[leaders.patterns]
        is_key = (np.arange(len(shares)) == self.shape.key) & (len(shares) == 2)
        weights = leaders.weights * np.where(is_key[:, None], shares**2, np.sqrt(extents))
        uniqueness = (shares * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-30)
        # A few rows with no value in common do not show that values never repeat.
        rows = extents @ leaders.weights
        return uniqueness * np.where(is_key, 1, rows / (rows + _FEW_ROWS))

    def _tally(self, weights: Array) -> Array:
        """By pattern: the summed weight of its distinct tuples."""
        patterns, tuples, _ = self.graph.edges
        return np.bincount(patterns, weights[tuples], self.graph.pattern_count)

    def _found_by(self, leaders: _Leaders) -> Array:
        owners, occurrences = self.graph.occurrences_of.gather(leaders.patterns)
        pairs = distinct(owners << 32 | self.candidates.tuple_of_occurrence[occurrences])
        return np.bincount(pairs & 0xFFFFFFFF, leaders.weights[pairs >> 32], len(self.candidates))

    def unaided(self, judgement: Judgement) -> Array:
        """By tuple: the score that it would have if the user had decided nothing."""
        statements, undecided = self.statements(judgement.precision), 0 * self._decisions
        return judgement.scorer.score(
            self.candidates, self._features, statements, self._is_listed, undecided
        ).final

    def statements(self, precision: Array) -> Statements:
        """Those that some pattern finds, each with the best precision among its patterns."""
        candidates, active = self.candidates, (precision > LEAST_PRECISION).nonzero()[0]
        best = best_precisions(self.graph, candidates, precision, active)
        found = best.nonzero()[0]
        return Statements(
            candidates.tuple_of_statement[found],
            candidates.sentence_of_statement[found],
            best[found],
        )


def _leaders(merit: Array) -> _Leaders:
    contenders = (merit > merit.max(initial=0) / 100).nonzero()[0]
    patterns = contenders[np.argsort(-merit[contenders], kind="stable")[:_LEADERS]]
    return _Leaders(patterns, merit[patterns] ** 2 / (merit[patterns] ** 2).sum())
