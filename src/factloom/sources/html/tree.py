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
# Many tags make the parser search all the elements that are open, of whatever name.
MAX_SEARCHED = 5 * 10**8  # open elements, summed over the tags
_TAG = re.compile(r"<(/?)([a-z][^\s/<>]*+)([^<>]*+)>", re.I)
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_ENDS_ITSELF = re.compile("d[dt]|li|p|t[dhr]|t(body|head|foot)|opt(ion|group)")
# Old pages leave these open in every cell or paragraph, which ends them.
_FORMATTING = re.compile("[abisu]|big|code|em|font|nobr|small|strike|strong|tt")
_TOO_SMALL_TO_STRAY = 100_000  # characters


def parse_html(html: str) -> LexborHTMLParser:
    _check_nesting(html)
    _check_open_elements(html)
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


def _check_open_elements(html: str) -> None:
    if html.count("<") ** 2 <= 2 * MAX_SEARCHED:
        return
    unclosed = Counter[str]()
    searched = lasting = formatting = in_this_block = 0
    for is_closing, tag, attributes in map(re.Match.groups, _TAG.finditer(html)):
        name = tag.lower()
        is_foreign = unclosed["svg"] or unclosed["math"]  # there a tag is read as in XML
        is_stray = is_closing and not unclosed[name]
        searched += lasting + (formatting if is_stray else in_this_block)
        if searched > MAX_SEARCHED:
            raise InputError(
                f"It leaves {lasting + formatting:,} elements open at once. Close its open tags."
            )
        is_whole = attributes.endswith("/") and (is_foreign or name in ("svg", "math"))
        if is_stray or is_whole or _VOID.fullmatch(name):
            continue
        step = -1 if is_closing else 1
        unclosed[name] += step
        if _FORMATTING.fullmatch(name):
            formatting, in_this_block = formatting + step, max(in_this_block + step, 0)
        elif _ENDS_ITSELF.fullmatch(name) and not is_foreign:
            in_this_block = 0
        else:
            lasting = max(lasting + step, 0)
