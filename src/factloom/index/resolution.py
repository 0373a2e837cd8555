"""Decides which entity each key stands for, from counts over all the live documents.

The counts add up across segments, and every tie goes by a hash of the names, so the outcome does
not depend on how the corpus was cut into batches.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, best_of_each, joined, lookup, numbered, offsets_of, packed
from factloom.index.segment import Segment
from factloom.mentions import kinds
from factloom.mentions.keys import is_value
from factloom.text import lexicon as lx

_REDIRECT_HOPS = 4
_LEAST_ANCHOR_SHARE = 0.15  # of a name's uses; a stray link does not capture a common name
_LEAST_CAPITAL_SHARE = 0.2  # capitalised in mid-sentence, against in lower case
_LEAST_SHORTENINGS = 5
_CLEAR_MAJORITY = 0.7


class KeyTable(NamedTuple):
    """Every segment's keys, end to end. Strings are numbered by `spelling_hashes`; 0 is none."""

    kinds: Array
    counts: Array
    surfaces: Array
    names: Array  # the surface, up to case, accents and punctuation
    targets: Array
    target_names: Array
    has_article: Array  # its target starts with The
    referents: Array
    lower_counts: Array  # how often the first word of an OPENER occurs in lower case
    redirects: Array  # by spelling: the page that a title leads to, itself by default
    spelling_hashes: Array


def gather_keys(segments: Sequence[Segment], live: Sequence[Array]) -> KeyTable:
    def column(name: str) -> Array:
        return joined([segment.arrays[name] for segment in segments])

    def renumbered(name: str, offsets: Array) -> Array:
        own = [segment.arrays[name] for segment in segments]
        return joined([np.where(a >= 0, a + at, -1) for a, at in zip(own, offsets, strict=False)])

    string_offsets = offsets_of([len(segment.strings) for segment in segments])
    key_offsets = offsets_of([len(segment.key_kinds) for segment in segments])
    hashes = np.concatenate(
        [column("string.exact_hashes"), [-1], column("string.name_hashes"), [-1]]
    )
    spellings, examples = numbered(hashes)
    exact, loose = np.split(spellings, 2)
    surfaces = renumbered("key.surfaces", string_offsets)
    targets = renumbered("key.targets", string_offsets)

    redirects = np.arange(len(examples))
    target_keys = renumbered("document.redirect_keys", key_offsets)
    is_redirect = (target_keys >= 0) & joined(live).astype(bool)
    titles = exact[targets[renumbered("document.subject_keys", key_offsets)[is_redirect]]]
    pages = exact[targets[target_keys[is_redirect]]]
    chosen = best_of_each(titles, pages)
    redirects[titles[chosen]] = pages[chosen]
    return KeyTable(
        column("key.kinds"),
        joined(list(map(_live_key_counts, segments, live))),
        exact[surfaces],
        loose[surfaces],
        exact[targets],
        loose[targets],
        np.append(column("string.has_article"), False).astype(bool)[targets],
        renumbered("key.referents", key_offsets),
        _opener_lower_counts(segments, live),
        redirects,
        hashes[examples],
    )


def _live_key_counts(segment: Segment, is_live: Array) -> Array:
    uses = [segment.subject_keys[is_live], segment.arrays["document.redirect_keys"][is_live]]
    for layer, keys in (
        (segment.mentions, segment.mention_keys),
        (segment.parts, segment.part_keys),
    ):
        uses.append(keys if is_live.all() else keys[is_live[segment.documents_at(layer.starts)]])
    return np.bincount(np.concatenate(uses) + 1, minlength=len(segment.key_kinds) + 1)[1:]


def _opener_lower_counts(segments: Sequence[Segment], live: Sequence[Array]) -> Array:
    is_opener = joined([segment.key_kinds for segment in segments]) == kinds.OPENER
    hashes = joined([s.term_hashes[s.arrays["key.first_terms"]] for s in segments])[is_opener]
    numbers, examples = numbered(hashes)
    totals = np.zeros(len(examples), np.int64)
    for segment, is_live in zip(segments, live, strict=True):
        counts = segment.arrays["term.lower_counts"]
        if not is_live.all():
            words = segment.words_of_sentences((~is_live[segment.sentence_documents]).nonzero()[0])
            counts = counts - np.bincount(words[words & lx.CASE == 0] >> 2, minlength=len(counts))
        totals += np.append(counts, 0)[segment.terms(hashes[examples])]
    lower_counts = np.zeros(len(is_opener), np.int64)
    lower_counts[is_opener] = totals[numbers]
    return lower_counts


def resolve(keys: KeyTable) -> tuple[Array, Array]:
    """The spelling that identifies the entity of each key (0 for none), and of each bare name."""
    size, kind, is_used = len(keys.spelling_hashes), keys.kinds, keys.counts > 0

    def uses(chosen: Array) -> Array:
        return np.bincount(keys.names[chosen], keys.counts[chosen], size)

    pages = keys.targets
    for _ in range(_REDIRECT_HOPS):
        pages = keys.redirects[pages]
    is_wiki = ((kind == kinds.LINK) | (kind == kinds.PAGE)) & is_used
    is_wiki_page = np.zeros(size, bool)
    is_wiki_page[pages[is_wiki]] = True
    is_title = (kind == kinds.TITLE) & is_used
    # Text with no links cannot tell one Springfield from another, so there they are one name.
    is_namesake = is_title & (keys.names != keys.target_names) & ~is_wiki_page[pages]
    has_page = is_wiki | (is_title & ~is_namesake)

    plain_uses, opening_uses = uses(kind == kinds.NAME), uses(kind == kinds.OPENER)
    meaning = _elect_pages(keys, pages, has_page, plain_uses)
    is_titled = meaning != np.arange(size)
    is_titled[keys.names[is_title]] = True
    entities = np.where(has_page, pages, meaning[keys.names])
    entities = np.where(is_namesake & is_wiki_page[entities], pages, entities)
    entities = np.where(is_value(kind), keys.names, entities)

    sure_uses = plain_uses + uses(kind == kinds.SHORT)
    is_doubtful = (kind == kinds.OPENER) & ~is_titled[keys.names]
    is_doubtful &= sure_uses[keys.names] < _LEAST_CAPITAL_SHARE * keys.lower_counts
    entities[is_doubtful & (keys.targets == 0)] = 0
    rest = keys.target_names  # Actor Ada Venn is Ada Venn, if she is better known that way
    is_prefixed = is_doubtful & (keys.targets > 0) & (sure_uses[keys.names] == 0)
    is_prefixed &= is_titled[rest] | (plain_uses[rest] >= opening_uses[keys.names])
    entities[is_prefixed] = meaning[rest[is_prefixed]]

    _resolve_short_forms(keys, entities, meaning, plain_uses + opening_uses, is_titled)
    return np.where(is_used, entities, 0), meaning


def _elect_pages(keys: KeyTable, pages: Array, has_page: Array, plain_uses: Array) -> Array:
    """By name: the page that it titles or most often links to, or else the name itself."""
    is_anchor = has_page & (keys.kinds == kinds.LINK) & (keys.names != keys.target_names)
    names = np.concatenate([keys.target_names[has_page], keys.names[is_anchor]])
    candidates = np.concatenate([pages[has_page], pages[is_anchor]])
    ballot, examples = numbered(packed([names, candidates]))
    votes = np.bincount(ballot, np.concatenate([keys.counts[has_page], keys.counts[is_anchor]]))
    # The title The American has no more claim on the name American than a link would have.
    titled = ballot[: has_page.sum()][~keys.has_article[has_page]]
    is_own_title = np.bincount(titled, minlength=len(examples)) > 0
    names, candidates = names[examples], candidates[examples]
    stands = (is_own_title | (votes >= _LEAST_ANCHOR_SHARE * plain_uses[names])).nonzero()[0]
    merits = votes[stands], is_own_title[stands], candidates[stands]
    winners = stands[best_of_each(names[stands], *merits)]
    meaning = np.arange(len(keys.spelling_hashes))
    meaning[names[winners]] = candidates[winners]
    return meaning


def _resolve_short_forms(
    keys: KeyTable, entities: Array, meaning: Array, free_uses: Array, is_titled: Array
) -> None:
    """Venn is the Ada Venn before it. Mexico, which mostly stands alone, is not New Mexico."""
    shorts = ((keys.kinds == kinds.SHORT) & (keys.counts > 0)).nonzero()[0]
    names, long_forms = keys.names[shorts], entities[keys.referents[shorts]]
    shortenings = np.bincount(names, keys.counts[shorts], len(meaning))
    needed = free_uses[names] * np.where(is_titled[names], 2.0, 0.5)
    is_short = (shortenings[names] >= needed + is_titled[names]) & (long_forms > 0)
    shorts, names, long_forms = shorts[is_short], names[is_short], long_forms[is_short]
    entities[shorts] = long_forms

    # A name that is nearly always short for one entity stands for it in other documents too.
    pair, examples = numbered(packed([names, long_forms]))
    counts, names = np.bincount(pair, keys.counts[shorts]), names[examples]
    least = np.maximum(_CLEAR_MAJORITY * shortenings[names], free_uses[names])
    is_usual = (counts >= np.maximum(least, _LEAST_SHORTENINGS)) & ~is_titled[names]
    names, long_forms = names[is_usual], long_forms[examples][is_usual]
    meaning[names] = long_forms
    entities[:] = lookup(names, long_forms, entities, entities)
