"""Finds the pieces of a text that its words do not tell. `text` has their layout."""

from itertools import pairwise

import numpy as np

from factloom.arrays import Array, offsets_of, ranges
from factloom.index.text import SPACE
from factloom.kernels import filled, kernel
from factloom.mentions.analysis import Analysis
from factloom.text.characters import text_of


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
    text = text_of(characters[ranges(starts, ends - starts)[1]])
    return [text[start:end] for start, end in pairwise(offsets_of(ends - starts).tolist())]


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
