"""Makes a commit's catalogue: names and numbers the entities that resolution has found."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from factloom.arrays import Array, joined, numbered
from factloom.index.catalogue import SORTED_BYTES, title_hashes
from factloom.index.census import Census
from factloom.index.keys import FLAG_BITS, IS_SHOUTED
from factloom.index.paging import release, scratch
from factloom.index.resolution import resolve
from factloom.index.segment import KEYS_A_FENCE, Segment
from factloom.index.tally import Tally
from factloom.kernels import kernel
from factloom.mentions import kinds
from factloom.mentions.keys import is_value

_SPELLING_BITS, _USES_BITS = 31, 29
_MOST = np.iinfo(np.int32).max


def catalogue_arrays(
    folder: Path, segments: Sequence[Segment], live: Sequence[Array]
) -> dict[str, Array]:
    """The catalogue's arrays, and under the prefix `N.` those that it adds to segment N."""
    census = Census(folder, segments, live)
    meaning = resolve(census)
    identities, spellings, counts = _named(census)
    order, strings = _ordered(census, spellings)
    arrays = {"entity.strings": strings, "entity.counts": counts.take(order)}
    entity_of_identity = np.full(census.size, -1, np.int32)
    entity_of_identity[identities.take(order)] = np.arange(len(order), dtype=np.int32)
    entity_of_name = entity_of_identity.take(meaning)
    del meaning, identities, spellings, counts, order
    _adopt_unknown_names(census, entity_of_identity, entity_of_name)
    arrays |= _name_arrays(census, entity_of_name)
    return arrays | _key_arrays(census, entity_of_identity, len(strings))


def _named(census: Census) -> tuple[Array, Array, Array]:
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
        spelling = spellings[surfaces[key]]
        if kinds.LINK <= kind[key] <= kinds.TITLE:
            if spellings[titles[titled]] == identities[key]:
                spelling = identities[key]
            titled += 1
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
        spelling, fitness = int(spellings[string]), int(variants[string] & IS_SHOUTED == 0)
        if kinds.LINK <= kind[key] <= kinds.TITLE:
            if spellings[titles[titled]] == identity:
                spelling, fitness = int(identity), 5
            titled += 1
        fitness += 2 * int(names[string] == identity)
        merit = fitness << _USES_BITS | min(int(uses[spelling]), (1 << _USES_BITS) - 1)
        merits[identity] = max(merits[identity], merit << _SPELLING_BITS | spelling)


def _ordered(census: Census, spellings: Array) -> tuple[Array, Array]:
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
        spelling, start = spellings[string], int(offsets[string])
        length = min(int(offsets[string + 1]), len(letters)) - start
        strings[spelling] = first + string
        for at in range(min(length, SORTED_BYTES)):
            initials[spelling, at] = letters[start + at] | 32


def _adopt_unknown_names(census: Census, entity_of_identity: Array, entity_of_name: Array) -> None:
    """A name or title that means no entity finds the one that is most often so called."""
    tally = Tally(census.folder, census.keys + 2 * census.titled_keys, census.size)
    is_unknown = entity_of_name < 0
    for visit in census:
        keys = visit.keys
        for holders, names in (
            (None, visit.names.take(keys.surfaces)),
            (keys.titled, visit.names.take(keys.titles)),
            (keys.titled, visit.spellings.take(keys.titles)),
        ):
            unknown = is_unknown.take(names).nonzero()[0]
            holders = unknown if holders is None else holders[unknown]
            candidates = entity_of_identity.take(visit.identities.take(holders))
            named = (candidates >= 0).nonzero()[0]
            tally.cast(
                names[unknown[named]], _MOST - candidates[named], visit.counts[holders[named]]
            )
    for votes in tally.counted():
        winners = votes.winners(votes.totals)
        entity_of_name[votes.names[winners]] = _MOST - votes.candidates[winners]


def _name_arrays(census: Census, entity_of_name: Array) -> dict[str, Array]:
    """What a typed name finds. A title is listed only where its name would find another entity."""
    hashes, titles, pages = np.full(census.size, -1), [], []
    for visit in census:
        keys, strings = visit.keys, visit.keys.titles
        hashes[visit.names] = keys.name_hashes
        own, by_name = (
            entity_of_name.take(numbers.take(strings)) for numbers in (visit.spellings, visit.names)
        )
        differs = ((own != by_name) & (own >= 0)).nonzero()[0]
        variants = keys.variants[strings[differs]] >> FLAG_BITS
        titles.append(title_hashes(keys.name_hashes[strings[differs]], variants))
        pages.append(own[differs])
    known = ((hashes >= 0) & (entity_of_name >= 0)).nonzero()[0]
    listed = numbered(joined(titles))[1]
    return {
        "name.hashes": hashes.take(known),
        "name.entities": entity_of_name.take(known),
        "title.hashes": joined(titles)[listed],
        "title.entities": joined(pages)[listed],
    }


def _key_arrays(census: Census, entity_of_identity: Array, count: int) -> dict[str, Array]:
    """Each segment's entities by key and keys by entity, and what keys tell of their entities."""
    # Both end in a spare place, for the keys that name nothing.
    kind, years = np.full(count + 1, kinds.NAME, np.uint8), np.full(count + 1, -1, np.int32)
    arrays: dict[str, Array] = {}
    free = scratch(census.folder, 2 * census.keys + census.segments, np.int32)
    for number, visit in enumerate(census):
        keys = visit.keys
        entity_of_key, by_entity, free = np.split(free, [len(keys) + 1, 2 * len(keys) + 1])
        entities, entity_of_key[-1] = entity_of_key[:-1], -1
        entities[:] = entity_of_identity.take(visit.identities)
        values = is_value(keys.kinds).nonzero()[0]
        np.maximum.at(kind, entities[values], keys.kinds[values])
        np.maximum.at(years, entities[keys.of_kind(kinds.DATE)], entity_of_key[keys.years])
        own_years = entities[keys.of_kind(kinds.YEAR)]
        years[own_years] = own_years

        ordered = np.left_shift(entities, 32, dtype=np.int64)
        ordered |= np.arange(len(keys), dtype=np.int32)
        ordered.sort()
        by_entity[:] = ordered
        arrays |= {
            f"{number}.entity_of_key": entity_of_key,
            f"{number}.keys_by_entity": by_entity,
            f"{number}.fences": (ordered[::KEYS_A_FENCE] >> 32).astype(np.int32),
            f"{number}.is_live": visit.is_live,
        }
        release([free])
    dated = (years[:-1] >= 0).nonzero()[0].astype(np.int32)
    kind[dated[years[dated] == dated]] = kinds.YEAR
    return arrays | {
        "entity.kinds": kind[:-1],
        "dated.entities": dated,
        "dated.years": years[dated],
    }
