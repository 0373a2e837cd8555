"""A plain text file too long for one batch, as a run of documents."""

from collections.abc import Iterator
from functools import partial

from factloom.sources.decoding import text_stream
from factloom.sources.document import Document
from factloom.sources.pieces import Piece, replay
from factloom.sources.streams import OpenFile, line_blocks


def long_text_pieces(file: OpenFile) -> Iterator[Piece]:
    """Parts end at a blank line where there is one, so that no wrapped sentence is cut."""
    name = file.stored.name
    carried = ""
    line = 1
    for _, block in line_blocks(text_stream(file.stream, file.head, name), "\n", name):
        paragraphs, blank_line, rest = block.rpartition("\n\n")
        text, carried = (
            (carried + paragraphs + blank_line, rest) if blank_line else (carried + rest, "")
        )
        yield _part(text, name, line)
        line += text.count("\n")
    if carried:
        yield _part(carried, name, line)


def _part(text: str, file: str, line: int) -> Piece:
    return partial(replay, Document(text, file=file, position=line)), len(text)
