"""Makes the arrays of a segment's words, its terms and their postings."""

from collections.abc import Mapping, Sequence

import numpy as np

from factloom.arrays import Array, offsets_of
from factloom.index.concordance import tag_of
from factloom.index.packing import Postings, pack
from factloom.index.strings import byte_arrays
from factloom.kernels import kernel, prefetch, unsigned
from factloom.mentions import kinds
from factloom.text import lexicon as lx
from factloom.text.interning import Interner

_AHEAD = 32  # positions whose words are asked for early


def as_words(terms: Array, flags: Array) -> Array:
    """A word holds its term and its case. The term -1, at an empty position, makes the word 0."""
    return (terms + 1) << 2 | flags.astype(np.int32) & lx.CASE


def word_arrays(
    words: Array,
    terms: Interner,
    flags: Array,
    spellings: Sequence[bytes],
    spans: Mapping[str, Array],
) -> dict[str, Array]:
    size, counts = len(words), np.zeros((len(flags) + 1, 2), np.int32)
    _count_words.sized(size)(words, counts)
    offsets = offsets_of(np.append(0, counts[1:, 0]))  # empty positions are not listed
    following = offsets_of(np.append(counts[0, 0] - 1, counts[1:, 0]))  # the first follows none
    postings, by_next = np.empty(offsets[-1], np.int32), np.empty(size, np.int32)
    _post.sized(size)(
        words, following.astype(np.int32), offsets.astype(np.int32), by_next, postings
    )
    table = Interner(size, expected=len(flags))  # one that has grown may be mostly empty
    table.add(terms.hashes)
    return {
        "words": pack(words, size),
        "term.table": pack(table.table, size),
        "term.hashes": np.append(0, terms.hashes),
        "term.flags": np.append(0, flags),
        "term.lower_counts": counts[:, 1],
        "term.cuts": _cuts_of_terms(words, spans, len(counts)),
        # These mostly spare a match the reading of the words beside a mention.
        "mention.tags_before": tag_of(words[spans["mention.starts"] - 1] >> 2).astype(np.uint8),
        "mention.tags_after": tag_of(words[spans["mention.ends"]] >> 2).astype(np.uint8),
        **byte_arrays("term.strings", [b"", *spellings]),
        **Postings.arrays("postings", offsets, postings, size),
    }


def _cuts_of_terms(words: Array, parts: Mapping[str, Array], count: int) -> Array:
    """Notes the terms that a part is cut from. Beside any other word, a match need seek no part."""
    cuts = np.zeros(count, np.uint8)
    neighbours = {kinds.CUT_LEFT: parts["part.starts"] - 1, kinds.CUT_RIGHT: parts["part.ends"]}
    for cut, positions in neighbours.items():
        cuts[words[positions[parts["part.cuts"] & cut != 0]] >> 2] |= cut
    return cuts


@kernel
def _count_words(words: Array, counts: Array) -> None:
    """Counts each term's uses, and its uses in lower case."""
    for word in words:
        counts[word >> 2, 0] += 1
        counts[word >> 2, 1] += word & lx.CASE == lx.LOWER


@kernel
def _post(words: Array, free: Array, free_posting: Array, by_next: Array, postings: Array) -> None:
    """Lists each term's positions in order of the next term, so that a bigram is one range."""
    last = len(words) - 2
    for position in range(last + 1):
        following = unsigned(words[position + 1] >> 2)
        by_next[unsigned(free[following])] = position
        free[following] += 1
    for place in range(last + 1):
        prefetch(words, by_next[min(place + _AHEAD, last)])
        term = words[unsigned(by_next[place])] >> 2
        if term:
            postings[unsigned(free_posting[term])] = by_next[place]
            free_posting[term] += 1
