"""A segment's text, spelled out from its words. Only what they do not tell is stored.

Each position stands for a piece of text: the gap before its token, and the token. The gap before
a sentence goes to the empty position there. Most pieces are a regular spelling after one space or
none. The odd ones are stored as they are, and so is what follows each document's last token.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from factloom.arrays import Array, Ragged, offsets_of, ranges
from factloom.index.damage import naming_damage
from factloom.index.packing import Packed, pack, unpack
from factloom.index.strings import Strings, stored_ragged
from factloom.kernels import Record, filled, kernel, read
from factloom.mentions.analysis import Analysis
from factloom.text import lexicon as lx
from factloom.text.characters import text_of
from factloom.text.forms import recased

_SPACE = ord(" ")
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

    @staticmethod
    def arrays(
        is_spaced: Array, odd_positions: Array, odd_pieces: Sequence[str], tails: Sequence[str]
    ) -> dict[str, Array]:
        return {
            "text.is_spaced": pack(is_spaced, len(is_spaced)),
            "odd.positions": odd_positions.astype(np.int32),
            **Strings.arrays("odd.pieces", odd_pieces),
            **Strings.arrays("tails", tails),
        }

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
        is_odd = odd < len(text.odd_positions) and text.odd_positions[odd] == position
        word = odd << 2 if is_odd else unpack(text.words, position)
        strings, odd = text.odd_pieces if is_odd else text.terms, odd + int(is_odd)
        first, stop = read(strings.offsets, word >> 2), read(strings.offsets, (word >> 2) + 1)
        for at in range(first - (0 if is_odd else unpack(text.is_spaced, position)), stop):
            letter = read(strings.values, at) if at >= first else _SPACE
            if size < len(letters):
                letters[size] = recased(letter, word & lx.CASE, at == first)
            size += 1
    return size


def pieces_of(analysis: Analysis) -> tuple[Array, Array, list[str], list[str]]:
    """What `Text.arrays` takes."""
    layout, characters, offsets = analysis.layout, analysis.characters, analysis.text_offsets
    is_spaced, last_ends = np.zeros(len(layout.forms), bool), offsets[:-1].copy()
    tokens = layout.forms, layout.starts, layout.ends, analysis.tokenizer.is_regular
    sentences = layout.sentence_starts, layout.sentence_ends, analysis.sentence_documents
    positions, starts, ends = filled(
        _find_odd.sized(analysis.tokenizer.size),
        (characters, *tokens, *sentences, last_ends, is_spaced),
        len(is_spaced),
        *(np.int32, np.int32, np.int32),
    )
    odd, tails = _cut(characters, starts, ends), _cut(characters, last_ends, offsets[1:] - 1)
    return is_spaced, positions, odd, tails


def _cut(characters: Array, starts: Array, ends: Array) -> list[str]:
    joined, bounds = (
        text_of(characters[ranges(starts, ends - starts)[1]]),
        offsets_of(ends - starts),
    )
    return list(map(joined.__getitem__, map(slice, bounds[:-1].tolist(), bounds[1:].tolist())))


@kernel
def _find_odd(
    characters: Array,
    forms: Array,
    starts: Array,
    ends: Array,
    is_regular: Array,
    sentence_starts: Array,
    sentence_ends: Array,
    documents: Array,
    reached_in_document: Array,
    is_spaced: Array,
    odd_positions: Array,
    odd_starts: Array,
    odd_ends: Array,
) -> int:
    """Moves each document's offset from its start to the end of its last token."""
    count = 0
    for sentence in range(len(sentence_starts)):
        first, reached = int(sentence_starts[sentence]), reached_in_document[documents[sentence]]
        for position in range(first - 1, sentence_ends[sentence]):
            start = starts[max(position, first)]
            end = ends[position] if position >= first else start
            is_spaced[position] = spaces = (start > reached) & (characters[reached] == _SPACE)
            if start - reached > int(spaces) or (
                position >= first and not is_regular[forms[position]]
            ):
                odd_positions[count], odd_starts[count], odd_ends[count] = position, reached, end
                count += 1
            reached = end
        reached_in_document[documents[sentence]] = reached
    return count
