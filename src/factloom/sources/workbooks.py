"""Spreadsheet workbooks, as rows of cells."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, NamedTuple

from factloom.errors import InputError
from factloom.sources.delimited import Row
from factloom.sources.failures import encrypted
from factloom.sources.office import check_package
from factloom.sources.values import scalar_text


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    is_hidden: bool


def read_sheets(stream: IO[bytes], file: str) -> Iterator[Sheet]:
    """Each sheet that holds anything."""
    import python_calamine as calamine

    check_package(stream, file)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(stream)
        for about in workbook.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            cells = sheet.to_python(skip_empty_area=False)
            rows = [
                Row(number, [scalar_text(value) or "" for value in values])
                for number, values in enumerate(cells, 1)
            ]
            if any(row.filled for row in rows):
                yield Sheet(about.name, rows, about.visible != calamine.SheetVisibleEnum.Visible)
    except calamine.PasswordError as error:
        raise encrypted(file) from error
    except calamine.CalamineError as error:
        raise InputError(
            f"{file}: it is cut short, damaged or not a workbook ({error}). "
            "Open it in a spreadsheet program and save it again."
        ) from error


def restore_leading_zeros(sheet: Sheet, package: IO[bytes]) -> None:
    """Excel stores the code 06504 as 6504 with a number format, which calamine does not read."""
    has_digits = any(cell.isdecimal() for row in sheet.rows for cell in row.cells)
    if not has_digits or "xl/workbook.xml" not in zipfile.ZipFile(package).namelist():
        return
    import openpyxl

    # It warns of every feature that it could not write back.
    with warnings.catch_warnings(action="ignore"):
        styled = openpyxl.load_workbook(package, data_only=True)[sheet.name]
    for row in sheet.rows:
        for at, cell in enumerate(row.cells):
            shown_as = styled.cell(row.number, at + 1)
            is_padded = shown_as.data_type == "n" and re.fullmatch("0+", shown_as.number_format)
            if is_padded and cell.isdecimal():
                row.cells[at] = cell.zfill(len(shown_as.number_format))
