"""Turns the cells of any format's table into a grid with headers and a subject column."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from factloom.errors import InputError
from factloom.sources.document import Item, Table

MAX_CELLS = 1_000_000  # in the tables of one document, after their spans are copied out
_CELL_CHARACTERS = 100  # each copy of a longer cell counts as several
_MAX_COLSPAN = 1000  # browsers clamp here too
_MAX_NAME_WORDS = 12
_ROWS_SAMPLED = 40
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_NOT_NAME_LETTERS = re.compile(rf"\b{_MONTH}\b|(?<=\d)(?:st|nd|rd|th)\b|[\W\d_]+", re.IGNORECASE)


class RawCell(NamedTuple):
    """A cell as its format wrote it."""

    items: Sequence[Item]
    is_header: bool = False
    rowspan: int = 1
    colspan: int = 1


_EMPTY = RawCell(())
_Row = Sequence[RawCell]


class CellBudget:
    """Counts one document's cells, since a few bytes of spans can ask for a million."""

    def __init__(self) -> None:
        self._left = MAX_CELLS

    def spend(self, cells: int, table: str) -> None:
        self._left -= cells
        if self._left < 0:
            raise InputError(
                f"With the table {table[:60]!r}, its tables span more than {MAX_CELLS:,} cells. "
                "Mend their rowspan and colspan values, or split the document."
            )


def make_table(
    name: str, rows: Sequence[_Row], budget: CellBudget, has_header: bool = True
) -> Table | None:
    """The table that these cells spell, or None if they only lay out a page.

    Unless `has_header` is false, the first row is the header when no row is marked as one.
    """
    grid: list[_Row] = [
        row for row in _copy_out_spans(name, rows, budget) if any(cell.items for cell in row)
    ]
    has_title = bool(grid) and _is_banner(grid[0]) and grid[0][0].is_header
    if grid and _is_banner(grid[0]):
        name = name or _text(grid[0][0])
    grid = _without_spare_columns([row for row in grid if not _is_banner(row)])
    if not grid or len(grid[0]) < 2:
        return None
    if _holds_keys_and_values(grid, has_title):
        return make_infobox(name, ((_text(key), value.items) for key, value in grid))

    marked = next((at for at, row in enumerate(grid) if not _is_header_row(row)), 0)
    depth = marked or int(has_header)
    head, body = grid[:depth] or [[_EMPTY] * len(grid[0])], grid[depth:]
    if marked:  # later header rows repeat the first, or give totals
        body = [row for row in body if not _is_header_row(row)]
    if not body:
        return None
    headers = [" ".join(dict.fromkeys(filter(None, map(_text, stack)))) for stack in _turn(head)]
    cells = [[cell.items for cell in row] for row in body]
    return Table(name, headers, cells, _subject_column(body))


def make_infobox(name: str, fields: Iterable[tuple[str, Sequence[Item]]]) -> Table | None:
    """A one-row table about its page, or None if no field has both a label and a value."""
    filled = [(label.rstrip(": "), items) for label, items in fields if label and items]
    if not filled:
        return None
    return Table(name, [label for label, _ in filled], [[items for _, items in filled]], None)


def read_span(attribute: str | None) -> int:
    """A rowspan or colspan attribute as browsers read it: by its leading digits."""
    digits = re.match(r"\s*([0-9]{1,9})", attribute or "")
    return max(1, int(digits[1])) if digits else 1


def _copy_out_spans(name: str, rows: Sequence[_Row], budget: CellBudget) -> list[list[RawCell]]:
    grid: list[list[RawCell]] = []
    hanging: dict[int, tuple[RawCell, int]] = {}  # by column: a cell from above, and its last row
    width = 0
    for number, row in enumerate(rows):
        above = {column: cell for column, (cell, last) in hanging.items() if last >= number}
        line: list[RawCell] = []
        for cell in row:
            while len(line) in above:
                line.append(above[len(line)])
            start = len(line)
            line += [cell] * max(1, min(cell.colspan, _MAX_COLSPAN))
            if cell.rowspan > 1:
                last = number + cell.rowspan - 1
                hanging.update(dict.fromkeys(range(start, len(line)), (cell, last)))
            if (copies := (len(line) - start) * min(cell.rowspan, len(rows) - number)) > 1:
                budget.spend(copies * (len(_text(cell)) // _CELL_CHARACTERS), name)
            if len(line) > width:
                budget.spend((len(line) - width) * len(rows), name)
                width = len(line)
        if above:
            line += [above.get(column, _EMPTY) for column in range(len(line), max(above) + 1)]
        grid.append(line if row else [])
    return grid


def _is_banner(row: _Row) -> bool:
    """Whether one cell runs across the row, as a title, a section or a note does."""
    first = row[0]
    return (first.colspan > 1 or (first.is_header and len(row) == 1)) and all(
        cell is first or not cell.items for cell in row
    )


def _without_spare_columns(grid: Sequence[_Row]) -> list[_Row]:
    """Pads short rows, and drops the columns that are blank or only copy their neighbour."""
    width = max(map(len, grid), default=0)
    columns = _turn([[*row, *[_EMPTY] * (width - len(row))] for row in grid])
    kept: list[_Row] = []
    for column in columns:
        before = kept[-1] if kept else [_EMPTY] * len(column)
        if any(cell.items and cell is not left for cell, left in zip(column, before, strict=True)):
            kept.append(column)
    return _turn(kept)


def _turn(grid: Sequence[_Row]) -> list[_Row]:
    return list(zip(*grid, strict=True))


def _is_header_row(row: _Row) -> bool:
    # A lone row heading beside empty cells is a row with no values, not a header.
    return all(cell.is_header or not cell.items for cell in row) and any(
        cell.is_header for cell in row[1:]
    )


def _holds_keys_and_values(grid: Sequence[_Row], has_title: bool) -> bool:
    if len(grid[0]) != 2 or _is_header_row(grid[0]):
        return False
    if has_title:  # its author marks headers, and marked none for the columns
        return True
    keys = [key for key, _ in grid if key.items]
    return 2 * sum(key.is_header or _text(key).endswith(":") for key in keys) > len(keys)


def _subject_column(body: Sequence[_Row]) -> int:
    """TextJoiner's rule: the leftmost column that mostly holds entities."""
    sample = body[:: 1 + len(body) // _ROWS_SAMPLED]
    for number, column in enumerate(_turn(sample)):
        names = [cell.items[0].text for cell in column if cell.items and _is_name(cell.items[0])]
        varies = len(sample) < 4 or len(list(groupby(names))) > 1
        if 2 * len(names) > len(sample) and varies:
            return number
    return 0


def _is_name(item: Item) -> bool:
    """Ranks, dates, scores and remarks are not names."""
    letters = len(_NOT_NAME_LETTERS.sub("", item.text))
    digits = sum(map(str.isdigit, item.text))
    return letters > digits and item.text.count(" ") < _MAX_NAME_WORDS


def _text(cell: RawCell) -> str:
    return " ".join(item.text for item in cell.items)
