"""A segment's text, spelled out from its words. Only what they do not tell is stored.

Each position stands for a piece of text: the gap before its token, and the token. The gap before
a sentence goes to the empty position there. Most pieces are a regular spelling after one space or
none. The odd ones are stored as they are, and so is what follows each document's last token.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from factloom.arrays import Array, Ragged
from factloom.index.damage import naming_damage
from factloom.index.packing import Packed, unpack
from factloom.index.strings import stored_ragged
from factloom.kernels import Record, kernel, read
from factloom.text import lexicon as lx
from factloom.text.forms import recased

SPACE = ord(" ")
_BYTES_A_PIECE = 16  # mostly enough


@dataclass(frozen=True)
class _Bytes(Ragged, Record):
    """Strings, as a kernel takes them."""


@dataclass(frozen=True)
class Text(Record):
    words: Packed
    is_spaced: Packed
    terms: _Bytes
    odd_positions: Array
    odd_pieces: _Bytes

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], words: Packed) -> Self:
        terms, pieces = (
            _Bytes(**vars(stored_ragged(arrays, n))) for n in ("term.strings", "odd.pieces")
        )
        return cls(
            words, Packed.of(arrays["text.is_spaced"]), terms, arrays["odd.positions"], pieces
        )

    @naming_damage
    def read(self, start: int, end: int) -> str:
        """The pieces at these positions."""
        spell, room = _spell.sized(len(self.words)), _BYTES_A_PIECE * (end - start)
        while (size := spell(self, start, end, letters := np.empty(room, np.uint8))) > room:
            room = size
        return str(letters.data[:size], "utf-8")


@kernel
def _spell(text: Text, start: int, end: int, letters: Array) -> int:
    """Counts the bytes of some pieces, and writes as many as there is room for."""
    odd, high, size = 0, len(text.odd_positions), 0
    while odd < high:
        middle = (odd + high) >> 1
        odd, high = (middle + 1, high) if text.odd_positions[middle] < start else (odd, middle)
    for position in range(start, end):
        # An odd piece is read as a word in lower case, which leaves its letters as they are.
        is_odd = odd < len(text.odd_positions) and text.odd_positions[odd] == position
        word = odd << 2 if is_odd else unpack(text.words, position)
        strings, odd = text.odd_pieces if is_odd else text.terms, odd + int(is_odd)
        first, stop = read(strings.offsets, word >> 2), read(strings.offsets, (word >> 2) + 1)
        for at in range(first - (0 if is_odd else unpack(text.is_spaced, position)), stop):
            letter = read(strings.values, at) if at >= first else SPACE
            if size < len(letters):
                letters[size] = recased(letter, word & lx.CASE, at == first)
            size += 1
    return size
