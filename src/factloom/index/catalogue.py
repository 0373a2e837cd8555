"""The entities of a whole index: their names, kinds and counts. Each commit rebuilds it."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from factloom.arrays import Array, Groups, lookup, mixed, offsets_of
from factloom.index.damage import naming_damage
from factloom.index.keys import variants_of
from factloom.index.segment import Segment
from factloom.text.names import amount_identity, date_identity, name_hashes, unqualified
from factloom.text.tokens import string_hashes

SORTED_BYTES = 8  # of their names, by which entities are ordered
_NEAR_ENOUGH = 60  # of 100, in edit similarity


class Catalogue:
    """Entities are numbered in the order of their names, so ties never depend on batches."""

    def __init__(self, arrays: Mapping[str, Array], segments: Sequence[Segment]) -> None:
        self._arrays, self._segments = arrays, segments
        self.kinds, self.counts = arrays["entity.kinds"], arrays["entity.counts"]
        self._first_strings = offsets_of([len(segment.strings) for segment in segments])

    def __len__(self) -> int:
        return len(self.kinds)

    @cached_property
    def year_of(self) -> Array:
        """The year that an entity is or falls in, or -1."""
        years = np.full(len(self), -1, np.int32)
        years[self._arrays["dated.entities"]] = self._arrays["dated.years"]
        return years

    @naming_damage
    def names(self, entities: Array) -> list[str]:
        homes, places = (column.tolist() for column in self._strings(entities))
        return [self._segments[s].strings[at] for s, at in zip(homes, places, strict=True)]

    def name_hashes(self, entities: Array) -> Array:
        (homes, places), hashes = self._strings(entities), np.zeros(len(entities), np.int64)
        groups = Groups.of(homes)
        for group, home in enumerate(homes[groups.first_items()].tolist()):
            hashes[groups[group]] = self._segments[home].keys.name_hashes[places[groups[group]]]
        return hashes

    def find(self, names: Sequence[str], *, any_case: bool = True) -> Array:
        """The entity that each name or value stands for, or -1."""
        names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in names]
        loose = name_hashes(names)
        attempts = [
            ("name", string_hashes([_value_identity(name) for name in names])),
            ("title", title_hashes(loose, variants_of(string_hashes(names), loose))),
            ("name", loose),
        ]
        for case in (str.title, str.upper) if any_case else ():
            attempts.append(("name", name_hashes(list(map(case, names)))))
        found = np.full(len(names), -1)
        for table, attempt in reversed(attempts):
            hashes, entities = self._arrays[f"{table}.hashes"], self._arrays[f"{table}.entities"]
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

    def _strings(self, entities: Array) -> tuple[Array, Array]:
        """The segment that holds each name, and its place there."""
        strings = self._arrays["entity.strings"][entities]
        homes = self._first_strings.searchsorted(strings, "right") - 1
        return homes, strings - self._first_strings[homes]

    @cached_property
    def _all_names(self) -> list[str]:
        return self.names(np.arange(len(self)))


def title_hashes(names: Array, variants: Array) -> Array:
    return mixed(names, variants)


def _value_identity(name: str) -> str:
    if not any(map(str.isdigit, name)):
        return name
    return (len(name.split()) <= 4 and date_identity(name)) or amount_identity(name)
