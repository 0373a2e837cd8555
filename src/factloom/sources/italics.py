"""Italics give the bounds of names that capitals do not: Out of the Tarn, Pinus vestiana."""

import re
from bisect import bisect_left

from factloom.sources.document import Item, Link
from factloom.text import lexicon as lx

_OPEN, _CLOSE = MARKS = "\x0e\x0f"  # around a name in marked text
_MARK = re.compile(f"[{MARKS}]")
_MARKED = re.compile(f"{_OPEN} *+([^{MARKS}\n]*[^{MARKS}\n ,.;:])[ ,.;:]*+{_CLOSE}")
# One word needs no help, and a comma or a bracket may part several names.
_WORDS = re.compile(r"\w[\w'’.:!?&/–-]*+(?: [\w'’.:!?&/–-]++){1,11},?")
_LONGEST_IN_LOWER_CASE = 3  # words
_SMALL = lx.FUNCTION | lx.PARTICLE
_AFTER_CODE = re.compile(r"[A-Z]{2} ")  # as in HMS Tarn Castle


def marks_around(italic: str) -> tuple[str, str]:
    """What to write before and after these italic words: nothing, unless they read as a name."""
    italic = italic.strip()
    if not _WORDS.fullmatch(italic) or italic[0].islower() or italic.endswith(":"):
        return "", ""
    words = italic.split()
    plain = [lx.CLASSES_OF_TERM.get(word, 0) for word in words if word[0].islower()]
    is_title = not words[-1][0].islower() and all(classes & _SMALL for classes in plain)
    is_term = len(words) <= _LONGEST_IN_LOWER_CASE and ":" not in italic
    is_term &= not any(lx.CLASSES_OF_TERM.get(word.lower(), 0) & lx.FUNCTION for word in words)
    is_sentence = any(classes & lx.COPULA for classes in plain) and italic.endswith(".")
    is_sentence |= "ed by " in italic  # a credit
    return (_OPEN, _CLOSE) if (is_title or is_term) and not is_sentence else ("", "")


def with_italic_names(item: Item) -> Item:
    """Takes out the marks, and adds a span for each name that is no part of a longer one."""
    if _OPEN not in (text := item.text) and _CLOSE not in text:
        return item
    marks = [mark.start() for mark in _MARK.finditer(text)]
    names = [
        Link(*name.span(1))
        for name in _MARKED.finditer(text)
        if not _AFTER_CODE.match(text, max(name.start() - 3, 0), name.start())
        and not (text.startswith(f"{_CLOSE} ", name.end(1)) and _is_capital(text, name.end() + 1))
    ]
    links = [
        Link(start - bisect_left(marks, start), end - bisect_left(marks, end), target)
        for start, end, target, _ in sorted([*item.links, *names])
    ]
    return Item(_MARK.sub("", text), links)


def _is_capital(text: str, at: int) -> bool:
    return text[at : at + 1].isupper()
