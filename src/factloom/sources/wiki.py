"""Conventions of wikis that hold for their wikitext and their HTML alike."""

import re
from functools import lru_cache
from html import unescape
from html.entities import html5
from unicodedata import normalize
from urllib.parse import unquote

from factloom.sources.italics import MARKS
from factloom.sources.marked import HOLE
from factloom.sources.superscripts import RAISED_DIGITS

_BACK_MATTER = re.compile(
    r"(?:(?:foot|end)?notes?|references?|citations|sources|bibliography|further reading|see also"
    r"|external links?|works cited|other websites|related pages"
    r"|einzelnachweise|weblinks|literatur|siehe auch|références|liens externes|voir aussi"
    r"|referencias|enlaces externos|véase también|примечания|ссылки|литература"
    r"|(?:,| and| et| &) |, and )+",
    re.IGNORECASE,
)
# Lines that templates and editors write about the page itself, often with no class to say so.
_NOTICE = re.compile(
    rf"\n[ {HOLE}{MARKS}]*+(?:"
    r"(?:Main articles?|See also|Further information):[^\n]{1,300}+"
    r"|(?:This (?:article|page) is (?:about|for) [^\n.]{1,150}+\. )?"
    r"For [^\n.]{1,150}, see [^\n.]{1,150}+\.?"
    r"|This [^\n.]{0,150}is a [^\n.]{0,12}stub[^\n]{0,100}+|Problems listening to [^\n]{1,60}+"
    r"|Template:[^\n]{1,60}+"
    rf")[ {MARKS}]*+(?=\n|\Z)"
)
_TEX_STYLE = re.compile(r"\\(?:math\w+|text\w*|\w+style|operatorname|left|right|[,;! ])|[{}]")
_TEX_COMMAND = re.compile(r"\\([A-Za-z]+)")
_TEX_SCRIPT = re.compile(r"([_^])(?:\{([-+0-9]+)\}|([0-9]))")
_SCRIPT_DIGITS = {
    "^": RAISED_DIGITS,
    "_": str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋"),
}


@lru_cache(maxsize=1 << 15)
def normal_title(written: str) -> str:
    """A page's title as MediaWiki stores it, from any spelling that a link may use."""
    title = unescape(unquote(written)).partition("#")[0].replace("_", " ")
    title = normalize("NFC", " ".join(title.replace("\u200e", "").split()))
    initial = title[:1].upper()
    return initial + title[1:] if len(initial) == 1 else title


def without_notices(marked: str) -> str:
    return _NOTICE.sub("", "\n" + marked)


def formula_text(tex: str) -> str:
    """A simple formula as text; an ellipsis stands for any other."""
    tex = _TEX_SCRIPT.sub(lambda at: (at[2] or at[3]).translate(_SCRIPT_DIGITS[at[1]]), tex)
    text = _TEX_COMMAND.sub(lambda name: html5.get(f"{name[1]};", "\\"), _TEX_STYLE.sub("", tex))
    return "…" if "\\" in text else " ".join(text.split())


class Outline:
    """Follows a page's headings, to tell its body from its references and link lists."""

    def __init__(self) -> None:
        self.heading = ""
        self.in_back_matter = False
        self._back_matter_level = 0

    def enter(self, heading: str, level: int) -> None:
        self.heading = heading
        if not self.in_back_matter or level <= self._back_matter_level:
            self.in_back_matter = _BACK_MATTER.fullmatch(heading) is not None
            self._back_matter_level = level
