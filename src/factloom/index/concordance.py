"""A segment's words by position, and the positions of each word and of each pair of words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from factloom.arrays import Array
from factloom.index.packing import Packed, Postings, unpack
from factloom.kernels import Record, kernel, kernel_helper, read
from factloom.text.interning import slot_of

SURE_TAGS = 192  # terms are numbered as they appear, so the commonest are among the first


@dataclass(frozen=True)
class Concordance(Record):
    words: Packed  # by position: the term, and in the lowest two bits the letter case
    flags: Array  # by term, as are the next two
    cuts: Array  # the sides on which some part of a mention is cut from it
    hashes: Array
    term_table: Packed  # as in an `Interner`
    postings: Postings  # each term's positions, in order of the next term and then of the text

    def terms(self, hashes: Array) -> Array:
        """The term with each hash, or -1."""
        terms = np.array(hashes, np.int64)
        _to_terms.sized(len(self.words))(self, terms)
        return terms

    def pairs(self, firsts: Array, seconds: Array) -> tuple[Array, Array]:
        """The range of postings where each first term comes right before its second."""
        lows, highs = np.array(firsts, np.int64), np.array(seconds, np.int64)
        _to_pair_ranges.sized(len(self.words))(self, lows, highs)
        return lows, highs


@kernel_helper
def tag_of(terms: Any) -> Any:
    """One byte for a term, or for each in an array. Below `SURE_TAGS`, no other term shares it."""
    return terms - (terms >= SURE_TAGS) * (terms - SURE_TAGS >> 6 << 6)


@kernel_helper
def term_at(text: Concordance, position: int) -> int:
    return unpack(text.words, position) >> 2


@kernel_helper
def flags_at(text: Concordance, position: int) -> int:
    return read(text.flags, term_at(text, position))


@kernel_helper
def term_of_hash(text: Concordance, digest: int) -> int:
    slots = text.term_table.length
    for step in range(slots):  # a damaged table may have no free slot
        term = unpack(text.term_table, (slot_of(digest, slots) + step) & (slots - 1))
        if not term or read(text.hashes, term) == digest:
            return term if term else -1
    return -1


@kernel_helper
def _next_term(text: Concordance, posting: int) -> int:
    return term_at(text, unpack(text.postings.values, posting) + 1)


@kernel_helper
def _first_followed_by(text: Concordance, low: int, high: int, term: int) -> int:
    """The first of these postings whose next term is at least this one."""
    while low < high:
        middle = (low + high) >> 1
        if _next_term(text, middle) < term:
            low = middle + 1
        else:
            high = middle
    return low


@kernel_helper
def term_range(text: Concordance, term: int) -> tuple[int, int]:
    return read(text.postings.offsets, term), read(text.postings.offsets, term + 1)


@kernel_helper
def pair_range(text: Concordance, first: int, second: int) -> tuple[int, int]:
    start, stop = term_range(text, first)
    low, reach = _first_followed_by(text, start, stop, second), 1
    # Most pairs are rare, so their end is sought nearby first.
    while low + reach < stop and _next_term(text, low + reach) == second:
        reach *= 8
    return low, _first_followed_by(text, low, min(low + reach, stop), second + 1)


@kernel
def _to_terms(text: Concordance, hashes: Array) -> None:
    for place in range(len(hashes)):
        hashes[place] = term_of_hash(text, int(hashes[place]))


@kernel
def _to_pair_ranges(text: Concordance, firsts: Array, seconds: Array) -> None:
    for place in range(len(firsts)):
        firsts[place], seconds[place] = pair_range(text, int(firsts[place]), int(seconds[place]))
