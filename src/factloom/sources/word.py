"""Word documents: their paragraphs and tables, with tracked changes accepted."""

import zlib
from collections.abc import Iterator
from typing import IO, Any
from zipfile import BadZipFile

import docx
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from factloom.errors import InputError
from factloom.sources.document import Document, Item, Table
from factloom.sources.office import check_package
from factloom.sources.tables import CellBudget, RawCell, make_table, read_span

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t"))
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Settings, text that was deleted or moved away, and the second copy of each text box.
_UNSEEN = {
    *map(qn, ("w:pPr", "w:del", "w:moveFrom")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_TABLE_NAMING_STYLES = ("heading", "caption", "title")


def read_docx(stream: IO[bytes], file: str) -> Document:
    check_package(stream, file)
    try:
        package = docx.Document(stream)
        styles = {style.style_id: (style.name or "").lower() for style in package.styles}
    except (BadZipFile, EOFError, KeyError, ValueError, XMLSyntaxError, zlib.error) as error:
        raise InputError(
            f"{file}: it is cut short, damaged or not a DOCX file. Open it and save it as DOCX."
        ) from error
    lines: list[str] = []
    tables: list[Table] = []
    title = heading = ""
    budget = CellBudget()
    for block in _find(package.element.body, _PARAGRAPH, _TABLE):
        if block.tag == _TABLE and (table := _table(block, heading, budget, file)):
            tables.append(table)
            continue
        block_lines = _lines(block)
        style = styles.get(_setting(block, "w:pPr", "w:pStyle"), "")
        if block_lines and style.startswith(_TABLE_NAMING_STYLES):
            heading = " ".join(block_lines)
            if style == "title" and not title:
                title = heading
        lines += block_lines
    return Document("\n".join(lines), title, tables=tables, lines_are_blocks=True)


def _find(parent: Any, *tags: str) -> Iterator[Any]:
    """The outermost elements of these tags, through wrappers such as content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _find(child, *tags)


def _lines(element: Any) -> list[str]:
    lines = (" ".join(line.split()) for line in _text(element).split("\n"))
    return [line for line in lines if line]


def _text(element: Any) -> str:
    parts, boxes = [], []
    for child in _find(element, _TEXT, _PARAGRAPH, *_CHARACTERS):
        if child.tag == _PARAGRAPH:  # a text box follows the sentence that it is anchored in
            boxes.append(_text(child))
        else:
            parts.append(_CHARACTERS.get(child.tag) or child.text or "")
    return "\n".join(["".join(parts), *boxes])


def _setting(element: Any, group: str, name: str) -> str | None:
    """None if it is absent, and empty if it has no value."""
    setting = element.find(f"{qn(group)}/{qn(name)}")
    return None if setting is None else setting.get(qn("w:val"), "")


def _table(element: Any, name: str, budget: CellBudget, file: str) -> Table | None:
    rows: list[list[RawCell]] = []
    above: dict[int, RawCell] = {}  # by grid column
    for row in _find(element, _ROW):
        is_header = _setting(row, "w:trPr", "w:tblHeader") in ("", "1", "true", "on")
        indent = _setting(row, "w:trPr", "w:gridBefore")
        cells = [RawCell((), colspan=read_span(indent))] if indent not in (None, "0") else []
        column = sum(cell.colspan for cell in cells)
        for cell in _find(row, _CELL):
            is_merged_up = _setting(cell, "w:tcPr", "w:vMerge") in ("", "continue")
            if not (is_merged_up and column in above):
                span = read_span(_setting(cell, "w:tcPr", "w:gridSpan"))
                above[column] = RawCell([Item(line) for line in _lines(cell)], is_header, 1, span)
            cells.append(above[column])
            column += cells[-1].colspan
        rows.append(cells)
    try:
        return make_table(name, rows, budget)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
