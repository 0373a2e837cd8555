"""Text as an array of code points.

One rare character makes a Python string four bytes wide throughout, so only a few texts are joined
at a time.
"""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array, offsets_of
from factloom.kernels import kernel

LINE_BREAK = ord("\n")
_LOOKAHEAD = 5  # line breaks after the last text, so that a scanner can peek with no bounds check
_TEXTS_AT_ONCE = 64  # few enough for their copy to stay in the processor's cache


def code_points(texts: Sequence[str]) -> tuple[Array, Array]:
    """The texts, each with a line break after it, and the offset of each."""
    offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    characters = np.empty(offsets[-1] + _LOOKAHEAD, np.uint32)
    characters[offsets[-1] :] = LINE_BREAK
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        encoded = "\n".join([*texts[first : first + _TEXTS_AT_ONCE], ""]).encode(
            "utf-32-le", "replace"
        )
        characters[offsets[first] :][: len(encoded) // 4] = np.frombuffer(encoded, "<u4")
    return characters, offsets


def text_of(characters: Array) -> str:
    return str(characters.astype("<u4", copy=False).data, "utf-32-le")


def lines_of(characters: Array, starts: Array, ends: Array) -> str:
    """The text of each span, with a line break after it."""
    lines = np.empty(int((ends - starts).sum()) + len(starts), np.uint32)
    _copy_lines.sized(len(characters))(characters, starts, ends, lines)
    return text_of(lines)


@kernel
def _copy_lines(characters: Array, starts: Array, ends: Array, lines: Array) -> None:
    size = 0
    for span in range(len(starts)):
        for at in range(starts[span], ends[span]):
            lines[size] = characters[at]
            size += 1
        lines[size] = LINE_BREAK
        size += 1
