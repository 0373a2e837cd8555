"""Handing each file to its format's reader. A library is imported when its format is met."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from factloom.errors import InputError
from factloom.sources import limits
from factloom.sources.decoding import decode
from factloom.sources.document import Batch, Document, FieldNames, Skipped
from factloom.sources.failures import bad_file
from factloom.sources.files import InputFile, is_url
from factloom.sources.formats import Format
from factloom.sources.pieces import Piece, replay
from factloom.sources.streams import OpenFile, open_stored, read_whole, seekable

_LONG_TEXT_BATCHES = 2


def is_one_document(file: InputFile) -> bool:
    if file.format is Format.TEXT:
        return file.text_bytes <= _LONG_TEXT_BATCHES * limits.BATCH_BYTES
    return file.format in (Format.MARKDOWN, Format.HTML, Format.PDF, Format.DOCX)


def read_documents(files: Sequence[InputFile | Document | Skipped]) -> Iterator[Document | Skipped]:
    """Read files that are one document each. What is read already passes through."""
    for file in files:
        if not isinstance(file, InputFile):
            yield file
            continue
        result = _read_document(file)
        yield result
        if isinstance(result, Document) and result.page_starts:
            yield from _blank_pages(result)


def collection_batches(file: InputFile, fields: FieldNames) -> Iterator[Batch]:
    """The batches of a file of many documents. Their stored bytes add up to its size."""
    name, size = file.stored.name, file.stored.size
    done = 0
    closing: list[Skipped] = [Skipped("no documents", name)]
    try:
        with open_stored(file.stored) as opened:
            for read, text_bytes in _pieces(opened, file.format, fields):
                reached = size if opened.raw.closed else min(size, max(done, opened.raw.tell()))
                yield Batch(read, reached - done, text_bytes)
                done, closing = reached, []
    except InputError as error:
        closing = [bad_file(name, error)]
    if closing or done < size:
        yield Batch(partial(replay, *closing), size - done, 0)


def _read_document(file: InputFile) -> Document | Skipped:
    name = file.stored.name
    try:
        with open_stored(file.stored) as opened:
            document = _document(opened, file.format)
    except InputError as error:
        return bad_file(name, error)
    document.file = name
    if is_url(name):
        document.url = document.url or name
    if not (document.text.strip() or document.tables or document.redirect):
        return Skipped("no text", name, blank=document)
    return document


def _blank_pages(document: Document) -> Iterator[Skipped]:
    """They may be scans, whose words the user expects to find."""
    for number, (start, end) in enumerate(pairwise([*document.page_starts, len(document.text)]), 1):
        if start == end:
            yield Skipped("page with no text", f"{document.file}, page {number}")


def _document(file: OpenFile, kind: Format) -> Document:
    name = file.stored.name
    match kind:
        case Format.HTML:
            from factloom.sources.html import read_html

            return read_html(read_whole(file), name, name if is_url(name) else "")
        case Format.MARKDOWN:
            from factloom.sources.markdown import read_markdown

            return read_markdown(decode(read_whole(file), name), name)
        case Format.PDF:
            from factloom.sources.pdf import read_pdf

            return read_pdf(seekable(file), name)
        case Format.DOCX:
            from factloom.sources.word import read_docx

            return read_docx(seekable(file), name)
        case _:
            return Document(decode(read_whole(file), name))


def _pieces(file: OpenFile, kind: Format, fields: FieldNames) -> Iterator[Piece]:
    match kind:
        case Format.MEDIAWIKI:
            from factloom.sources.mediawiki import read_dump

            return read_dump(file.stream, file.stored.name)
        case Format.WARC:
            from factloom.sources.warc import read_warc

            return read_warc(file.stream, file.stored.name)
        case Format.DELIMITED:
            from factloom.sources.row_documents import delimited_pieces

            return delimited_pieces(file, fields)
        case Format.WORKBOOK:
            from factloom.sources.row_documents import workbook_pieces

            return workbook_pieces(file, fields)
        case Format.PARQUET:
            from factloom.sources.parquet import parquet_pieces

            return parquet_pieces(file, fields)
        case Format.TEXT:
            from factloom.sources.long_text import long_text_pieces

            return long_text_pieces(file)
        case _:
            from factloom.sources.json_values import json_pieces

            return json_pieces(file, fields, kind)
