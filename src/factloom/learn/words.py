"""A list of plain words like some seeds, for values such as `aspirin` that are no mentions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array, distinct, joined
from factloom.index.snapshot import Snapshot
from factloom.match.lists import Entries
from factloom.match.phrases import Phrases
from factloom.text import lexicon as lx
from factloom.text.tokens import string_hashes

_MOST_WORDS = 2000
_FEW_USES, _COMMONER = 20, 10  # the second is times the commonest seed
_COMMONEST_NEIGHBOUR = 200_000  # occurrences; a word beside everything tells nothing


def uses_as_written(snapshot: Snapshot, texts: Sequence[str]) -> Array:
    """How often each stands in the index in its own letter case."""
    phrases = Phrases(texts)
    found = (hits.phrases[hits.in_own_case] for hits in map(phrases.find, snapshot.segments))
    return np.bincount(joined(list(found)), minlength=len(texts))


def words_like(snapshot: Snapshot, seeds: Sequence[str]) -> Entries:
    """The seeds, and the content words that share most neighbours with them."""
    phrases, shared = Phrases(seeds), set[tuple[str, int, int]]()
    hits = {segment: phrases.find(segment) for segment in snapshot.segments}
    for side in (-1, 1):
        beside = [
            s.term_hashes[s.terms_at(h.ends if side > 0 else h.starts - 1)] for s, h in hits.items()
        ]
        neighbours = distinct(np.concatenate(beside))
        for segment in snapshot.segments:
            terms = segment.terms(neighbours)
            terms = terms[terms > 0]
            terms = terms[segment.postings.lengths(terms) <= _COMMONEST_NEIGHBOUR]
            owners, positions = segment.postings.gather(terms)
            pairs = distinct(owners << 32 | segment.terms_at(positions - side))
            words = pairs & 0xFFFFFFFF
            kept = segment.term_flags[words] & (lx.WORD | lx.FUNCTION | lx.NUMBER) == lx.WORD
            contexts = segment.term_hashes[terms[pairs[kept] >> 32]].tolist()
            shared.update(
                zip(
                    map(segment.term_strings.__getitem__, words[kept].tolist()),
                    contexts,
                    [side] * len(contexts),
                    strict=True,
                )
            )
    counts = Counter(word for word, _, _ in shared)
    for seed in seeds:
        counts.pop(seed.casefold(), None)
    alike = sorted(counts)
    hashes, uses = string_hashes(alike), np.zeros(len(alike))
    for segment in snapshot.segments:
        terms = segment.terms(hashes)
        uses += segment.postings.lengths(np.maximum(terms, 0)) * (terms > 0)
    # A common word shares neighbours with everything.
    merits = np.array([counts[word] for word in alike]) / np.sqrt(uses + _FEW_USES)
    merits *= uses <= _COMMONER * (uses_as_written(snapshot, seeds).max() + _FEW_USES)
    best = [alike[n] for n in np.argsort(-merits, kind="stable")[:_MOST_WORDS] if merits[n]]
    return tuple((word,) for word in (*dict.fromkeys(seeds), *best))
