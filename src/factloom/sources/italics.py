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
_BEFORE_TITLE = re.compile(r"(?:[\w,]|\d [-–—]) \Z")  # no sentence starts here
_AFTER_TITLE = re.compile(r",? \(?\d| \(|,| (?:is|was|by) ")


def marks_around(italic: str) -> tuple[str, str]:
    """What to write before and after these italic words: nothing, unless they may be a name."""
    italic = italic.strip()
    if not _WORDS.fullmatch(italic) or italic[0].islower() or italic.endswith(":"):
        return "", ""
    is_sentence = italic.endswith(".") and any(c & lx.COPULA for c in _lower_case_classes(italic))
    is_sentence |= "ed by " in italic  # a credit
    return ("", "") if is_sentence else (_OPEN, _CLOSE)


def with_italic_names(item: Item) -> Item:
    """Takes out the marks, and adds a span for each name that is no part of a longer one."""
    if _OPEN not in (text := item.text) and _CLOSE not in text:
        return item
    marks = [mark.start() for mark in _MARK.finditer(text)]
    names = [
        Link(*name.span(1))
        for name in _MARKED.finditer(text)
        if (_looks_like_a_name(name[1]) or _stands_as_a_name(name))
        and not _AFTER_CODE.match(text, max(name.start() - 3, 0), name.start())
        and not (text.startswith(f"{_CLOSE} ", name.end(1)) and _is_capital(text, name.end() + 1))
    ]
    links = [
        Link(start - bisect_left(marks, start), end - bisect_left(marks, end), target)
        for start, end, target, _ in sorted([*item.links, *names])
    ]
    return Item(_MARK.sub("", text), links)


def _lower_case_classes(italic: str) -> list[int]:
    return [lx.CLASSES_OF_TERM.get(word, 0) for word in italic.split() if word[0].islower()]


def _looks_like_a_name(italic: str) -> bool:
    """It is capitalised as a title is, or it is a short term."""
    words = italic.split()
    if not words[-1][0].islower() and all(c & _SMALL for c in _lower_case_classes(italic)):
        return True
    is_short = len(words) <= _LONGEST_IN_LOWER_CASE and ":" not in italic
    return is_short and not any(lx.CLASSES_OF_TERM.get(w.lower(), 0) & lx.FUNCTION for w in words)


def _stands_as_a_name(name: re.Match[str]) -> bool:
    """A title in sentence case is told from a note or a stressed clause by what is around it."""
    if name[0].endswith(f".{_CLOSE}") or any(c & lx.COPULA for c in _lower_case_classes(name[1])):
        return False
    before = name.string[max(name.start() - 4, 0) : name.start()]
    return bool(_BEFORE_TITLE.search(before) or _AFTER_TITLE.match(name.string, name.end()))


def _is_capital(text: str, at: int) -> bool:
    return text[at : at + 1].isupper()
