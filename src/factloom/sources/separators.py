"""Which character, if any, separates the columns of a small file typed or saved by a person."""

import io
import re
from collections import Counter

from factloom.errors import InputError
from factloom.sources.delimited import SEPARATORS, Row, split_rows

# A file of one column is read with this: names hold no tabs, and quotes still come off.
NO_SEPARATOR = "\t"
_COMMON_SHARE = 0.25  # of a list's lines; a mark on fewer is taken for part of a few odd names
_QUOTED = re.compile(r'"[^"]*"')


def rows_of(text: str, separator: str) -> list[Row]:
    return list(split_rows(io.StringIO(text), separator))


def table_separator(text: str, file: str, width: int | None) -> str:
    """The separator that cuts most rows alike. `width` is the number of columns, if known."""
    separator = max(SEPARATORS, key=lambda candidate: _regular_rows(text, candidate))
    if separator == "\t" or _uses(text, separator)[0]:
        return separator
    # Every one is followed by a space, as in `Portland, Maine`, so it may be part of a name.
    if width:
        return separator if width > 1 else NO_SEPARATOR
    rows = [row for row in rows_of(text, separator) if row.filled]
    split = [row for row in rows if len(row.cells) > 1]
    if 2 * len(split) <= len(rows):
        return NO_SEPARATOR
    if len(rows[0].cells) == 1 and rows[0].number + 1 == split[0].number:
        raise InputError(
            f"{file}, line {split[0].number}: the {separator!r} may separate columns or be part "
            f"of a name, since line {rows[0].number} has none. Put quotes around each name that "
            "holds one, or give every line the same number of columns."
        )
    return separator


def list_separator(text: str, is_csv: bool) -> str:
    """Tabs, unless the list was plainly saved with another separator between its spellings."""
    if re.search(r"\S *\t+ *\S", text):
        return "\t"
    lines = sum(1 for line in text.split("\n") if line.strip())
    separator = max(SEPARATORS[1:], key=lambda candidate: _uses(text, candidate)[0])
    bare, spaced = _uses(text, separator)
    is_common = is_csv or bare >= _COMMON_SHARE * lines
    return separator if bare > spaced and is_common else NO_SEPARATOR


def _regular_rows(text: str, separator: str) -> int:
    widths = Counter(len(row.cells) for row in rows_of(text, separator) if len(row.cells) > 1)
    return max(widths.values(), default=0)


def _uses(text: str, separator: str) -> tuple[int, int]:
    """How many lines have the mark as no name would, and how many have it only before a space."""
    mark = re.escape(separator)
    # The comma of `10,000` is part of a name too.
    bare = re.compile(rf'(?<!\d){mark}(?! )|{mark}(?![ \d])|\s{mark}|"{mark}|{mark} +"')
    lines = [line for line in _QUOTED.sub('""', text).split("\n") if separator in line]
    bare_lines = sum(1 for line in lines if bare.search(line))
    return bare_lines, len(lines) - bare_lines
