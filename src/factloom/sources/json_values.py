"""JSON that is not one record a line: an array of records, or indented objects in a row."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, Any

from factloom.errors import InputError
from factloom.sources import limits
from factloom.sources.decoding import sample_text, text_stream
from factloom.sources.document import Document, FieldNames, Skipped
from factloom.sources.formats import Format
from factloom.sources.json_lines import json_lines_pieces
from factloom.sources.pieces import Piece, grouped
from factloom.sources.records import RecordReader
from factloom.sources.streams import OpenFile

_SPACE = re.compile(r"\s*")
_LONGEST_TOKEN = 32  # an error this near the buffer's end may only be a token that was cut


def json_pieces(file: OpenFile, fields: FieldNames, kind: Format) -> Iterator[Piece]:
    """Either layout turns up under either extension, so the first line decides."""
    if _has_record_a_line(file.head, kind):
        yield from json_lines_pieces(file, fields)
        return
    name = file.stored.name
    values = _ValueStream(text_stream(file.stream, file.head, name), name).records()
    first = 1
    for group, size in grouped(values, lambda value: value[1]):
        yield partial(_read_records, [record for record, _ in group], name, first, fields), size
        first += len(group)


def _has_record_a_line(head: bytes, kind: Format) -> bool:
    opening = sample_text(head).lstrip()
    first_line = re.split(r"[\r\n]", opening, maxsplit=1)[0].rstrip()
    if first_line == "{" or re.match(r"\[\s*[{\]]", opening):
        return False
    return kind is Format.JSON_LINES or (first_line[:1], first_line[-1:]) == ("{", "}")


def _read_records(
    records: Sequence[Any], file: str, first: int, fields: FieldNames
) -> Iterator[Document | Skipped]:
    reader = RecordReader(fields, file, "record")
    for number, record in enumerate(records, first):
        yield reader.read_unchecked(record, number)


class _ValueStream:
    """Parses one value at a time, so that memory does not grow with the array."""

    def __init__(self, stream: IO[str], file: str) -> None:
        self._stream, self._file = stream, file
        self._decoder = json.JSONDecoder()
        self._buffer, self._at, self._buffer_line = "", 0, 1

    def records(self) -> Iterator[tuple[Any, int]]:
        """Each record with its length in the file."""
        while self._peek():
            if not self._take("["):
                yield self._value()
                continue
            while not self._take("]"):
                yield self._value()
                if not self._take(",") and self._peek() != "]":
                    raise self._invalid("Expecting ',' or ']'", self._at)

    def _value(self) -> tuple[Any, int]:
        self._peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                is_at_end = error.pos + _LONGEST_TOKEN > len(self._buffer)
                may_go_on = is_at_end or error.msg.startswith("Unterminated")
                if not (may_go_on and self._read_more()):
                    raise self._invalid(error.msg.removesuffix(" starting at"), self._at) from error
            except (RecursionError, ValueError) as error:
                raise self._invalid("too deep a nesting or too long a number", self._at) from error
            else:
                size, self._at = end - self._at, end
                return value, size

    def _take(self, mark: str) -> bool:
        is_next = self._peek() == mark
        self._at += is_next
        return is_next

    def _peek(self) -> str:
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._at = space.end()
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _read_more(self) -> bool:
        limits.check_document_size(len(self._buffer) - self._at, self._where(self._at))
        more = self._stream.read(limits.BATCH_BYTES)
        self._buffer_line += self._buffer.count("\n", 0, self._at)
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _where(self, offset: int) -> str:
        line = self._buffer_line + self._buffer.count("\n", 0, offset)
        return f"{self._file}, line {line}"

    def _invalid(self, cause: str, offset: int) -> InputError:
        return InputError(
            f"{self._where(offset)}: the record here is not valid JSON ({cause}). "
            "Mend it, or copy the file again if it was cut short."
        )
