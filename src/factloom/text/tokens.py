"""Cuts text into tokens, and numbers their distinct spellings."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from xxhash import xxh3_64_intdigest

from factloom.arrays import Array, distinct, offsets_of
from factloom.kernels import kernel, kernel_helper
from factloom.text import lexicon as lx

_SPACE, _SYMBOL, _APOSTROPHE, _UNSPACED, _MARK, _DIGIT, _SMALL, _CAPITAL = range(8)
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_HASH_MASK = (1 << 63) - 1
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D
_LOOKAHEAD = "     "  # lets the scanner peek past the last token with no bounds check
_PERIOD, _COMMA, _COLON = map(ord, ".,:")
_LOWER_S, _LINE_BREAK = ord("s"), ord("\n")
_PLAIN_SPELLINGS = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "\u00ad": "", "ŉ": "n", "İ": "i"}


@dataclass(frozen=True)
class Tokens:
    """A text's tokens. A form is an exact spelling; its term is the form without letter case."""

    starts: Array
    ends: Array
    forms: Array
    opens_line: Array
    term_of_form: list[str]
    flags_of_form: Array


def tokenize(text: str) -> Tokens:
    characters = np.frombuffer((text + _LOOKAHEAD).encode("utf-32-le", "replace"), np.uint32)
    classes = _class_table(characters)
    starts, ends, hashes, opens_line = _scan.sized(len(text))(characters, classes, len(text))
    forms, examples = intern.sized(len(text))(hashes)
    form_starts, form_ends = starts[examples], ends[examples]
    spellings = map(text.__getitem__, map(slice, form_starts.tolist(), form_ends.tolist()))
    terms = _folded("\n".join(spellings)).split("\n") if len(examples) else []
    flags = _shapes.sized(len(text))(characters, classes, form_starts, form_ends)
    flags |= np.array([lx.CLASSES_OF_TERM.get(term, 0) for term in terms], np.int64) | lx.TOKEN
    return Tokens(starts, ends, forms, opens_line, terms, flags)


def tokenize_each(texts: Sequence[str]) -> tuple[Tokens, Array]:
    """Tokenises many short texts in one pass. Text `i` has tokens `offsets[i]:offsets[i + 1]`."""
    tokens = tokenize("\n".join(texts))
    return tokens, tokens.starts.searchsorted(offsets_of([len(text) + 1 for text in texts]))


@lru_cache(maxsize=4096)
def terms_of(text: str) -> tuple[str, ...]:
    tokens = tokenize(unicodedata.normalize("NFC", text))
    return tuple(tokens.term_of_form[form] for form in tokens.forms)


def string_hashes(strings: Sequence[str]) -> Array:
    """Strings are identified everywhere by these hashes, which are never negative."""
    encoded = (string.encode("utf-8", "replace") for string in strings)
    hashes = np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(strings))
    return (hashes >> 1).view(np.int64)


def _folded(text: str) -> str:
    for fancy, plain in _PLAIN_SPELLINGS.items():
        text = text.replace(fancy, plain)
    return unicodedata.normalize("NFC", text.casefold())  # folding may part a letter and its accent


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
    if category in ("Lu", "Lt"):
        return _CAPITAL
    if category[0] in "LN":
        unspaced = unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
        return _UNSPACED if unspaced else _SMALL
    return _SYMBOL


_ASCII_CLASSES = np.array([_character_class(chr(code)) for code in range(128)], np.uint8)


def _class_table(characters: Array) -> Array:
    others = distinct(characters[characters > 127]).tolist()
    table = np.zeros(others[-1] + 1 if others else 128, np.uint8)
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
    if character != _PERIOD or before < _SMALL:
        return False
    if at - start > 1:
        return characters[at - 2] == _PERIOD
    return after >= _SMALL and classes[characters[at + 2]] < _MARK


@kernel_helper
def _token_end(characters: Array, classes: Array, start: int) -> int:
    kind = classes[characters[start]]
    at = start + 1
    if kind == _APOSTROPHE and _is_possessive(characters, classes, start):
        return at + 1
    opens_fraction = (
        characters[start] == _PERIOD
        and classes[characters[at]] == _DIGIT
        and classes[characters[start - 1]] == _SPACE
    )
    if kind < _MARK and not opens_fraction:
        while classes[characters[at]] == _MARK:
            at += 1
        return at
    while True:
        kind = classes[characters[at]]
        if kind < _MARK and (kind == _SPACE or not _joins_word(characters, classes, start, at)):
            return at
        at += 1


@kernel
def _scan(characters: Array, classes: Array, length: int) -> tuple[Array, Array, Array, Array]:
    starts, ends = np.empty(length, np.int32), np.empty(length, np.int32)
    hashes, opens_line = np.empty(length, np.int64), np.empty(length, np.bool_)
    count, at, fresh_line = 0, 0, True
    while at < length:
        if classes[characters[at]] == _SPACE:
            fresh_line = fresh_line or characters[at] == _LINE_BREAK
            at += 1
            continue
        end = _token_end(characters, classes, at)
        digest = 0
        for inside in range(at, end):
            digest = ((digest ^ (digest >> 31)) + int(characters[inside])) * _HASH_MULTIPLIER
            digest &= _HASH_MASK
        starts[count], ends[count], hashes[count], opens_line[count] = at, end, digest, fresh_line
        count, at, fresh_line = count + 1, end, False
    return starts[:count], ends[:count], hashes[:count], opens_line[:count]


@kernel
def intern(hashes: Array) -> tuple[Array, Array]:
    """Numbers hashes as they first appear: each item's number, and each number's first item."""
    numbers, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int64)
    known = np.empty(len(hashes), np.int64)
    table = np.full(64, -1, np.int32)
    count = 0
    for item in range(len(hashes)):
        if 3 * count > len(table):
            table = np.full(4 * len(table), -1, np.int32)
            for number in range(count):
                table[_slot(table, known, int(known[number]))] = number
        slot = _slot(table, known, int(hashes[item]))
        if table[slot] < 0:
            table[slot], known[count], firsts[count] = count, hashes[item], item
            count += 1
        numbers[item] = table[slot]
    return numbers, firsts[:count]


@kernel_helper
def _slot(table: Array, known: Array, digest: int) -> int:
    slot = (digest >> 30) & (len(table) - 1)
    while table[slot] >= 0 and known[table[slot]] != digest:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _shapes(characters: Array, classes: Array, starts: Array, ends: Array) -> Array:
    flags = np.zeros(len(starts), np.int64)
    for form in range(len(starts)):
        start, end = int(starts[form]), int(ends[form])
        capitals = smalls = digits = value = 0
        for at in range(start, end):
            kind = classes[characters[at]]
            if kind == _DIGIT:
                digits += 1
                value = min(value * 10 + int(characters[at]) - 48, 10_000)
            elif kind == _CAPITAL:
                capitals += 1
            elif kind in (_SMALL, _UNSPACED):
                smalls += 1
        first, length = classes[characters[start]], end - start
        if first == _APOSTROPHE or capitals + smalls + digits == 0:
            continue
        shape = lx.WORD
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
        flags[form] = shape | (lx.DOTTED if characters[end - 1] == _PERIOD else 0)
    return flags
