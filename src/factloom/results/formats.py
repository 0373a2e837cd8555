"""Writes a table to a file or a stream, a page of rows at a time."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from factloom.errors import FactloomError
from factloom.files import replacing
from factloom.results.rows import Row, Rows, unused_name
from factloom.results.triples import write_triples
from factloom.results.workbook import write_workbook

_RECORD_BATCH = 20_000
_FORMULA = re.compile(r"[=@\t\r]|[-+](?![\d.,]*$)")


def spreadsheet_text(value: Any) -> Any:
    """A spreadsheet would run text that opens like a formula; an apostrophe keeps it text."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        return value
    # The csv module leaves a lone carriage return unquoted, and readers would end the row there.
    return "'" * bool(_FORMULA.match(value)) + value.replace("\r\n", "\n").replace("\r", "\n")


def _write_delimited(separator: str, rows: Rows, stream: BinaryIO) -> None:
    text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
    try:
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerow(map(spreadsheet_text, rows.columns))
        writer.writerows(map(spreadsheet_text, row.cells()) for row in rows)
    finally:
        text.detach()


def as_json(rows: Rows, row: Row) -> dict[str, Any]:
    """A row whose evidence is a list of objects, in place of one sentence."""
    record = dict(zip(rows.columns, row.cells(), strict=True))
    record[rows.own_columns["evidence"]] = [evidence.to_dict() for evidence in row.evidence]
    if row.inferred:
        record[unused_name("resembles", rows.columns)] = row.resembles
    return record


def _write_json_lines(rows: Rows, stream: BinaryIO) -> None:
    for row in rows:
        stream.write(orjson.dumps(as_json(rows, row), option=orjson.OPT_APPEND_NEWLINE))


def _arrow_batches(rows: Rows) -> tuple[Any, Iterator[Any]]:
    import pyarrow as pa

    own_types = pa.float64(), pa.bool_(), pa.int64(), pa.bool_(), pa.string(), pa.string()
    types = [pa.string()] * len(rows.value_columns) + list(own_types)
    schema, cells = pa.schema(zip(rows.columns, types, strict=True)), map(Row.cells, rows)
    pages = iter(lambda: list(islice(cells, _RECORD_BATCH)), [])
    return schema, (pa.record_batch(list(zip(*page, strict=True)), schema) for page in pages)


def to_arrow(rows: Rows) -> Any:
    import pyarrow as pa

    schema, batches = _arrow_batches(rows)
    return pa.Table.from_batches(batches, schema)


def _write_parquet(rows: Rows, stream: BinaryIO) -> None:
    from pyarrow.parquet import ParquetWriter

    schema, batches = _arrow_batches(rows)
    with ParquetWriter(stream, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


WRITERS: dict[str, Callable[[Rows, BinaryIO], None]] = {
    "csv": partial(_write_delimited, ","),
    "tsv": partial(_write_delimited, "\t"),
    "jsonl": _write_json_lines,
    "parquet": _write_parquet,
    "xlsx": write_workbook,
    "nt": write_triples,
}


def format_of(path: str | os.PathLike[str], format: str | None = None) -> str:
    name = (format or Path(path).suffix.removeprefix(".")).lower()
    if name not in WRITERS:
        raise FactloomError(
            f"{path}: {name or 'a name with no extension'} is not a format that factloom writes. "
            f"Use one of {', '.join(WRITERS)}, as the extension or with --format."
        )
    return name


def save(rows: Rows, path: str | os.PathLike[str], format: str | None = None) -> None:
    write = WRITERS[format_of(path, format)]
    with replacing(Path(path)) as file:
        write(rows, file)
