"""The kernels that grow partial matches by one step of a pattern, to the left or the right.

Partial matches are the columns of a table. Its lines are `LEFT`, `RIGHT` and `SKIPPED`, and then
a value and a start for each slot bound so far. Most loops have no branch on what they read, so
that the processor can wait for many scattered reads at once.
"""

from factloom.arrays import Array
from factloom.index.concordance import Concordance, flags_at, pair_range, term_at, term_of_hash
from factloom.index.layer import Layer, last_span, starts_span
from factloom.kernels import checked_kernel, kernel_helper
from factloom.match.domains import Bindable
from factloom.syntax.tree import GAP_WORDS
from factloom.text import lexicon as lx

# A match's edges, and the words that its gaps skip beyond the first of each.
LEFT, RIGHT, SKIPPED, FIRST_SLOT = range(4)
NO_WORD = -1  # among a pattern's hashes
_FEW_PLACES = 100  # checking this many costs less than looking for a better start


@checked_kernel
def find_rarest(text: Concordance, hashes: Array, terms: Array, rarest: Array) -> int:
    """Looks up a pattern's words, and counts the places of its rarest word or pair of words.

    `rarest` gets their bounds among the elements, and then among the postings.
    """
    least = len(text.words) + 1
    for at in range(len(hashes)):
        terms[at] = 0 if hashes[at] == NO_WORD else term_of_hash(text, int(hashes[at]))
        if terms[at] < 0:
            return 0
        low, high = int(text.offsets[terms[at]]), int(text.offsets[terms[at] + 1])
        if terms[at] and high - low < least:
            least, rarest[0], rarest[1], rarest[2], rarest[3] = high - low, at, at + 1, low, high
    tried = 0
    while least > _FEW_PLACES:
        # Rare words first: a pair of common words takes the longest search, and seldom wins.
        chosen, fewest = -1, len(text.words) + 1
        for at in range(len(hashes) - 1):
            count = min(_count(text, int(terms[at])), _count(text, int(terms[at + 1])))
            if 0 < count < fewest and not tried >> at & 1:
                chosen, fewest = at, count
        if chosen < 0:
            break
        tried |= 1 << chosen
        low, high = pair_range(text, int(terms[chosen]), int(terms[chosen + 1]))
        if high - low <= least:
            least, rarest[0], rarest[1] = high - low, chosen, chosen + 2
            rarest[2], rarest[3] = low, high
    return least


@kernel_helper
def _count(text: Concordance, term: int) -> int:
    return int(text.offsets[term + 1]) - int(text.offsets[term])


@checked_kernel
def sift(positions: Array, shift: int, one: Array, other: Array, third: Array, kept: Array) -> int:
    """Keeps the positions that lie `shift` before a span's start, in any of three layers."""
    count = 0
    for position in positions:
        at = int(position) + shift
        kept[count] = position
        count += starts_span(one, at) | starts_span(other, at) | starts_span(third, at)
    return count


@checked_kernel
def open_matches(positions: Array, width: int, table: Array) -> None:
    for match in range(len(positions)):
        table[LEFT, match], table[RIGHT, match] = positions[match], positions[match] + width
        table[SKIPPED, match] = 0


@checked_kernel
def take_words(
    text: Concordance, terms: Array, first: int, stop: int, side: int, table: Array
) -> int:
    """Keeps, in place, the matches that the terms adjoin. Returns how many."""
    count = table.shape[1]
    for step in range(stop - first):
        term, kept = terms[first + step if side == RIGHT else stop - 1 - step], 0
        for match in range(count):
            at = int(table[side, match]) + side - 1
            for line in range(table.shape[0]):
                table[line, kept] = table[line, match]
            table[side, kept] = at + side
            kept += term_at(text, at) == term
        count = kept
    return count


@kernel_helper
def _inherit(table: Array, side: int, grown: Array, count: int) -> int:
    """Copies what a step leaves as it was. The last line of `grown` has each match's parent."""
    parents = grown.shape[0] - 1
    for line in range(table.shape[0]):
        if line != side:
            for match in range(count):
                grown[line, match] = table[line, grown[parents, match]]
    return count


@kernel_helper
def _span_beside(layer: Layer, edge: int, side: int) -> tuple[int, int]:
    """The span that adjoins an edge, and whether there is one. The layer is not empty."""
    if side == RIGHT:
        return last_span(layer, edge), starts_span(layer.start_bits, edge)
    span = last_span(layer, edge - 1)
    return span, int(layer.ends[span] == edge)


@checked_kernel
def take_wildcard(text: Concordance, mentions: Layer, side: int, table: Array, grown: Array) -> int:
    count, parents = 0, grown.shape[0] - 1
    for match in range(table.shape[1]):
        at = int(table[side, match]) + side - 1
        grown[side, count], grown[parents, count] = at + side, match
        count += term_at(text, at) != 0
    for match in range(table.shape[1] if len(mentions.starts) else 0):
        edge = int(table[side, match])
        span, adjoins = _span_beside(mentions, edge, side)
        far = int(mentions.ends[span] if side == RIGHT else mentions.starts[span])
        grown[side, count], grown[parents, count] = far, match
        count += adjoins & (abs(far - edge) > 1)
    return _inherit(table, side, grown, count)


@checked_kernel
def take_gap(text: Concordance, side: int, table: Array, grown: Array) -> int:
    count, parents = 0, grown.shape[0] - 1
    for match in range(table.shape[1]):
        edge = int(table[side, match])
        for _ in range(GAP_WORDS + 1):
            grown[side, count], grown[parents, count] = edge, match
            count += 1
            flags = flags_at(text, edge + side - 1)
            if flags == 0 or flags & lx.NEGATION:  # no flags: between sentences
                break
            edge += 2 * side - 1
    _inherit(table, side, grown, count)
    for match in range(count):
        width = abs(int(grown[side, match]) - int(table[side, grown[parents, match]]))
        grown[SKIPPED, match] += max(width - 1, 0)
    return count


@checked_kernel
def take_spans(
    spans: Bindable,
    is_allowed: Array,
    bad_cuts: int,
    list_step: int,
    side: int,
    table: Array,
    grown: Array,
) -> int:
    """Binds the spans beside the matches. Returns how many matches it made, or -1 for lack of room.

    With a `list_step` of 1 or -1, a span at the near end of a list also binds the members beyond.
    `is_allowed` is by value, or empty where all are.
    """
    values, starts, parents = table.shape[0], table.shape[0] + 1, table.shape[0] + 2
    layer, count = spans.layer, 0
    for match in range(table.shape[1]):
        span, adjoins = _span_beside(layer, int(table[side, match]), side)
        grown[starts, count], grown[parents, count] = span, match
        count += adjoins
    if len(spans.cuts):
        count, found = 0, count
        for match in range(found):
            span = int(grown[starts, match])
            grown[starts, count], grown[parents, count] = span, grown[parents, match]
            count += spans.cuts[span] & bad_cuts == 0
    far_edges = layer.ends if side == RIGHT else layer.starts
    for match in range(count):
        grown[side, match] = far_edges[grown[starts, match]]
    if list_step and len(spans.members_after):
        count = _add_members(spans, list_step, side, grown, count)
    for match in range(count):
        grown[values, match] = spans.keys[grown[starts, match]]
    kept = 0
    for match in range(count):
        value = spans.value_of_key[grown[values, match]]
        grown[side, kept], grown[parents, kept] = grown[side, match], grown[parents, match]
        grown[values, kept], grown[starts, kept] = value, layer.starts[grown[starts, match]]
        kept += is_allowed[value] if len(is_allowed) else value >= 0
    return _inherit(table, side, grown, kept) if count >= 0 else -1


@kernel_helper
def _add_members(spans: Bindable, step: int, side: int, grown: Array, touched: int) -> int:
    values, starts, parents = grown.shape[0] - 3, grown.shape[0] - 2, grown.shape[0] - 1
    ahead = spans.members_after if step > 0 else spans.members_before
    behind = spans.members_before if step > 0 else spans.members_after
    listed, count = 0, touched
    for match in range(touched):  # the values' line is still free to note these in
        grown[values, listed] = match
        listed += ahead[grown[starts, match]] != 0
    for place in range(listed):
        match = grown[values, place]
        span = int(grown[starts, match])
        others = 0 if behind[span] else int(ahead[span])
        if count + others > grown.shape[1]:
            return -1
        for other in range(1, others + 1):
            grown[side, count], grown[parents, count] = grown[side, match], grown[parents, match]
            grown[starts, count] = span + step * other
            count += 1
    return count
