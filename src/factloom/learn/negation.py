"""A sentence that denies something is no evidence for it, wherever a pattern starts to match."""

import numpy as np

from factloom.arrays import Array
from factloom.index.segment import Segment
from factloom.text import lexicon as lx

_REACH = 10  # tokens


def is_negated(segment: Segment, value_starts: Array) -> Array:
    """Whether a negation stands shortly before each position, in the same clause."""
    negated, going = np.zeros(len(value_starts), bool), np.arange(len(value_starts))
    for back in range(1, _REACH + 1):
        flags = segment.flags_at(value_starts[going] - back)
        negated[going[flags & lx.NEGATION != 0]] = True
        going = going[(flags != 0) & (flags & lx.COMMA == 0)]
    return negated
