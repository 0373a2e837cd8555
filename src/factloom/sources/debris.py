"""Blanks what another program left behind when it took the markup out of a text.

Spaces take its place, so every offset still points into the source.
"""

import re

# A bracket after a word, as in f(), or before an arrow or a body, is code.
_IN_BRACKETS = re.compile(
    r"""\((?<!\S\()(?:
    [ ,;:]*+\)(?!\ ?[={])  # Tarn ( ; ) is
    |(?P<leading>\ ?[,;][ ,;]*+)(?=[\w"“])(?=[^()\n]{1,200}\))  # Ada (; born 1901)
    |[^(),;\n]*+(?P<trailing>[,;]\ +)\)  # Ada (born 1901; )
    )""",
    re.VERBOSE,
)
_BY_OPENING = {
    "[": re.compile(r"\[ ?(?:[a-z]+ ){1,2}needed ?\]"),
    "<": re.compile("<br ?/?>"),  # other tags may be what the text is about
    "&": re.compile("&nbsp;"),
    "\x1b": re.compile(r"\x1b\[[\d;]*m"),  # a terminal's colours
}


def without_debris(text: str) -> str:
    """The same object if the text has none."""
    text = _IN_BRACKETS.sub(_blanked, text)
    for opening, markup in _BY_OPENING.items():
        if opening in text:
            text = markup.sub(_blanked, text)
    return text


def _blanked(found: re.Match[str]) -> str:
    start, end = found.span(found.lastgroup or 0)
    before, after = found.string[found.start() : start], found.string[end : found.end()]
    return before + " " * (end - start) + after
