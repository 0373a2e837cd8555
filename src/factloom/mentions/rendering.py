"""Turns a document into one text: its prose, then each table cell as a short sentence."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from factloom.mentions import kinds
from factloom.sources.document import Document, Item, Link, Table
from factloom.text.names import unqualified
from factloom.text.wrapping import unwrapped

_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_SUBJECT = 120  # characters; a longer cell is a description, not a name


class Span(NamedTuple):
    """A mention that the input dictates."""

    start: int
    end: int
    kind: int
    target: str = ""
    type: str = ""


class Cell(NamedTuple):
    start: int
    end: int
    table: int
    row: int
    column: int


@dataclass(slots=True)
class Rendering:
    text: str
    spans: list[Span] = field(default_factory=list)  # in order, and disjoint
    cells: list[Cell] = field(default_factory=list)


def render(document: Document) -> Rendering:
    text, links = document.text, document.links
    rendering = Rendering(text if document.lines_are_blocks else unwrapped(text))
    if links:
        _add_links(rendering.spans, text, links, 0)
    if document.tables:
        _add_tables(rendering, document)
    return rendering


def _add_links(spans: list[Span], text: str, links: Sequence[Link], shift: int) -> None:
    reached = 0
    if len(links) > 1:
        links = sorted(_outside_links(links), key=lambda link: (link.start, -link.end))
    for start, end, target, label in links:
        is_numbers = (
            target and text[start : start + 1].isdigit() and not _LETTER.search(text, start, end)
        )
        if start >= reached and end > start and not is_numbers:  # linked numbers are numbers
            kind = kinds.LINK if target else kinds.NAME
            spans.append(Span(start + shift, end + shift, kind, target, label))
            reached = end


def _outside_links(spans: Sequence[Link]) -> Sequence[Link]:
    """A span that gives only its bounds yields to a link that it overlaps."""
    linked = sorted(span for span in spans if span.target)
    if not 0 < len(linked) < len(spans):
        return spans

    def is_free(span: Link) -> bool:
        before = bisect_left(linked, span.end, key=attrgetter("start"))
        return not before or linked[before - 1].end <= span.start

    return [span for span in spans if span.target or span.type or is_free(span)]


def _add_tables(rendering: Rendering, document: Document) -> None:
    lines, at = [rendering.text], len(rendering.text) + 1
    for number, table in enumerate(document.tables):
        headers = [_one_line(header) for header in table.headers]
        for row_number, row in enumerate(table.rows):
            name, kind, target = _row_subject(document, table, row)
            for column, (header, items) in enumerate(zip(headers, row, strict=False)):
                if column == table.subject_column and len(row) > 1:
                    continue
                lead = " ".join(filter(None, (name, header)))
                for item in items:
                    if name:
                        rendering.spans.append(Span(at, at + len(name), kind, target))
                    if header:
                        header_start = at + len(lead) - len(header)
                        rendering.spans.append(Span(header_start, at + len(lead), kinds.HEADER))
                    lines.append(f"{lead} {item.text}".replace("\n", " "))
                    if item.links:
                        _add_links(rendering.spans, item.text, item.links, at + len(lead) + 1)
                    rendering.cells.append(
                        Cell(at, at + len(lines[-1]), number, row_number, column)
                    )
                    at += len(lines[-1]) + 1
    rendering.text = "\n".join(lines)


def _row_subject(
    document: Document, table: Table, row: Sequence[Sequence[Item]]
) -> tuple[str, int, str]:
    """The words that open each of a row's sentences, their kind of mention, and its target."""
    if table.subject_column is None:
        return _one_line(unqualified(document.title)), kinds.SUBJECT, ""
    if len(row) == 1 or not row[table.subject_column]:
        return "", kinds.NAME, ""
    item = row[table.subject_column][0]
    if item.links:
        link = max(item.links, key=lambda link: (bool(link.target), link.end - link.start))
        kind = kinds.LINK if link.target else kinds.NAME
        return _one_line(item.text[link.start : link.end]), kind, link.target
    name = _one_line(item.text)
    return name, kinds.NAME if len(name) <= _LONGEST_SUBJECT else kinds.HEADER, ""


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
