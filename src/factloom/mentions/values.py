"""Finds the dates, numbers and amounts that could start at each position."""

from factloom.arrays import Array
from factloom.kernels import kernel, kernel_helper
from factloom.mentions import kinds
from factloom.text import lexicon as lx

_OPENS_VALUE = lx.NUMBER | lx.DAY | lx.MONTH | lx.WEEKDAY | lx.MINUS | lx.CURRENCY


@kernel_helper
def _date_end(flags: Array, starts: Array, ends: Array, at: int) -> int:
    """Where a date that starts here ends, or 0."""
    if flags[at] & lx.YEAR:
        is_dashed = flags[at + 1] & flags[at + 3] & lx.HYPHEN and ends[at + 4] - starts[at] == 10
        return at + 5 if is_dashed and flags[at + 2] & flags[at + 4] & lx.DAY else 0
    month = at
    if flags[at] & lx.DAY:
        month += 2 if flags[at + 1] & (lx.OF | lx.HYPHEN) else 1
    if not (flags[month] & lx.MONTH and flags[month] & lx.CASE):
        return 0
    end = month + 1
    if flags[end] & lx.PERIOD and flags[end + 1] & lx.NUMBER:
        end += 1
    has_day = month > at
    if not has_day and flags[end] & lx.DAY:
        has_day, end = True, end + 1
    if flags[end] & lx.YEAR:
        return end + 1
    if has_day and flags[end] & (lx.COMMA | lx.HYPHEN) and flags[end + 1] & lx.YEAR:
        return end + 2
    return end if has_day else 0


@kernel_helper
def _value(flags: Array, starts: Array, ends: Array, at: int) -> tuple[int, int]:
    """The end and kind of a date or amount that starts here; the end is 0 if there is none."""
    if flags[at] & lx.WEEKDAY and flags[at] & lx.CASE:  # but the Sunday Times is a name
        is_led = flags[at - 1] & (lx.THE | lx.OPENING) or flags[at + 1] & lx.CUE == lx.TIME_OF_DAY
        return (0, 0) if flags[at + 1] & lx.CASE and is_led else (at + 1, kinds.DATE)
    end = _date_end(flags, starts, ends, at) if flags[at] & (lx.NUMBER | lx.DAY | lx.MONTH) else 0
    if end:
        return end, kinds.DATE
    number = at
    if flags[at] & lx.MINUS:
        is_sign = not (flags[at - 1] & lx.WORD and starts[at] == ends[at - 1])
        follows_number = flags[at - 1] & (lx.NUMBER | lx.CLOSING)  # a range, or a dash
        if not is_sign or follows_number or starts[at + 1] != ends[at]:
            return 0, 0
        number += 1
    elif flags[at + 1] & lx.CURRENCY and flags[at] & lx.CASE and starts[at + 1] == ends[at]:
        number += 1  # US$
    is_money = flags[number] & lx.CURRENCY != 0
    number += is_money
    if not flags[number] & (lx.NUMBER | lx.LEADING_DIGIT * is_money):
        return 0, 0
    if flags[at] & lx.MINUS and flags[number] & lx.YEAR:
        return 0, 0
    end = number + 1
    if flags[end] & lx.MAGNITUDE:
        end += 1
    if flags[end] & lx.UNIT and flags[end] & lx.CASE != lx.TITLE:
        is_degree = not flags[end] & lx.WORD and starts[end + 1] == ends[end]
        end += 2 if is_degree and flags[end + 1] & lx.INITIAL else 1
    if is_money or end - number > 1:
        return end, kinds.QUANTITY
    return end, kinds.YEAR if flags[at] & lx.YEAR else kinds.NUMBER


@kernel
def measure_values(flags: Array, starts: Array, ends: Array, lengths: Array, found: Array) -> None:
    """Fills in the length and kind of the value that starts at each position, where one does."""
    for at in range(1, len(flags) - 1):
        if flags[at] & _OPENS_VALUE or flags[at + 1] & lx.CURRENCY:
            end, kind = _value(flags, starts, ends, at)
            if end:
                lengths[at], found[at] = end - at, kind
