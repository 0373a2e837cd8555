"""Text with its links and gaps marked in-band, which the wikitext and HTML readers both write.

Marks survive any amount of rewriting, so offsets are counted only once, at the very end.
"""

import re
from unicodedata import normalize

from factloom.sources import italics
from factloom.sources.document import Item, Link

# A link is written as _OPEN, its number, _LABEL, its words, CLOSE.
_OPEN, _LABEL, CLOSE = "\x01", "\x02", "\x03"
HOLE = "\x04"  # something was dropped here, so the punctuation around it may need mending
# The marks, and two more for a reader's own use.
_RESERVED = f"\x00\x01\x02\x03\x04\x05\x06{italics.MARKS}"

_LINK = re.compile("\x01([0-9]+)\x02([^\x01-\x03\n]*)\x03")
_LINK_MARK = re.compile(f"\x01[0-9]*\x02?|[\x02\x03{italics.MARKS}]")
_SPACED_OPENING = re.compile("(\x01[0-9]+\x02) ")
_ODD_SPACES = "\t\r\x0b\x0c\x85\xa0\u2002\u2003\u2007\u2009\u200a\u2028\u2029\u202f"
_INVISIBLE = "\xad\u200b\u200e\u200f\u2060\ufeff"
_ODD_CHARACTER = re.compile(f"[{_ODD_SPACES}{_INVISIBLE}]")
_SPACES = re.compile("  +")
_HOLES = re.compile("\x04(?:[ ,;/]*\x04)*")
_WORD = re.compile(r"[^\W_](?![0-9]{0,9}\x02)")  # a link's number is no word
_BETWEEN_VALUES = re.compile(r"\n| [·•] ")
_BREAK_BEFORE_REMARK = re.compile(r"\n\s*+(?=\()|(\n)\s*")
_SPACE_BEFORE_STOP = re.compile(r" (?<=[^\s.] )(?=[.,](?!\S| \.))")
# What introduced the dropped thing, as in "(German: " or ", pronounced ".
_DANGLING_LABEL = re.compile(r"(?<=[(;,])(?:[^(),;:\n]{1,40}:| ?(?:pronounced|or|and))\Z")
_LABEL_REACH = 50


class Marker:
    """Marks the links of one page, and turns its marked text into plain text and spans."""

    def __init__(self) -> None:
        self._targets: list[str] = []

    def opening(self, target: str) -> str:
        """The mark that begins a link. CLOSE ends it."""
        self._targets.append(target)
        return f"{_OPEN}{len(self._targets) - 1}{_LABEL}"

    def prose(self, marked: str) -> Item:
        """One block a line, without the lines that hold no word."""
        text = _SPACE_BEFORE_STOP.sub("", _tidy(marked))  # where a reference or an icon stood
        lines = (line.lstrip(" ,;:").rstrip() for line in text.split("\n"))
        return self._resolve("\n".join(filter(_WORD.search, lines)))

    def items(self, marked: str) -> list[Item]:
        """A cell's values. A remark in brackets stays with the value before it."""
        text = _tidy(marked)
        if "\n" in text:
            text = _squeeze(_BREAK_BEFORE_REMARK.sub(lambda found: found[1] or " ", text))
        values = filter(_WORD.search, _BETWEEN_VALUES.split(text))
        return [self._resolve(value.strip(" ,;·•")) for value in values]

    def plain(self, marked: str) -> str:
        """On one line, with no links."""
        return " ".join(without_links(_tidy(marked)).split())

    def _resolve(self, marked: str) -> Item:
        if marked.isprintable():  # as most cells are, having no link
            return Item(marked)
        pieces = _LINK.split(marked)
        numbers = pieces[1::3]
        del pieces[1::3]  # leaves text and link labels in turn
        text = "".join(pieces)
        if _OPEN in text or CLOSE in text or _LABEL in text:  # a link was nested or cut in two
            pieces = [normalize("NFC", without_links(piece)) for piece in pieces]
            text = "".join(pieces)
        links = []
        end = 0
        for number, before, label in zip(numbers, pieces[::2], pieces[1::2], strict=False):
            start = end + len(before)
            end = start + len(label)
            if words := label.strip():
                start += label.index(words)
                links.append(Link(start, start + len(words), self._targets[int(number)]))
        return italics.with_italic_names(Item(text, links or ()))


def without_reserved(text: str) -> str:
    """For raw input, so that it cannot forge a mark."""
    for character in _RESERVED:
        text = text.replace(character, "")
    return text


def without_links(marked: str) -> str:
    return _LINK_MARK.sub("", marked)


def _squeeze(text: str) -> str:
    return _SPACES.sub(" ", text) if "  " in text else text


def _tidy(marked: str) -> str:
    text = _ODD_CHARACTER.sub(_even_out, marked)
    if f"{_LABEL} " in text or f" {CLOSE}" in text:  # spaces belong outside a link
        text = _SPACED_OPENING.sub(r" \1", _squeeze(text)).replace(f" {CLOSE}", f"{CLOSE} ")
    if HOLE in text:
        text = _mend_holes(text)
    return normalize("NFC", _squeeze(text))


def _even_out(odd: re.Match[str]) -> str:
    return "" if odd[0] in _INVISIBLE else " "


def _mend_holes(text: str) -> str:
    first, *rest = _HOLES.split(text)
    pieces = [first]
    for after in rest:
        pieces[-1], after = _mend(pieces[-1].rstrip(" "), after.lstrip(" "))
        pieces.append(after)
    return "".join(pieces)


def _mend(before: str, after: str) -> tuple[str, str]:
    """The two sides of a hole, without the punctuation that only served what was dropped."""
    if after.startswith((",", ";", ")")):
        label = _DANGLING_LABEL.search(before, max(0, len(before) - _LABEL_REACH))
        if label and _LINK.sub("", label[0]).count(CLOSE) == 0:
            before = before[: label.start()]
    if before.endswith(("(", "[", "\n")):
        after = after.lstrip(",;: ")
    elif after.startswith((",", ";", ".", ")")):
        before = before.rstrip(",; ")
    if before[-1:] + after[:1] in ("()", "[]"):
        before, after = before[:-1].rstrip(" "), after[1:].lstrip(" ")
    is_tight = before.endswith(("(", "[")) or after.startswith((",", ";", ":", ".", ")", "]"))
    return before, after if is_tight else " " + after
