"""Rows that say again what a better row says, under a longer or shorter name."""

from itertools import combinations

import numpy as np

from factloom.arrays import Array, best_of_each, lookup, mixed, numbered, packed
from factloom.learn.candidates import Candidates
from factloom.results.aliases import core, surname
from factloom.text.names import name_hashes

REPEAT_SHARE = 0.1  # of its score, that a repeat keeps
_WORTH_CHECKING = 0.05


def find_repeats(candidates: Candidates, scores: Array) -> Array:
    """By tuple: the better tuple that it repeats, itself if its names are one, or else -1.

    A list's entries are all distinct.
    """
    checked = (scores >= _WORTH_CHECKING).nonzero()[0]
    groups, spelled = same_facts(candidates, checked)
    best = checked[best_of_each(groups, scores[checked], -checked)][groups]
    repeats = np.full(len(scores), -1)
    repeats[checked[best != checked]] = best[best != checked]
    for one, other in combinations(spelled, 2):
        repeats[checked[one == other]] = checked[one == other]
    return repeats


def same_facts(candidates: Candidates, chosen: Array) -> tuple[Array, list[Array]]:
    """Numbers the chosen tuples alike if they say the same. Also hashes each unlisted column."""
    cores, spelled, named = [], [], {}
    for n, column in enumerate(candidates.columns):
        numbers, examples = numbered(values := candidates.tuples[chosen, n])
        if not column.is_listed:
            names = [core(name.split()) for name in column.range.domain.names(values[examples])]
            spelled.append(name_hashes(names)[numbers])
            named[n] = name_hashes(list(map(surname, names)))[numbers]
            numbers = numbered(spelled[-1])[0]
        cores.append(numbers)
    for (n, surnames), wholes in zip(named.items(), spelled, strict=True):
        if len(cores) > 1:  # beside the same other values, Venn is Ada Venn
            others, is_full = packed(cores[:n] + cores[n + 1 :]), surnames != wholes
            keys = mixed(others, surnames)
            full = is_full.nonzero()[0][best_of_each(keys[is_full], -cores[n][is_full])]
            cores[n] = np.where(
                is_full, cores[n], lookup(keys[full], cores[n][full], keys, cores[n])
            )
    return numbered(packed(cores))[0], spelled
