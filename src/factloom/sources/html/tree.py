"""Parses HTML, unless its shape would make the parser take quadratic time or memory."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from factloom.errors import InputError

MAX_NESTING = 2000  # parsing takes time that grows with the square of the depth
_CONTAINER_TAG = re.compile(
    r"<(/?)(div|table|[uod]l|span|su[bp]|blockquote|section|article|center|h[1-6])[\s>]", re.I
)
# The parser copies all of a table's text that lies outside its cells, each time that it meets more.
_STRAY_TEXT = re.compile(r"<(?:tr|/t[dhr])\b[^<>]*+>\s*+([^<]++)", re.I)
MAX_STRAY_COPIES = 10**9  # pieces of such text, times their characters
_TOO_SMALL_TO_STRAY = 100_000  # characters


def parse_html(html: str) -> LexborHTMLParser:
    _check_nesting(html)
    strays = _STRAY_TEXT.findall(html) if len(html) > _TOO_SMALL_TO_STRAY else []
    if len(strays) * sum(map(len, strays)) > MAX_STRAY_COPIES:
        raise InputError(
            f"Its tables have text outside their cells in {len(strays):,} places. "
            "Move it into cells, or split the page."
        )
    return LexborHTMLParser(html)


def _check_nesting(html: str) -> None:
    if html.count("<") > MAX_NESTING and len(tags := _CONTAINER_TAG.findall(html)) > MAX_NESTING:
        depth, unclosed = 0, Counter[str]()
        for is_closing, tag in tags:
            name = tag.lower()
            step = -min(unclosed[name], 1) if is_closing else 1  # a stray end tag closes nothing
            unclosed[name] += step
            if (depth := depth + step) > MAX_NESTING:
                raise InputError(
                    f"Its elements nest over {MAX_NESTING:,} deep. Close its open tags."
                )
