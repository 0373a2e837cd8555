"""Cuts text into tokens, and tells the shape of each."""

import string
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
from xxhash import xxh3_64_intdigest

from factloom.arrays import Array, distinct
from factloom.kernels import filled, kernel, kernel_helper
from factloom.text import lexicon as lx
from factloom.text.characters import LINE_BREAK, code_points

_SPACE, _SYMBOL, _APOSTROPHE, _UNSPACED, _MARK, _DIGIT, _SMALL, _CAPITAL = range(8)
_DOUBLE = 8  # added to the class of a letter that is two without its case, as ß is
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_HASH_MASK = (1 << 63) - 1
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D
_PUNCTUATION = frozenset(string.punctuation)
_PERIOD, _COMMA, _COLON = map(ord, ".,:")
_LOWER_S = ord("s")
_DEMONYM_ENDINGS = tuple(map(int.from_bytes, (b"ian", b"can", b"ean", b"ish", b"ese")))
_IN_LOWER_CASE = 0x202020  # the index stores one set of flags for a word in any case
_PLAIN_SPELLINGS = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "\u00ad": "", "ŉ": "n", "İ": "i"}


@lru_cache(maxsize=4096)
def terms_of(text: str) -> tuple[str, ...]:
    if text.isascii() and (text.isalnum() or text in _PUNCTUATION):
        return (text.lower(),)  # nothing to cut, as in most words of a query
    text = unicodedata.normalize("NFC", text)
    return tuple(folded(text[start:end]) for start, end in zip(*token_bounds(text), strict=True))


def token_bounds(text: str) -> tuple[Array, Array]:
    characters, _ = code_points([text])
    starts, ends, _, _ = scanned(characters, class_table(characters))
    return starts, ends


def string_hashes(strings: Sequence[str]) -> Array:
    """Strings are identified everywhere by these hashes, which are never negative."""
    try:
        return _hashes(map(str.encode, strings), len(strings))
    except UnicodeEncodeError:  # half a surrogate pair; asking to replace slows every string
        return _hashes((string.encode(errors="replace") for string in strings), len(strings))


def byte_hashes(encoded: Sequence[bytes]) -> Array:
    """The same, for strings in UTF-8."""
    return _hashes(encoded, len(encoded))


def string_hash(string: str) -> int:
    return xxh3_64_intdigest(string.encode(errors="replace")) >> 1


def _hashes(encoded: Iterable[bytes], count: int) -> Array:
    return (np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, count) >> 1).view(np.int64)


def scanned(characters: Array, classes: Array) -> list[Array]:
    size, types = len(characters), (np.int32, np.int32, np.int64, np.bool_)
    return filled(_scan.sized(size), (characters, classes), size, *types)


def folded(text: str) -> str:
    for fancy, plain in _PLAIN_SPELLINGS.items():
        text = text.replace(fancy, plain)
    return unicodedata.normalize("NFC", text.casefold())  # folding may part a letter and its accent


@cache
def _character_class(character: str) -> int:
    category = unicodedata.category(character)
    if character in "'’ʼ":
        return _APOSTROPHE
    if category[0] == "M" or character in "\u200c\u200d\u00ad":
        return _MARK
    if category[0] in "ZC":
        return _SPACE
    if category == "Nd":
        return _DIGIT
    double = _DOUBLE * (len(folded(character)) > 1)
    if category in ("Lu", "Lt"):
        return _CAPITAL + double
    if category[0] in "LN":
        unspaced = unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
        return _UNSPACED if unspaced else _SMALL + double
    return _SYMBOL


_ASCII_CLASSES = np.array([_character_class(chr(code)) for code in range(128)], np.uint8)


def class_table(characters: Array) -> Array:
    if not len(rare := characters[characters > 127]):
        return _ASCII_CLASSES
    others = distinct(rare).tolist()
    table = np.zeros(others[-1] + 1, np.uint8)
    table[:128] = _ASCII_CLASSES
    table[others] = [_character_class(chr(code)) for code in others]
    return table


@kernel_helper
def _is_possessive(characters: Array, classes: Array, at: int) -> bool:
    return (characters[at + 1] | 32) == _LOWER_S and classes[characters[at + 2]] < _MARK


@kernel_helper
def _joins_word(characters: Array, classes: Array, start: int, at: int) -> bool:
    """Whether the punctuation at `at` is inside the word: O'Neill, 3.5, 1,000, 10:30, U.S."""
    character = characters[at]
    before, after = classes[characters[at - 1]], classes[characters[at + 1]]
    if classes[character] == _APOSTROPHE:
        return after >= _SMALL and not _is_possessive(characters, classes, at)
    if before == _DIGIT and after == _DIGIT:
        if character != _COMMA:
            return character in (_PERIOD, _COLON)
        digits = 1
        while digits < 4 and classes[characters[at + 1 + digits]] == _DIGIT:
            digits += 1
        return digits < 4
    if character != _PERIOD or not _SMALL <= before < _DOUBLE:
        return False
    if at - start > 1:
        return characters[at - 2] == _PERIOD
    return _SMALL <= after < _DOUBLE and classes[characters[at + 2]] < _MARK


@kernel_helper
def _hashed(digest: int, character: int) -> int:
    return (((digest ^ (digest >> 31)) + int(character)) * _HASH_MULTIPLIER) & _HASH_MASK


@kernel_helper
def _token_at(characters: Array, classes: Array, start: int) -> tuple[int, int]:
    """Where the token ends, and the hash of its spelling."""
    kind = classes[characters[start]]
    at, digest = start + 1, _hashed(0, characters[start])
    if kind < _MARK:
        if kind == _APOSTROPHE and _is_possessive(characters, classes, start):
            return at + 1, _hashed(digest, characters[at])
        opens_fraction = (
            characters[start] == _PERIOD
            and classes[characters[at]] == _DIGIT
            and classes[characters[start - 1]] == _SPACE
        )
        if not opens_fraction:
            while classes[characters[at]] == _MARK:
                at, digest = at + 1, _hashed(digest, characters[at])
            return at, digest
    while True:
        kind = classes[characters[at]]
        if kind < _MARK and (kind == _SPACE or not _joins_word(characters, classes, start, at)):
            return at, digest
        at, digest = at + 1, _hashed(digest, characters[at])


@kernel
def _scan(
    characters: Array, classes: Array, starts: Array, ends: Array, hashes: Array, opens_line: Array
) -> int:
    count, at, fresh_line = 0, 0, True
    while at < len(characters):
        if classes[characters[at]] == _SPACE:
            fresh_line |= characters[at] == LINE_BREAK
            at += 1
            continue
        end, digest = _token_at(characters, classes, at)
        starts[count], ends[count], hashes[count], opens_line[count] = at, end, digest, fresh_line
        count, at, fresh_line = count + 1, end, False
    return count


@kernel_helper
def _last_three(characters: Array, end: int) -> int:
    ending = 0
    for at in range(end - 3, end):
        ending = ending << 8 | min(int(characters[at]), 255)
    return ending


@kernel
def add_shapes(characters: Array, classes: Array, starts: Array, ends: Array, flags: Array) -> None:
    for form in range(len(starts)):
        start, end = int(starts[form]), int(ends[form])
        capitals = smalls = digits = marks = value = 0
        for at in range(start, end):
            kind = classes[characters[at]] % _DOUBLE
            if kind == _DIGIT:
                digits += 1
                value = min(value * 10 + int(characters[at]) - 48, 10_000)
            elif kind == _CAPITAL:
                capitals += 1
            elif kind in (_SMALL, _UNSPACED):
                smalls += 1
            elif kind == _MARK:
                marks += 1
        first, length = classes[characters[start]] % _DOUBLE, end - start - marks
        if first == _APOSTROPHE or capitals + smalls + digits == 0:
            continue
        shape = lx.WORD | (lx.LEADING_DIGIT if first == _DIGIT else 0)
        if capitals == 1 and first == _CAPITAL:
            shape |= lx.TITLE | (lx.INITIAL if length == 1 else 0)
        elif capitals:
            shape |= lx.MIXED if smalls else lx.UPPER
        elif not smalls:
            shape |= lx.NUMBER
            if length == digits == 4 and 1000 <= value <= 2100:
                shape |= lx.YEAR
        is_ordinal = first == _DIGIT and smalls == 2 and characters[end - 1] in (100, 104, 116)
        if 1 <= value <= 31 and digits <= 2 and (length == digits or is_ordinal):
            shape |= lx.DAY
        if characters[end - 1] == _LOWER_S:
            shape |= lx.ENDS_IN_S
        if length > 5 and (_last_three(characters, end) | _IN_LOWER_CASE) in _DEMONYM_ENDINGS:
            shape |= lx.DEMONYM
        flags[form] |= shape | (lx.DOTTED if characters[end - 1] == _PERIOD else 0)
