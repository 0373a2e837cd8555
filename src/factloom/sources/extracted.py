"""Cleans the text that a crawler extracted from a whole page, as a WET file holds it."""

import re

# A wiki's footnote marks, and the [edit] links after its headings.
_WIKI_MARK = re.compile(r"\[(?<=\S\[)(?:\d{1,3}\]|[^\[\]\n]{1,40}\]$)", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?。！？।؟][\"'”»)]?\s*$")
_SHORTEST_SENTENCE, _LONGEST_MENU_ITEM = 20, 100  # bytes and characters
_SHORTEST_MENU = 8  # lines


def main_text(text: str) -> tuple[str, bool]:
    """Without the menus above its first prose and below its last, and whether it had any.

    The first line is the page's title, and stays. So do lists between paragraphs.
    """
    lines = _WIKI_MARK.sub("", text).split("\n")
    prose = [number for number, line in enumerate(lines) if number and _is_prose(line)]
    if not prose:
        return "\n".join(lines), False
    above, below = lines[1 : prose[0]], lines[prose[-1] + 1 :]
    above, below = ([] if len(run) >= _SHORTEST_MENU else run for run in (above, below))
    kept = [lines[0], *above, *lines[prose[0] : prose[-1] + 1], *below]
    return "\n".join(kept), len(kept) < len(lines)


def _is_prose(line: str) -> bool:
    if len(line) > _LONGEST_MENU_ITEM:
        return True
    return len(line.encode()) >= _SHORTEST_SENTENCE and _SENTENCE_END.search(line) is not None
