"""A segment's counts without its dead documents, at a cost that follows only the dead."""

from functools import cached_property

import numpy as np

from factloom.arrays import NONE, Array, ranges
from factloom.index.layer import Layer
from factloom.index.segment import Segment
from factloom.mentions import kinds
from factloom.text import lexicon as lx


class LiveCounts:
    def __init__(self, segment: Segment, is_live: Array) -> None:
        self._segment, self._is_dead = segment, ~is_live

    def sentences(self) -> int:
        return len(self._segment.sentences) - len(self._dead_sentences)

    def tokens(self) -> int:
        lengths = self._segment.sentences.ends - self._segment.sentences.starts
        return int(lengths.sum() - lengths[self._dead_sentences].sum())

    def mentions(self) -> int:
        return len(self._segment.mentions) - len(self._dead_spans(self._segment.mentions))

    def of_keys(self) -> Array:
        segment, counts = self._segment, self._segment.keys.counts()
        parts = self._dead_spans(segment.parts)
        for keys in (
            segment.mention_keys[self._dead_spans(segment.mentions)],
            segment.part_keys[parts[segment.part_cuts[parts] != kinds.PRONOUN]],
            segment.subject_keys[self._is_dead],
            segment.arrays["document.redirect_keys"][self._is_dead],
        ):
            np.subtract.at(counts, keys[keys >= 0], np.int32(1))
        return counts

    def in_lower_case(self, term_hashes: Array) -> Array:
        counts = np.append(self._segment.arrays["term.lower_counts"], np.int32(0))
        words = self._segment.words_of_sentences(self._dead_sentences)
        np.subtract.at(counts, words[words & lx.CASE == 0] >> 2, np.int32(1))
        return counts[self._segment.terms(term_hashes)]

    @cached_property
    def _dead_sentences(self) -> Array:
        if not self._is_dead.any():
            return NONE
        return self._is_dead[self._segment.sentence_documents].nonzero()[0]

    def _dead_spans(self, layer: Layer) -> Array:
        sentences = self._segment.sentences
        before = layer.last_up_to(sentences.starts[self._dead_sentences] - 1)
        last = layer.last_up_to(sentences.ends[self._dead_sentences] - 1)
        return ranges(before + 1, last - before)[1]
