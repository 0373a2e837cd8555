"""A list of plain words like some seeds, for values such as `aspirin` that are no mentions."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array, distinct, joined, mixed, numbered
from factloom.index import vocabulary
from factloom.index.snapshot import Snapshot
from factloom.match.lists import Entries
from factloom.models.clusters import likeness
from factloom.models.profiles import read_word_profiles
from factloom.text import lexicon as lx
from factloom.text.tokens import string_hashes, terms_of

_PROFILED = 3000  # words
_FEW_USES = 20
_COMMONEST_NEIGHBOUR = 200_000  # occurrences; a word beside everything tells nothing
_CORE = 12  # of the likest words, which describe the class better than three seeds do
_LEAST_LIKENESS = 0.5  # times the core's


def words_like(snapshot: Snapshot, seeds: Sequence[str]) -> Entries:
    """The seeds, and the words that are used as their last words are."""
    last_words = [term for seed in seeds for term in terms_of(seed)[-1:]]
    heads = _used_like(snapshot, distinct(string_hashes(last_words)))
    words = sorted(filter(None, vocabulary.spelled(snapshot.segments, heads)))
    return tuple((text,) for text in dict.fromkeys([*seeds, *words]))


def _used_like(snapshot: Snapshot, seeds: Array) -> Array:
    """Words are given as sorted hashes."""
    words = np.union1d(seeds, _sharing_neighbours(snapshot, seeds))
    profiles = read_word_profiles(snapshot, words, vocabulary.uses(snapshot.segments, words))
    to_seeds = likeness(profiles, words.searchsorted(seeds))
    core = np.argsort(-to_seeds, kind="stable")[: len(seeds) + _CORE]
    closeness = likeness(profiles, core)
    return words[closeness >= _LEAST_LIKENESS * np.median(closeness[core])]


def _sharing_neighbours(snapshot: Snapshot, seeds: Array) -> Array:
    """The content words that stand beside most of the words that the seeds stand beside."""
    words, contexts = [], []
    for side in (-1, 1):
        beside = []
        for segment in snapshot.segments:
            terms = segment.terms(seeds)
            positions = segment.postings.gather(terms[terms > 0])[1]
            beside.append(segment.term_hashes[segment.terms_at(positions + side)])
        neighbours = distinct(joined(beside))
        neighbours = neighbours[
            vocabulary.uses(snapshot.segments, neighbours) <= _COMMONEST_NEIGHBOUR
        ]
        for segment in snapshot.segments:
            terms = segment.terms(neighbours)
            terms = terms[terms > 0]
            owners, positions = segment.postings.gather(terms)
            pairs = distinct(owners << 32 | segment.terms_at(positions - side))
            pairs = pairs[lx.are_content(segment.term_flags[pairs & 0xFFFFFFFF])]
            words.append(segment.term_hashes[pairs & 0xFFFFFFFF])
            contexts.append(mixed(segment.term_hashes[terms[pairs >> 32]], side))
    _, examples = numbered(mixed(joined(words), joined(contexts)))
    alike, shared = np.unique(joined(words)[examples], return_counts=True)
    uses = vocabulary.uses(snapshot.segments, alike)
    # A common word shares neighbours with everything.
    merits = shared / np.sqrt(uses + _FEW_USES)
    merits *= 2 * vocabulary.lower_case_uses(snapshot.segments, alike) > uses
    best = np.argsort(-merits, kind="stable")[:_PROFILED]
    return alike[best[merits[best] > 0]]
