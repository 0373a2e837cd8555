"""Finds the lists among mentions: `Tarn, Ulm and Orm`, but not a bare `Austin, Texas`."""

from collections.abc import Callable

import numpy as np

from factloom.arrays import Array, ranges
from factloom.text import lexicon as lx

LONGEST_LIST = 255  # a longer run of names is a directory, and each stands alone


def find_lists(
    starts: Array, ends: Array, is_value: Array, flags_at: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """How many members of its list follow each mention, and how many precede it."""
    left = ((starts[1:] - ends[:-1] <= 3) & (is_value[1:] == is_value[:-1])).nonzero()[0]
    at, stop = ends[left].astype(np.int64), starts[left + 1]
    has_comma = (at < stop) & (flags_at(at) & lx.COMMA != 0)
    at += has_comma
    has_conjunction = (at < stop) & (flags_at(at) & lx.CONJUNCTION != 0)
    at += has_conjunction
    at += (at < stop) & (flags_at(at) & lx.THE != 0)

    takes_comma = np.zeros(len(starts) + 1, bool)  # by the mention after the comma
    takes_comma[left[(at == stop) & has_comma & ~has_conjunction] + 1] = True
    closes = (at == stop) & has_conjunction
    last, has_comma = left[closes] + 1, has_comma[closes]
    run_opens = (~takes_comma).nonzero()[0]
    first = run_opens[run_opens.searchsorted(last - 1, "right") - 1]
    # "of Peru and Quito is" and "in Peru, and Quito lies" join clauses, not names.
    joins_clauses = flags_at(ends[last]) & lx.SINGULAR_VERB != 0
    is_list = ~joins_clauses & ~(has_comma & (last - first == 1))
    is_list &= ~((last - first == 2) & takes_comma[last + 1])  # Austin, Texas and Tulsa, Oklahoma
    first, last = first[is_list], last[is_list]

    continues = np.zeros(len(starts) + 1, bool)
    continues[ranges(first + 1, last - first)[1]] = True
    heads = (~continues).nonzero()[0]
    lengths = np.diff(heads)
    preceding = np.arange(len(starts)) - heads[:-1].repeat(lengths)
    following = lengths.repeat(lengths) - preceding - 1
    is_held = following + preceding < LONGEST_LIST
    return (following * is_held).astype(np.uint8), (preceding * is_held).astype(np.uint8)
