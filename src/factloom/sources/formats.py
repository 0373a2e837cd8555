"""Telling a file's format, by its name or else by its first bytes."""

import re
import zipfile
from enum import Enum
from pathlib import PurePath

from factloom.sources.decoding import sample_text
from factloom.sources.streams import COMPRESSED_SUFFIXES, OpenFile, seekable


class Format(Enum):
    JSON_LINES = "JSON Lines"
    JSON = "JSON"
    TEXT = "plain text"
    MARKDOWN = "Markdown"
    HTML = "HTML"
    PDF = "PDF"
    DOCX = "DOCX"
    DELIMITED = "CSV or TSV"
    PARQUET = "Parquet"
    WORKBOOK = "workbook"
    MEDIAWIKI = "MediaWiki XML"
    WARC = "WARC or WET"
    ARCHIVE = "zip or tar"
    # Known, but not read.
    MEDIA = "image, sound or video"
    OTHER_ARCHIVE = "7z or rar archive"
    UNKNOWN = "unknown format"


_SUFFIXES = {
    Format.JSON_LINES: "jsonl ndjson jsonlines",
    Format.JSON: "json",
    Format.TEXT: "txt text",
    Format.MARKDOWN: "md markdown mdown",
    Format.HTML: "html htm xhtml shtml",
    Format.PDF: "pdf",
    Format.DOCX: "docx",
    Format.DELIMITED: "csv tsv tab",
    Format.PARQUET: "parquet pq",
    Format.WORKBOOK: "xlsx xlsm xlsb xls ods",
    Format.WARC: "warc wet",
    Format.MEDIA: "png jpg jpeg gif svg webp ico bmp tif tiff heic avif mp3 mp4 ogg wav mov webm",
    Format.ARCHIVE: "zip tar tgz tbz tbz2 txz tzst",
    Format.OTHER_ARCHIVE: "7z rar",
}
_BY_SUFFIX = {f".{name}": kind for kind, names in _SUFFIXES.items() for name in names.split()}
_BY_MEDIA_TYPE = {
    "text/html": Format.HTML,
    "application/xhtml+xml": Format.HTML,
    "text/markdown": Format.MARKDOWN,
    "text/csv": Format.DELIMITED,
    "text/tab-separated-values": Format.DELIMITED,
    "application/json": Format.JSON,
}
_BY_SIGNATURE = {b"%PDF-": Format.PDF, b"PAR1": Format.PARQUET, b"WARC/": Format.WARC}
_BY_ZIP_MEMBER = {"word/document.xml": Format.DOCX, "xl/workbook.xml": Format.WORKBOOK}
_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*+-->\s*)*"
_BY_OPENING = {
    _PROLOGUE + r"<mediawiki\b": Format.MEDIAWIKI,
    _PROLOGUE + r"<(?:!doctype\s+html|html|head|body)\b": Format.HTML,
    r'\s*(?:\[\s*)?\{\s*"': Format.JSON,
}


def suffix_of(name: str) -> str:
    """The extension in lower case, under any that stands for compression."""
    path = PurePath(name.lower())
    suffix = PurePath(path.stem).suffix if path.suffix in COMPRESSED_SUFFIXES else path.suffix
    # The end of `news.001` or of `St. Orm` is part of a name.
    return suffix if re.fullmatch(r"\.\d?[a-z][a-z\d]*", suffix) else ""


def format_by_name(name: str, media_type: str = "") -> Format | None:
    return _BY_SUFFIX.get(suffix_of(name)) or _BY_MEDIA_TYPE.get(media_type)


def format_by_content(file: OpenFile, name: str) -> Format:
    for signature, kind in _BY_SIGNATURE.items():
        if file.head.startswith(signature):
            return kind
    if file.head.startswith(b"PK\x03\x04"):
        return _zip_format(file, name)
    if is_tar(file.head):
        return Format.ARCHIVE
    opening = sample_text(file.head)
    if not opening:
        return Format.UNKNOWN
    for pattern, kind in _BY_OPENING.items():
        if re.match(pattern, opening, re.IGNORECASE | re.DOTALL):
            return kind
    # Source code, style sheets and other XML are text too, but not prose.
    return Format.UNKNOWN if suffix_of(name) or opening.startswith("<?xml") else Format.TEXT


def is_tar(head: bytes) -> bool:
    return head[257:265] in (b"ustar\x0000", b"ustar  \0")


def _zip_format(file: OpenFile, name: str) -> Format:
    try:
        members = zipfile.ZipFile(seekable(file)).namelist()
    except zipfile.BadZipFile:
        return Format.UNKNOWN
    kinds = (kind for member, kind in _BY_ZIP_MEMBER.items() if member in members)
    # Slides, e-books and programs are zip files too, and their insides are not documents.
    return next(kinds, Format.UNKNOWN if suffix_of(name) else Format.ARCHIVE)
