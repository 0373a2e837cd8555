"""Lays tokens out as sentences, with an empty position before and after each."""

from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper
from factloom.text import lexicon as lx
from factloom.text.forms import Tokens

PADDING = 16  # empty positions at both ends, so that looking around a word needs no bounds check


@dataclass(frozen=True)
class Layout:
    """Tokens by position. At an empty position the form is -1 and the flags are 0."""

    forms: Array
    flags: Array
    starts: Array  # code points; an empty position repeats the end of the token before it
    ends: Array
    sentence_starts: Array
    sentence_ends: Array


def lay_out(
    tokens: Tokens, flags_of_form: Array, count: int, whole_starts: Array, whole_ends: Array
) -> Layout:
    """Lays out the first `count` tokens. No sentence ends inside the sorted "whole" spans."""
    size = int(tokens.ends[-1]) if len(tokens.ends) else 0
    columns = tokens.forms[:count], flags_of_form, tokens.starts, tokens.ends
    opens = tokens.opens_line[:count].copy()
    _mark_sentences.sized(size)(*columns, whole_starts, whole_ends, opens)
    sentences = np.count_nonzero(opens)
    positions = count + sentences + 2 * PADDING
    layout = Layout(
        np.full(positions, -1, np.int32),
        *(np.zeros(positions, dtype) for dtype in (np.int64, np.int32, np.int32)),
        *(np.empty(sentences, np.int32) for _ in range(2)),
    )
    last = _place.sized(size)(*columns, opens, *vars(layout).values()) - 1
    layout.starts[last + 1 :] = layout.ends[last + 1 :] = layout.ends[last]
    return layout


@kernel_helper
def _ends_sentence(earlier: int, before: int, mark: int, after: int, then: int) -> bool:
    """Judges a full stop or the like from the flags of the tokens around it."""
    if not mark & (lx.PERIOD | lx.DOTTED):
        return not after & lx.FUNCTION or after & lx.CASE != 0
    is_shortened = mark & lx.DOTTED or before & (lx.INITIAL | lx.ABBREVIATION)
    if before & lx.CUE == lx.AMBIGUOUS_ABBREVIATION and before & lx.CASE == lx.LOWER:
        # "a rare feat. Venn left" ends, and "Tarn (feat. Venn)" and "et al. found" do not.
        is_in_prose = earlier & (lx.WORD | lx.COMMA) and not earlier & lx.CASE
        is_shortened = not (is_in_prose and after & lx.CASE)
    if is_shortened:
        is_initial = after & lx.INITIAL and then & lx.PERIOD
        return after & lx.FUNCTION != 0 and after & lx.CASE == lx.TITLE and not is_initial
    return not (before & lx.CUE == lx.NUMBER_SIGN and after & lx.NUMBER)


@kernel
def _mark_sentences(
    forms: Array,
    flags_of_form: Array,
    starts: Array,
    ends: Array,
    whole_starts: Array,
    whole_ends: Array,
    opens: Array,
) -> None:
    count, whole = len(forms), 0
    for token in range(count - 1):
        mark = int(flags_of_form[forms[token]])
        if not mark & (lx.TERMINATOR | lx.DOTTED):
            continue
        following = token + 1
        while (
            following < count - 1
            and flags_of_form[forms[following]] & lx.CLOSING
            and (
                starts[following] == ends[following - 1]
                or not flags_of_form[forms[following]] & lx.OPENING
            )
        ):
            following += 1
        while whole < len(whole_ends) and whole_ends[whole] <= starts[following]:
            whole += 1
        if whole < len(whole_ends) and whole_starts[whole] <= starts[token]:
            continue
        earlier = int(flags_of_form[forms[max(token - 2, 0)]])
        before = int(flags_of_form[forms[max(token - 1, 0)]])
        after = int(flags_of_form[forms[following]])
        then = int(flags_of_form[forms[min(following + 1, count - 1)]])
        is_glued = mark & lx.PERIOD and starts[following] == ends[token]  # example.org
        is_fresh_word = after & lx.CASE == lx.TITLE and not after & lx.INITIAL
        if after & (lx.TERMINATOR | lx.COMMA) or (is_glued and not is_fresh_word):
            continue
        if after & lx.CLOSING and not after & lx.OPENING:
            continue
        if _ends_sentence(earlier, before, mark, after, then):
            opens[following] = True


@kernel
def _place(
    forms: Array,
    flags_of_form: Array,
    starts: Array,
    ends: Array,
    opens: Array,
    form_at: Array,
    flags_at: Array,
    start_at: Array,
    end_at: Array,
    sentence_starts: Array,
    sentence_ends: Array,
) -> int:
    """Fills a layout's arrays, and returns the position after its last token."""
    position, sentence = PADDING, -1
    for token in range(len(forms)):
        if opens[token]:
            start_at[position] = end_at[position] = end_at[position - 1]
            position, sentence = position + 1, sentence + 1
            sentence_starts[sentence] = position
        form_at[position], flags_at[position] = forms[token], flags_of_form[forms[token]]
        start_at[position], end_at[position] = starts[token], ends[token]
        position += 1
        sentence_ends[sentence] = position
    return position
