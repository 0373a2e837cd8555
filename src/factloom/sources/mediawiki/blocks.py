"""Sorts the lines of a page into prose and tables."""

import re
from dataclasses import dataclass, field

from factloom.sources.document import Table
from factloom.sources.marked import Marker
from factloom.sources.mediawiki.inline import one_block_a_line
from factloom.sources.tables import CellBudget, RawCell, make_infobox, make_table, read_span
from factloom.sources.wiki import Outline

_LINE_START = re.compile(
    r"\n[ \t:\x04\x05]*+(\{\||\|\}|\|-|\|\+|\||!|=(?=[^\n]*=[ \t\x04]*$))", re.M
)
# A template that colours a cell writes the "|" after the attributes itself, so it may be absent.
_ATTRIBUTES = re.compile(
    r"""[^|\n\x01]*+\||\s*+(?:(?:\w+span|style|v?align|class|bgcolor|width|scope) ?= ?"""
    r"""(?:"[^"\n]*"|\S*)\s*+)++"""
)
_SPAN = re.compile(r"""(row|col)span\s*=\s*["']?\s*(\d*)""", re.IGNORECASE)
_NAVIGATION = re.compile(r"navbox|\btoc\b|metadata|sidebar")
_FLOATS_RIGHT = re.compile(r"""infobox|(?:align ?=|float ?:)[ "']*right""")


@dataclass(slots=True)
class _OpenTable:
    name: str
    is_headless: bool = False  # a template opened it, and wrote its header
    is_navigation: bool = False
    is_layout: bool = False
    is_beside_lead: bool = False  # where an infobox stands
    rows: list[list[RawCell]] = field(default_factory=lambda: [[]])
    blocks: list[str] = field(default_factory=list)  # its cells as prose, should it be layout


def read_blocks(text: str, marker: Marker) -> tuple[str, list[Table]]:
    """Marked prose with one block a line, and the tables. The text holds no inline markup."""
    first, *rest = _LINE_START.split("\n" + text)
    page = _Page(marker)
    page.add_prose(first)
    for symbol, content in zip(rest[::2], rest[1::2], strict=True):
        page.add(symbol, content)
    page.close_tables()
    return "\n".join(page.blocks), page.tables


class _Page:
    def __init__(self, marker: Marker) -> None:
        self.blocks: list[str] = []
        self.tables: list[Table] = []
        self._marker = marker
        self._outline = Outline()
        self._budget = CellBudget()
        self._open: list[_OpenTable] = []

    def add(self, symbol: str, content: str) -> None:
        """Takes a line that begins with `symbol`, and the ordinary lines after it."""
        line, _, after = content.partition("\n")
        if symbol == "=":
            self._add_heading(line)
        elif self._outline.in_back_matter:
            return
        elif symbol == "{|":
            table = _OpenTable(self._outline.heading)
            table.is_navigation = _NAVIGATION.search(line) is not None
            table.is_beside_lead = not table.name and _FLOATS_RIGHT.search(line) is not None
            self._open.append(table)
        elif symbol == "|}":
            self._close_table()
            after = content
        else:
            after = self._add_table_line(symbol, content)
        self.add_prose("\n" + after)

    def add_prose(self, text: str) -> None:
        if not self._outline.in_back_matter and not text.isspace():
            self._sink().append(one_block_a_line(text))

    def close_tables(self) -> None:
        while self._open:
            self._close_table()

    def _sink(self) -> list[str]:
        return self._open[-1].blocks if self._open else self.blocks

    def _add_heading(self, line: str) -> None:
        self.close_tables()  # an unclosed table must not swallow the rest of the page
        heading = self._marker.plain(one_block_a_line(line)).strip("= ")
        self._outline.enter(heading, level=len(line) - len(line.lstrip("=")))
        if not self._outline.in_back_matter:
            self.blocks.append(heading)

    def _add_table_line(self, symbol: str, content: str) -> str:
        """Returns whatever follows the table's part of the content."""
        if not self._open:
            self._open.append(_OpenTable(self._outline.heading, is_headless=True))
        table, after = self._open[-1], ""
        if table.is_headless:  # nothing says where it ends
            content, _, after = content.partition("\n\n")
        if symbol == "|-":
            if table.rows[-1]:
                table.rows.append([])
        elif symbol == "|+":
            table.name = self._marker.plain(_split_cell(content)[1]) or table.name
        else:
            for written in (content.replace("!!", "||") if symbol == "!" else content).split("||"):
                attributes, text = _split_cell(written)
                spans = {axis.lower(): read_span(n) for axis, n in _SPAN.findall(attributes)}
                items = self._marker.items(text)
                cell = RawCell(items, symbol == "!", spans.get("row", 1), spans.get("col", 1))
                table.rows[-1].append(cell)
                table.blocks.append(text)
        if after.strip():
            self._close_table()
        return after

    def _close_table(self) -> None:
        if not self._open:
            return
        closed = self._open.pop()
        if self._open and any(cell.items for row in closed.rows for cell in row):
            self._open[-1].is_layout = not self._open[-1].rows[0][1:]
        if closed.is_navigation:
            return
        has_header = not closed.is_headless or any(cell.is_header for cell in closed.rows[0])
        table = _as_infobox(closed.rows) if closed.is_beside_lead else None
        if not table and not closed.is_layout:
            table = make_table(closed.name, closed.rows, self._budget, has_header)
        if table:
            self.tables.append(table)
        else:
            self.blocks += closed.blocks


def _as_infobox(rows: list[list[RawCell]]) -> Table | None:
    """An infobox written out as a table: labels beside values, with no column headers."""
    pairs = [row for row in rows if len(row) > 1]
    if len(pairs) < 2 or any(
        row[1].is_header or any(cell.items for cell in row[2:]) for row in pairs
    ):
        return None
    fields = ((row[0].items[0].text, row[1].items) for row in pairs if row[0].items)
    return make_infobox("infobox", fields)


def _split_cell(written: str) -> tuple[str, str]:
    found = _ATTRIBUTES.match(written)
    end = found.end() if found else 0
    return written[:end], one_block_a_line(written[end:].rstrip())
