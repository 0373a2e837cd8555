"""The kernels that grow partial matches by one step of a pattern, to the left or the right.

Partial matches are the columns of a table. Its lines are `LEFT`, `RIGHT` and `SKIPPED`, and then
a value and a start for each slot bound so far. Most loops have no branch on what they read, so
that the processor can wait for many scattered reads at once.
"""

from factloom.arrays import Array
from factloom.index.concordance import Concordance, flags_at, pair_range, term_at, term_of_hash
from factloom.index.layer import Layer, is_marked, last_marked
from factloom.kernels import bit_count, kernel, kernel_helper, read
from factloom.match.domains import Bindable
from factloom.syntax.tree import GAP_WORDS
from factloom.text import lexicon as lx

# A match's edges, and the words that its gaps skip beyond the first of each.
LEFT, RIGHT, SKIPPED, FIRST_SLOT = range(4)
NO_WORD = -1  # among a pattern's hashes
_LOW_31 = (1 << 31) - 1
_FEW_PLACES = 100  # checking this many costs less than looking for a better start


@kernel
def find_rarest(text: Concordance, hashes: Array, terms: Array, rarest: Array) -> int:
    """Looks up a pattern's words, and counts the places of its rarest word or pair of words.

    `rarest` gets their bounds among the elements, and then among the postings.
    """
    least = len(text.words) + 1
    for at in range(len(hashes)):
        terms[at] = 0 if hashes[at] == NO_WORD else term_of_hash(text, int(hashes[at]))
        if terms[at] < 0:
            return 0
        low, high = read(text.offsets, terms[at]), read(text.offsets, terms[at] + 1)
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
    return read(text.offsets, term + 1) - read(text.offsets, term)


@kernel
def sift(
    positions: Array,
    before: Array,
    or_before: Array,
    after: Array,
    or_after: Array,
    bits: Array,
    kept: Array,
) -> int:
    """Puts in order the positions of a word that have a mark on each side, in either table.

    Empty tables ask nothing of their side. `bits` is zeros, as long as a table of marks.
    """
    for position in positions:
        block = int(position) >> 5
        bits[block] = read(bits, block) | 1 << (int(position) & 31)
    count = 0
    for block in range(len(bits) - 1):
        left = int(bits[block])
        if len(before):
            left &= read(before, block) | read(or_before, block)
        if len(after):
            following = (read(after, block + 1) | read(or_after, block + 1)) & 1
            left &= (read(after, block) | read(or_after, block)) >> 1 & _LOW_31 | following << 31
        for _ in range(bit_count(left)):
            kept[count] = block << 5 | bit_count(left - 1 & ~left)
            count, left = count + 1, left & left - 1
    return count


@kernel
def open_matches(positions: Array, width: int, table: Array) -> None:
    for match in range(len(positions)):
        table[LEFT, match], table[RIGHT, match] = positions[match], positions[match] + width
        table[SKIPPED, match] = 0


@kernel_helper
def _inherit(table: Array, side: int, grown: Array, count: int) -> int:
    """Copies what a step leaves as it was. The last line of `grown` has each match's parent."""
    parents = grown[len(grown) - 1]
    for line in range(len(table)):
        if line != side:
            old, new = table[line], grown[line]
            for match in range(count):
                new[match] = read(old, parents[match])
    return count


@kernel
def take_words(
    text: Concordance, terms: Array, first: int, stop: int, side: int, table: Array, grown: Array
) -> int:
    """Keeps the matches that these terms adjoin. Like every step, it returns how many it made."""
    old, edges, parents, count = table[side], grown[side], grown[len(grown) - 1], table.shape[1]
    for match in range(count):
        edges[match], parents[match] = old[match], match
    for step in range(stop - first):
        term, kept = terms[first + step if side == RIGHT else stop - 1 - step], 0
        for match in range(count):
            at = int(edges[match]) + side - 1
            edges[kept], parents[kept] = at + side, parents[match]
            kept += term_at(text, at) == term
        count = kept
    return _inherit(table, side, grown, count)


@kernel_helper
def _find_adjoining(layer: Layer, side: int, edges: Array, spans: Array, parents: Array) -> int:
    marks, count = layer.start_marks if side == RIGHT else layer.end_marks, 0
    for match in range(len(edges)):
        parents[count] = match
        count += is_marked(marks, int(edges[match]))
    for match in range(count):
        spans[match] = last_marked(marks, read(edges, parents[match]))
    return count


@kernel
def take_wildcard(text: Concordance, mentions: Layer, side: int, table: Array, grown: Array) -> int:
    old, edges, parents = table[side], grown[side], grown[len(grown) - 1]
    far_edges, count = mentions.ends if side == RIGHT else mentions.starts, 0
    for match in range(_find_adjoining(mentions, side, old, edges, parents)):
        far, parent = read(far_edges, edges[match]), parents[match]
        edges[count], parents[count] = far, parent
        count += abs(far - read(old, parent)) > 1
    for match in range(len(old)):
        at = int(old[match]) + side - 1
        edges[count], parents[count] = at + side, match
        count += term_at(text, at) != 0
    return _inherit(table, side, grown, count)


@kernel
def take_gap(text: Concordance, side: int, table: Array, grown: Array) -> int:
    old, edges, parents, count = table[side], grown[side], grown[len(grown) - 1], 0
    for match in range(len(old)):
        edge = int(old[match])
        for _ in range(GAP_WORDS + 1):
            edges[count], parents[count] = edge, match
            count += 1
            flags = flags_at(text, edge + side - 1)
            if flags == 0 or flags & lx.NEGATION:  # no flags: between sentences
                break
            edge += 2 * side - 1
    for match in range(_inherit(table, side, grown, count)):
        grown[SKIPPED, match] += max(abs(int(edges[match]) - read(old, parents[match])) - 1, 0)
    return count


@kernel
def take_spans(
    bindable: Bindable,
    is_allowed: Array,
    bad_cuts: int,
    list_step: int,
    side: int,
    table: Array,
    grown: Array,
) -> int:
    """Binds the spans beside the matches. It returns -1 if `grown` has no room for them.

    With a `list_step` of 1 or -1, a span at the near end of a list also binds the members beyond.
    `is_allowed` is by value, or empty where all are.
    """
    layer, old, edges = bindable.layer, table[side], grown[side]
    values, spans, parents = grown[len(table)], grown[len(table) + 1], grown[len(table) + 2]
    count = _find_adjoining(layer, side, old, spans, parents)
    if len(bindable.cuts):
        count, found = 0, count
        for match in range(found):
            spans[count], parents[count] = spans[match], parents[match]
            count += read(bindable.cuts, spans[match]) & bad_cuts == 0
    touched = count
    if side == RIGHT and list_step > 0:  # nothing follows, so its end need not be read
        for match in range(count):
            edges[match] = read(old, parents[match]) + 1
    else:
        far_edges = layer.ends if side == RIGHT else layer.starts
        for match in range(count):
            edges[match] = read(far_edges, spans[match])
    if list_step and len(bindable.members_after):
        count = _add_members(bindable, list_step, edges, spans, parents, values, count)
        if count < 0:
            return -1
    for match in range(count):
        values[match] = read(bindable.keys, spans[match])
    for match in range(touched):  # from here on, the line of spans has their starts
        spans[match] = read(old, parents[match]) if side == RIGHT else edges[match]
    for match in range(touched, count):
        spans[match] = read(layer.starts, spans[match])
    for match in range(count):
        values[match] = read(bindable.value_of_key, values[match])
    kept = 0
    for match in range(count):
        value = values[match]
        edges[kept], parents[kept], spans[kept] = edges[match], parents[match], spans[match]
        values[kept] = value
        kept += (value >= 0) & (read(is_allowed, max(value, 0)) if len(is_allowed) else 1)
    return _inherit(table, side, grown, kept)


@kernel_helper
def _add_members(
    bindable: Bindable,
    step: int,
    edges: Array,
    spans: Array,
    parents: Array,
    scratch: Array,
    touched: int,
) -> int:
    ahead = bindable.members_after if step > 0 else bindable.members_before
    behind = bindable.members_before if step > 0 else bindable.members_after
    listed, count = 0, touched
    for match in range(touched):
        scratch[listed] = match
        listed += read(ahead, spans[match]) != 0
    listed, found = 0, listed
    for place in range(found):
        scratch[listed] = scratch[place]
        listed += read(behind, spans[scratch[place]]) == 0
    for place in range(listed):
        match = scratch[place]
        others = read(ahead, spans[match])
        if count + others > len(spans):
            return -1
        for other in range(1, others + 1):
            edges[count], parents[count] = edges[match], parents[match]
            spans[count] = spans[match] + step * other
            count += 1
    return count


@kernel
def copy_matches(table: Array, lines: Array, is_kept: Array, places: Array, into: Array) -> int:
    """Copies some lines of the kept matches, or of all if `is_kept` is empty."""
    count = 0
    for match in range(table.shape[1]):
        places[count] = match
        count += is_kept[match] if len(is_kept) else 1
    for line in range(len(lines)):
        old, new = table[lines[line]], into[line]
        for match in range(count):
            new[match] = read(old, places[match])
    return count
