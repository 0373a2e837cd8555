"""CSV, TSV and workbooks as collections of documents, one a row."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from factloom.errors import InputError
from factloom.sources.decoding import sample_text, text_stream
from factloom.sources.delimited import SEPARATORS, Row, declared_separator, split_rows
from factloom.sources.document import Document, FieldNames, Skipped
from factloom.sources.failures import bad_record
from factloom.sources.pieces import Piece, grouped, replay
from factloom.sources.records import RecordReader, find_field, missing_text_field
from factloom.sources.streams import OpenFile, line_blocks, seekable
from factloom.sources.workbooks import read_sheets

_HEADER_WITHIN_ROWS = 50


def delimited_pieces(file: OpenFile, fields: FieldNames) -> Iterator[Piece]:
    """The separator is the one under which some early row names the text field."""
    name = file.stored.name
    text = text_stream(file.stream, file.head, name)
    sample = sample_text(file.head)
    if not sample.strip():
        return
    openings = {
        separator: list(
            islice(split_rows(io.StringIO(sample, None), separator), _HEADER_WITHIN_ROWS)
        )
        for separator in declared_separator(sample) or SEPARATORS
    }
    headers = {mark: row for mark, rows in openings.items() if (row := _header(rows, fields))}
    if not headers:
        raise _no_header(openings.values(), name, fields)
    separator = max(headers, key=lambda mark: headers[mark].filled)
    lines = (line for _, block in line_blocks(text, "\n", name) for line in io.StringIO(block))
    rows = split_rows(lines, separator)
    yield from _pieces(rows, headers[separator], RecordReader(fields, name, "line"), fields)


def workbook_pieces(file: OpenFile, fields: FieldNames) -> Iterator[Piece]:
    name = file.stored.name
    headless: list[Sequence[Row]] = []
    sheets_read = 0
    for sheet in read_sheets(seekable(file), name):
        header = _header(sheet.rows, fields)
        if sheet.is_hidden or header is None:
            reason = "hidden sheet" if sheet.is_hidden else "sheet with no text field"
            yield partial(replay, Skipped(reason, f"{name}, sheet {sheet.name!r}")), 0
            headless.append(sheet.rows[:_HEADER_WITHIN_ROWS])
            continue
        reader = RecordReader(fields, name, f"sheet {sheet.name!r}, row")
        # Row numbers and ids start again on each sheet, so later ones carry the sheet's name.
        yield from _pieces(sheet.rows, header, reader, fields, sheet.name if sheets_read else "")
        sheets_read += 1
    if headless and not sheets_read:
        raise _no_header(headless[:1], name, fields)


def _header(rows: Sequence[Row], fields: FieldNames) -> Row | None:
    early = rows[:_HEADER_WITHIN_ROWS]
    named = (row for row in early if find_field(row.cells, fields.text) is not None)
    return max(named, key=lambda row: row.filled > 1, default=None)  # a title may be that word


def _no_header(openings: Iterable[Sequence[Row]], file: str, fields: FieldNames) -> InputError:
    """The likeliest header is the first row of whichever width most rows share."""

    def likeness(rows: Sequence[Row], row: Row) -> tuple[bool, int]:
        return row.filled > 1, sum(other.filled == row.filled for other in rows)

    candidates = [(likeness(rows, row), row) for rows in openings for row in rows if row.filled]
    cells = max(candidates, key=lambda pair: pair[0])[1].cells if candidates else []
    return InputError(f"{file}: {missing_text_field(filter(None, cells), fields)}")


def _pieces(
    rows: Iterable[Row], header: Row, reader: RecordReader, fields: FieldNames, sheet: str = ""
) -> Iterator[Piece]:
    for group, size in grouped(rows, lambda row: sum(map(len, row.cells)) + len(row.cells) + 1):
        yield partial(_read_rows, group, header, reader, fields, sheet), size


def _read_rows(
    rows: Sequence[Row], header: Row, reader: RecordReader, fields: FieldNames, sheet: str
) -> Iterator[Document | Skipped]:
    names = _column_names(header.cells)
    text_column = names.index(find_field(names, fields.text))
    for row in rows:
        where = reader.where(row.number)
        if not row.filled or row.number == header.number:
            continue
        if row.number < header.number or row.cells == header.cells:
            yield Skipped("title or repeated header row", where)
        elif row.problem:
            yield bad_record(where, row.problem)
        elif len(row.cells) <= text_column or "".join(row.cells[len(names) :]).strip():
            yield bad_record(
                where,
                f"it has {len(row.cells)} cell(s), but the header has {len(names)}. Give it one "
                "for each column, with quotes around any that holds a separator or a line break.",
            )
        else:
            result = reader.read_unchecked(dict(zip(names, row.cells, strict=False)), row.number)
            if sheet and isinstance(result, Document):
                result.id = f"{sheet}!{result.id or row.number}"
            yield result


def _column_names(header: Sequence[str]) -> list[str]:
    """A column whose name is missing or taken is named by its number."""
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = cell.strip()
        names.append(name if name and name not in names else f"{name or 'column'} {number}")
    return names
