"""The parts of a name that its longer and shorter forms share."""

from collections.abc import Sequence

from factloom.text import lexicon as lx


def surname(name: str) -> str:
    """Its last word, if it may be a person's. West Vestia is not Vestia."""
    first, _, rest = name.partition(" ")
    is_place = lx.CLASSES_OF_TERM.get(first.casefold(), 0) & (lx.REGION | lx.HEAD | lx.PLACE_PREFIX)
    return name if is_place else rest.rpartition(" ")[2] or name


def core(words: Sequence[str]) -> str:
    """Brinex for Brinex Corp, and Spanish for Spanish language."""

    def flags(word: str) -> int:
        return lx.CLASSES_OF_TERM.get(word.casefold().strip(".,"), 0)

    if not words or not words[0][:1].isupper():
        return " ".join(words).encode().hex()  # a value, in which every character counts
    while len(words) > 1 and flags(words[-1]) & lx.COMPANY:
        words = words[:-1]
    return " ".join(words[:-1] if len(words) == 2 and words[1].islower() else words)
