"""Where the candidates of two variables meet in the text, other than in the query's own matches."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, Groups, distinct, find, joined, numbered, ranges
from factloom.index.segment import Segment
from factloom.match.slots import Range, Slot
from factloom.query.candidates import Candidates
from factloom.query.scoring import Evaluation
from factloom.syntax.tree import Pattern, Word
from factloom.text import lexicon as lx
from factloom.text.tokens import string_hashes

_CROWD = 12  # candidates of one variable in a sentence; more make it a directory
KINDS_OF_MEETING = ("anywhere", "beside a word of the query", "in an opening sentence", "on a page")


class Met(NamedTuple):
    pairs: Array  # sorted: the first candidate's place times the second's count, plus its place
    counts: Array  # by pair and kind of meeting; a sentence is shared among the pairs in it


class _Held(NamedTuple):
    """One variable's candidates in one segment, ordered by sentence."""

    sentences: Array
    places: Array
    is_implied: Array  # the sentence leaves it out, but its document is about it


class Meetings:
    def __init__(self, found: Evaluation, candidates: Mapping[str, Candidates]) -> None:
        self._found, self._candidates = found, candidates
        # The known rows must look as an unknown one would: with no sentence that matches.
        relating = [rows for rows in found.leaves if len(rows.values) > 1]
        used = [number for number in found.table.origins if len(found.leaves[number].values) > 1]
        self._matched = joined(
            [
                assignments.hits.sentence_hashes[assignments.matches.gather(chosen[chosen >= 0])[1]]
                for number in used
                for assignments, of_row in found.leaves[number].supports
                for chosen in [np.append(of_row, -1)[distinct(found.table.origins[number])]]
            ]
        )
        patterns = [rows.leaf for rows in relating if isinstance(rows.leaf, Pattern)]
        words = {e.term for pattern in patterns for e in pattern.elements if isinstance(e, Word)}
        self._word_hashes = string_hashes(sorted(words))
        self._named: dict[tuple[str, Segment], tuple[Array, Array]] = {}

    def of(self, one: str, other: str) -> Met:
        parts = [self._in_segment(segment, one, other) for segment in self._found.snapshot.segments]
        numbers, examples = numbered(pairs := joined([pairs for pairs, _ in parts]))
        kinds = np.concatenate([counts for _, counts in parts], axis=1)
        totals = [np.bincount(numbers, kind, len(examples)) for kind in kinds]
        return Met(pairs[examples], np.stack(totals, axis=1).round(6))

    def _in_segment(self, segment: Segment, one: str, other: str) -> tuple[Array, Array]:
        named = {name: self._named_in(segment, name) for name in (one, other)}
        counts = {
            name: np.bincount(sentences, minlength=len(segment.sentences))
            for name, (sentences, _) in named.items()
        }
        left = self._held(segment, one, named[one], counts[other])
        right = self._held(segment, other, named[other], counts[one])
        first = right.sentences.searchsorted(left.sentences)
        lefts, rights = ranges(first, right.sentences.searchsorted(left.sentences, "right") - first)
        sentences = left.sentences[lefts]
        is_usable = ~np.isin(segment.sentence_hashes[sentences], self._matched)
        admitted = self._found.scope.admits(self._found.snapshot, segment, sentences)
        is_usable &= True if admitted is None else admitted
        is_usable &= ~(left.is_implied[lefts] & right.is_implied[rights])
        lefts, rights, sentences = lefts[is_usable], rights[is_usable], sentences[is_usable]

        share = 1 / np.sqrt(counts[one][sentences].clip(1) * counts[other][sentences].clip(1))
        documents = segment.sentence_documents[sentences]
        is_on_page = self._subjects(segment, one, documents) == left.places[lefts]
        is_on_page |= self._subjects(segment, other, documents) == right.places[rights]
        is_opening = segment.sentence_documents.searchsorted(documents) == sentences
        kinds = [share, share * self._has_word(segment)[sentences], share * is_opening]
        pairs = left.places[lefts] * len(self._candidates[other].values) + right.places[rights]
        return pairs, np.stack([*kinds, share * is_on_page])

    def _named_in(self, segment: Segment, name: str) -> tuple[Array, Array]:
        """Each distinct sentence and place of a candidate that it names."""
        if (name, segment) not in self._named:
            own = self._candidates[name]
            bound = Slot(name, Range(own.domain, own.values)).anywhere(segment)
            sentences = segment.sentences.last_up_to(bound.starts)
            keys = distinct(sentences * len(own.values) + own.values.searchsorted(bound.values))
            self._named[name, segment] = np.divmod(keys, len(own.values))
        return self._named[name, segment]

    def _held(
        self, segment: Segment, name: str, named: tuple[Array, Array], partners: Array
    ) -> _Held:
        """The candidates that are named or implied, in the sentences that hold a few partners."""
        sentences, places = named
        is_open = (partners > 0) & (partners <= _CROWD)
        open_sentences = is_open.nonzero()[0]
        subjects = self._subjects(segment, name, segment.sentence_documents[open_sentences])
        is_useful = is_open[sentences] | (partners[sentences] == 0)
        sentences = np.concatenate([sentences[is_useful], open_sentences[subjects >= 0]])
        places = np.concatenate([places[is_useful], subjects[subjects >= 0]])
        firsts = Groups.of(sentences * len(self._candidates[name].values) + places).first_items()
        return _Held(sentences[firsts], places[firsts], firsts >= np.count_nonzero(is_useful))

    def _subjects(self, segment: Segment, name: str, documents: Array) -> Array:
        """The place of each document's subject among a variable's candidates, or -1."""
        own = self._candidates[name]
        subjects = own.domain.view(segment).subjects(np.arange(len(segment.is_live)))
        return find(own.values, subjects)[documents]

    def _has_word(self, segment: Segment) -> Array:
        """By sentence: whether it holds a content word of a pattern that relates variables."""
        holds = np.zeros(len(segment.sentences), bool)
        for term in segment.terms(self._word_hashes).tolist():
            if term > 0 and segment.term_flags[term] & (lx.WORD | lx.FUNCTION) == lx.WORD:
                holds[segment.sentences.last_up_to(segment.positions_of(term))] = True
        return holds
