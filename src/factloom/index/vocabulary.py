"""Words across the whole index, by their hashes. Each segment numbers its own."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array
from factloom.index.segment import Segment


def uses(segments: Sequence[Segment], hashes: Array) -> Array:
    counts = np.zeros(len(hashes), np.int64)
    for segment in segments:
        terms = segment.terms(hashes)
        counts[terms > 0] += segment.postings.lengths(terms[terms > 0])
    return counts


def lower_case_uses(segments: Sequence[Segment], hashes: Array) -> Array:
    counts = np.zeros(len(hashes), np.int64)
    for segment in segments:
        terms = segment.terms(hashes)
        counts[terms > 0] += segment.arrays["term.lower_counts"][terms[terms > 0]]
    return counts


def spelled(segments: Sequence[Segment], hashes: Array) -> list[str]:
    """Empty for a hash that is no word of theirs."""
    words = [""] * len(hashes)
    for segment in segments:
        for place, term in enumerate(segment.terms(hashes).tolist()):
            if term > 0 and not words[place]:
                words[place] = segment.term_strings[term]
    return words
