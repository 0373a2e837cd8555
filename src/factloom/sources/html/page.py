"""Decodes and parses a page, and hands it to the reader for its kind."""

import chardet
from selectolax.lexbor import LexborHTMLParser

from factloom.errors import InputError
from factloom.sources.document import Document
from factloom.sources.html.web import read_web_page
from factloom.sources.html.wikipage import read_wiki_page
from factloom.sources.marked import OUR_CHARACTERS


def read_html(data: bytes, file: str, url: str = "", encoding: str | None = None) -> Document:
    """`url` and `encoding` are what a server said of the page, if it came from one."""
    tree = LexborHTMLParser(OUR_CHARACTERS.sub("", decode_page(data, encoding)))
    try:
        document = read_wiki_page(tree, url or file) or read_web_page(tree, url or file)
    except InputError as error:
        raise InputError(f"{url or file}: {error}") from None
    document.file, document.url = file, url or document.url
    return document


def decode_page(data: bytes, declared: str | None) -> str:
    """Text that is valid UTF-8 is almost never anything else, whatever it declares."""
    for encoding in filter(None, ("utf-8-sig", declared)):
        try:
            return data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    return data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace")
