"""Seed files and type lists, as people save them."""

import io
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from factloom.errors import InputError
from factloom.sources.decoding import decode
from factloom.sources.delimited import Row, declared_separator
from factloom.sources.failures import naming_file
from factloom.sources.office import COMPOUND_SIGNATURE, ZIP_SIGNATURE
from factloom.sources.separators import list_separator, rows_of, table_separator
from factloom.sources.workbooks import read_sheets, restore_leading_zeros

# Comment lines, the fence around a pasted block, and the padding of a fixed-width export.
_NOT_DATA = re.compile(r'^"?# .*|^```\w*$|\x00', re.MULTILINE)


@dataclass(frozen=True, slots=True)
class SeedSheet:
    rows: list[tuple[str, ...]]  # all of one width, with no empty cell; the first may be a header
    notes: list[str] = field(default_factory=list)  # what was left out, to show to the user


@dataclass(slots=True)
class _Grid:
    file: str
    unit: str  # "line" or "row"
    rows: list[Row]  # only those that hold something
    notes: list[str]

    def where(self, row: Row) -> str:
        return f"{self.file}, {self.unit} {row.number}"


def read_seeds(path: str | os.PathLike[str], columns: Sequence[str] | None = None) -> SeedSheet:
    """`columns` picks those columns from a header that has them all, or else gives the width."""
    file = os.fspath(path)
    grid = _read_grid(file, lambda text: table_separator(text, file, len(columns or ()) or None))
    start = _table_start(grid.rows)
    for row in grid.rows[:start]:
        grid.notes.append(f"{grid.where(row)}: left out {_shown(row)}, as a title above the table.")
    table = _picked(grid.rows[start:], columns) if columns else grid.rows[start:]
    rows = _full_rows(grid, table)
    if columns and len(columns) != len(rows[0]):
        raise InputError(
            f"{grid.where(table[0])}: it has {len(rows[0])} column(s), but "
            f"{len(columns)} are named ({', '.join(columns)}). Give one name for each column."
        )
    return SeedSheet(rows, grid.notes)


def read_type_list(path: str | os.PathLike[str], notes: list[str] | None = None) -> list[list[str]]:
    """Each entity's spellings, the one to show first. `notes` gains what was left out."""
    file = os.fspath(path)
    grid = _read_grid(file, lambda text: list_separator(text, file.lower().endswith(".csv")))
    if notes is not None:
        notes += grid.notes
    return [list(dict.fromkeys(filter(None, row.cells))) for row in grid.rows]


def _read_grid(file: str, choose_separator: Callable[[str], str]) -> _Grid:
    with naming_file(file):
        data = Path(file).expanduser().read_bytes()
        if data.startswith((ZIP_SIGNATURE, COMPOUND_SIGNATURE)):
            grid = _first_sheet(data, file)
        else:
            text = _NOT_DATA.sub("", decode(data, file))
            separator = declared_separator(text) or choose_separator(text)
            grid = _Grid(file, "line", rows_of(text, separator), [])
    for row in grid.rows:
        if row.problem:
            raise InputError(f"{grid.where(row)}: {row.problem}")
    tidied = (Row(row.number, [" ".join(cell.split()) for cell in row.cells]) for row in grid.rows)
    grid.rows = [row for row in tidied if row.filled]
    if not grid.rows:
        raise InputError(f"{file}: it is empty. Put one entry on each {grid.unit}.")
    return grid


def _first_sheet(data: bytes, file: str) -> _Grid:
    sheets = [sheet for sheet in read_sheets(io.BytesIO(data), file) if not sheet.is_hidden]
    if not sheets:
        return _Grid(file, "row", [], [])
    # A sheet of one line is a cover, if any other has more.
    first = max(sheets, key=lambda sheet: sum(row.filled > 0 for row in sheet.rows) > 1)
    if data.startswith(ZIP_SIGNATURE):
        restore_leading_zeros(first, io.BytesIO(data))
    notes = [
        f"{file}: read the sheet {first.name!r} and left out {sheet.name!r}."
        for sheet in sheets
        if sheet is not first
    ]
    return _Grid(file, "row", first.rows, notes)


def _table_start(rows: Sequence[Row]) -> int:
    """How many rows stand above the table: lone cells, or a block that ends at an empty row."""
    gaps = [at for at in range(1, len(rows)) if rows[at].number > rows[at - 1].number + 1]
    widths = Counter(row.filled for row in rows)
    width = max(widths, key=lambda filled: (widths[filled], filled))
    if gaps and gaps[0] + 1 not in gaps and len(rows) - gaps[0] > gaps[0]:
        above = rows[: gaps[0]]
        # A header or rows above a gap are as wide as the table, and are not `Author:,Ed Roe`.
        is_table = all(
            row.filled == width and not row.cells[0].endswith(":") for row in above[1:] or above
        )
        if not is_table or (width == 1 and gaps == [1]):
            return gaps[0]
    return 0 if width == 1 else next(at for at, row in enumerate(rows) if row.filled > 1)


def _picked(rows: list[Row], columns: Sequence[str]) -> list[Row]:
    header = [cell.casefold() for cell in rows[0].cells]
    if any(name.casefold() not in header for name in columns):
        return rows
    places = [header.index(name.casefold()) for name in columns]
    picked = []
    for row in rows:
        cells = row.cells + [""] * (len(header) - len(row.cells))
        # Cells beyond the header stay, so that the row is still seen to be ragged.
        picked.append(Row(row.number, [cells[place] for place in places] + cells[len(header) :]))
    return picked


def _full_rows(grid: _Grid, rows: Sequence[Row]) -> list[tuple[str, ...]]:
    """The rows without the empty columns around them. Each must fill what the first one fills."""
    used = _filled_columns(rows[0])
    for row in rows:
        if _filled_columns(row) == used:
            continue
        if row.filled > len(used):
            remedy = "Put quotes around a name that holds the separator, or remove the extra value."
        else:
            remedy = f"Give a value in each column, or remove the {grid.unit}."
        place = " in other columns" if row.filled == len(used) else ""
        raise InputError(
            f"{grid.where(row)}: {_shown(row)} has {row.filled} value(s), but {grid.unit} "
            f"{rows[0].number} has {len(used)}{place}. {remedy}"
        )
    return [tuple(row.cells[column] for column in used) for row in rows]


def _filled_columns(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell]


def _shown(row: Row) -> str:
    return repr(" | ".join(filter(None, row.cells))[:80])
