"""Words that hint at the relation: one that sets the seeds apart, or else their header's."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array, distinct, numbered
from factloom.index import vocabulary
from factloom.learn.candidates import Candidates
from factloom.learn.stems import variant_hashes
from factloom.syntax.tree import GAP_WORDS
from factloom.text import lexicon as lx

_REACH = 3 * GAP_WORDS  # tokens read, from a gap before the first value
_DECISIVE = 1.25  # times the runner-up
_MOST_CUES = 3
_SEEDS_READ = 10


def find_cues(candidates: Candidates, seeds: Array, key: int, headers: Sequence[str]) -> Array:
    """The hashes of the cue words, in all their forms."""
    named = [word for name in headers for word in name.casefold().split("_") if len(word) > 2]
    return variant_hashes(_telling_words(candidates, seeds[:_SEEDS_READ], key) or named)


def shared_words(candidates: Candidates, seeds: Array) -> Array:
    """The hashes of the content words that stand beside two seeds or more."""
    statements, hashes = _words_beside(candidates, np.isin(np.arange(len(candidates)), seeds))
    words, examples = numbered(hashes)
    pairs = distinct(words << 32 | candidates.tuple_of_statement[statements])
    return hashes[examples[np.bincount(pairs >> 32, minlength=len(examples)) > 1]]


def _telling_words(candidates: Candidates, seeds: Array, key: int) -> list[str]:
    """The few words that are likelier beside each seed than beside its key's other values.

    No one pattern need cover the seeds: `its capital is` and `the capital of` both count.
    """
    keys = candidates.keys[key]
    seeds = seeds[candidates.sentence_counts[seeds] > 0]
    statements, hashes = _words_beside(candidates, np.isin(keys, keys[seeds]))
    if len(seeds) < 2 or not len(hashes):
        return []
    words, examples = numbered(hashes)
    pairs = distinct(statements << 32 | words)
    tuples, words = candidates.tuple_of_statement[pairs >> 32], pairs & 0xFFFFFFFF
    evidence = []
    for seed in seeds:
        share = (
            candidates.sentence_counts[seed] / candidates.sentence_counts[keys == keys[seed]].sum()
        )
        own, total = (
            np.bincount(words[chosen], minlength=len(examples))
            for chosen in (tuples == seed, keys[tuples] == keys[seed])
        )
        evidence.append(np.maximum(own - share * total, 0) / np.sqrt(share * total + 1))
    scores = np.log(np.array(evidence) + 0.1).mean(axis=0)  # a geometric mean
    best = (scores >= max(scores.max() - np.log(_DECISIVE), 0)).nonzero()[0]
    best = best if len(best) <= _MOST_CUES else best[:0]
    return vocabulary.spelled(candidates.snapshot.segments, hashes[examples[best]])


def _words_beside(candidates: Candidates, is_chosen: Array) -> tuple[Array, Array]:
    """Each content word near the chosen tuples, but not in them: its statement, and its hash."""
    statements, hashes, first = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], 0
    for found in candidates.found:
        own = is_chosen[candidates.tuple_of_occurrence[first : first + len(found)]].nonzero()[0]
        segment, sentences = found.segment, found.sentences[own]
        starts = np.maximum(found.starts[own, 0] - GAP_WORDS, segment.sentences.starts[sentences])
        ends = np.minimum(found.ends[own, -1] + GAP_WORDS // 2, segment.sentences.ends[sentences])
        positions = starts[:, None] + np.arange(_REACH)
        words = segment.words.clipped(positions)
        is_content = lx.are_content(segment.term_flags[words >> 2])
        is_content &= positions < ends[:, None]
        for start, end in zip(found.starts[own].T, found.ends[own].T, strict=True):
            is_content &= (positions < start[:, None]) | (positions >= end[:, None])
        rows, places = is_content.nonzero()
        statements.append(candidates.statement_of_occurrence[first + own[rows]])
        hashes.append(segment.term_hashes[words[rows, places] >> 2])
        first += len(found)
    return np.concatenate(statements), np.concatenate(hashes)
