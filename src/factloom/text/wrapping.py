"""Tells the line breaks of hard-wrapped prose from those that end a heading or a list item."""

import re
from itertools import pairwise

from factloom.text import lexicon as lx

_WIDEST_WRAP = 135
_SURE_WIDTH = 60  # full lines this long are prose; shorter ones may be a list
_FULL_SHARE = 0.75
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,3}[.)])\s")


def unwrapped(text: str) -> str:
    """Turns wrapping breaks into spaces. The length, and so every offset, stays the same."""
    breaks = text.count("\n")
    if not breaks or len(text) > _WIDEST_WRAP * (breaks + 1):
        return text
    lines = text.split("\n")
    width = sorted(map(len, lines))[-1 - len(lines) // 20]
    if width > _WIDEST_WRAP:
        return text
    pairs = list(pairwise(lines))
    runs_on = [_runs_on(line, following) for line, following in pairs]
    if width < _SURE_WIDTH and not any(runs_on):
        return text
    # Where an indent opens each paragraph, a line without one goes on from even a short line.
    indents = any(line.rstrip().endswith(".") and _is_indented(after) for line, after in pairs)
    pieces = []
    for (line, following), is_unfinished in zip(pairs, runs_on, strict=True):
        words = following.split(maxsplit=1)
        is_full = words and len(line) + len(words[0]) >= _FULL_SHARE * width
        goes_on = indents and words and len(line.split()) > 2 and not _is_indented(following)
        is_wrap = is_unfinished or ((is_full or goes_on) and not _LIST_ITEM.match(following))
        pieces.append(line.replace("\r", " ") + " " if is_wrap else line + "\n")
    return "".join(pieces) + lines[-1]


def _is_indented(line: str) -> bool:
    return line.startswith(("  ", "\t")) and not line.isspace() and not _LIST_ITEM.match(line)


def _runs_on(line: str, following: str) -> bool:
    words, next_letter = line.split(), following.lstrip()[:1]
    if len(words) < 3 or not next_letter.isalnum() or words[-1][-1] in ".!?:":
        return False
    is_open = words[-1][-1] == "," or lx.CLASSES_OF_TERM.get(words[-1], 0) & lx.FUNCTION
    return next_letter.islower() or bool(is_open)
