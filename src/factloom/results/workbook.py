"""Writes a table as an Excel workbook, in which text is never a formula, a number or an error."""

import re
from collections.abc import Sequence
from typing import Any, BinaryIO

from factloom.results.rows import Rows

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_NAME_WIDTH, _OWN_WIDTHS = 26, (9, 8, 8, 9, 90, 45)
# What XML cannot hold, and an underscore that Excel would read as the start of an escape.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(rows: Rows, stream: BinaryIO) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = _new_sheet(book, rows)
    for number, row in enumerate(rows):
        if number and number % SHEET_ROWS == 0:
            sheet = _new_sheet(book, rows)
        sheet.append(_cells(sheet, row.cells()))
    book.save(stream)


def _new_sheet(book: Any, rows: Rows) -> Any:
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet = book.create_sheet(f"Rows {len(book.worksheets) + 1}" if book.worksheets else "Rows")
    sheet.freeze_panes = "A2"
    for number, width in enumerate([*[_NAME_WIDTH] * len(rows.value_columns), *_OWN_WIDTHS], 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    header = _cells(sheet, rows.columns)
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    return sheet


def _cells(sheet: Any, values: Sequence[Any]) -> list[Any]:
    return [_text_cell(sheet, value) if isinstance(value, str) else value for value in values]


def _text_cell(sheet: Any, text: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    cell.data_type = "s"  # the library takes "=..." for a formula and "#N/A" for an error
    if text.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # it stays text when somebody edits the cell
    return cell
