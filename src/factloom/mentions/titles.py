"""Tells a title that names an entity from a headline, when the text never repeats it."""

from factloom.text import lexicon as lx

_LONGEST_NAME = 4  # capitalised words
_OPENING = 300  # characters


def looks_like_a_name(title: str, text: str) -> bool:
    words = [
        word
        for word in title.split()
        if not lx.CLASSES_OF_TERM.get(word, 0) & (lx.FUNCTION | lx.PARTICLE)
    ]
    if len(words) <= 1:
        return bool(words)
    if len(words) > _LONGEST_NAME or title.isupper() or any(w[0].islower() for w in words):
        return False
    # A headline's verb or noun comes back in lower case, or not at all.
    opening = text[:_OPENING]
    absent = [word for word in words if word not in opening]
    if any(word.lower() in opening.split() for word in absent):
        return False
    return len(words) == 2 or not any(word.endswith(("s", "ed")) for word in absent)
