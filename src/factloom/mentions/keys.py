"""Gives each mention a key: all that its own document says about which entity it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from factloom.arrays import Array, mixed
from factloom.kernels import kernel
from factloom.mentions import kinds
from factloom.text.characters import lines_of
from factloom.text.interning import Interner
from factloom.text.names import amount_identity, date_identity, name_hashes
from factloom.text.sentences import Layout
from factloom.text.tokens import byte_hashes, string_hashes

_CHARACTERS_A_NEW_KEY = 128  # in a large text
_HASH_MASK = (1 << 63) - 1
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D


class Occurrences(NamedTuple):
    """Things that need a key. Each is spelled by a span, or else by a string that is given."""

    starts: Array
    ends: Array
    kinds: Array
    surfaces: Array  # as `KeyTable.placed` gives them, or -1 to read the span
    targets: Array  # likewise, or -1
    referents: Array  # the occurrence that it stands for (a SHORT only may), or -1


def occurrences_of(kind: Array, **columns: Array) -> Occurrences:
    unset = np.full(len(kind), -1, np.int32)
    return Occurrences(*(unset,) * 6)._replace(kinds=kind, **columns)


class Spellings(NamedTuple):
    """Strings in UTF-8, end to end. The other arrays are by string."""

    letters: Array
    lengths: Array
    exact_hashes: Array
    name_hashes: Array  # equal for the spellings of one name or value
    is_shouted: Array


def spellings_of(strings: Sequence[str], names: Array) -> Spellings:
    encoded = list(map(str.encode, strings, repeat("utf-8"), repeat("replace")))
    lengths = np.fromiter(map(len, encoded), np.int32, len(strings))
    is_shouted = np.fromiter(map(str.isupper, strings), bool, len(strings))
    letters = np.frombuffer(b"".join(encoded), np.uint8)
    return Spellings(letters, lengths, byte_hashes(encoded), names, is_shouted)


@dataclass(frozen=True)
class Keys:
    kinds: Array
    surfaces: Array  # places in `strings`
    targets: Array  # the page of a link or title; for an OPENER, its words after the first; or -1
    referents: Array  # for SHORT, the key that it may stand for
    first_terms: Array
    strings: Spellings


class KeyTable:
    """The keys of one segment, numbered as its batches of documents bring them."""

    def __init__(self, size: int) -> None:
        """`size` is roughly how many characters they will have."""
        self._numbers = Interner(size, size // _CHARACTERS_A_NEW_KEY)
        self.kinds = np.empty(0, np.uint8)
        self._columns: list[tuple[Array, ...]] = []
        self._spellings: list[Spellings] = []
        self._first_string, self._strings = 0, list[str]()  # those of the present batch
        self._place_of_given = {"": -1}

    def placed(self, given: Sequence[str]) -> Array:
        """The place of each string, or -1 for an empty one."""
        places = self._place_of_given
        new = [string for string in dict.fromkeys(given) if string not in places]
        places.update(zip(new, self._added(new).tolist(), strict=True))
        return np.fromiter(map(places.__getitem__, given), np.int64, len(given))

    def _added(self, strings: list[str]) -> Array:
        first = self._first_string + len(self._strings)
        self._strings += map(partial(normalize, "NFC"), strings)
        return np.arange(first, first + len(strings))

    def assign(
        self, occurrences: Sequence[Occurrences], characters: Array, layout: Layout, terms: Array
    ) -> Array:
        """The key of each occurrence."""
        starts, ends, kind, surfaces, targets, referents = map(
            np.concatenate, zip(*occurrences, strict=True)
        )
        digests = mixed(surfaces, targets) + kind
        _mix_in_spans.sized(len(characters))(layout.forms, starts, ends, digests)
        shortened = (kind == kinds.SHORT).nonzero()[0]
        digests[shortened] = mixed(digests[shortened], digests[referents[shortened]])
        is_repeat = (referents >= 0) & (kind != kinds.SHORT)
        originals = (~is_repeat).nonzero()[0]
        key_of = np.empty(len(kind), np.int32)
        key_of[originals], new = self._numbers.add(digests[originals])
        key_of[is_repeat] = key_of[referents[is_repeat]]
        new = originals[new]

        starts, ends, kind = starts[new], ends[new], kind[new].astype(np.uint8)
        surfaces, targets, referents = surfaces[new], targets[new], referents[new]

        def spell(chosen: Array, skip: int) -> Array:
            bounds = layout.starts[starts[chosen] + skip], layout.ends[ends[chosen] - 1]
            spellings = lines_of(characters, *bounds).split("\n")[:-1]
            return self._added([" ".join(s.split()) if "  " in s else s for s in spellings])

        spanned = (surfaces < 0).nonzero()[0]
        surfaces[spanned] = spell(spanned, 0)
        long_openers = ((kind == kinds.OPENER) & (ends - starts > 1)).nonzero()[0]
        targets[long_openers] = spell(long_openers, 1)
        self.kinds = np.append(self.kinds, kind)
        referents = np.where(referents >= 0, key_of[referents], -1)
        self._columns.append((surfaces, targets, referents, terms[starts]))
        self._store_strings(kind, surfaces - self._first_string)
        return key_of

    def _store_strings(self, kind: Array, surfaces: Array) -> None:
        strings = self._strings
        names, is_date = name_hashes(strings), kind == kinds.DATE
        for chosen, identity in (
            (is_date, lambda text: date_identity(text) or text.casefold()),
            (is_value(kind) & ~is_date, amount_identity),
        ):
            places = surfaces[chosen]
            names[places] = string_hashes([identity(strings[place]) for place in places.tolist()])
        self._spellings.append(spellings_of(strings, names))
        self._first_string, self._strings = self._first_string + len(strings), []

    def finished(self) -> tuple[Array, Keys]:
        """The keys in their final order, and the new number of each. The key -1 stays."""
        surfaces, targets, referents, terms = map(np.concatenate, zip(*self._columns, strict=True))
        strings = Spellings(*map(np.concatenate, zip(*self._spellings, strict=True)))
        # In the order of their names, keys let a commit read its tables by name from end to end.
        order = strings.name_hashes[surfaces].argsort()
        numbers = np.full(len(order) + 1, -1, np.int32)
        numbers[order] = np.arange(len(order))
        columns = self.kinds, surfaces, targets, numbers[referents], terms
        kind, surfaces, targets, referents, terms = (column[order] for column in columns)
        return numbers, Keys(kind, surfaces, targets, referents, terms, strings)


def is_value(kind: Array) -> Array:
    return (kind >= kinds.NUMBER) & (kind <= kinds.QUANTITY)


@kernel
def _mix_in_spans(forms: Array, starts: Array, ends: Array, digests: Array) -> None:
    for span in range(len(starts)):
        digest = (int(digests[span]) * _HASH_MULTIPLIER) & _HASH_MASK
        for at in range(starts[span], ends[span]):
            digest = (((digest ^ (digest >> 31)) + int(forms[at])) * _HASH_MULTIPLIER) & _HASH_MASK
        digests[span] = digest
