"""Walks a DOM, writing its visible text as marked text and setting its tables aside."""

import re
from collections.abc import Callable, Mapping

from selectolax.lexbor import LexborNode

from factloom.sources.document import Table
from factloom.sources.html.table import read_table
from factloom.sources.italics import marks_around
from factloom.sources.marked import CLOSE, HOLE, Marker, without_reserved
from factloom.sources.superscripts import REACH, superscript_text
from factloom.sources.tables import CellBudget
from factloom.sources.wiki import Outline, formula_text

Attributes = Mapping[str, str | None]

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAGS = {
    *("p", "div", "br", "hr", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "pre", "center"),
    *("table", "caption", "tr", "td", "th", "section", "article", "address", *_HEADING_LEVELS),
}
_UNSEEN_TAGS = {
    *("script", "style", "noscript", "template", "nav", "figure", "svg", "audio", "video", "map"),
    *("button", "select", "textarea", "iframe", "annotation", "rt", "rp", "-comment"),
}
ITALIC_TAGS = ("i", "em", "cite")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FORMULA_CLASS = re.compile(r"\btex\b|mwe-math")
_MAX_TABLE_DEPTH = 20  # tables nested deeper are read as text


def _formula(image: Attributes) -> str:
    """Wikis show a formula as a picture, with its TeX as the alternative text."""
    is_formula = _FORMULA_CLASS.search(image.get("class") or "")
    return formula_text(without_reserved(image.get("alt") or "")) if is_formula else ""


def rewritten_superscript(node: LexborNode) -> str | None:
    """None if its text stands as it is."""
    earlier = node.prev or (node.parent and node.parent.prev)
    before = (earlier.text() or "")[-REACH:] if earlier and earlier.tag not in _BLOCK_TAGS else ""
    raised = without_reserved(node.text())
    shown = superscript_text(before, raised)
    return None if shown == raised else shown


class Walker:
    """Reads the text of one page."""

    def __init__(
        self,
        is_clutter: Callable[[LexborNode, Attributes], bool] = lambda node, attributes: False,
        link_target: Callable[[Attributes], str] = lambda attributes: "",
    ) -> None:
        self.marker = Marker()
        self.outline = Outline()
        self.tables: list[Table] = []
        self._is_clutter = is_clutter
        self._link_target = link_target
        self._table_depth = 0
        self._is_italic = False  # so that nested italics are not read again and again
        self._budget = CellBudget()

    def marked_text(self, root: LexborNode) -> str:
        """The text under `root`, one block a line. Data tables go to `tables` instead."""
        pieces: list[str] = []
        resume: list[tuple[LexborNode, str]] = []  # each open element, and the text that ends it
        node = root.first_child
        while node is not None or resume:
            if node is None:
                node, ending = resume.pop()
                pieces.append(ending)
                self._is_italic &= node.tag not in ITALIC_TAGS
            elif (tag := node.tag) == "-text":
                if not self.outline.in_back_matter:
                    text = (node.text_content or "").replace("\n", " ")
                    pieces.append(text if text.isprintable() else without_reserved(text))
            elif (closing := self._enter(node, tag or "", pieces)) is not None:
                resume.append((node, closing))
                node = node.first_child
                continue
            node = node.next
        return "".join(pieces)

    def _enter(self, node: LexborNode, tag: str, pieces: list[str]) -> str | None:
        """Writes an element's beginning. Returns its ending, or None to pass over its content."""
        if tag in _UNSEEN_TAGS:
            return None
        attributes = node.attributes
        if self._is_left_out(node, tag, attributes):
            if tag in _BLOCK_TAGS:
                pieces.append("\n")
            elif pieces and pieces[-1].endswith((" ", "(", "\xa0", HOLE)):
                pieces.append(HOLE)
            return None
        if tag in _HEADING_LEVELS and not self._table_depth:
            self._add_heading(node, _HEADING_LEVELS[tag], pieces)
            return None
        if self.outline.in_back_matter:
            return "" if tag in ("div", "section") else None  # these may wrap the next heading
        if tag == "a" and (target := self._link_target(attributes)):
            pieces.append(self.marker.opening(target))
            return CLOSE
        if tag in ITALIC_TAGS and not self._is_italic:
            opening, closing = marks_around(node.text())
            pieces += filter(None, [opening])
            self._is_italic = True
            return closing
        if tag == "sup" and (shown := rewritten_superscript(node)):
            pieces.append(shown)
            return None
        if tag == "img":
            pieces.append(_formula(attributes) or HOLE)
        if tag not in _BLOCK_TAGS:
            return ""
        pieces.append("\n")
        return None if tag == "table" and self.take_table(node) else "\n"

    def _is_left_out(self, node: LexborNode, tag: str, attributes: Attributes) -> bool:
        if tag == "sup" and rewritten_superscript(node) == "":
            return True
        return bool(attributes) and (
            "hidden" in attributes
            or self._is_clutter(node, attributes)
            # A collapsed list is hidden too, but only until the reader asks for it.
            or (
                tag not in _BLOCK_TAGS and bool(_HIDDEN_STYLE.search(attributes.get("style") or ""))
            )
        )

    def _add_heading(self, node: LexborNode, level: int, pieces: list[str]) -> None:
        heading = Walker(self._is_clutter)
        heading._table_depth = _MAX_TABLE_DEPTH  # so that nothing within it recurses
        self.outline.enter(self.marker.plain(heading.marked_text(node)), level)
        if not self.outline.in_back_matter:
            pieces.append(f"\n{self.outline.heading}\n")

    def take_table(self, node: LexborNode) -> bool:
        """Whether the table held data. If not, its text is the page's."""
        if self._table_depth >= _MAX_TABLE_DEPTH:
            return False
        if self._table_depth and node.css_first("th") is None:
            return False  # it only arranges the values of the cell that holds it
        self._table_depth += 1
        found = read_table(node, self.outline.heading, self.marked_text, self.marker, self._budget)
        self._table_depth -= 1
        self.tables += found or ()
        return found is not None
