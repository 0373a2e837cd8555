"""Reads web archives: WARC files of responses, and WET files of extracted text."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import BinaryIO
from unicodedata import normalize

from fastwarc.warc import ArchiveIterator, WarcRecord

from factloom.errors import InputError
from factloom.sources.document import CLEANED, Document, Skipped
from factloom.sources.extracted import main_text
from factloom.sources.html.page import decode_page, read_html
from factloom.sources.limits import MAX_DOCUMENT_BYTES

BATCH_BYTES = 2 << 20
MAX_PAGE_BYTES = MAX_DOCUMENT_BYTES  # of one record, both as stored and as decompressed
_TEXT_SHARE = 0.2  # of a page's HTML, roughly, that ends up as text
_MAX_HEADER_BYTES = 1 << 20
_CONTENT_RECORDS = (b"response", b"resource", b"conversion")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_SNIFFED_BYTES = 512
_Record = tuple[int, bytes, bytes] | Skipped  # its position in the file, its type and its bytes


def read_warc(
    stream: BinaryIO, file: str
) -> Iterator[tuple[Callable[[], Iterator[Document | Skipped]], int]]:
    """Yields picklable parsers of a few megabytes each, with a guess at their bytes of text."""
    batch: list[_Record] = []
    size = text_size = 0
    for record, share in _split_records(stream, file):
        batch.append(record)
        size += len(record[2])
        text_size += int(len(record[2]) * share)
        if size >= BATCH_BYTES:
            yield partial(_read_records, batch, file), text_size
            batch, size, text_size = [], 0, 0
    if batch:
        yield partial(_read_records, batch, file), text_size


def _split_records(stream: BinaryIO, file: str) -> Iterator[tuple[_Record, float]]:
    """Frames the records here, because fastwarc takes a cut file for a whole one."""
    position = 0
    while head := _read_head(stream, file):
        position += 1
        pairs = (line.partition(b":") for line in head.lower().splitlines())
        headers = {name: value.strip() for name, _, value in pairs}
        stated = headers.get(b"content-length", b"")
        if not stated.isdigit() or len(stated) > 18:
            raise InputError(f"{file}: record {position} has no length. Download the file again.")
        length, kind = int(stated), headers.get(b"warc-type", b"")
        is_wanted = kind in _CONTENT_RECORDS and length <= MAX_PAGE_BYTES
        parts = [head]
        for block in _read_exactly(stream, length, file):
            if is_wanted:
                parts.append(block)
        if is_wanted:
            yield (position, kind, b"".join(parts)), 1.0 if kind == b"conversion" else _TEXT_SHARE
        elif kind in _CONTENT_RECORDS or kind == b"revisit":
            reason = "revisit of a page" if kind == b"revisit" else "oversized response"
            yield Skipped(reason, f"{file}: record {position}"), 0.0


def _read_head(stream: BinaryIO, file: str) -> bytes:
    """A record's header, or nothing at the end of the file."""
    head = b""
    while line := stream.readline(_MAX_HEADER_BYTES):
        if line.isspace():
            if head:
                return head + line
            continue
        head += line
        if not b"WARC/".startswith(head[:5]) or len(head) > _MAX_HEADER_BYTES:
            raise InputError(f"{file} is damaged: a WARC record was expected. Download it again.")
    if head:
        raise _cut_short(file)
    return b""


def _read_exactly(stream: BinaryIO, length: int, file: str) -> Iterator[bytes]:
    while length:
        block = stream.read(min(length, BATCH_BYTES))
        if not block:
            raise _cut_short(file)
        length -= len(block)
        yield block


def _cut_short(file: str) -> InputError:
    return InputError(f"{file} is cut short: it ends inside a record. Download it again.")


def _read_records(batch: list[_Record], file: str) -> Iterator[Document | Skipped]:
    for entry in batch:
        if isinstance(entry, Skipped):
            yield entry
            continue
        position, kind, raw = entry
        where = f"{file}: record {position}"
        try:
            page = _decode_record(raw, file)
        except InputError as error:
            yield Skipped("page over a limit", where, f"{where}: {error}")
        else:
            if isinstance(page, str):
                yield Skipped(page, where)
            else:
                page.position = position
                if kind == b"conversion":
                    page.text, had_menus = main_text(page.text)
                    if had_menus:
                        yield Skipped(f"{CLEANED}menus above or below the text", where)
                is_blank = not (page.text.strip() or page.tables)
                yield Skipped("empty page", where, blank=page) if is_blank else page


def _decode_record(raw: bytes, file: str) -> Document | str:
    # Some crawlers store the body decoded but keep the headers that call it chunked or packed.
    for layers in ("all", "content", "none"):
        with suppress(OSError):
            for record in ArchiveIterator(BytesIO(raw), auto_decode=layers, quirks_mode=True):
                return _read_record(record, file)
    return "undecodable response"


def _read_record(record: WarcRecord, file: str) -> Document | str:
    """The record's page, or the reason why it holds none."""
    headers = record.http_headers if record.is_http else record.headers
    if record.is_http and headers.status_code != 200:
        return f"HTTP status {headers.status_code}"
    kind = (headers.get("Content-Type") or "").partition(";")[0].strip().lower()
    if kind not in (*_HTML_TYPES, "text/plain", ""):
        return "not a web page"
    body = record.reader.read(MAX_PAGE_BYTES + 1)
    if len(body) > MAX_PAGE_BYTES:
        return "oversized response"
    if b"\0" in body[:_SNIFFED_BYTES] and not body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "undecodable response"
    url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
    if kind == "text/plain":
        text = normalize("NFC", decode_page(body, record.http_charset))
        page = Document(text, url=url, file=file, lines_are_blocks=not record.is_http)
    elif kind or body.lstrip().startswith(b"<"):
        page = read_html(body, file, url, record.http_charset)
    else:
        return "not a web page"
    if date := record.headers.get("WARC-Date"):
        page.fields = {"date": date}
    return page
