"""A segment's keys as they are stored: each distinct thing that its documents say of a mention."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from factloom.arrays import Array, Ragged, lookup, offsets_of, run_starts
from factloom.index.strings import ragged_arrays
from factloom.kernels import kernel
from factloom.mentions import kinds
from factloom.mentions.keys import Spellings

# The low bits of a string's variant. The others tell it from other spellings of the same name.
IS_NO_TITLE, IS_SHOUTED, HAS_ARTICLE = 1, 2, 4
FLAG_BITS = 3
CHARACTERS_A_KEY = 32  # of text that keeps a kernel as busy
_MANY = 255  # uses; the few keys with so many have their counts in an array of their own


class KeyColumns(NamedTuple):
    """By key, with -1 where a column does not apply."""

    kinds: Array
    counts: Array
    surfaces: Array  # places in the strings
    targets: Array  # the page of a link or title; for an OPENER, its words after the first
    referents: Array  # the key that a SHORT may stand for, or the key of a DATE's year
    first_words: Array  # the hash of an OPENER's first term


def variants_of(exact_hashes: Array, name_hashes: Array) -> Array:
    """29 bits suffice among the spellings of one name. 0 is the spelling that is the name."""
    variants = np.maximum(exact_hashes >> 34, 1)
    return np.where(exact_hashes == name_hashes, 0, variants).astype(np.uint32)


def key_arrays(keys: KeyColumns, strings: Spellings) -> dict[str, Array]:
    """Each string is stored once, in the order of names, so that a commit merges sorted lists."""
    name_hashes = strings.name_hashes
    variants = variants_of(strings.exact_hashes, name_hashes)
    by_name = name_hashes.argsort()
    spellings = run_starts(name_hashes[by_name]).cumsum() << 32 | variants[by_name]
    by_variant = spellings.argsort(kind="stable")
    order, is_first = by_name[by_variant], run_starts(spellings[by_variant])
    places = np.full(len(variants) + 1, -1, np.int32)
    places[order] = is_first.cumsum() - 1
    kept = order[is_first]

    kind, targets = keys.kinds, places[keys.targets]
    letters = _chosen(Ragged(offsets_of(strings.lengths), strings.letters), kept)
    flags = np.full(len(kept), IS_NO_TITLE, np.uint32)
    flags[targets[_has_title(kind)]] = 0
    flags[strings.is_shouted[kept]] |= IS_SHOUTED
    flags[_starting_with(letters, b"The ")] |= HAS_ARTICLE
    return {
        "key.kinds": kind.astype(np.uint8),
        "key.surfaces": places[keys.surfaces],
        "key.counts": np.minimum(keys.counts, _MANY).astype(np.uint8),
        "key.large_counts": keys.counts[keys.counts >= _MANY].astype(np.int32),
        "titled.titles": targets[_has_title(kind)],
        "opener.rests": targets[kind == kinds.OPENER],
        "opener.first_words": keys.first_words[kind == kinds.OPENER],
        "short.referents": keys.referents[kind == kinds.SHORT].astype(np.int32),
        "date.years": keys.referents[kind == kinds.DATE].astype(np.int32),
        "string.name_hashes": name_hashes[kept],
        "string.variants": variants[kept] << FLAG_BITS | flags,
        **ragged_arrays("string", letters.offsets, letters.values),
    }


def _chosen(strings: Ragged, places: Array) -> Ragged:
    offsets = offsets_of(strings.lengths(places))
    letters = np.empty(offsets[-1], np.uint8)
    _copy.sized(len(letters))(strings.values, strings.offsets[places], offsets, letters)
    return Ragged(offsets, letters)


@kernel
def _copy(letters: Array, starts: Array, offsets: Array, copies: Array) -> None:
    for string in range(len(starts)):
        shift = int(starts[string]) - int(offsets[string])
        for at in range(offsets[string], offsets[string + 1]):
            copies[at] = letters[at + shift]


def _starting_with(strings: Ragged, start: bytes) -> Array:
    found = (strings.lengths() >= len(start)).nonzero()[0]
    for at, letter in enumerate(start):
        found = found[strings.values[strings.offsets[found] + at] == letter]
    return found


def _has_title(kind: Array) -> Array:
    return (kind >= kinds.LINK) & (kind <= kinds.TITLE)


class Keys:
    """A column that only some kinds of key have is stored for those alone, in their order."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays, self._of_kind = arrays, dict[int, Array]()
        self.kinds, self.surfaces = arrays["key.kinds"], arrays["key.surfaces"]
        self.titles = arrays["titled.titles"]
        self.rests, self.first_words = arrays["opener.rests"], arrays["opener.first_words"]
        self.referents, self.years = arrays["short.referents"], arrays["date.years"]
        self.name_hashes, self.variants = arrays["string.name_hashes"], arrays["string.variants"]

    def __len__(self) -> int:
        return len(self.kinds)

    def of_kind(self, kind: int) -> Array:
        if kind not in self._of_kind:
            self._of_kind[kind] = (self.kinds == kind).nonzero()[0]
        return self._of_kind[kind]

    @cached_property
    def titled(self) -> Array:
        """The links, and the subjects that a title names."""
        return _has_title(self.kinds).nonzero()[0]

    def titles_of(self, keys: Array) -> Array:
        """The string of each key's title, or its own spelling if it has none."""
        return lookup(self.titled, self.titles, keys, self.surfaces[keys])

    def written_hashes(self, keys: Array) -> Array:
        """The name hash of each key as it is spelled in the text."""
        return self.name_hashes[self.surfaces[keys]]

    def counts(self) -> Array:
        """Each key's uses as a mention, a part, a subject or a redirect, in all the documents."""
        small = self._arrays["key.counts"]
        counts = small.astype(np.int32)
        counts[(small == _MANY).nonzero()] = self._arrays["key.large_counts"]
        return counts

    def check_bounds(self) -> None:
        """Kernels follow these references unchecked, and the file may be damaged."""
        strings = len(self.name_hashes)
        lengths = len(self.surfaces), len(self.titles), len(self.variants)
        references = [own for own in (self.surfaces, self.titles) if len(own)]
        if (
            self.kinds.dtype != np.uint8
            or lengths != (len(self), len(self.titled), strings)
            or any(own.min() < 0 or own.max() >= strings for own in references)
        ):
            raise IndexError("A key refers to no string.")

    def columns(self) -> KeyColumns:
        targets, referents, first_words = np.full((3, len(self)), -1)
        openers = self.of_kind(kinds.OPENER)
        targets[self.titled], targets[openers] = self.titles, self.rests
        referents[self.of_kind(kinds.SHORT)] = self.referents
        referents[self.of_kind(kinds.DATE)] = self.years
        first_words[openers] = self.first_words
        return KeyColumns(self.kinds, self.counts(), self.surfaces, targets, referents, first_words)
