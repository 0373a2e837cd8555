"""The entities of a whole index: their names, kinds and counts. Each commit rebuilds it."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from factloom.arrays import Array, Groups, best_of_each, joined, lookup, numbered, offsets_of
from factloom.index.damage import naming_damage
from factloom.index.resolution import KeyTable, gather_keys, resolve
from factloom.index.segment import Segment
from factloom.mentions import kinds
from factloom.mentions.keys import is_value
from factloom.text.names import amount_identity, date_identity, name_hashes, unqualified
from factloom.text.tokens import string_hashes

_SORTED_BYTES = 8
_NEAR_ENOUGH = 60  # of 100, in edit similarity


class Catalogue:
    """Entities are numbered in the order of their names, so ties never depend on batches."""

    def __init__(self, arrays: Mapping[str, Array], segments: Sequence[Segment]) -> None:
        self._arrays, self._segments = arrays, segments
        self.kinds, self.counts = arrays["entity.kinds"], arrays["entity.counts"]
        self.year_of = arrays["entity.years"]  # the year that an entity is or falls in, or -1

    def __len__(self) -> int:
        return len(self.kinds)

    @naming_damage
    def names(self, entities: Array) -> list[str]:
        segments = self._arrays["entity.segments"][entities].tolist()
        places = self._arrays["entity.strings"][entities].tolist()
        return [self._segments[s].strings[at] for s, at in zip(segments, places, strict=True)]

    def name_hashes(self, entities: Array) -> Array:
        homes = self._arrays["entity.segments"][entities]
        places = self._arrays["entity.strings"][entities]
        hashes = np.zeros(len(entities), np.int64)
        for number, segment in enumerate(self._segments):
            hashes[homes == number] = segment.arrays["string.name_hashes"][places[homes == number]]
        return hashes

    def find(self, names: Sequence[str], *, any_case: bool = True) -> Array:
        """The entity that each name or value stands for, or -1."""
        names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in names]
        attempts = [
            string_hashes([_value_identity(name) for name in names]),
            string_hashes(names),
            name_hashes(names),
        ]
        if any_case:
            attempts += [name_hashes(list(map(case, names))) for case in (str.title, str.upper)]
        hashes, entities = self._arrays["spelling.hashes"], self._arrays["spelling.entities"]
        found = np.full(len(names), -1)
        for attempt in reversed(attempts):
            found = lookup(hashes, entities, attempt, found)
        return found

    def nearest(self, name: str, count: int = 3) -> list[str]:
        """The known names that are spelled most like this one."""
        from rapidfuzz import fuzz, process

        near = process.extract(
            unqualified(name),
            self._all_names,
            scorer=fuzz.ratio,
            processor=str.casefold,
            limit=10 * count,
            score_cutoff=_NEAR_ENOUGH,
        )
        near.sort(key=lambda found: -found[1] - np.log(self.counts[found[2]] + 1))
        return [found[0] for found in near[:count]]

    def suggestion(self, name: str) -> str:
        """A sentence to append to a message about an unknown name, or nothing."""
        nearest = self.nearest(name)
        return f" The nearest names are: {'; '.join(nearest)}." if nearest else ""

    @cached_property
    def _all_names(self) -> list[str]:
        return self.names(np.arange(len(self)))


def _value_identity(name: str) -> str:
    if not any(map(str.isdigit, name)):
        return name
    return (len(name.split()) <= 4 and date_identity(name)) or amount_identity(name)


def catalogue_arrays(segments: Sequence[Segment], live: Sequence[Array]) -> dict[str, Array]:
    """The catalogue's arrays, and under the prefix `N.` those that it adds to segment N."""
    keys = gather_keys(segments, live)
    identities, meaning = resolve(keys)
    key_offsets = offsets_of([len(segment.key_kinds) for segment in segments])
    naming_keys, by_title = _naming_keys(keys, identities, segments)
    homes = key_offsets.searchsorted(naming_keys, "right") - 1
    places, initials = np.zeros(len(homes), np.int32), np.zeros(len(homes), np.uint64)
    for number, segment in enumerate(segments):
        own = (homes == number).nonzero()[0]
        local = naming_keys[own] - key_offsets[number]
        titles, surfaces = segment.arrays["key.targets"], segment.arrays["key.surfaces"]
        places[own] = np.where(by_title[own], titles[local], surfaces[local])
        initials[own] = _initials(segment, places[own])
    order = initials.argsort(kind="stable")
    naming_keys, count = naming_keys[order], len(order)

    entity_of_spelling = np.full(len(keys.spelling_hashes), -1, np.int32)
    entity_of_spelling[identities[naming_keys]] = np.arange(count)
    entity_of_key = entity_of_spelling[identities]
    kind = keys.kinds[naming_keys]
    kind[entity_of_key[(keys.kinds == kinds.YEAR) & (entity_of_key >= 0)]] = kinds.YEAR
    arrays: dict[str, Array] = {
        "entity.kinds": np.where(is_value(kind), kind, kinds.NAME).astype(np.uint8),
        "entity.counts": np.bincount(entity_of_key + 1, keys.counts, count + 1)[1:].astype(
            np.int64
        ),
        "entity.segments": homes[order].astype(np.int32),
        "entity.strings": places[order],
        **_spelling_arrays(keys, entity_of_key, entity_of_spelling[meaning]),
    }
    years = np.where(kind == kinds.YEAR, np.arange(count), -1).astype(np.int32)
    for number, segment in enumerate(segments):
        own = entity_of_key[key_offsets[number] : key_offsets[number + 1]]
        _note_years_of_dates(segment, own, years)
        by_entity = Groups.of(own + 1).values.astype(np.int32)
        arrays[f"{number}.entity_of_key"] = np.append(own, np.int32(-1))
        arrays[f"{number}.keys_by_entity"] = by_entity
        arrays[f"{number}.ordered_entities"] = own[by_entity]
        arrays[f"{number}.is_live"] = live[number]
    return arrays | {"entity.years": years}


def _naming_keys(
    keys: KeyTable, identities: Array, segments: Sequence[Segment]
) -> tuple[Array, Array]:
    """For each entity, the key that holds its name: its page's title, or its usual spelling."""
    chosen = identities.nonzero()[0]
    entities = identities[chosen]
    by_title = (keys.targets[chosen] == entities) & (keys.kinds[chosen] != kinds.OPENER)
    is_own_name = keys.names[chosen] == entities
    spellings = np.where(by_title, entities, keys.surfaces[chosen])
    uses = np.bincount(spellings, keys.counts[chosen], len(keys.spelling_hashes))[spellings]
    is_shouted = joined([s.arrays["string.is_shouted"][s.arrays["key.surfaces"]] for s in segments])
    fitness = 4 * by_title + 2 * is_own_name + (by_title | ~is_shouted[chosen].astype(bool))
    best = best_of_each(entities, (fitness << 40) + uses.astype(np.int64), spellings)
    return chosen[best], by_title[best]


def _initials(segment: Segment, places: Array) -> Array:
    """The first bytes of each string, without case, as a number that sorts as they do."""
    strings, step = segment.strings.bytes, np.arange(_SORTED_BYTES)
    letters = strings.values.take(strings.offsets[places][:, None] + step, mode="clip") | 32
    letters[step >= strings.lengths(places)[:, None]] = 0
    return letters.view(">u8")[:, 0]


def _spelling_arrays(keys: KeyTable, entity_of_key: Array, by_meaning: Array) -> dict[str, Array]:
    """What a typed name finds: its meaning in the text, else the entity most often so called."""
    used = (entity_of_key >= 0).nonzero()[0]
    titled = used[(keys.targets[used] > 0) & (keys.kinds[used] != kinds.OPENER)]
    spellings = np.concatenate([keys.names[used], keys.target_names[titled], keys.targets[titled]])
    holders = np.concatenate([used, titled, titled])
    is_open = by_meaning[spellings] < 0
    spellings, holders = spellings[is_open], holders[is_open]
    candidates = entity_of_key[holders].astype(np.int64)
    pair, _ = numbered(spellings << 32 | candidates)
    best = best_of_each(spellings, np.bincount(pair, keys.counts[holders])[pair], -candidates)
    entities = by_meaning.copy()
    entities[spellings[best]] = candidates[best]
    known = entities >= 0
    return {"spelling.hashes": keys.spelling_hashes[known], "spelling.entities": entities[known]}


def _note_years_of_dates(segment: Segment, entity_of_key: Array, years: Array) -> None:
    in_dates = (segment.arrays["part.cuts"] == kinds.IN_DATE).nonzero()[0]
    wholes = segment.mentions.last_up_to(segment.parts.starts[in_dates])
    dates, year = (
        entity_of_key[segment.mention_keys[wholes]],
        entity_of_key[segment.part_keys[in_dates]],
    )
    years[dates[dates >= 0]] = year[dates >= 0]
