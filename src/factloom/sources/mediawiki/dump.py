"""Cuts an XML dump into runs of whole pages, which workers parse."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from lxml import etree

from factloom.errors import InputError
from factloom.sources.document import Document, Skipped
from factloom.sources.mediawiki.site import ARTICLE, Site
from factloom.sources.mediawiki.wikitext import read_wikitext, redirect_target
from factloom.sources.wiki import normal_title

BATCH_BYTES = 2 << 20
MAX_PAGE_BYTES = 256_000_000
_TEXT_SHARE = 0.4  # of a dump's bytes, roughly, that end up as text
# XML escapes "<" in text, so these can only be tags.
_PAGE, _PAGE_END, _DUMP_END = b"<page>", b"</page>", b"</mediawiki>"


def read_dump(
    stream: BinaryIO, file: str
) -> Iterator[tuple[Callable[[], Iterator[Document | Skipped]], int]]:
    """Yields picklable parsers of a few megabytes each, with a guess at their bytes of text."""
    site = None
    pending = bytearray()
    position = 1
    while block := stream.read(BATCH_BYTES):
        pending += block
        end = pending.rfind(_PAGE_END, max(0, len(pending) - len(block) - len(_PAGE_END)))
        if end < 0:
            _check_page_size(len(pending), file)
            continue
        end += len(_PAGE_END)
        pages = bytes(pending[:end])
        del pending[:end]
        if site is None:
            start = max(0, pages.find(_PAGE))
            site, pages = _read_header(pages[:start] + _DUMP_END, file), pages[start:]
        yield partial(_read_pages, pages, site, file, position), int(len(pages) * _TEXT_SHARE)
        position += pages.count(_PAGE)
    if not pending.rstrip().endswith(_DUMP_END):
        raise InputError(f"{file} is cut short: it ends before </mediawiki>. Download it again.")
    if _PAGE in pending:
        raise InputError(f"{file} is damaged: a <page> is never closed. Download it again.")
    _parse(bytes(pending) if site is None else b"<mediawiki>" + pending, file)


def _check_page_size(size: int, file: str) -> None:
    if size > MAX_PAGE_BYTES:
        raise InputError(
            f"{file} has a page of more than {MAX_PAGE_BYTES // 10**6} MB. "
            "Use a dump of current revisions (pages-articles), not one with full history."
        )


def _parse(xml: bytes, file: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        return etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line ")[0]  # lines count from the batch, so they mislead
        raise InputError(f"{file} is not well-formed XML: {cause}. Download it again.") from None


def _read_header(xml: bytes, file: str) -> Site:
    header = _parse(xml, file)
    namespaces = {}
    for namespace in header.iterfind(".//{*}namespace"):
        key = namespace.get("key", "")
        if namespace.text and key.removeprefix("-").isdecimal():
            namespaces[namespace.text.lower()] = int(key)
    return Site(header.findtext(".//{*}base", "").strip(), namespaces)


def _read_pages(xml: bytes, site: Site, file: str, first: int) -> Iterator[Document | Skipped]:
    for position, page in enumerate(_parse(b"<pages>%b</pages>" % xml, file).iter("page"), first):
        title = page.findtext("title", "").strip()
        where = f"{file}: {title or f'page {position}'}"
        losses: set[str] = set()
        try:
            document = _read_page(page, title, site, losses)
        except InputError as error:
            yield Skipped("oversized table", where, f"{where}: {error}")
            continue
        yield from (Skipped(loss, where) for loss in losses)
        if isinstance(document, str):
            yield Skipped(document, where)
            continue
        document.url, document.id = site.url_of(title), page.findtext("id", "")
        document.file, document.position = file, position
        has_content = (
            document.text.strip() or document.tables or document.redirect or document.types
        )
        yield document if has_content else Skipped("empty page", where, blank=document)


def _read_page(page: etree._Element, title: str, site: Site, losses: set[str]) -> Document | str:
    """The page's latest revision, or the reason for skipping it."""
    namespace = page.findtext("ns") or str(site.namespace_of(title))  # old dumps have no <ns>
    if namespace.strip() != str(ARTICLE):
        return "not an article"
    revisions = page.findall("revision")
    latest = max(reversed(revisions), key=lambda r: r.findtext("timestamp", ""), default=page)
    if latest.findtext("model", "wikitext") != "wikitext":
        return "not wikitext"
    wikitext = latest.findtext("text", "")
    redirect = page.find("redirect")
    stated = "" if redirect is None else redirect.get("title", "")
    if target := stated or redirect_target(wikitext, is_redirect=redirect is not None):
        if site.namespace_of(target) != ARTICLE:
            return "not an article"
        return Document("", title, redirect=normal_title(target), is_wiki_page=True)
    return read_wikitext(wikitext, title, site, losses) if wikitext.strip() else Document("")
