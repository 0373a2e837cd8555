"""The spans of some keys, and where a pattern can meet them, to start matching from there."""

import numpy as np

from factloom.arrays import Array
from factloom.index.concordance import Concordance, term_at
from factloom.index.packing import Postings, prefetch_packed, unpack
from factloom.kernels import kernel, prefetch, read
from factloom.match.domains import Bindable
from factloom.match.steps import AHEAD

ANY_TERM = -1


def spans_of(text: Concordance, bindable: Bindable, keys: Array, cuts: int) -> Array:
    """The spans of these keys that are cut in no other way."""
    by_key = bindable.spans_of_key
    spans = np.empty(min(max(by_key.lengths(keys).sum(), 0), len(by_key.values)), np.int32)
    given = keys.astype(np.int32, copy=False), by_key, bindable.cuts, cuts
    return spans[: _gather.sized(len(text.words))(*given, spans)]


@kernel
def _gather(keys: Array, by_key: Postings, cuts: Array, allowed: int, spans: Array) -> int:
    count, offsets = 0, by_key.offsets
    for key in keys:
        for place in range(read(offsets, key), read(offsets, int(key) + 1)):
            if count == len(spans):  # the offsets are damaged
                return count
            spans[count] = unpack(by_key.values, place)
            count += read(cuts, spans[count]) & ~allowed == 0 if len(cuts) else 1
    return count


def edges_of(
    text: Concordance, bindable: Bindable, spans: Array, list_step: int, at_end: bool, term: int
) -> Array:
    """The starts or the ends of the spans, in no order, where this term stands next to them.

    A pattern reaches a member of a list through the member at its near end, so that counts too.
    """
    behind = bindable.members_before if list_step > 0 else bindable.members_after
    places = bindable.layer.ends if at_end else bindable.layer.starts
    edges = np.empty(2 * len(spans), np.int32)
    given = behind, list_step if len(behind) else 0, places, int(at_end) - 1, term
    return edges[: _find.sized(len(text.words))(text, spans, *given, edges)]


@kernel
def _find(
    text: Concordance,
    spans: Array,
    behind: Array,
    list_step: int,
    places: Array,
    offset: int,
    term: int,
    edges: Array,
) -> int:
    count, last = 0, len(spans) - 1
    for item in range(len(spans)):
        coming, span = spans[min(item + AHEAD, last)], int(spans[item])
        prefetch(places, coming)
        edges[count] = read(places, span)
        count += 1
        if list_step:
            prefetch(behind, coming)
            others = read(behind, span)
            if others:
                edges[count] = read(places, span - list_step * others)
                count += 1
    if term == ANY_TERM:
        return count
    kept = 0
    for item in range(count):
        prefetch_packed(text.words, edges[min(item + AHEAD, count - 1)] + offset)
        edges[kept] = edge = edges[item]
        kept += term_at(text, int(edge) + offset) == term
    return kept
