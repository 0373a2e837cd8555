"""Finds the pieces of a text that its words do not tell. `text` has their layout."""

import numpy as np

from factloom.arrays import Array
from factloom.index.text import SPACE
from factloom.kernels import filled, kernel
from factloom.mentions.analysis import Analysis
from factloom.text.characters import lines_of


def pieces_of(analysis: Analysis) -> dict[str, Array]:
    """Strings come as their `letters` in UTF-8, end to end, and their `lengths`."""
    layout, characters, offsets = analysis.layout, analysis.characters, analysis.text_offsets
    is_spaced, last_ends = np.zeros(len(layout.forms), bool), offsets[:-1].copy()
    tokens = layout.forms, layout.starts, layout.ends, analysis.tokenizer.is_regular
    sentences = layout.sentence_starts, layout.sentence_ends, analysis.sentence_documents
    positions, starts, ends = filled(
        _find_odd.sized(len(characters)),
        (characters, *tokens, *sentences, last_ends, is_spaced),
        len(is_spaced),
        *(np.int32, np.int32, np.int32),
    )
    return {
        "is_spaced": is_spaced,
        "odd.positions": positions,
        **_cut("odd.pieces", characters, starts, ends),
        **_cut("tails", characters, last_ends, offsets[1:] - 1),
    }


def _cut(name: str, characters: Array, starts: Array, ends: Array) -> dict[str, Array]:
    """A piece may hold line breaks of its own, so those between pieces are found by counting."""
    letters = np.frombuffer(lines_of(characters, starts, ends).encode(), np.uint8)
    firsts = (letters & 0xC0 != 0x80).nonzero()[0]  # of each character's bytes
    breaks = firsts[(ends - starts + 1).cumsum() - 1]
    lengths = np.diff(breaks, prepend=-1).astype(np.int32) - 1
    return {f"{name}.letters": np.delete(letters, breaks), f"{name}.lengths": lengths}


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
            is_spaced[position] = spaces = (start > reached) & (characters[reached] == SPACE)
            is_irregular = position >= first and not is_regular[forms[position]]
            if is_irregular or start - reached > int(spaces):
                odd_positions[count], odd_starts[count], odd_ends[count] = position, reached, end
                count += 1
            reached = end
        reached_in_document[documents[sentence]] = reached
    return count
