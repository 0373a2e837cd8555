"""Chooses each entity's name, and puts the entities in the order of their names."""

import numpy as np

from factloom.arrays import Array
from factloom.index.catalogue import SORTED_BYTES
from factloom.index.census import Census
from factloom.index.keys import IS_SHOUTED
from factloom.kernels import kernel, kernel_helper
from factloom.mentions import kinds

_SPELLING_BITS, _USES_BITS = 31, 29
_MOST = np.iinfo(np.int32).max
_TITLE_FITNESS, _OWN_NAME_FITNESS = 5, 2  # a spelling that is not in capitals gains 1


def named(census: Census) -> tuple[Array, Array, Array]:
    """Each entity's identity, name and uses. A name is its page's title, or its usual spelling."""
    uses, counts, merits = census.table(), census.table(), census.table(np.int64)
    for visit in census:
        keys = *visit.columns, visit.keys.titles, visit.identities
        _count_spellings.sized(census.work)(*keys, visit.spellings, uses, counts)
    for visit in census:
        _compare_spellings.sized(census.work)(
            *(visit.keys.kinds, visit.keys.surfaces, visit.keys.titles, visit.identities),
            *(visit.spellings, visit.names, visit.keys.variants, uses, merits),
        )
    del uses
    counts[0] = 0
    identities = (counts > 0).nonzero()[0].astype(np.int32)
    spellings = (merits.astype(np.int32) & _MOST).take(identities)
    return identities, spellings, counts.take(identities)


@kernel_helper
def _is_own_title(
    kind: int, identity: int, titles: Array, place: int, spellings: Array
) -> tuple[int, bool]:
    """The place of the next key's title, and whether this key's title is its entity's page."""
    if kinds.LINK <= kind <= kinds.TITLE:
        return place + 1, spellings[titles[place]] == identity
    return place, False


@kernel
def _count_spellings(
    kind: Array,
    surfaces: Array,
    counts: Array,
    titles: Array,
    identities: Array,
    spellings: Array,
    uses: Array,
    entity_uses: Array,
) -> None:
    titled = 0
    for key in range(len(kind)):
        titled, by_title = _is_own_title(kind[key], identities[key], titles, titled, spellings)
        spelling = identities[key] if by_title else spellings[surfaces[key]]
        uses[spelling] += counts[key] * (identities[key] > 0)
        entity_uses[identities[key]] += counts[key]


@kernel
def _compare_spellings(
    kind: Array,
    surfaces: Array,
    titles: Array,
    identities: Array,
    spellings: Array,
    names: Array,
    variants: Array,
    uses: Array,
    merits: Array,
) -> None:
    """An entity's merit packs its best spelling's fitness, uses and number."""
    titled = 0
    for key in range(len(kind)):
        string, identity = surfaces[key], identities[key]
        titled, by_title = _is_own_title(kind[key], identity, titles, titled, spellings)
        spelling = int(identity if by_title else spellings[string])
        fitness = _TITLE_FITNESS if by_title else int(variants[string] & IS_SHOUTED == 0)
        fitness += _OWN_NAME_FITNESS * int(names[string] == identity)
        merit = fitness << _USES_BITS | min(int(uses[spelling]), (1 << _USES_BITS) - 1)
        merits[identity] = max(merits[identity], merit << _SPELLING_BITS | spelling)


def ordered(census: Census, spellings: Array) -> tuple[Array, Array]:
    """The order of the spellings by their first bytes, and in that order a string of each."""
    strings = census.table(np.int32 if census.strings <= _MOST else np.int64)
    initials = census.table(np.uint8, SORTED_BYTES)
    for visit in census:
        letters = visit.segment.strings.bytes
        _note_strings.sized(census.work)(
            letters.offsets, letters.values, visit.spellings, visit.first_string, strings, initials
        )
    strings = strings.take(spellings)
    # Sorting values, by the last bytes and then by the first, is faster than sorting indexes.
    ranked = initials.view(">u8").take(spellings).astype("<u8")
    del initials
    places, letters = ranked.view("<u4").reshape(-1, 2).T
    first_letters, letters[:] = letters.copy(), places
    places[:] = np.arange(len(ranked), dtype=np.int32)
    ranked.sort()
    order = places.astype(np.int32)
    letters[:], places[:] = first_letters.take(order), np.arange(len(ranked), dtype=np.int32)
    ranked.sort()
    order = order.take(places)
    return order, strings.take(order)


@kernel
def _note_strings(
    offsets: Array, letters: Array, spellings: Array, first: int, strings: Array, initials: Array
) -> None:
    """By spelling: a string that holds it, and its first bytes without case."""
    for string in range(min(len(spellings), len(offsets) - 1)):
        spelling, start = spellings[string], max(int(offsets[string]), 0)
        length = min(int(offsets[string + 1]), len(letters)) - start
        strings[spelling] = first + string
        for at in range(min(length, SORTED_BYTES)):
            initials[spelling, at] = letters[start + at] | 32
