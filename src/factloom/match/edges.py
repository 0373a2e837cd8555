"""The spans of some keys, and where a pattern can meet them, to start matching from there."""

import numpy as np

from factloom.arrays import Array
from factloom.index.concordance import SURE_TAGS, Concordance, tag_of, term_at
from factloom.index.packing import Postings, prefetch_packed, unpack
from factloom.kernels import kernel, prefetch, read
from factloom.match.domains import Bindable
from factloom.match.steps import AHEAD

ANY_TERM = -1
_USUAL_SPANS = 30_000


def spans_of(text: Concordance, bindable: Bindable, keys: Array, cuts: int) -> Array:
    """The spans of these keys that are cut in no other way."""
    gather, spans = _gather.sized(len(text.words)), np.empty(_USUAL_SPANS, np.int32)
    given = keys.astype(np.int32, copy=False), bindable.spans_of_key, bindable.cuts, cuts
    while (count := gather(*given, spans)) > len(spans):
        spans = np.empty(count, np.int32)
    return spans[:count]


@kernel
def _gather(keys: Array, by_key: Postings, cuts: Array, allowed: int, spans: Array) -> int:
    """If `spans` is too short, it only says how long that should be."""
    count, kept, offsets = 0, 0, by_key.offsets
    for key in keys:
        first = read(offsets, key)
        count += max(read(offsets, int(key) + 1) - first, 0)
        prefetch_packed(by_key.values, first)
    if count > by_key.values.length:
        raise IndexError  # the offsets are damaged
    if count > len(spans):
        return count
    for key in keys:
        for place in range(read(offsets, key), read(offsets, int(key) + 1)):
            spans[kept] = unpack(by_key.values, place)
            kept += 1
    if len(cuts):
        kept = 0
        for item in range(count):
            prefetch(cuts, spans[min(item + AHEAD, count - 1)])
            spans[kept] = span = spans[item]
            kept += read(cuts, span) & ~allowed == 0
    return kept


def edges_of(
    text: Concordance, bindable: Bindable, spans: Array, list_step: int, at_end: bool, term: int
) -> Array:
    """The starts or the ends of the spans, in no order, where this term stands next to them.

    A pattern reaches a member of a list through the member at its near end, so that counts too.
    """
    edges = np.empty(2 * len(spans), np.int32)
    find = _find.sized(len(text.words))
    return edges[: find(text, bindable, spans, list_step, int(at_end), term, edges)]


@kernel
def _find(
    text: Concordance,
    bindable: Bindable,
    spans: Array,
    list_step: int,
    at_end: int,
    term: int,
    edges: Array,
) -> int:
    behind = bindable.members_before if list_step > 0 else bindable.members_after
    places = bindable.layer.ends if at_end else bindable.layer.starts
    tags, offset = bindable.tags_after if at_end else bindable.tags_before, at_end - 1
    has_lists, has_tags = list_step != 0 and len(behind) != 0, term != ANY_TERM and len(tags) != 0
    count, last, tag = 0, len(spans) - 1, tag_of(term)
    for item in range(len(spans)):
        prefetch(places, spans[min(item + AHEAD, last)])
        span = int(spans[item])
        edges[count] = read(places, span)
        count += read(tags, span) == tag if has_tags else 1
        if has_lists and read(behind, span):
            near = span - list_step * read(behind, span)
            edges[count] = read(places, near)
            count += read(tags, near) == tag if has_tags else 1
    if term == ANY_TERM or (has_tags and tag < SURE_TAGS):
        return count
    kept = 0
    for item in range(count):
        prefetch_packed(text.words, edges[min(item + AHEAD, count - 1)] + offset)
        edges[kept] = edge = edges[item]
        kept += term_at(text, int(edge) + offset) == term
    return kept
