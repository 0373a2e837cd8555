"""Reads the cells of a <table>."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborNode

from factloom.sources.document import Item, Table
from factloom.sources.marked import Marker
from factloom.sources.tables import CellBudget, RawCell, make_infobox, make_table, read_span

_INFOBOX_CLASS = re.compile(r"infobox|taxobox|vcard|biota")
_BULLET = re.compile(r"[-–\s]*")
_MAX_LABEL_LENGTH = 60


def read_table(
    node: LexborNode,
    heading: str,
    marked_text: Callable[[LexborNode], str],
    marker: Marker,
    budget: CellBudget,
) -> list[Table] | None:
    """No table or one; or None if the element only lays out text, which is then prose."""
    attributes = node.attributes
    classes = f"{attributes.get('class')} {attributes.get('id')}".lower()
    cells = [_children(row, "td", "th") for row in _rows(node)]
    is_named_infobox = _INFOBOX_CLASS.search(classes) is not None
    # Two signs of three: an infobox may put a value in a <th>, and a grid may bold a column.
    is_infobox = is_named_infobox + _has_labels(cells) + (not _has_column_headers(cells)) >= 2
    if not is_infobox and (attributes.get("role") == "presentation" or _holds_layout(node, cells)):
        return None

    def read_row(row: list[LexborNode]) -> list[RawCell]:
        texts = [marked_text(cell) for cell in row]
        if is_infobox and len(row) > 1:  # a bullet marks a sub-label, but values lose theirs
            texts[0] = texts[0].replace("•", "-", 1)
        return [_read_cell(cell, marker.items(text)) for cell, text in zip(row, texts, strict=True)]

    rows = [read_row(row) for row in cells]
    if is_infobox:
        name = "infobox" if is_named_infobox else heading or "infobox"
        return list(filter(None, [make_infobox(name, _fields(rows))]))
    captions = [marker.plain(marked_text(caption)) for caption in _children(node, "caption")]
    if table := make_table(" ".join(captions) or heading, rows, budget):
        return [table]
    # Reading inner tables again, as prose, would double the work at each level of nesting.
    return [] if _nests(node) else None


def _children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def _rows(table: LexborNode) -> Iterator[LexborNode]:
    for group in _children(table, "thead", "tbody"):
        for row in _children(group, "tr"):
            if "sortbottom" not in (row.attributes.get("class") or ""):
                yield row


def _nests(table: LexborNode) -> bool:
    return any(part.css_first("table") is not None for part in table.iter())


def _holds_layout(table: LexborNode, cells: list[list[LexborNode]]) -> bool:
    """Headings mark a page's frame; so do inner tables, unless this one has headers of its own."""
    if table.css_first("h1, h2, h3") is not None:
        return True
    return _nests(table) and not _has_column_headers(cells)


def _read_cell(cell: LexborNode, items: list[Item]) -> RawCell:
    attributes = cell.attributes
    if "rowspan" not in attributes and "colspan" not in attributes:
        return RawCell(items, cell.tag == "th")
    rowspan, colspan = read_span(attributes.get("rowspan")), read_span(attributes.get("colspan"))
    return RawCell(items, cell.tag == "th", rowspan, colspan)


def _has_column_headers(cells: list[list[LexborNode]]) -> bool:
    first = next((row for row in cells if len(row) > 1), [])
    return sum(cell.tag == "th" for cell in first) >= max(2, len(first) - 1)


def _has_labels(cells: list[list[LexborNode]]) -> bool:
    """Whether it is an infobox by its shape: mostly pairs of a bold label and a value."""
    rows = [row for row in cells if len(row) > 1]
    labelled = sum(len(row) == 2 and _is_bold(row[0]) and not _is_bold(row[1]) for row in rows)
    return labelled > 1 and 2 * labelled > len(rows)


def _is_bold(cell: LexborNode) -> bool:
    bold = cell if cell.tag == "th" else cell.css_first("b, strong")
    return bold is not None and bold.text().strip(": \n") == cell.text().strip(": \n")


def _fields(rows: list[list[RawCell]]) -> Iterator[tuple[str, list[Item]]]:
    """A label stands beside its value, or above it in a row of its own."""
    above = ""  # the label of a row with no value
    group = ""  # the label that bulleted ones belong to, as "Area" in "Area", "- Total"
    for number, row in enumerate(filter(None, ([c for c in row if c.items] for row in rows))):
        label = " ".join(item.text for item in row[0].items)
        if len(row) == 1:
            if above and not row[0].is_header:
                yield above, list(row[0].items)
            is_label = number > 0 and len(label) <= _MAX_LABEL_LENGTH  # the first is the title
            group = label if is_label else ""
            above = group if row[0].is_header else ""
            continue
        above = ""
        if len(row) > 2 and (row[1].is_header or not row[0].is_header):
            continue  # a grid of links or a small table, whose first cell labels nothing
        if label.startswith(("-", "–")):
            label = f"{group} {_BULLET.sub('', label, count=1)}".strip()
        else:
            group = label
        yield label, [item for cell in row[1:] for item in cell.items]
