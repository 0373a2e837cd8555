"""Reads the main content of an ordinary web page."""

import re

from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser, LexborNode

from factloom.sources.document import Document, Table
from factloom.sources.html.titles import title_from_name
from factloom.sources.html.walk import ITALIC_TAGS, Walker, rewritten_superscript
from factloom.sources.italics import MARKS, marks_around
from factloom.sources.marked import without_reserved

# Resiliparse flattens tables, so a stand-in takes each one's place. The tables whose stand-ins
# come through are those in the main content.
_STAND_IN = "\ufdd0{}\ufdd1"
_STAND_INS = re.compile("\ufdd0([0-9]{1,9})\ufdd1")
_ITALIC_STAND_INS = "\ufdd2\ufdd3"
_LEFT_OUT = ["figcaption", "nav", "button", "select"]


def read_web_page(tree: LexborHTMLParser, name: str) -> Document:
    """`name` is the page's file or address."""
    walker = Walker()
    head_title = tree.css_first("head title")
    title = walker.marker.plain(without_reserved(head_title.text())) if head_title else ""
    for mark in tree.css("sup"):
        if (shown := rewritten_superscript(mark)) is not None:
            mark.insert_before(shown)
            mark.decompose(recursive=False)
    tables = _set_tables_aside(tree, walker)
    _free_prose_lists(tree)
    _mark_italics(tree)
    html = tree.html or ""
    # The heuristics can reject the whole of a very small page.
    text = _extract(html, main_content=True) or _extract(html, main_content=False)
    kept = [table for number in _STAND_INS.findall(text) for table in tables.pop(number, ())]
    marked = without_reserved(_STAND_INS.sub("\n", text))
    for stand_in, own in zip(_ITALIC_STAND_INS, MARKS, strict=True):
        marked = marked.replace(stand_in, own)
    prose, names = walker.marker.prose(marked)
    title = title or title_from_name(name)
    return Document(prose, title, links=names, tables=kept, lines_are_blocks=True)


def _mark_italics(tree: LexborHTMLParser) -> None:
    for node in tree.css(", ".join(ITALIC_TAGS)):
        if marks_around(_plain_text(node))[0]:
            node.insert_before(_ITALIC_STAND_INS[0])
            node.insert_after(_ITALIC_STAND_INS[1])


def _plain_text(node: LexborNode) -> str:
    """Its text, if it holds only that or a link. Reading deeper would be slow in a deep nest."""
    child = node.first_child
    return child.text(deep=False) if child is not None and child.next is None else ""


def _extract(html: str, main_content: bool) -> str:
    return extract_plain_text(
        html,
        main_content=main_content,
        list_bullets=False,
        alt_texts=False,
        skip_elements=_LEFT_OUT,
    ).strip()


def _free_prose_lists(tree: LexborHTMLParser) -> None:
    """Resiliparse takes a short list for a menu. One that is not mostly links is content."""
    for node in tree.css("ul"):
        if node.css_first("ul ul") is None:
            linked = sum(len(link.text(strip=True)) for link in node.css("a"))
            if 2 * linked < len(node.text(strip=True)):
                node.unwrap()


def _set_tables_aside(tree: LexborHTMLParser, walker: Walker) -> dict[str, list[Table]]:
    tables: dict[str, list[Table]] = {}
    taken: set[int] = set()  # tables within a data table
    for node in tree.css("h1, h2, h3, h4, h5, h6, table"):
        if node.tag != "table":
            walker.outline.heading = walker.marker.plain(without_reserved(node.text()))
        elif node.mem_id not in taken and walker.take_table(node):
            taken.update(inner.mem_id for inner in node.css("table"))
            number = str(len(tables))
            tables[number], walker.tables = walker.tables, []
            node.insert_before(_STAND_IN.format(number))
            node.decompose(recursive=False)
    return tables
