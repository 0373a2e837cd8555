"""Numbers the forms and terms of texts. A form is an exact spelling, and its term has no case."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from factloom.arrays import NONE, Array
from factloom.kernels import kernel, kernel_helper
from factloom.text import lexicon as lx
from factloom.text.characters import LINE_BREAK, code_points, lines_of
from factloom.text.interning import Interner
from factloom.text.tokens import add_shapes, byte_hashes, class_table, folded, scanned

_SMALL_A, _SMALL_Z, _TO_CAPITAL = ord("a"), ord("z"), 32
_CHARACTERS_A_FORM = 200  # in a large text
_CLASSES = {term.encode(): flags | lx.TOKEN for term, flags in lx.CLASSES_OF_TERM.items()}


@dataclass(frozen=True)
class Tokens:
    starts: Array
    ends: Array
    forms: Array
    opens_line: Array


class Tokenizer:
    """A form or a term keeps its number through all the texts that one tokenizer is given."""

    def __init__(self, size: int) -> None:
        """`size` is roughly how many characters those will have."""
        expected = size // _CHARACTERS_A_FORM
        self._forms, self.terms = Interner(size, expected), Interner(size, expected)
        self.term_spellings: list[bytes] = []
        self.term_flags = self.flags_of_form = NONE
        self.term_of_form, self.is_regular = np.empty(0, np.int32), np.empty(0, bool)

    def tokenize(self, characters: Array) -> Tokens:
        classes = class_table(characters)
        starts, ends, hashes, opens_line = scanned(characters, classes)
        forms, examples = self._forms.add(hashes)
        self._add_forms(characters, classes, starts[examples], ends[examples])
        return Tokens(starts, ends, forms, opens_line)

    def tokenize_each(self, texts: Sequence[str]) -> tuple[Tokens, Array]:
        """Many short texts in one pass. Text `i` has tokens `offsets[i]:offsets[i + 1]`."""
        characters, offsets = code_points(texts)
        tokens = self.tokenize(characters)
        return tokens, tokens.starts.searchsorted(offsets)

    def _add_forms(self, characters: Array, classes: Array, starts: Array, ends: Array) -> None:
        lines, count = lines_of(characters, starts, ends), len(starts)
        written, folded_lines = lines.encode(), folded(lines).encode()
        spellings, is_regular = folded_lines.split(b"\n")[:-1], np.empty(count, bool)
        flags = np.fromiter(map(_CLASSES.get, spellings, repeat(lx.TOKEN)), np.int64, count)
        add_shapes.sized(len(characters))(characters, classes, starts, ends, flags)
        as_written, as_terms = (np.frombuffer(own, np.uint8) for own in (written, folded_lines))
        _compare.sized(len(characters))(as_written, as_terms, flags, is_regular)
        terms, new = self.terms.add(byte_hashes(spellings))

        self.term_spellings += map(spellings.__getitem__, new.tolist())
        self.term_flags = np.append(self.term_flags, flags[new] & ~(lx.CASE | lx.INITIAL))
        self.flags_of_form = np.append(self.flags_of_form, flags)
        self.term_of_form = np.append(self.term_of_form, terms)
        self.is_regular = np.append(self.is_regular, is_regular)


@kernel_helper
def recased(letter: int, case: int, is_first: bool) -> int:
    """A byte of a term's regular spelling. Only ASCII changes, in every version of Unicode."""
    is_raised = case == lx.UPPER or (case == lx.TITLE and is_first)
    return letter - _TO_CAPITAL if is_raised and _SMALL_A <= letter <= _SMALL_Z else letter


@kernel
def _compare(written: Array, terms: Array, flags: Array, is_regular: Array) -> None:
    """Both have a line for each form."""
    at = term_at = 0
    for form in range(len(flags)):
        first, case = at, int(flags[form]) & lx.CASE
        while LINE_BREAK != written[at] == recased(int(terms[term_at]), case, at == first):
            at, term_at = at + 1, term_at + 1
        is_regular[form] = written[at] == terms[term_at] == LINE_BREAK
        while written[at] != LINE_BREAK:
            at += 1
        while terms[term_at] != LINE_BREAK:
            term_at += 1
        at, term_at = at + 1, term_at + 1
