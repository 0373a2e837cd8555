"""Decides which entity each key stands for, from counts over all the live documents.

The counts add up across segments, and every tie goes by a hash of the names, so the outcome does
not depend on how the corpus was cut into batches. Each step visits one segment at a time, and
keeps only tables by name.
"""

from typing import NamedTuple

import numpy as np

from factloom.arrays import NONE, Array, distinct, lookup
from factloom.index.census import Census, Visit
from factloom.index.keys import HAS_ARTICLE
from factloom.index.liveness import LiveCounts
from factloom.index.tally import Tally
from factloom.kernels import kernel
from factloom.mentions import kinds

_COUNTED_KINDS = 3  # NAME, OPENER and SHORT
_REDIRECT_HOPS = 4
_LEAST_ANCHOR_SHARE = 0.15  # of a name's uses; a stray link does not capture a common name
_LEAST_CAPITAL_SHARE = 0.2  # capitalised in mid-sentence, against in lower case
_LEAST_SHORTENINGS = 5
_CLEAR_MAJORITY = 0.7
_OWN_TITLE = 1 << 32  # added to a page's votes each time that the name is its title


class _Titled(NamedTuple):
    """A segment's links and titles that are in use."""

    keys: Array
    kinds: Array
    titles: Array  # strings
    names: Array  # the surface, up to case, accents and punctuation
    title_names: Array
    pages: Array


def resolve(census: Census) -> Array:
    """Fills in each key's identity, or 0. Returns the identity that each bare name stands for."""
    resolver = _Resolver(census)
    resolver.count_uses()
    resolver.elect_pages()
    resolver.count_lower_case()
    shortenings = Tally(census.folder, census.size)
    for visit in census:
        resolver.identify(visit)
        resolver.lengthen(visit, shortenings)
    resolver.adopt_usual_long_forms(shortenings)
    return resolver.meaning


class _Resolver:
    def __init__(self, census: Census) -> None:
        self._census, self._redirects = census, _redirects(census)
        self._uses = census.table(np.int32, _COUNTED_KINDS)
        self._plain_uses, self._opening_uses, self._short_uses = (
            self._uses[:, kind] for kind in (kinds.NAME, kinds.OPENER, kinds.SHORT)
        )
        self._is_titled, self._is_wiki_page = census.table(np.bool_), census.table(np.bool_)
        self._first_words = self._lower_counts = NONE
        self.meaning = np.arange(census.size, dtype=np.int32)

    def count_uses(self) -> None:
        for visit in self._census:
            _count_uses.sized(self._census.work)(*visit.columns, visit.names, self._uses)
            titled = self._titled(visit)
            self._is_wiki_page[titled.pages[titled.kinds != kinds.TITLE]] = True
            self._is_titled[titled.names[titled.kinds == kinds.TITLE]] = True

    def elect_pages(self) -> None:
        """A name means the page that it titles or most often links to, or else itself."""
        tally = Tally(self._census.folder, self._census.size)
        for visit in self._census:
            titled = self._titled(visit)
            has_page = ~self._is_namesake(titled)
            counts = visit.counts.take(titled.keys)
            # The title The American has no more claim on the name American than a link would have.
            claims = np.where(visit.keys.variants[titled.titles] & HAS_ARTICLE, 0, _OWN_TITLE)
            tally.cast(
                *(own[has_page] for own in (titled.title_names, titled.pages, counts + claims))
            )
            is_anchor = (titled.kinds == kinds.LINK) & (titled.names != titled.title_names)
            tally.cast(titled.names[is_anchor], titled.pages[is_anchor], counts[is_anchor])
        for votes in tally.counted():
            counts, is_own_title = votes.totals % _OWN_TITLE, votes.totals >= _OWN_TITLE
            stands = is_own_title | (counts >= _LEAST_ANCHOR_SHARE * self._plain_uses[votes.names])
            winners = votes.winners(stands * (2 * counts + is_own_title))
            winners = winners[stands[winners]]
            names, pages = votes.names[winners], votes.candidates[winners]
            self.meaning[names] = pages
            self._is_titled[names[pages != names]] = True

    def count_lower_case(self) -> None:
        """How often each word that opens a doubtful name occurs in lower case."""
        words = NONE
        for visit in self._census:
            own = visit.keys.first_words[self._untitled_openers(visit)]
            words = distinct(np.concatenate([words, own]))
        self._first_words, self._lower_counts = words, np.zeros(len(words), np.int64)
        for visit in self._census:
            self._lower_counts += LiveCounts(visit.segment, visit.is_live).in_lower_case(words)

    def _untitled_openers(self, visit: Visit) -> Array:
        """Places among the openers."""
        openers = visit.keys.of_kind(kinds.OPENER)
        is_used = visit.counts.take(openers) > 0
        return (is_used & ~self._is_titled.take(visit.names_of(openers))).nonzero()[0]

    def identify(self, visit: Visit) -> None:
        identities = visit.identities
        _by_name.sized(self._census.work)(*visit.columns, visit.names, self.meaning, identities)
        titled = self._titled(visit)
        has_page = ~self._is_namesake(titled) | self._is_wiki_page[identities[titled.keys]]
        identities[titled.keys[has_page]] = titled.pages[has_page]
        self._doubt_openers(visit)

    def _doubt_openers(self, visit: Visit) -> None:
        untitled = self._untitled_openers(visit)
        openers, rests = visit.keys.of_kind(kinds.OPENER)[untitled], visit.keys.rests[untitled]
        names, words = visit.names_of(openers), visit.keys.first_words[untitled]
        sure_uses = self._plain_uses[names] + self._short_uses[names]
        lower_counts = lookup(self._first_words, self._lower_counts, words, 0)
        is_doubtful = sure_uses < _LEAST_CAPITAL_SHARE * lower_counts
        visit.identities[openers[is_doubtful & (rests < 0)]] = 0
        rest = visit.names[rests]  # Actor Ada Venn is Ada Venn, if she is better known that way
        is_prefixed = is_doubtful & (rests >= 0) & (sure_uses == 0)
        is_prefixed &= self._is_titled[rest] | (self._plain_uses[rest] >= self._opening_uses[names])
        visit.identities[openers[is_prefixed]] = self.meaning[rest[is_prefixed]]

    def lengthen(self, visit: Visit, shortenings: Tally) -> None:
        """Venn is the Ada Venn before it. Mexico, which mostly stands alone, is not New Mexico."""
        shorts = visit.keys.of_kind(kinds.SHORT)
        names, long_forms = visit.names_of(shorts), visit.identities[visit.keys.referents]
        counts, is_titled = visit.counts[shorts], self._is_titled[names]
        needed = self._free_uses(names) * np.where(is_titled, 2.0, 0.5) + is_titled
        is_short = (self._short_uses[names] >= needed) & (long_forms > 0) & (counts > 0)
        visit.identities[shorts[is_short]] = long_forms[is_short]
        may_be_usual = is_short & ~is_titled & (self._short_uses[names] >= _LEAST_SHORTENINGS)
        shortenings.cast(names[may_be_usual], long_forms[may_be_usual], counts[may_be_usual])

    def adopt_usual_long_forms(self, shortenings: Tally) -> None:
        """A name that is nearly always short for one entity stands for it in other documents."""
        is_adopted = self._census.table(np.bool_)
        for names, long_forms, counts in shortenings.counted():
            least = np.maximum(_CLEAR_MAJORITY * self._short_uses[names], self._free_uses(names))
            is_usual = counts >= np.maximum(least, _LEAST_SHORTENINGS)
            self.meaning[names[is_usual]], is_adopted[names[is_usual]] = long_forms[is_usual], True
        for visit in self._census:
            keys = is_adopted.take(visit.identities).nonzero()[0]
            visit.identities[keys] = self.meaning[visit.identities[keys]]

    def _free_uses(self, names: Array) -> Array:
        return self._plain_uses[names] + self._opening_uses[names]

    def _titled(self, visit: Visit) -> _Titled:
        used = (visit.counts.take(visit.keys.titled) > 0).nonzero()[0]
        keys, titles = visit.keys.titled.take(used), visit.keys.titles.take(used)
        pages = self._redirects.take(visit.spellings.take(titles))
        names = visit.names_of(keys), visit.names.take(titles)
        return _Titled(keys, visit.keys.kinds.take(keys), titles, *names, pages)

    def _is_namesake(self, titled: _Titled) -> Array:
        """Text with no links cannot tell one Springfield from another, so they are one name."""
        is_qualified = (titled.kinds == kinds.TITLE) & (titled.names != titled.title_names)
        return is_qualified & ~self._is_wiki_page[titled.pages]


def _redirects(census: Census) -> Array:
    """By spelling: the page that a title leads to, itself by default."""
    redirects = census.table()
    for visit in census:
        targets = visit.segment.arrays["document.redirect_keys"]
        documents = ((targets >= 0) & visit.is_live).nonzero()[0]
        titles, pages = (
            visit.spellings[visit.keys.titles_of(keys[documents])]
            for keys in (visit.segment.subject_keys, targets)
        )
        np.maximum.at(redirects, titles, pages)
    titles, ends = (redirects > 0).nonzero()[0], np.arange(census.size, dtype=np.int32)
    pages = ends[titles] = redirects[titles]
    for _ in range(_REDIRECT_HOPS - 1):
        pages = ends[pages]
    ends[titles] = pages
    return ends


@kernel
def _count_uses(kind: Array, surfaces: Array, counts: Array, names: Array, uses: Array) -> None:
    for key in range(len(kind)):
        is_counted = int(kind[key] < _COUNTED_KINDS)  # a branch would be hard to predict
        uses[names[surfaces[key]], kind[key] * is_counted] += counts[key] * is_counted


@kernel
def _by_name(
    kind: Array, surfaces: Array, counts: Array, names: Array, meaning: Array, identities: Array
) -> None:
    """A value is itself, and any other key in use is at first what its name means."""
    for key in range(len(kind)):
        name = names[surfaces[key]]
        meant = meaning[name]
        identities[key] = (name if kind[key] >= kinds.NUMBER else meant) * (counts[key] > 0)
