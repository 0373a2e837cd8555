"""A list of plain words like some seeds, for values such as `aspirin` that are no mentions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from factloom.arrays import distinct
from factloom.index.snapshot import Snapshot
from factloom.match.lists import Entries
from factloom.match.phrases import Phrases
from factloom.text import lexicon as lx

_MOST_WORDS = 2000
_COMMONEST_NEIGHBOUR = 200_000  # occurrences; a word beside everything tells nothing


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
    best = sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_WORDS]
    return tuple((word,) for word in (*dict.fromkeys(seeds), *best))
