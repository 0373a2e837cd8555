"""JSON Lines: one record a line."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import orjson

from factloom.errors import InputError
from factloom.sources.decoding import encoding_of, text_stream
from factloom.sources.document import Document, FieldNames, Skipped
from factloom.sources.failures import bad_file, bad_record, naming_file
from factloom.sources.pieces import Piece
from factloom.sources.records import RecordReader
from factloom.sources.streams import OpenFile, StoredFile, line_blocks

_LONE_CARRIAGE_RETURN = re.compile(rb"\r[^\r\n]")


def json_lines_pieces(file: OpenFile, fields: FieldNames) -> Iterator[Piece]:
    """Workers read a plain UTF-8 file for themselves; any other is handed to them as UTF-8."""
    name = file.stored.name
    is_utf8 = encoding_of(file.head) in ("utf-8", "utf-8-sig")
    is_ready = is_utf8 and not _LONE_CARRIAGE_RETURN.search(file.head)
    if is_ready:
        blocks = line_blocks(file.stream, b"\n", name)
    else:
        text = text_stream(file.stream, file.head, name)
        blocks = ((line, block.encode()) for line, block in line_blocks(text, "\n", name))
    start = 0
    for first_line, block in blocks:
        if is_ready and not file.is_compressed:
            read = partial(_read_range, file.stored, start, len(block), first_line, fields)
        else:
            read = partial(_read_lines, block, name, first_line, fields)
        yield read, len(block)
        start += len(block)


def _read_range(
    file: StoredFile, start: int, size: int, first_line: int, fields: FieldNames
) -> Iterator[Document | Skipped]:
    try:
        with naming_file(file.name), Path(file.path).open("rb") as stream:
            stream.seek(start)
            block = stream.read(size)
        if len(block) < size:
            raise InputError(f"{file.name}: it shrank while it was being read. Index it again.")
    except InputError as error:
        return iter([bad_file(file.name, error)])
    return _read_lines(block, file.name, first_line, fields)


def _read_lines(
    block: bytes, file: str, first_line: int, fields: FieldNames
) -> Iterator[Document | Skipped]:
    reader = RecordReader(fields, file, "line")
    for number, line in enumerate(block.split(b"\n"), first_line):
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield _read_loose_line(line, number, reader)
        else:
            yield reader.read(record, number)


def _read_loose_line(line: bytes, number: int, reader: RecordReader) -> Document | Skipped:
    """Python's own writer emits NaN and lone surrogates, which only its own parser accepts."""
    try:
        return reader.read_unchecked(json.loads(line.decode()), number)
    except UnicodeDecodeError as error:
        problem = f"byte {error.start + 1} is not UTF-8. Save the file as UTF-8."
    except json.JSONDecodeError as error:
        problem = f"{_invalid(error)} Mend the line so that it holds one whole object."
    except RecursionError, ValueError:
        problem = "it is nested too deeply or holds too long a number. Mend or remove the line."
    return bad_record(reader.where(number), problem)


def _invalid(error: json.JSONDecodeError) -> str:
    return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
