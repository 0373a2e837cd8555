"""A user's type list as a domain. It applies at query time, with no re-indexing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from factloom.arrays import (
    Array,
    best_of_each,
    distinct,
    joined,
    lookup,
    ranges,
)
from factloom.index.layer import Layer
from factloom.index.packing import Postings
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Bindable, Domain, SegmentView, stored_view
from factloom.match.phrases import PhraseHits, Phrases
from factloom.mentions import kinds
from factloom.mentions.coordination import find_lists
from factloom.text import lexicon as lx
from factloom.text.names import name_hashes

Entries = tuple[tuple[str, ...], ...]  # each entity's spellings, with the one to show first

_LEAST_ARTICLE_SHARE = 0.3


def list_domain(snapshot: Snapshot, entries: Entries) -> ListDomain:
    return snapshot.cached(entries, lambda: ListDomain(snapshot, entries))


class ListDomain(Domain):
    """An entry binds where one of its spellings is written, and wherever its entity is meant."""

    def __init__(self, snapshot: Snapshot, entries: Entries) -> None:
        merged: dict[str, list[str]] = {}
        for entry in sorted(entries, key=lambda entry: (entry[0].casefold(), entry)):
            merged.setdefault(entry[0], []).extend(entry)
        super().__init__(snapshot, len(merged))
        self._shown, self.recipe = list(merged), (list_domain, (snapshot, entries))
        # First spellings come first, so that they win over another entry's alias.
        aliases = [(value, s) for value, own in enumerate(merged.values()) for s in own[1:]]
        self._spellings = [*merged, *(spelling for _, spelling in aliases)]
        self._value_of_spelling = np.array(
            [*range(len(merged)), *(v for v, _ in aliases)], np.int64
        )
        self._by_name = self._table(name_hashes(self._spellings))

        phrases = Phrases(self._spellings)
        self._hits = {segment: phrases.find(segment) for segment in snapshot.segments}
        self._needs_own_case = np.zeros(len(self._spellings), bool)
        for segment, hits in self._hits.items():
            is_live = segment.is_live_at(hits.starts)
            self._needs_own_case[hits.phrases[hits.in_own_case & is_live]] = True
        entities = np.where(
            self._needs_own_case,
            snapshot.catalogue.find(self._spellings, any_case=False),
            snapshot.catalogue.find(self._spellings),
        )
        # The film The American is not every American, though names drop their article.
        written = np.bincount(
            joined([hits.phrases for hits in self._hits.values()]), minlength=len(entities)
        )
        has_article = np.array([spelling[:4].lower() == "the " for spelling in self._spellings])
        counts = snapshot.catalogue.counts[entities] if len(snapshot.catalogue) else 0
        entities[has_article & (written < _LEAST_ARTICLE_SHARE * counts)] = -1
        self._by_entity = self._table(entities)
        known = (entities >= 0).nonzero()[0][::-1]
        self._identities = -1 - (name_hashes(self._shown) >> 1)
        self._identities[self._value_of_spelling[known]] = entities[known]

    def _table(self, key_of_spelling: Array) -> tuple[Array, Array]:
        known = (key_of_spelling >= 0).nonzero()[0]
        first = known[best_of_each(key_of_spelling[known], -known)]
        return key_of_spelling[first], self._value_of_spelling[first]

    def names(self, values: Array) -> list[str]:
        return [self._shown[value] for value in values.tolist()]

    def find(self, names: Sequence[str]) -> Array:
        found = lookup(*self._by_entity, self.snapshot.catalogue.find(names), -1)
        for case in (str.upper, str.title, str):
            found = lookup(*self._by_name, name_hashes(list(map(case, names))), found)
        return found

    def identities(self, values: Array) -> Array:
        return self._identities[values]

    def frequencies(self, values: Array) -> Array:
        return self._frequencies[values]

    @cached_property
    def _frequencies(self) -> Array:
        values = []
        for segment in self.snapshot.segments:
            mentions = self.view(segment).mentions
            values.append(mentions.keys[segment.is_live_at(mentions.layer.starts)])
        return np.bincount(joined(values), minlength=self.size + 1)

    def _view(self, segment: Segment) -> SegmentView:
        value_of_key = np.full(len(segment.entity_of_key), -1, np.int32)
        keys = segment.keys_of(self._by_entity[0])
        value_of_key[keys] = lookup(*self._by_entity, segment.entity_of_key[keys], -1)
        # On the page Portland, Maine, or Dune (novel), the subject is the list's Portland or Dune.
        titles = segment.subject_keys[segment.subject_keys >= 0]
        titles = titles[value_of_key[titles] < 0]
        called = segment.keys.written_hashes(titles)
        value_of_key[titles] = lookup(*self._by_name, called, -1)
        stored = stored_view(segment, value_of_key)
        return replace(stored, mentions=self._overlay(segment, stored.mentions))

    def _overlay(self, segment: Segment, stored: Bindable) -> Bindable:
        """The written spellings, laid over the stored mentions of the sentences that matter."""
        layer = segment.mentions
        starts, ends, values = self._written(segment, stored)
        meant = stored.spans_of_key.gather((stored.value_of_key >= 0).nonzero()[0])[1]
        wanted = np.concatenate([starts, layer.starts[meant]])
        sentences = distinct(segment.sentences.last_up_to(wanted))
        first = layer.last_up_to(segment.sentences.starts[sentences] - 1) + 1
        near = ranges(first, layer.last_up_to(segment.sentences.ends[sentences]) + 1 - first)[1]
        overlapped = starts.searchsorted(layer.ends[near]) - 1
        near = near[np.append(ends, 0)[overlapped] <= layer.starts[near]]

        starts = np.concatenate([starts, layer.starts[near]])
        order = starts.argsort(kind="stable")
        starts, ends = starts[order], np.concatenate([ends, layer.ends[near]])[order]
        keys = np.concatenate([values, stored.values(near)])[order]
        keys[keys < 0] = self.size
        is_number = segment.flags_at(starts) & (lx.NUMBER | lx.CURRENCY) != 0
        after, before = find_lists(starts, ends, is_number & (keys == self.size), segment.flags_at)
        by_key = Postings.stored(Postings.grouping("", keys, self.size + 1, len(segment.words)), "")
        spans = Layer.of(starts, ends, len(segment.words))
        values = np.append(np.arange(self.size), -1).astype(np.int32)
        return Bindable(spans, keys.astype(np.int32), values, by_key, stored.cuts, after, before)

    def _written(self, segment: Segment, stored: Bindable) -> tuple[Array, Array, Array]:
        """The longest spellings that cut no name in two: York is not found in New York."""
        hits = self._hits[segment]
        chosen = hits.in_own_case | ~self._needs_own_case[hits.phrases]
        phrases, starts, ends, in_own_case = PhraseHits(*(column[chosen] for column in hits))
        layer = segment.mentions
        opening, closing = layer.last_up_to(starts), layer.last_up_to(ends - 1)
        mention_starts, mention_ends = np.append(layer.starts, 0), np.append(layer.ends, 0)
        cuts_left = (mention_starts[opening] < starts) & (mention_ends[opening] > starts)
        is_mention = (mention_starts[opening] == starts) & (mention_ends[opening] == ends)
        is_one_word = ends - starts == 1
        # A full name may close a longer run of capitals, as in Film Director Ada Venn.
        fits = ~cuts_left | (~is_one_word & (segment.words[starts - 1] & lx.CASE != 0))
        fits &= mention_ends[closing] <= ends
        fits &= is_mention | ~is_one_word | (segment.flags_at(starts) & lx.FUNCTION == 0)
        # Where a link says which listed entity is meant, the link decides.
        linked = is_mention.nonzero()[0]
        is_link = np.isin(
            segment.keys.kinds[stored.keys[opening[linked]]], (kinds.LINK, kinds.PAGE)
        )
        fits[linked[is_link & (stored.values(opening[linked]) >= 0)]] = False

        order = np.lexsort((phrases, ~in_own_case, -ends, starts))
        order = order[fits[order]]
        while len(order):
            overlaps = np.append(False, starts[order[1:]] < ends[order[:-1]])
            if not overlaps.any():
                break
            order = order[~overlaps | np.append(False, overlaps[:-1])]
        return starts[order], ends[order], self._value_of_spelling[phrases[order]]
