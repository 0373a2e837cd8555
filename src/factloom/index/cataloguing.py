"""Makes a commit's catalogue: the entities that resolution finds, by key and by typed name."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from factloom.arrays import Array, joined, numbered
from factloom.index.catalogue import title_hashes
from factloom.index.census import Census
from factloom.index.entity_keys import entity_key_arrays
from factloom.index.keys import FLAG_BITS
from factloom.index.naming import named, ordered
from factloom.index.paging import release, scratch
from factloom.index.resolution import resolve
from factloom.index.segment import Segment
from factloom.index.tally import Tally
from factloom.mentions import kinds
from factloom.mentions.keys import is_value

_MOST = np.iinfo(np.int32).max  # candidates count down from it, so that a tie goes to the first


def catalogue_arrays(
    folder: Path, segments: Sequence[Segment], live: Sequence[Array]
) -> dict[str, Array]:
    """The catalogue's arrays, and under the prefix `N.` those that it adds to segment N."""
    census = Census(folder, segments, live)
    meaning = resolve(census)
    identities, spellings, counts = named(census)
    order, strings = ordered(census, spellings)
    arrays = {"entity.strings": strings, "entity.counts": counts.take(order)}
    entity_of_identity = np.full(census.size, -1, np.int32)
    entity_of_identity[identities.take(order)] = np.arange(len(order), dtype=np.int32)
    entity_of_name = entity_of_identity.take(meaning)
    del meaning, identities, spellings, counts, order
    _adopt_unknown_names(census, entity_of_identity, entity_of_name)
    arrays |= _name_arrays(census, entity_of_name)
    return arrays | _key_arrays(census, entity_of_identity, len(strings))


def _adopt_unknown_names(census: Census, entity_of_identity: Array, entity_of_name: Array) -> None:
    """A name or title that means no entity finds the one that is most often so called."""
    tally = Tally(census.folder, census.size)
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
            used = (candidates >= 0).nonzero()[0]
            tally.cast(names[unknown[used]], _MOST - candidates[used], visit.counts[holders[used]])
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

        own = entity_key_arrays(entity_of_key, by_entity) | {"is_live": visit.is_live}
        arrays |= {f"{number}.{name}": array for name, array in own.items()}
        release([free])
    dated = (years[:-1] >= 0).nonzero()[0].astype(np.int32)
    kind[dated[years[dated] == dated]] = kinds.YEAR
    return arrays | {
        "entity.kinds": kind[:-1],
        "dated.entities": dated,
        "dated.years": years[dated],
    }
