"""When two spellings are one name, or one value."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import compress

import numpy as np

from factloom.arrays import Array
from factloom.text.lexicon import MONTH_NUMBERS
from factloom.text.tokens import byte_hashes, string_hashes

_ACCENTS = re.compile("[\u0300-\u036f]+")
_IGNORED = re.compile("[- .,'/’ʼʻ‐‑–\u00a0\u00ad]")
_ASCII_IGNORED = {code: None for code in range(128) if _IGNORED.match(chr(code))}  # much faster
_CASE_MATTERS = 3  # in names this short it tells CO from Co, and US from Us
_QUALIFIER = re.compile(r"\s*\([^()]*\)$|(?<=[^\W\d]),(?: [^\W\da-z][\w.'-]*){1,3}$")
_GROUPED_DIGITS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_DATE_PARTS = re.compile(r"\d+|[^\W\d_]{3,}")


def name_hashes(names: Sequence[str]) -> Array:
    """Equal for names that differ only in case, accents, spacing, punctuation or a leading The."""
    # Joined apart, most names make a string of one byte a character, which is quick to search.
    is_ascii = np.fromiter(map(str.isascii, names), bool, len(names))
    hashes = np.empty(len(names), np.int64)
    for chosen in (is_ascii, ~is_ascii):
        if chosen.any():
            hashes[chosen] = _joint_name_hashes(list(compress(names, chosen.tolist())))
    return hashes


def _joint_name_hashes(names: Sequence[str]) -> Array:
    lines = "\n" + "\n".join(names)
    if lines.count("\n") != len(names):
        return _joint_name_hashes([name.replace("\n", " ") for name in names])
    for article in ("\nThe ", "\nthe ", "\nTHE "):
        lines = lines.replace(article, "\n")
    if not lines.isascii():
        lines = _ACCENTS.sub("", unicodedata.normalize("NFD", lines))
    lines = lines.translate(_ASCII_IGNORED) if lines.isascii() else _IGNORED.sub("", lines)
    hashes = byte_hashes(lines.casefold().encode(errors="replace").split(b"\n")[1:])
    plain = lines.split("\n")[1:]
    short = (np.fromiter(map(len, plain), np.int64, len(plain)) <= _CASE_MATTERS).nonzero()[0]
    hashes[short] = string_hashes([_short(plain[at], names[at]) for at in short.tolist()])
    return hashes


def _short(plain: str, name: str) -> str:
    """In a symbol, an accent or a mark within counts too: O is not Ö, nor Gd G-d. US is U.S."""
    is_marked = len(name) <= _CASE_MATTERS + 1 and not (plain.isupper() and name.isascii())
    return name.rstrip(".") if len(plain) < _CASE_MATTERS and is_marked else plain


def unqualified(title: str) -> str:
    """`Dune (novel)` and `Portland, Maine` are called Dune and Portland in a sentence."""
    return _QUALIFIER.sub("", title) or title if "(" in title or "," in title else title


def amount_identity(text: str) -> str:
    """`1,000 km` and `1000 KM` are one amount. Leading zeros count."""
    ungrouped = _GROUPED_DIGITS.sub("", text) if "," in text else text
    return "#" + "".join(ungrouped.lower().split())


def date_identity(text: str) -> str:
    """The date as `YYYY-MM-DD`, without the parts that it lacks; empty if it is no date."""
    year, month, numbers = "", 0, []
    for part in _DATE_PARTS.findall(text):
        if not part.isdecimal():
            month = MONTH_NUMBERS.get(part.lower(), month)
        elif len(part) == 4 and not year:
            year = part
        elif len(part) <= 2:
            numbers.append(int(part))
    if not month and numbers and year and text.lstrip().startswith(year):
        month = numbers.pop(0)
    if not 1 <= month <= 12:
        return ""
    return f"{year}-{month:02}-{numbers[0]:02}" if numbers else f"{year}-{month:02}"


def label_hashes(labels: Sequence[str]) -> Array:
    """Types match in any case, and `_` stands for a space, so that a query can name them."""
    return string_hashes(["".join(filter(str.isalnum, label.casefold())) for label in labels])
