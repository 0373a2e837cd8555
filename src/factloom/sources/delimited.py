"""Text with separators, as rows of cells."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from factloom.sources.limits import MAX_DOCUMENT_BYTES

# In order of trust: names often hold commas, and hardly ever tabs.
SEPARATORS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[\t;|, ]*$', re.IGNORECASE | re.MULTILINE)


class Row(NamedTuple):
    number: int  # of the line on which it starts, or of its row in a workbook
    cells: list[str]
    problem: str = ""  # why it could not be split, with the remedy

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


def declared_separator(text: str) -> str | None:
    """The separator that a first line such as `sep=;` gives."""
    declaration = _DECLARATION.match(text)
    return declaration[1] if declaration else None


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Every row, empty ones too. A stray quote spoils at most the line that it is on."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    source = iter(lines)
    put_back: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(source, None)) is not None:
            taken.append(line)
            yield line

    number = 1
    reader = _reader(feed(), separator)
    while True:
        try:
            row = Row(number, next(reader))
        except StopIteration:
            return
        except csv.Error:
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            row = _split_loosely(taken[0].rstrip("\n"), separator, number)
            reader = _reader(feed(), separator)
        if number > 1 or not declared_separator(taken[0]):
            yield row
        number += len(taken)
        taken.clear()


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)


def _split_loosely(line: str, separator: str, number: int) -> Row:
    """A line typed by hand: spaces follow a closing quote, or the quotes are part of the text."""
    tidied = re.sub(rf'"[ \xa0]+(?={re.escape(separator)}|$)', '"', line)
    try:
        return Row(number, next(_reader([tidied], separator)))
    except csv.Error:
        if separator == "\t" or line.count('"') % 2 == 0:
            return Row(number, line.split(separator))
    return Row(number, [line], "a quote is opened and never closed. Close it or remove it.")
