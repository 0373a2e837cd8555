"""A segment's text, spelled out from its words. Only what they do not tell is stored.

Each position stands for a piece of text: the gap before its token, and the token. The gap before
a sentence goes to the empty position there. Most pieces are a regular spelling after one space or
none. The odd ones are stored as they are, and so is what follows each document's last token.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from factloom.arrays import Array, offsets_of, ranges
from factloom.index.damage import naming_damage
from factloom.index.packing import Packed, pack
from factloom.index.strings import Strings
from factloom.kernels import filled, kernel
from factloom.mentions.analysis import Analysis
from factloom.text import lexicon as lx
from factloom.text.characters import text_of
from factloom.text.forms import RECASED

_SPACE = ord(" ")
_SPELLINGS_KEPT = 2048  # in each segment that is read


class Text:
    def __init__(self, arrays: Mapping[str, Array], words: Packed, terms: Strings) -> None:
        self._words, self.is_spaced = words, Packed.of(arrays["text.is_spaced"])
        self._terms, self._odd_positions = terms, arrays["odd.positions"].data
        self._odd_pieces, self.tails = Strings(arrays, "odd.pieces"), Strings(arrays, "tails")
        self._piece = lru_cache(_SPELLINGS_KEPT)(self._regular_piece)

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
        words, is_spaced = self._words[start:end].tolist(), self.is_spaced[start:end].tolist()
        pieces, positions = list(map(self._piece, words, is_spaced)), self._odd_positions
        for odd in range(bisect_left(positions, start), bisect_left(positions, end)):
            pieces[positions[odd] - start] = self._odd_pieces[odd]
        return "".join(pieces)

    def _regular_piece(self, word: int, is_spaced: int) -> str:
        term = self._terms.encoded(word >> 2).tobytes()
        return " " * is_spaced + RECASED[word & lx.CASE](term).decode()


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
