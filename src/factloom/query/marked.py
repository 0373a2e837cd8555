"""Turns a marked-up sentence, `{city: Lima} is the capital of {country: Peru}`, into a query."""

import re
import unicodedata
from typing import NamedTuple

from factloom.errors import QueryError
from factloom.syntax.tree import Element, Pattern, Variable, Word
from factloom.text.tokens import terms_of

_MARK = re.compile(r"(?<!\\)\{\s*([^\W\d][\w -]*):([^{}]*)\}")


class Unmarked(NamedTuple):
    query: str
    examples: dict[str, list[str]]  # by type


def unmarked(text: str) -> Unmarked:
    """Text with no mark is left alone. Within quoted patterns, only the marks are replaced."""
    text = unicodedata.normalize("NFC", text) if "{" in text else text
    variables: dict[tuple[str, str], Variable] = {}
    examples: dict[str, list[str]] = {}

    def variable(mark: re.Match[str]) -> Variable:
        type_name, example = re.sub(r"[ -]+", "_", mark[1].strip()), " ".join(mark[2].split())
        if not example:
            raise QueryError(f"{mark[0]} has no example. Write it as in {{city: Lima}}.")
        if (type_name, example) not in variables:
            own = examples.setdefault(type_name, [])
            own.append(example)
            name = type_name if len(own) == 1 else f"{type_name}{len(own)}"
            variables[type_name, example] = Variable(name, type_name)
        return variables[type_name, example]

    if not _MARK.search(text):
        return Unmarked(text, examples)
    if re.match(r'[\s(]*["“]', text):
        return Unmarked(_MARK.sub(lambda mark: str(variable(mark)), text), examples)
    elements: list[Element] = []
    sentence, done = text.strip().rstrip(".!"), 0
    for mark in _MARK.finditer(sentence):
        elements += [*map(Word, terms_of(sentence[done : mark.start()])), variable(mark)]
        done = mark.end()
    return Unmarked(str(Pattern((*elements, *map(Word, terms_of(sentence[done:]))))), examples)
