"""How far each match can be believed, judging by its gaps and by the words just around it."""

from collections.abc import Mapping
from itertools import pairwise, takewhile

import numpy as np

from factloom.arrays import Array
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Bindable, Domain
from factloom.match.matcher import Hits
from factloom.query.guesses import is_guessed
from factloom.syntax.tree import GAP_WORDS, Gap, Pattern, Variable, Word
from factloom.text import lexicon as lx
from factloom.text.tokens import string_hashes

# What is left of a match's weight when...
_IN_ONE_LIST = 0.05  # two values are neighbours in a list: "Ohio, Iowa and Utah"
_THROUGH_A_LIST = 0.7  # the last value is reached only through other members of a list
_GOES_ON = 0.3  # the match ends inside a phrase: "by German engineers", "is a superhero film"
_MAY_GO_ON = 0.8  # the same, where the next word may well start a new phrase
_IN_A_PHRASE = 0.3  # the first value ends a longer subject: "the north of Lima is"
_OFF_SUBJECT = 0.3  # ABOUT matches in a sentence that may speak of something else
_GUESSED = 0.3  # a value is written otherwise than its name, and no link says that it is meant
_A_GAP_WORD = 0.85  # for each word that a gap skips, after the first


def match_weights(
    snapshot: Snapshot, pattern: Pattern, hits: Hits, domains: Mapping[str, Domain]
) -> Array:
    """By hit: 1 for a clean match, and less for a doubtful one."""
    weights = np.ones(len(hits))
    bounds = hits.positions.searchsorted(snapshot.bases).tolist()  # hits go segment by segment
    for number, (first, stop) in enumerate(pairwise(bounds)):
        if first < stop:
            segment = snapshot.segments[number]
            weights[first:stop] = _Matches(
                snapshot,
                segment,
                pattern,
                hits.positions[first:stop] - snapshot.bases[number],
                {name: column[first:stop] for name, column in hits.starts.items()},
                {name: domains[name].view(segment).mentions for name in hits.starts},
            ).weights()
    return weights


class _Matches:
    """A pattern's matches in one segment."""

    def __init__(
        self,
        snapshot: Snapshot,
        segment: Segment,
        pattern: Pattern,
        positions: Array,
        starts: Mapping[str, Array],
        mentions: Mapping[str, Bindable],
    ) -> None:
        self._segment, self._pattern, self._positions = segment, pattern, positions
        self._starts, self._mentions = starts, mentions
        self._snapshot, self._weights = snapshot, np.ones(len(positions))
        self._spans = {name: mentions[name].layer.last_up_to(starts[name]) for name in starts}

    def weights(self) -> Array:
        segment, elements, weights = self._segment, self._pattern.elements, self._weights
        match elements:
            case (Variable(), Word(term), *_) if term.isalpha():
                weights[segment.flags_at(self._positions - 1) & lx.OF != 0] *= _IN_A_PHRASE
        if self._pattern.about:
            weights[~_speaks_of_subject(segment, self._positions)] *= _OFF_SUBJECT
        if all(len(mentions.layer) for mentions in self._mentions.values()):
            self._doubt_guesses()
            last = elements[-1]
            ends = self._walk() if Gap() in elements or isinstance(last, Word) else None
            if isinstance(last, Variable) and len(elements) > 1:
                self._doubt_what_follows(self._doubt_lists(last.name))
            elif isinstance(last, Word) and ends is not None:
                self._doubt_what_follows(ends)
        return weights

    def _doubt_guesses(self) -> None:
        for name, mentions in self._mentions.items():
            if mentions.layer is self._segment.mentions:  # a list shows its own spellings
                self._weights[is_guessed(self._snapshot, self._segment, self._spans[name])] *= (
                    _GUESSED
                )

    def _walk(self) -> Array:
        """Follows the pattern, to charge for its gaps. Returns where each match ends."""
        segment, elements = self._segment, self._pattern.elements
        # The opening words stand where the match does, so they need not be looked for.
        opening = sum(1 for _ in takewhile(lambda element: isinstance(element, Word), elements))
        at, skipped = self._positions + opening, []
        words = [element.term for element in elements[opening:] if isinstance(element, Word)]
        term_of = dict(zip(words, segment.terms(string_hashes(words)).tolist(), strict=True))
        for before, element in pairwise((None, *elements[opening:])):
            start = at
            if isinstance(element, Variable):
                layer, start = self._mentions[element.name].layer, self._starts[element.name]
                end = np.maximum(layer.ends.take(self._spans[element.name]), start + 1)
            elif isinstance(element, Word):
                start = self._next_place_of(term_of[element.term], at)
                end = start + 1
            else:  # the next word or variable takes up what this leaves over
                end = at + (not isinstance(element, Gap))
            if isinstance(before, Gap):
                skipped.append((start - at - 1).clip(0, GAP_WORDS))
            at = np.minimum(end, len(segment.words) - 1)
        if skipped:
            self._weights *= _A_GAP_WORD ** sum(skipped)
        return at

    def _next_place_of(self, term: int, places: Array) -> Array:
        words = self._segment.words
        elsewhere = (words.take(places) >> 2 != term).nonzero()[0]
        if not len(elsewhere):
            return places
        moved, ahead = places.copy(), places[elsewhere, None] + np.arange(GAP_WORDS + 1)
        moved[elsewhere] += (words.take(ahead, mode="clip") >> 2 == term).argmax(axis=1)
        return moved

    def _doubt_lists(self, last: str) -> Array:
        """Returns where the last variable's mention ends."""
        layer, before = self._mentions[last].layer, self._mentions[last].members_before
        spans = self._spans[last]
        if before is not None and len(members := before.take(spans).nonzero()[0]):
            self._weights[members] *= _THROUGH_A_LIST
            list_starts = layer.starts[spans[members] - before[spans[members]]]
            for name in self._starts.keys() - {last}:
                self._weights[members[self._starts[name][members] >= list_starts]] *= _IN_ONE_LIST
        return layer.ends.take(spans)

    def _doubt_what_follows(self, ends: Array) -> None:
        flags = self._segment.flags_at(ends)
        goes_on = _is_content(flags) | (flags & (lx.POSSESSIVE | lx.HYPHEN) != 0)
        matches = goes_on.nonzero()[0]
        if len(matches) and isinstance(self._pattern.elements[-1], Word):
            matches = matches[_is_content(self._segment.flags_at(ends[matches] - 1))]
        if not len(matches):
            return
        # A verb is mostly followed by a function word: "appearing in", "joined the".
        may_be_verb = self._segment.flags_at(ends[matches] + 1) & lx.FUNCTION != 0
        self._weights[matches] *= np.where(may_be_verb, _MAY_GO_ON, _GOES_ON)


def _is_content(flags: Array) -> Array:
    return flags & (lx.WORD | lx.FUNCTION) == lx.WORD


def opens_document(segment: Segment, sentences: Array) -> Array:
    documents = segment.sentence_documents
    return (sentences == 0) | (documents[sentences - 1] != documents[sentences])


def _speaks_of_subject(segment: Segment, positions: Array) -> Array:
    """A document's first sentence does, as do those that open with the subject or a pronoun."""
    sentences = segment.sentences.last_up_to(positions)
    documents, starts = segment.sentence_documents[sentences], segment.sentences.starts[sentences]
    speaks = opens_document(segment, sentences)
    speaks |= segment.flags_at(starts) & (lx.PERSON_PRONOUN | lx.THING_PRONOUN) != 0
    opened, spans = segment.mentions.starting_at(starts)
    subjects = segment.entity_of_key[segment.subject_keys[documents[opened]]]
    speaks[opened] |= segment.entity_of_key[segment.mention_keys[spans]] == subjects
    return speaks
