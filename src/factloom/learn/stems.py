"""The plain variants of an English word, so that `stars` also stands for `starring`."""

from collections.abc import Iterable

from factloom.arrays import Array
from factloom.text.tokens import string_hashes

_ENDINGS = ("", "s", "e", "es", "ed", "er", "ers", "or", "ors", "ing", "ion", "ation")
_SHORTEST_STEM = 4


def variant_hashes(words: Iterable[str]) -> Array:
    variants = set()
    for word in words:
        stems = {word.removesuffix(ending) for ending in _ENDINGS}
        stems |= {stem[:-1] for stem in stems if stem[-2:] == stem[-1:] * 2}
        stems = {stem for stem in stems if len(stem) >= _SHORTEST_STEM} or {word}
        variants |= {stem + ending for stem in stems for ending in _ENDINGS}
        variants |= {stem + stem[-1:] + ending for stem in stems for ending in ("ed", "ing")}
    return string_hashes(sorted(variants))
