"""What the seeds alone say of a relation's shape, before any row is trusted.

Trusted rows are chosen by the patterns, so they cannot tell which relation is meant, nor whether
a key has several values. Seeds can: they are a fair sample. An anchor is a pattern that finds
the seeds among few other values, and that chance would rarely put beside their keys.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, distinct, mixed, numbered
from factloom.index import vocabulary
from factloom.learn.candidates import Candidates
from factloom.learn.graph import ContextGraph
from factloom.learn.occurrences import Occurrences
from factloom.learn.stems import variant_hashes
from factloom.syntax.tree import Variable, Word
from factloom.text import lexicon as lx
from factloom.text.tokens import string_hashes

_ANCHORS = 20  # patterns
_SEEDS_WEIGHED = 20
_CONVINCING_SHARE = 0.75  # of the seeds
_CELL_ODDS, _CUE_ODDS, _TIGHT_ODDS = 20.0, 3.0, 10.0
_CONTENT_ODDS = 5.0  # before any evidence, for a pattern with a content word over one without
_RECALL = 0.7  # assumed of a pattern that does state the relation
_BEST_RECALL = 0.9
_STATED_OTHERWISE = 0.2  # that a seed is stated in other words, however many rivals it has
_BREADTH = 2.0
_TEMPERATURE = 2.0  # overlapping patterns are far from independent hypotheses
_KEY_WORDS = 4
_SAME_ROWS, _FEW_RIVALS, _WIDER = 0.85, 0.1, 1.5  # each is times an anchor's rows
_ENOUGH_ROWS = 20
_EVERYWHERE, _MANY_USES = 0.1, 1000  # the first is a share of the sentences
_UNSEEN = 0.05  # sentences, for a seed that never stands beside a word
_APART = 1 << 20  # tokens: in different sentences
_LIST_BELIEF = 0.4
_WRONG_VALUE_ODDS = 0.3  # that a right pattern finds a seed's key but not its value
_LISTED_SHARE, _LEAST_LIST = 0.75, 1.3


class Shape(NamedTuple):
    key: int
    list_patterns: Array  # they state all of a key's values together
    anchored: Array  # by occurrence: how surely an anchor, or a key word of one, is in its sentence
    votes: Array  # by tuple: its sentences with the key word that best picks out the seeds


class _KeyWord(NamedTuple):
    occurrences: Array
    of_seeds: Array  # statements
    counts: Array  # of statements, by tuple
    focus: float  # the log-likelihood of the seeds, were each key's value drawn from beside it

    def beyond(self, others: Iterable[_KeyWord]) -> float:
        """What is left of its belief. In `finance minister`, the second word only blurs the first.

        A word that states the seeds in other sentences is another way to say the same thing.
        """
        blurs = (
            (other.focus - self.focus) * np.isin(other.of_seeds, self.of_seeds).mean()
            for other in others
            if len(other.of_seeds)
        )
        return float(np.exp(-max([0, *blurs])))


def keys_covered(graph: ContextGraph, keys: Array) -> Array:
    """By pattern: how many distinct keys it finds."""
    pairs = distinct(graph.edges.patterns << 32 | keys[graph.edges.tuples])
    return np.bincount(pairs >> 32, minlength=graph.pattern_count)


def _distances(occurrences: Occurrences, word_hashes: Array, key: int) -> Array:
    """In tokens, from a value other than the key to the nearest of these words in its sentence."""
    segment, in_text = occurrences.segment, occurrences.arrangement.in_text
    terms = segment.terms(word_hashes)
    positions = np.sort(segment.postings.gather(terms[terms > 0])[1])
    distances = np.full(len(occurrences), _APART)
    place = next((n for n, column in enumerate(in_text) if column != key), 0)
    starts, ends = occurrences.starts[:, place], occurrences.ends[:, place]
    for side in (-1, 0) if len(positions) else ():
        near = positions.take(positions.searchsorted(starts) + side, mode="clip")
        is_inside = segment.sentences.last_up_to(near) == occurrences.sentences
        apart = np.maximum(starts - near, near + 1 - ends)
        distances = np.where(is_inside, np.minimum(distances, apart), distances)
    return distances


class Anchors:
    def __init__(
        self, graph: ContextGraph, candidates: Candidates, seeds: Array, least_support: int
    ) -> None:
        self._graph, self._candidates, self._seeds = graph, candidates, seeds[:_SEEDS_WEIGHED]
        self._lists = candidates.each(lambda occurrences: occurrences.lists)
        is_cell = candidates.each(lambda o: o.segment.sentence_is_cell[o.sentences])
        self._is_cell = graph.mean_by_pattern(is_cell) > 0.9
        # A table's header, or a word of the seeds' own header, is likely to name the relation.
        self._prior = graph.has_content * np.log(
            _CONTENT_ODDS * np.where(self._is_cell, _CELL_ODDS, 1)
        )
        self._prior += graph.has_cue * np.log(_CUE_ODDS) + graph.is_tight * np.log(_TIGHT_ODDS)
        found = graph.count_among(seeds)
        stated = int((candidates.sentence_counts[seeds] > 0).sum())
        self._is_shared = graph.is_telling & (found >= least_support)
        self._is_convincing = graph.has_content & (found >= _CONVINCING_SHARE * max(stated, 2))

    def shape(self, declared_key: int | None) -> Shape:
        """The first column is the key, unless the seeds clearly come from one-to-many."""
        key, *others = range(len(self._candidates.keys)) if declared_key is None else [declared_key]
        fits = self._fits(key)
        for column in () if len(self._list_patterns(key, fits)) else others:
            other_fits = np.where(self._is_convincing, self._fits(column), -np.inf)
            best = int(other_fits.argmax())
            is_crowded = min(self._values_a_seed(key, p) for p in (best, int(fits.argmax()))) >= 3
            if self._is_convincing[best] and is_crowded and self._values_a_seed(column, best) < 1.5:
                key, fits = column, other_fits
        return Shape(key, self._list_patterns(key, fits), *self._anchored(key, fits))

    def _values_a_seed(self, key: int, pattern: int) -> float:
        """How many values the pattern finds for a typical seed's key."""
        tuples = distinct(self._candidates.tuple_of_occurrence[self._graph.occurrences_of[pattern]])
        keys = self._candidates.keys[key]
        return float(np.median((keys[tuples] == keys[self._seeds, None]).sum(axis=1)))

    def _fits(self, key: int) -> Array:
        """By pattern: its prior, and how much likelier it makes the seeds than chance does."""
        graph, keys, count = self._graph, self._candidates.keys[key], self._graph.pattern_count
        mentions = np.bincount(keys[self._candidates.tuple_of_occurrence], minlength=len(keys))
        rate = graph.occurrences_of.lengths() / mentions[distinct(keys[graph.edges.tuples])].sum()
        covered, is_closed = keys_covered(graph, keys), self._candidates.columns[key].is_closed
        # Most keys of a closed class have a row, so there a pattern's recall is its cover of them.
        recall = np.minimum(covered / covered.max(), _BEST_RECALL) if is_closed else _RECALL
        tuple_of = self._candidates.tuple_of_occurrence
        near = np.isin(keys, keys[self._seeds])[tuple_of][graph.occurrences_of.values].nonzero()[0]
        patterns = graph.occurrences_of.offsets.searchsorted(near, "right") - 1
        occurrences = graph.occurrences_of.values[near]
        tuples, lists = tuple_of[occurrences], numbered(self._lists[occurrences])[0]
        by_seed = []
        for seed in self._seeds:
            own = keys[tuples] == keys[seed]
            singly, by_list = (
                np.bincount(distinct(patterns[own] << 32 | each[own]) >> 32, minlength=count)
                for each in (tuples, lists)
            )
            values = np.sqrt(singly * np.minimum(singly, by_list))  # list members count for less
            is_found = np.bincount(patterns[tuples == seed], minlength=count) > 0
            beside_key = 1 if is_closed else -np.expm1(-rate * max(mentions[keys[seed]], 1))
            otherwise = max(1 / (keys == keys[seed]).sum(), _STATED_OTHERWISE * is_closed)
            missed = (1 - recall) * otherwise * np.where(values > 0, _WRONG_VALUE_ODDS, 1)
            by_seed.append(
                np.log(is_found * recall / (np.maximum(values, 1) * beside_key) + missed)
            )
        spared = np.min(by_seed, axis=0) if len(by_seed) > 3 else 0  # one seed may be wrong
        # Narrow patterns are so many that some are bound to fit, so each counts for less.
        breadth = min(_BREADTH, len(by_seed) - 0.5) * np.log(covered) * (not is_closed)
        fits = self._prior + breadth + np.sum(by_seed, axis=0) - spared
        return np.where(self._is_shared, fits, fits.min() - 1)

    def _anchors(self, fits: Array) -> tuple[Array, Array]:
        anchors = np.argsort(-fits, kind="stable")[:_ANCHORS]
        belief = np.exp((fits[anchors] - fits[anchors[0]]) / _TEMPERATURE)
        return anchors, belief / belief.sum()

    def _list_patterns(self, key: int, fits: Array) -> Array:
        anchors, belief = self._anchors(fits)
        is_list = np.array(
            [
                self._is_convincing[p] and (self._is_cell[p] or self._states_lists(key, p))
                for p in anchors
            ]
        )
        return anchors[is_list][: int(belief[is_list].sum() > _LIST_BELIEF)]

    def _anchored(self, key: int, fits: Array) -> tuple[Array, Array]:
        """An anchor stands for the content word, in any form, that best picks out the seeds."""
        candidates, (anchors, belief) = self._candidates, self._anchors(fits)
        anchors = self._widened(anchors, key)
        trees = self._graph.patterns(
            anchors, [Variable(f"x{n}") for n in range(len(candidates.keys))]
        )
        key_word = cache(lambda cue: self._key_word(cue, key))
        beliefs: Counter[str | int] = Counter()
        for anchor, tree, share in zip(anchors.tolist(), trees, belief.tolist(), strict=True):
            words = [e.term for e in tree.elements if isinstance(e, Word) and lx.is_content(e.term)]
            words = [word for word in words if not self._is_everywhere(word)]
            beliefs[max(words, key=lambda w: key_word(w).focus) if words else anchor] += share
        chosen = [(key_word(cue), share) for cue, share in beliefs.most_common(_KEY_WORDS)]
        shares = np.array([share * word.beyond(w for w, _ in chosen) for word, share in chosen])
        anchored = np.zeros(len(candidates.tuple_of_occurrence))
        for place in shares.argsort(kind="stable"):
            anchored[chosen[place][0].occurrences] = min(1.25 * shares[place] / shares.max(), 1)
        return anchored, max((word for word, _ in chosen), key=lambda word: word.focus).counts

    def _widened(self, anchors: Array, key: int) -> Array:
        """Each anchor, or a much broader pattern that gives its keys the same values and no more.

        Three seeds share many words by chance, as the `american` of `$y ) was an american`. A word
        belongs to the relation only if leaving it out lets rivals in.
        """
        (patterns, tuples, _), keys = self._graph.edges, self._candidates.keys[key]
        count, weights = self._graph.pattern_count, self._candidates.membership[tuples]
        extents, widened = np.bincount(patterns, weights, count), anchors.copy()
        is_eligible = self._graph.is_tight & self._is_shared
        eligible = is_eligible[patterns].nonzero()[0]
        others, their_tuples, weights = patterns[eligible], tuples[eligible], weights[eligible]
        for place, anchor in enumerate(anchors.tolist()):
            if extents[anchor] < _ENOUGH_ROWS:
                continue
            is_own = np.zeros(len(keys), bool)
            is_own[tuples[slice(*patterns.searchsorted([anchor, anchor + 1]))]] = True
            same, beside = (
                np.bincount(others, weights * chosen[their_tuples], count) / extents[anchor]
                for chosen in (is_own, np.bincount(keys, is_own)[keys] > 0)
            )
            is_wider = (same >= _SAME_ROWS) & (beside - same <= _FEW_RIVALS)
            is_wider &= extents >= _WIDER * extents[anchor]
            if is_wider.any():
                widened[place] = (extents * is_wider).argmax()
        return widened

    def _is_everywhere(self, word: str) -> bool:
        """As `said` is in news, where it tells no more than a function word does."""
        segments = self._candidates.snapshot.segments
        [uses] = vocabulary.uses(segments, string_hashes([word]))
        sentences = sum(len(segment.sentence_hashes) for segment in segments)
        return uses > max(_EVERYWHERE * sentences, _MANY_USES)

    def _key_word(self, cue: str | int, key: int) -> _KeyWord:
        """`cue` is a word, or else a pattern that has none."""
        candidates, keys = self._candidates, self._candidates.keys[key]
        own = self._graph.occurrences_of[cue] if isinstance(cue, int) else self._beside(cue, key)
        statements = distinct(candidates.statement_of_occurrence[own])
        tuples = candidates.tuple_of_statement[statements]
        counts = np.bincount(tuples, minlength=len(keys))
        totals = np.bincount(keys, counts * candidates.membership)[keys[self._seeds]]
        by_seed = np.log((counts[self._seeds] + _UNSEEN) / (totals + 1))
        focus = by_seed.sum() - (by_seed.min() if len(by_seed) > 3 else 0)  # one may be wrong
        return _KeyWord(own, statements[np.isin(tuples, self._seeds)], counts, float(focus))

    def _beside(self, word: str, key: int) -> Array:
        """The occurrences whose sentence holds a form of the word, with no rival nearer to it.

        In `its capital is Pierre and its largest city is Sioux Falls`, the word goes with Pierre.
        """
        candidates, hashes = self._candidates, variant_hashes([word])
        distances = candidates.each(lambda occurrences: _distances(occurrences, hashes, key))
        beside = (distances < _APART).nonzero()[0]
        tuples, distances = candidates.tuple_of_occurrence[beside], distances[beside]
        keys = candidates.tuples[tuples, key]

        def least(groups: Array, of: Array) -> Array:
            numbers, examples = numbered(mixed(groups[beside], keys))
            nearest = np.full(len(examples), _APART)
            np.minimum.at(nearest, numbers, of)
            return nearest[numbers]

        of_rivals = np.where(candidates.membership[tuples] > 0.5, distances, _APART)
        is_nearest = least(self._lists, distances) <= least(
            candidates.sentence_of_occurrence, of_rivals
        )
        return beside[is_nearest]

    def _states_lists(self, key: int, pattern: int) -> bool:
        """Whether a key has several values under it, which mostly stand in one list or cell."""
        occurrences = self._graph.occurrences_of[pattern]
        tuples = self._candidates.tuple_of_occurrence[occurrences]
        keys = self._candidates.keys[key][tuples]
        groups, examples = numbered(mixed(self._lists[occurrences], keys))
        owners, _ = numbered(keys[examples])
        longest = np.zeros(owners.max() + 1, np.int64)
        np.maximum.at(longest, owners, np.bincount(distinct(groups << 32 | tuples) >> 32))
        is_together = longest.sum() > _LISTED_SHARE * len(distinct(tuples))
        return bool(is_together and longest.mean() > _LEAST_LIST)
