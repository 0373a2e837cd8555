"""The kernels that grow partial matches by one step of a pattern, to the left or the right.

Partial matches are the columns of a table. Its lines are `LEFT`, `RIGHT` and `SKIPPED`, and then
a value and a start for each slot bound so far. Each row of `runs` has a segment's number, and the
column at which its matches stop. A step fills `grown`, whose last line gets each match's parent,
moves the runs to it, and returns how many matches it made.
"""

from factloom.arrays import Array
from factloom.index.concordance import flags_at, term_at
from factloom.index.layer import Layer, is_marked, last_marked
from factloom.index.packing import prefetch_packed
from factloom.kernels import kernel, kernel_helper, member, prefetch, read, unsigned
from factloom.match.domains import Bindable, Views
from factloom.mentions import kinds
from factloom.syntax.tree import GAP_WORDS
from factloom.text import lexicon as lx

# A match's edges, and the words that its gaps skip beyond the first of each.
LEFT, RIGHT, SKIPPED, FIRST_SLOT = range(4)
SEGMENT, STOP = range(2)  # the columns of `runs`
# A slot's rules: its place in the pattern, and as in `Slot`.
PLACE, CUTS, LIST_STEP = range(3)
AHEAD = 64  # matches whose memory is asked for early


@kernel_helper
def run_at(runs: Array, run: int) -> tuple[int, int, int]:
    """Its segment, and the bounds of its matches."""
    return int(runs[run, SEGMENT]), int(runs[run - 1, STOP]) if run else 0, int(runs[run, STOP])


@kernel_helper
def _inherit(table: Array, side: int, runs: Array, stops: Array, grown: Array) -> int:
    """Copies what a step leaves as it was. Parents count from the start of their run."""
    parents, first, low = grown[len(grown) - 1], 0, 0
    for run in range(len(runs)):
        for line in range(len(table)):
            if line != side:
                old, new = table[line, low:], grown[line, first:]
                for match, parent in enumerate(parents[first : stops[run]]):
                    new[match] = read(old, parent)
        low, first = int(runs[run, STOP]), int(stops[run])
        runs[run, STOP] = first
    return first


@kernel
def take_words(
    views: Views,
    terms: Array,
    first: int,
    stop: int,
    side: int,
    table: Array,
    runs: Array,
    stops: Array,
    grown: Array,
) -> int:
    """Keeps the matches that these elements adjoin. `terms` is by segment and element."""
    made = 0
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        text, old, count = member(views, number).text, table[side, low:high], high - low
        edges, parents = grown[side, made:], grown[len(grown) - 1, made:]
        for match in range(count):
            edges[match], parents[match] = old[match], match
        for step in range(stop - first):
            term, kept = terms[number, first + step if side == RIGHT else stop - 1 - step], 0
            for match in range(count):
                prefetch_packed(text.words, edges[min(match + AHEAD, count - 1)])
                at = int(edges[match]) + side - 1
                edges[kept], parents[kept] = at + side, parents[match]
                kept += term_at(text, at) == term
            count = kept
        stops[run] = made = made + count
    return _inherit(table, side, runs, stops, grown)


@kernel_helper
def _find_adjoining(layer: Layer, side: int, edges: Array, spans: Array, parents: Array) -> int:
    marks, count = layer.start_marks if side == RIGHT else layer.end_marks, 0
    for match in range(len(edges)):
        prefetch(marks, edges[min(match + AHEAD, len(edges) - 1)] >> 5)
        edge, place = int(edges[match]), unsigned(count)
        spans[place], parents[place] = last_marked(marks, edge), match
        count += is_marked(marks, edge)
    return count


@kernel
def take_wildcard(
    views: Views, side: int, table: Array, runs: Array, stops: Array, grown: Array
) -> int:
    made = 0
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        view, old, count = member(views, number), table[side, low:high], 0
        edges, parents = grown[side, made:], grown[len(grown) - 1, made:]
        mentions = view.mentions.layer
        far_edges = mentions.ends if side == RIGHT else mentions.starts
        found = _find_adjoining(mentions, side, old, edges, parents)
        for match in range(found):
            prefetch(far_edges, edges[min(match + AHEAD, found - 1)])
            edges[match] = read(far_edges, edges[match])
        for match in range(found):
            far, parent = int(edges[match]), parents[match]
            edges[count], parents[count] = far, parent
            count += abs(far - read(old, parent)) > 1
        words = edges[count:]
        for match in range(len(old)):
            prefetch_packed(view.text.words, old[min(match + AHEAD, len(old) - 1)])
            words[match] = term_at(view.text, int(old[match]) + side - 1)
        for match in range(len(old)):
            is_word = words[match] != 0
            edges[count], parents[count] = old[match] + 2 * side - 1, match
            count += is_word
        stops[run] = made = made + count
    return _inherit(table, side, runs, stops, grown)


@kernel
def take_gap(views: Views, side: int, table: Array, runs: Array, stops: Array, grown: Array) -> int:
    edges, parents, count = grown[side], grown[len(grown) - 1], 0
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        text = member(views, number).text
        for match in range(low, high):
            prefetch_packed(text.words, table[side, min(match + AHEAD, high - 1)])
            edge = int(table[side, match])
            for _ in range(GAP_WORDS + 1):
                edges[count], parents[count] = edge, match - low
                count += 1
                flags = flags_at(text, edge + side - 1)
                if flags == 0 or flags & lx.NEGATION:  # no flags: between sentences
                    break
                edge += 2 * side - 1
        stops[run] = count
    _inherit(table, side, runs, stops, grown)
    for run in range(len(runs)):
        _, low, high = run_at(runs, run)
        words = 0
        for match in range(low, high):  # a parent's children are in a row, shortest gap first
            words = words + 1 if match > low and parents[match] == parents[match - 1] else 0
            grown[SKIPPED, match] += max(words - 1, 0)
    return count


@kernel_helper
def cuts_beside(cuts_of_term: Array, terms: Array, place: int) -> int:
    """How a part can be cut that stands at this place, between the pattern's words."""
    before = read(cuts_of_term, terms[place - 1]) if place else 0
    after = read(cuts_of_term, terms[place + 1]) if place + 1 < len(terms) else 0
    return before & kinds.CUT_LEFT | after & kinds.CUT_RIGHT | kinds.IN_DATE | kinds.PRONOUN


@kernel
def take_spans(
    views: Views,
    terms: Array,
    rules: Array,
    allowed: Array,
    side: int,
    table: Array,
    runs: Array,
    stops: Array,
    grown: Array,
) -> int:
    """Binds a slot. If `grown` has no room, it changes nothing and returns -1.

    `allowed` is as `Range.allowed_bits`.
    """
    made = 0
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        view, old = member(views, number), table[side, low:high]
        cuts = int(rules[CUTS]) & cuts_beside(view.text.cuts, terms[number], int(rules[PLACE]))
        for layer in range(2 if cuts else 1):
            bindable = view.parts if layer else view.mentions
            if len(bindable.keys):
                step = int(rules[LIST_STEP])
                count = _bind(bindable, allowed, cuts, step, side, old, grown[:, made:])
                if count < 0:
                    return -1
                made += count
        stops[run] = made
    return _inherit(table, side, runs, stops, grown)


@kernel_helper
def _bind(
    bindable: Bindable,
    allowed: Array,
    cuts: int,
    list_step: int,
    side: int,
    old: Array,
    grown: Array,
) -> int:
    """With a `list_step` of 1 or -1, a span at the near end of a list also binds the others."""
    layer, edges, lines = bindable.layer, grown[side], len(grown)
    values, spans, parents = grown[lines - 3], grown[lines - 2], grown[lines - 1]
    if len(edges) <= len(old):
        return -1
    count = _find_adjoining(layer, side, old, spans, parents)
    if len(bindable.cuts):
        count, found = 0, count
        for match in range(found):
            spans[count], parents[count] = spans[match], parents[match]
            count += read(bindable.cuts, spans[match]) & ~cuts == 0
    touched, kept = count, 0
    ahead = bindable.members_after if list_step > 0 else bindable.members_before
    behind = bindable.members_before if list_step > 0 else bindable.members_after
    has_lists, is_last = list_step != 0 and len(ahead) != 0, side == RIGHT and list_step > 0
    far_edges = layer.ends if side == RIGHT else layer.starts
    for match in range(touched):
        coming = spans[min(match + AHEAD, touched - 1)]
        prefetch(bindable.keys, coming)
        span, near = int(spans[match]), read(old, parents[match])
        if not is_last:  # else nothing follows, and its end need not be read
            prefetch(far_edges, coming)
        far = near + 1 if is_last else read(far_edges, span)
        values[match], edges[match] = read(bindable.keys, span), far
        spans[match] = near if side == RIGHT else far  # from here on, the line has their starts
        if has_lists:
            prefetch(ahead, coming)
            others = read(ahead, span)
            if others and not read(behind, span):
                if count + others > len(spans):
                    return -1
                for other in range(span + list_step, span + list_step * (others + 1), list_step):
                    edges[count], parents[count] = far, parents[match]
                    values[count], spans[count] = (
                        read(bindable.keys, other),
                        read(layer.starts, other),
                    )
                    count += 1
    for match in range(count):
        prefetch(bindable.value_of_key, values[min(match + AHEAD, count - 1)])
        value, place = read(bindable.value_of_key, values[match]), unsigned(kept)
        edges[place], parents[place], spans[place] = edges[match], parents[match], spans[match]
        values[place] = value
        kept += (value >= 0) & (
            read(allowed, max(value, 0) >> 3) >> (value & 7) if len(allowed) else 1
        )
    return kept
