"""Finds many phrases at once, by the postings of their first two words."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, Ragged, joined, ranges
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.text import lexicon as lx
from factloom.text.forms import Tokenizer


class PhraseHits(NamedTuple):
    phrases: Array
    starts: Array
    ends: Array
    in_own_case: Array


class Phrases:
    def __init__(self, texts: Sequence[str]) -> None:
        tokenizer = Tokenizer(sum(map(len, texts)))
        tokens, offsets = tokenizer.tokenize_each([unicodedata.normalize("NFC", t) for t in texts])
        self._forms = Ragged(offsets, tokens.forms)
        self._hash_of_form = tokenizer.terms.hashes[tokenizer.term_of_form]
        self._case_of_form = tokenizer.flags_of_form & lx.CASE

    def find(self, segment: Segment) -> PhraseHits:
        """Every occurrence, in any letter case."""
        offsets, lengths = self._forms.offsets, self._forms.lengths()
        terms = np.append(segment.terms(self._hash_of_form)[self._forms.values], -1)
        cases = self._case_of_form[self._forms.values]
        phrases = ((lengths > 0) & (terms[offsets[:-1]] > 0)).nonzero()[0]
        first = terms[offsets[phrases]]
        low = segment.postings.offsets[first].astype(np.int64)
        high = segment.postings.offsets[first + 1].astype(np.int64)
        long = (lengths[phrases] > 1).nonzero()[0]
        second = terms[offsets[phrases[long]] + 1]
        low[long], high[long] = segment.concordance.pairs(first[long], second)
        owner, places = ranges(low, high - low)
        phrases, starts = phrases[owner], segment.postings.values[places].astype(np.int64)

        matches, in_own_case = np.ones(len(starts), bool), np.ones(len(starts), bool)
        going, step = np.arange(len(starts)), 0
        while len(going):
            at, words = offsets[phrases[going]] + step, segment.words[starts[going] + step]
            matches[going] = words >> 2 == terms[at]
            is_own = words & lx.CASE == cases[at]
            if step == 0:  # a sentence may open with a word that is otherwise in lower case
                is_capital = (words & lx.CASE == lx.TITLE) & (cases[at] == lx.LOWER)
                is_own |= is_capital & (segment.words[starts - 1] == 0)
            in_own_case[going] &= is_own
            step += 1
            going = going[matches[going] & (lengths[phrases[going]] > step)]
        phrases, starts = phrases[matches], starts[matches]
        return PhraseHits(phrases, starts, starts + lengths[phrases], in_own_case[matches])


def uses_as_written(snapshot: Snapshot, texts: Sequence[str]) -> Array:
    """How often each stands in the index in its own letter case."""
    phrases = Phrases(texts)
    found = (hits.phrases[hits.in_own_case] for hits in map(phrases.find, snapshot.segments))
    return np.bincount(joined(list(found)), minlength=len(texts))
