"""Makes a commit's catalogue: names and numbers the entities that resolution has found."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from factloom.arrays import Array, joined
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
    identities, strings = _ordered(census, *_named(census))
    entity_of_identity = np.full(census.size, -1, np.int32)
    entity_of_identity[identities] = np.arange(len(strings), dtype=np.int32)
    del identities
    return {
        "entity.strings": strings,
        **_name_arrays(census, entity_of_identity, entity_of_identity.take(meaning)),
        **_entity_arrays(census, entity_of_identity, len(strings)),
    }


def _named(census: Census) -> tuple[Array, Array]:
    """Each entity's identity, and its name: its page's title, or its usual spelling."""
    uses, merits = census.table(), census.table(np.int64)
    for visit in census:
        keys = *visit.columns, visit.keys.titles, visit.identities
        _count_spellings.sized(census.work)(*keys, visit.spellings, uses)
    for visit in census:
        _compare_spellings.sized(census.work)(
            *(visit.keys.kinds, visit.keys.surfaces, visit.keys.titles, visit.identities),
            *(visit.spellings, visit.names, visit.keys.variants, uses, merits),
        )
    merits[0] = 0
    identities = (merits > 0).nonzero()[0]
    return identities.astype(np.int32), merits.take(identities).astype(np.int32) & _MOST


@kernel
def _count_spellings(
    kind: Array,
    surfaces: Array,
    counts: Array,
    titles: Array,
    identities: Array,
    spellings: Array,
    uses: Array,
) -> None:
    titled = 0
    for key in range(len(kind)):
        spelling = spellings[surfaces[key]]
        if kinds.LINK <= kind[key] <= kinds.TITLE:
            if spellings[titles[titled]] == identities[key]:
                spelling = identities[key]
            titled += 1
        uses[spelling] += counts[key] * (identities[key] > 0)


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


def _ordered(census: Census, identities: Array, spellings: Array) -> tuple[Array, Array]:
    """The identities in the order of their names' first bytes, and the string of each name."""
    strings = census.table(np.int32 if census.strings <= _MOST else np.int64)
    initials = census.table(np.uint8, SORTED_BYTES)
    for visit in census:
        letters = visit.segment.strings.bytes
        _note_strings.sized(census.work)(
            letters.offsets, letters.values, visit.spellings, visit.first_string, strings, initials
        )
    strings, halves = strings.take(spellings), initials.view(">u4").take(spellings, axis=0)
    del initials
    # Sorting values, by the last bytes and then by the first, is faster than sorting indexes.
    ranked = np.empty((len(spellings), 2), "<u4")
    places = order = np.arange(len(spellings), dtype=np.uint32)
    for half in halves.T[::-1]:
        ranked[:, 0], ranked[:, 1] = places, half[order]
        ranked.view("<u8").ravel().sort()
        order = order[ranked[:, 0]]
    return identities[order], strings[order]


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


def _name_arrays(census: Census, entity_of_identity: Array, entities: Array) -> dict[str, Array]:
    """What a typed name finds: its meaning in the text, else the entity most often so called.

    `entities` comes with the first. A title is listed only where its name would find another.
    """
    tally = Tally(census.folder, census.keys + 2 * census.titled_keys, census.size)
    for visit in census:
        keys = visit.keys
        for holders, names, strings in (
            (None, visit.names, keys.surfaces),
            (keys.titled, visit.names, keys.titles),
            (keys.titled, visit.spellings, keys.titles),
        ):
            unknown = (entities.take(names) < 0).take(strings).nonzero()[0]
            holders = unknown if holders is None else holders[unknown]
            candidates = entity_of_identity[visit.identities[holders]]
            ballots = names[strings[unknown]], _MOST - candidates, visit.counts[holders]
            tally.cast(*(column[candidates >= 0] for column in ballots))
    for votes in tally.counted():
        winners = votes.winners(votes.totals)
        entities[votes.names[winners]] = _MOST - votes.candidates[winners]

    hashes, titles, pages = np.full(census.size, -1), [], []
    for visit in census:
        keys, strings = visit.keys, visit.keys.titles
        hashes[visit.names] = keys.name_hashes
        own, by_name = (entities[by[strings]] for by in (visit.spellings, visit.names))
        differs = (own != by_name) & (own >= 0)
        variants = keys.variants[strings[differs]] >> FLAG_BITS
        own_titles, firsts = np.unique(
            title_hashes(keys.name_hashes[strings[differs]], variants), return_index=True
        )
        titles.append(own_titles)
        pages.append(own[differs][firsts])
    is_known = (hashes >= 0) & (entities >= 0)
    ordered_titles, firsts = np.unique(joined(titles), return_index=True)
    return {
        "name.hashes": hashes[is_known],
        "name.entities": entities[is_known],
        "title.hashes": ordered_titles,
        "title.entities": joined(pages)[firsts],
    }


def _entity_arrays(census: Census, entity_of_identity: Array, count: int) -> dict[str, Array]:
    """Tables by entity end in a spare place, for the keys that name nothing."""
    kind, counts = np.full(count + 1, kinds.NAME, np.uint8), np.zeros(count + 1, np.int32)
    years = np.full(count + 1, -1, np.int32)
    arrays: dict[str, Array] = {}
    free = scratch(census.folder, 2 * census.keys + census.segments, np.int32)
    for number, visit in enumerate(census):
        keys = visit.keys
        entity_of_key, by_entity, free = np.split(free, [len(keys) + 1, 2 * len(keys) + 1])
        entities, entity_of_key[-1] = entity_of_key[:-1], -1
        entities[:] = entity_of_identity.take(visit.identities)
        np.add.at(counts, entities, visit.counts)
        values = is_value(keys.kinds).nonzero()[0]
        np.maximum.at(kind, entities[values], keys.kinds[values])
        np.maximum.at(years, entities[keys.of_kind(kinds.DATE)], entity_of_key[keys.years])
        own_years = entities[keys.of_kind(kinds.YEAR)]
        years[own_years] = own_years

        ordered = entities.astype(np.int64) << 32 | np.arange(len(keys))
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
        "entity.counts": counts[:-1],
        "dated.entities": dated,
        "dated.years": years[dated],
    }
