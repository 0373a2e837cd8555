"""Finds the names and values inside mentions, which bind where a pattern spells the rest."""

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper
from factloom.mentions import kinds
from factloom.text import lexicon as lx

_PARTING = lx.OF | lx.FOR | lx.COMMA | lx.POSSESSIVE | lx.CONJUNCTION | lx.AMPERSAND
_GENERIC = lx.HEAD | lx.ROLE | lx.OWNER | lx.OWNED | lx.NUMBERED
_NEVER_ALONE = lx.RANK | lx.FUNCTION | lx.PLACE | lx.REGION | lx.COMPANY | lx.INITIAL


@kernel_helper
def _piece_end(flags: Array, at: int, end: int) -> int:
    """Where the piece of a name that starts here ends. King Olav and Danish Navy have two each."""
    stop, word = at + 1, int(flags[at])
    while stop < end and not flags[stop] & _PARTING:
        if flags[stop] & (lx.THE | lx.CASE) == lx.THE:
            break
        stop += 1
    if stop - at == 1:
        return stop
    if stop - at == 3 and flags[at + 1] & lx.TIGHT_JOINER and flags[at + 2] & lx.CASE == lx.TITLE:
        return at + 1  # Tarn-Ulm
    for rank in range(stop - 2, at - 1, -1):
        after = rank + 2 if flags[rank + 1] & lx.PERIOD else rank + 1
        if flags[rank] & lx.RANK and after < stop and flags[after] & lx.CASE:
            return rank if rank > at else after
    is_long = stop - at > 2 and flags[at + 1] & flags[at + 2] & lx.CASE == lx.TITLE
    is_prefix = word & (lx.REGION | lx.DEMONYM) or (is_long and word & lx.CASE == lx.UPPER)
    if is_prefix and flags[at + 1] & lx.CASE:
        return at + 1
    if stop < end:
        return stop
    while not flags[stop - 1] & lx.CASE:  # the Venn of the Venn effect, Venn 9 or Venn County
        stop -= 1
    return stop - 1 if stop == end and flags[stop - 1] & lx.PLACE else stop


@kernel_helper
def _owned_end(flags: Array, at: int, end: int, is_office: bool) -> int:
    """Where the name after an "of" ends. In Mayor of Isle of Tarn it is all the rest."""
    stop = at + 1
    while stop < end and (is_office or not flags[stop] & (lx.OF | lx.FOR | lx.COMMA)):
        stop += 1
    return stop


@kernel_helper
def _is_a_name(flags: Array, first: int, last: int, end: int) -> bool:
    """The City of City of London names nothing, nor does the Tower of the Tower of Ulm."""
    word, is_alone = int(flags[last - 1]), last - first == 1
    if not word & lx.CASE or (is_alone and word & _NEVER_ALONE):
        return False
    if last < end and flags[last] & (lx.OF | lx.FOR):
        if word & lx.ROLE:
            return True
        is_described = is_alone and flags[first - 1] & lx.DETERMINER
        if is_described or (word & lx.HEAD and not word & lx.PLACE):
            return False
    if is_alone and flags[first - 1] & lx.DEMONYM:  # the Navy of the Danish Navy
        return False
    return not (is_alone and word & _GENERIC)


@kernel
def find_parts(
    flags: Array,
    mention_starts: Array,
    mention_ends: Array,
    mention_kinds: Array,
    part_starts: Array,
    part_ends: Array,
    part_kinds: Array,
    part_cuts: Array,
) -> int:
    """London in City of London, 12 in 12 km, and the day and the year in 3 May 1950.

    Fills in each part's start, end, kind and cut, and returns how many there are.
    """
    count = 0
    for mention in range(len(mention_starts)):
        start, end = int(mention_starts[mention]), int(mention_ends[mention])
        whole_kind, at = mention_kinds[mention], start
        while at < end and end - start > 1:
            stop, kind = at + 1, -1
            if flags[at] & lx.NUMBER and whole_kind == kinds.QUANTITY:
                kind = kinds.NUMBER
            elif flags[at] & lx.YEAR and whole_kind != kinds.QUANTITY:
                kind = kinds.YEAR
            elif whole_kind == kinds.DATE:
                if at == start and end - start > 2 and flags[end - 1] & lx.YEAR:
                    stop = end - 1 if flags[end - 2] & lx.WORD else end - 2
                    kind = kinds.DATE if stop - at > 1 else -1
            elif whole_kind != kinds.QUANTITY and flags[at] & lx.CASE:
                joint = at - 2 if flags[at - 1] & lx.THE else at - 1
                is_owned = joint > start and flags[joint] & (lx.OF | lx.FOR) != 0
                if is_owned:
                    stop = _owned_end(flags, at, end, flags[joint - 1] & lx.ROLE != 0)
                else:
                    stop = _piece_end(flags, at, end)
                is_tail = is_owned and stop == end
                if is_tail or (stop - at < end - start and _is_a_name(flags, at, stop, end)):
                    kind = kinds.NAME
            elif flags[at] & lx.NUMBER and at == end - 1:
                kind = kinds.NUMBER
            if kind >= 0:
                cut = kinds.CUT_LEFT * (at > start) | kinds.CUT_RIGHT * (stop < end)
                is_in_date = whole_kind == kinds.DATE and kind == kinds.YEAR
                part_starts[count], part_ends[count], part_kinds[count] = at, stop, kind
                part_cuts[count] = kinds.IN_DATE if is_in_date else cut
                count += 1
            at = stop
    return count
