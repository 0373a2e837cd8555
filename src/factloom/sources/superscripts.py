"""Tells a footnote's mark from an exponent or an ending, by the text that it follows."""

import re

from factloom.sources.marked import without_links
from factloom.text import lexicon as lx

REACH = 60  # characters before a superscript that are enough to judge it
RAISED_DIGITS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

_IN_BRACKETS = re.compile(r"\[[^\[\]]*\]")
_SIGN = r"(?:\d{1,2}|[^\W\d_]|[*†‡§#]{1,3})"
_MARKS = re.compile(rf"\(?{_SIGN}(?:, ?{_SIGN})*\)?")
# Symbols that take a power are short, as x and km are.
_BEARS_A_MARK = re.compile(r"""\b(?:([^\W\d_]{3,})|1\d{3}|20\d\d)\Z|[^\W\d_][.,;:!?"”]+\Z""")
_POWER = re.compile(r"[-−+]?\d+[-−+]?")


def superscript_text(before: str, raised: str) -> str:
    """What to write for these raised characters, after this marked text."""
    written, before = without_links(raised).strip(), without_links(before)
    if _IN_BRACKETS.fullmatch(written):
        return ""
    if _MARKS.fullmatch(written) and (found := _BEARS_A_MARK.search(before)):
        word = found[1] or ""
        is_symbol = len(word) == 3 and word.islower()  # sin, mol
        if not is_symbol and not lx.CLASSES_OF_TERM.get(word.lower(), 0) & lx.UNIT:
            return ""
    if before[-1:].isdigit() and _POWER.fullmatch(written):
        return written.translate(RAISED_DIGITS)  # level with the number, they would change it
    return raised
