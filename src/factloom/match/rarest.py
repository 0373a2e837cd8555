"""Finds a pattern's rarest word or pair of words, over all segments."""

from factloom.arrays import Array
from factloom.index.concordance import pair_range, term_of_hash, term_range
from factloom.kernels import kernel, kernel_helper, member
from factloom.match.domains import Views

NO_WORD = -1  # among a pattern's hashes
_FEW_PLACES = 100  # in a segment; checking this many costs less than looking for a better start
_NO_LIMIT = 1 << 62


@kernel
def find_rarest(views: Views, hashes: Array, terms: Array, found: Array) -> int:
    """Looks up the words, and counts the places of the rarest. It gives -1 if there are none.

    `terms` is by segment and element. Its last row is scratch, and the row of a segment that lacks
    a word starts with -1. `found` gets each segment's range of postings in its first two columns,
    and in its last row the bounds of those elements.
    """
    segments = len(terms) - 1
    counts, least = terms[segments], _NO_LIMIT
    for number in range(segments):
        text = member(views, number).text
        for at in range(len(hashes)):
            terms[number, at] = 0 if hashes[at] == NO_WORD else term_of_hash(text, int(hashes[at]))
            if terms[number, at] < 0:
                terms[number, 0] = -1
                break
    for at in range(len(hashes)):
        counts[at] = 0 if hashes[at] == NO_WORD else _try(views, terms, at, at + 1, found)
        if hashes[at] != NO_WORD and counts[at] < least:
            least = _adopt(found, int(counts[at]))
    tried = 0
    while least > _FEW_PLACES * segments:
        # Rare words first: a pair of common words takes the longest search, and seldom wins.
        chosen, fewest = -1, _NO_LIMIT
        for at in range(len(hashes) - 1):
            count = int(min(counts[at], counts[at + 1]))
            if 0 < count < fewest and not tried >> at & 1:
                chosen, fewest = at, count
        if chosen < 0:
            break
        tried |= 1 << chosen
        count = _try(views, terms, chosen, chosen + 2, found)
        if count <= least:
            least = _adopt(found, count)
    return -1 if least == _NO_LIMIT else least


@kernel_helper
def _try(views: Views, terms: Array, first: int, stop: int, found: Array) -> int:
    """Notes the postings of one element or two in the last columns, and counts them."""
    places = 0
    for number in range(len(terms) - 1):
        text, term = member(views, number).text, int(terms[number, first])
        if terms[number, 0] < 0:
            low = high = 0
        elif stop - first == 1:
            low, high = term_range(text, term)
        else:
            low, high = pair_range(text, term, int(terms[number, first + 1]))
        found[number, 2], found[number, 3] = low, high
        places += max(high - low, 0)
    found[len(terms) - 1, 2], found[len(terms) - 1, 3] = first, stop
    return places


@kernel_helper
def _adopt(found: Array, places: int) -> int:
    for row in range(len(found)):
        found[row, 0], found[row, 1] = found[row, 2], found[row, 3]
    return places
