"""Decodes and parses a page, and hands it to the reader for its kind."""

import chardet
from resiliparse.parse.encoding import map_encoding_to_html5

from factloom.errors import InputError
from factloom.sources.document import Document
from factloom.sources.html.tree import parse_html
from factloom.sources.html.web import read_web_page
from factloom.sources.html.wikipage import read_wiki_page


def read_html(data: bytes, file: str, url: str = "", encoding: str | None = None) -> Document:
    """`url` and `encoding` are what a server said of the page, if it came from one."""
    html = decode_page(data, encoding)
    try:
        tree = parse_html(html)
        document = read_wiki_page(tree, url or file) or read_web_page(tree, url or file)
    except InputError as error:
        raise InputError(f"{url or file}: {error}") from None
    document.file, document.url = file, url or document.url
    return document


def decode_page(data: bytes, declared: str | None) -> str:
    """Text that is valid UTF-8 is almost never anything else, whatever it declares."""
    is_wide = b"\0" in data[:4]  # UTF-16 can pass for UTF-8
    as_browsers_read_it = declared and map_encoding_to_html5(declared, fallback_utf8=False)
    for encoding in filter(None, (None if is_wide else "utf-8-sig", as_browsers_read_it)):
        try:
            return data.decode(encoding)
        except UnicodeError, LookupError:
            continue
    return data.decode(chardet.detect(data, prefer_superset=True)["encoding"] or "utf-8", "replace")
