"""Blanks what another program left behind when it took the markup out of a text.

Spaces take its place, so every offset still points into the source.
"""

import re
from collections.abc import Iterator

from factloom.sources.document import Document, Skipped
from factloom.sources.pieces import Read

# A bracket after a word, as in f(), or before an arrow or a body, is code.
_IN_BRACKETS = re.compile(
    r"""\((?<!\S\()(?:
    (?P<empty>[ ,;:]*+\))(?!\ ?[={])  # Tarn ( ; ) is
    |(?P<leading>\ ?[,;][ ,;]*+)(?=[\w"“])(?=[^()\n]{1,200}\))  # Ada (; born 1901)
    |[^()\n]{1,200}(?<![,;])(?P<trailing>[,;]\ +)\)  # Ada (born 1901; )
    )""",
    re.VERBOSE,
)
_EDITORS_NOTE = re.compile(r"\[ ?(?:[a-z]+ ){1,2}needed ?\]")


def without_debris(read: Read) -> Iterator[Document | Skipped]:
    """Each text that is mended is counted in the run's summary."""
    for item in read():
        if isinstance(item, Document) and not item.is_wiki_page:
            text = _IN_BRACKETS.sub(_blanked, item.text)
            if "[" in text:
                text = _EDITORS_NOTE.sub(lambda note: " " * len(note[0]), text)
            if text is not item.text:
                item.text = text
                where = f"{item.file}:{item.position}" if item.position else item.file
                yield Skipped("empty brackets or [citation needed] in a text", where)
        yield item


def _blanked(found: re.Match[str]) -> str:
    start, end = found.span(0 if found["empty"] else found.lastgroup or 0)
    before, after = found.string[found.start() : start], found.string[end : found.end()]
    return before + " " * (end - start) + after
