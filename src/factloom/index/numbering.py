"""Numbers the names and spellings of all segments alike.

Numbers follow the order of hashes, so a tie that goes by number does not depend on batches.
0 is none. A title has a number apart from its name's, which also stands for its page. Any other
spelling that comes first among its name's shares the name's number, which keeps tables short.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from factloom.arrays import Array, offsets_of
from factloom.index.keys import FLAG_BITS, IS_NO_TITLE, Keys
from factloom.kernels import kernel

_AT_ONCE = 1 << 17  # strings; their tables fit the cache
_LEAST_SLICE = 1 << 13  # strings; shorter ones would make the work grow as the segments squared


def number_strings(
    segments: Sequence[Keys],
    names: Sequence[Array],
    spellings: Sequence[Array],
    work: int,
    done_with: Callable[[Keys], None],
) -> int:
    """Fills in each segment's `names` and `spellings` by string. Returns the next free number.

    A segment's strings are sorted by name, so a range of names is a slice of each.
    """
    parts = sum(map(len, names)) // max(_AT_ONCE, _LEAST_SLICE * len(segments)) + 1
    width, cuts, size = int(np.iinfo(np.int64).max) // parts, [], 1
    for keys in segments:
        found = keys.name_hashes.searchsorted(np.arange(1, parts) * width)
        cuts.append(sorted([0, *found.tolist(), len(keys.name_hashes)]))  # even if it is damaged
        done_with(keys)
    for part in range(parts):
        slices = [slice(*own[part : part + 2]) for own in cuts]
        offsets = offsets_of([own.stop - own.start for own in slices]).tolist()
        places, count = [slice(*bounds) for bounds in pairwise(offsets)], offsets[-1]
        hashes, variants = np.empty(count, np.int64), np.empty(count, np.uint32)
        for keys, own, place in zip(segments, slices, places, strict=True):
            hashes[place], variants[place] = keys.name_hashes[own], keys.variants[own]
            done_with(keys)
        heads, nexts, firsts, *numbers = np.full((5, count), -1, np.int32)
        shift = (width // max(count, 1)).bit_length()
        _chain.sized(work)(hashes, variants, part * width, shift, heads, nexts, firsts)
        size = _number.sized(work)(hashes, variants, heads, nexts, firsts, size, *numbers)
        for number, (own, place) in enumerate(zip(slices, places, strict=True)):
            names[number][own], spellings[number][own] = (each[place] for each in numbers)
            done_with(segments[number])
    return size


@kernel
def _chain(
    hashes: Array,
    variants: Array,
    least: int,
    shift: int,
    heads: Array,
    nexts: Array,
    firsts: Array,
) -> None:
    """Sorts the distinct strings into lists, by the high bits of their hashes; few share a list."""
    for string in range(len(hashes)):
        digest, variant = int(hashes[string]), variants[string]
        bucket = min(max((digest - least) >> shift, 0), len(heads) - 1)
        before, at = -1, int(heads[bucket])
        while at >= 0 and (
            hashes[at] < digest or (hashes[at] == digest and variants[at] < variant)
        ):
            before, at = at, int(nexts[at])
        if at >= 0 and hashes[at] == digest and variants[at] == variant:
            firsts[string] = at
            continue
        firsts[string], nexts[string] = string, at
        if before < 0:
            heads[bucket] = string
        else:
            nexts[before] = string


@kernel
def _number(
    hashes: Array,
    variants: Array,
    heads: Array,
    nexts: Array,
    firsts: Array,
    size: int,
    names: Array,
    spellings: Array,
) -> int:
    name = spelling = size - 1
    last_hash = last_variant = -1
    for bucket in range(len(heads)):
        string = int(heads[bucket])
        while string >= 0:
            digest, variant = int(hashes[string]), int(variants[string]) >> FLAG_BITS
            if digest != last_hash:
                name = spelling = spelling + 1
                last_variant = variant if variants[string] & IS_NO_TITLE else 0
            spelling += int(variant != last_variant)
            names[string], spellings[string] = name, spelling
            last_hash, last_variant, string = digest, variant, int(nexts[string])
    for string in range(len(firsts)):
        names[string], spellings[string] = names[firsts[string]], spellings[firsts[string]]
    return spelling + 1
