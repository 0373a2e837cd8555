"""Where the candidates of two variables meet in the text, other than in the query's own matches."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, Groups, distinct, find, joined, offsets_of, ranges
from factloom.index.segment import Segment
from factloom.match.slots import Range, Slot
from factloom.query.candidates import Candidates
from factloom.query.scoring import Evaluation
from factloom.syntax.tree import Pattern, Word
from factloom.text import lexicon as lx
from factloom.text.interning import intern
from factloom.text.names import unqualified
from factloom.text.tokens import string_hashes

_CROWD = 12  # candidates of one variable in a sentence; more make it a directory
KINDS_OF_MEETING = (
    "anywhere",
    "beside a word of the query",
    "in an opening sentence",
    "on the page of one",
    "in a title",
)


class Met(NamedTuple):
    pairs: Array  # distinct: the first candidate's place times the second's count, plus its place
    counts: Array  # by pair and kind of meeting; a sentence is shared among the pairs in it


class _Held(NamedTuple):
    """One variable's candidates in one segment, ordered by sentence."""

    sentences: Array
    places: Array
    is_implied: Array  # the sentence leaves it out, but its document is about it


class Meetings:
    def __init__(self, found: Evaluation, candidates: Mapping[str, Candidates]) -> None:
        self._found, self._candidates = found, candidates
        self._matched = _matched_sentences(found)
        relating = (rows.leaf for rows in found.leaves if len(rows.values) > 1)
        patterns = [leaf for leaf in relating if isinstance(leaf, Pattern)]
        words = {e.term for pattern in patterns for e in pattern.elements if isinstance(e, Word)}
        self._word_hashes = string_hashes(sorted(words))
        self._named: dict[tuple[str, Segment], tuple[Array, Array]] = {}

    def of(self, one: str, other: str) -> Met:
        segments = self._found.snapshot.segments
        parts = [
            find_in(s, one, other) for s in segments for find_in in (self._in_text, self._in_titles)
        ]
        pairs = joined([pairs for pairs, _ in parts])
        numbers, examples = intern(pairs, len(pairs), expected=len(pairs) // 2)
        kinds = np.concatenate([counts for _, counts in parts], axis=1)
        totals = [np.bincount(numbers, kind, len(examples)) for kind in kinds]
        return Met(pairs[examples], np.stack(totals, axis=1).round(6))

    def _in_text(self, segment: Segment, one: str, other: str) -> tuple[Array, Array]:
        named = {name: self._named_in(segment, name) for name in (one, other)}
        counts = {
            name: np.bincount(sentences, minlength=len(segment.sentences))
            for name, (sentences, _) in named.items()
        }
        left = self._held(segment, one, named[one], counts[other])
        right = self._held(segment, other, named[other], counts[one])
        held = np.bincount(right.sentences, minlength=len(segment.sentences))
        lefts, rights = ranges(offsets_of(held).take(left.sentences), held.take(left.sentences))
        sentences = left.sentences[lefts]
        is_usable = find(self._matched, segment.sentence_hashes[sentences]) < 0
        admitted = self._found.scope.admits(self._found.snapshot, segment, sentences)
        is_usable &= True if admitted is None else admitted
        is_usable &= ~(left.is_implied[lefts] & right.is_implied[rights])
        lefts, rights, sentences = lefts[is_usable], rights[is_usable], sentences[is_usable]

        share = 1 / np.sqrt(counts[one][sentences].clip(1) * counts[other][sentences].clip(1))
        documents = segment.sentence_documents[sentences]
        is_on_page = self._subjects(segment, one, documents) == left.places[lefts]
        is_on_page |= self._subjects(segment, other, documents) == right.places[rights]
        is_opening = segment.opens_document(sentences)
        kinds = [share, share * self._has_word(segment)[sentences], share * is_opening]
        pairs = left.places[lefts] * len(self._candidates[other].values) + right.places[rights]
        return pairs, np.stack([*kinds, share * is_on_page, np.zeros(len(pairs))])

    def _in_titles(self, segment: Segment, one: str, other: str) -> tuple[Array, Array]:
        """A title may tell its subject from namesakes by a related name: Portland, Maine."""
        snapshot = self._found.snapshot
        qualified = snapshot.cached(
            "qualified", lambda: {s: _qualified(s) for s in snapshot.segments}
        )
        documents, titles = qualified[segment]
        if (admitted := self._found.scope.documents(snapshot, segment)) is not None:
            documents, titles = documents[admitted[documents]], titles[admitted[documents]]
        width, pairs = len(self._candidates[other].values), []
        for subject, partner in ((one, other), (other, one)):
            subjects, own = self._subjects(segment, subject, documents), self._candidates[partner]
            strings = (segment.strings[title] for title in titles[subjects >= 0].tolist())
            qualifiers = list(map(_qualifier, strings))
            named = np.flatnonzero(list(map(bool, qualifiers)))
            partners = find(own.values, own.domain.find(list(filter(None, qualifiers))))
            places = subjects[subjects >= 0][named][partners >= 0], partners[partners >= 0]
            firsts, seconds = places if subject == one else places[::-1]
            pairs.append(firsts * width + seconds)
        counts = np.zeros((len(KINDS_OF_MEETING), sum(map(len, pairs))))
        counts[-1] = 1
        return joined(pairs), counts

    def _named_in(self, segment: Segment, name: str) -> tuple[Array, Array]:
        """Each distinct sentence and place of a candidate that it names."""
        if (name, segment) not in self._named:
            own = self._candidates[name]
            bound = Slot(name, Range(own.domain, own.values)).anywhere(segment)
            sentences = segment.sentences.last_up_to(bound.starts)
            keys = distinct(sentences * len(own.values) + own.place_of_value[bound.values])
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
        return own.place_of_value[own.domain.view(segment).subjects(documents)].astype(np.int64)

    def _has_word(self, segment: Segment) -> Array:
        """By sentence: whether it holds a content word of a pattern that relates variables."""
        holds = np.zeros(len(segment.sentences), bool)
        for term in segment.terms(self._word_hashes).tolist():
            if term > 0 and segment.term_flags[term] & (lx.WORD | lx.FUNCTION) == lx.WORD:
                holds[segment.sentences.last_up_to(segment.postings[term])] = True
        return holds


def _qualified(segment: Segment) -> tuple[Array, Array]:
    """The documents whose titles say more than their subjects' names, and those titles."""
    documents = (segment.subject_keys >= 0).nonzero()[0]
    keys = segment.subject_keys[documents]
    titles = segment.keys.titles_of(keys)
    differs = segment.keys.name_hashes[titles] != segment.keys.written_hashes(keys)
    return documents[differs], titles[differs]


def _qualifier(title: str) -> str:
    return title.removeprefix(unqualified(title)).strip(" ,()")


def _matched_sentences(found: Evaluation) -> Array:
    """Hashes of the sentences to ignore, so that a known row looks as an unknown one would."""
    hashes = []
    for number in found.table.origins:
        if len(found.leaves[number].values) > 1:
            for assignments, of_row in found.supports(number):
                matches = assignments.matches.gather(distinct(of_row[of_row >= 0]))[1]
                hashes.append(assignments.hits.sentence_hashes[matches])
    return distinct(joined(hashes))
