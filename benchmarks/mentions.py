"""Hides the links of wiki-2008 from the tagger, and counts those that it finds again.

    python benchmarks/mentions.py --shared PATH --work DIR [--misses N]

A link is found if a variable can bind exactly its bounds: as a whole mention, or as a part of one,
which takes a pattern that spells the word beside it. Prose is a line that ends as a sentence does;
the other lines are headings and list items. Misses are shown only from the even pages, so the odd
pages measure rules that were written without reading them.
"""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import corpora
import numpy as np

import factloom
from factloom.arrays import Array, offsets_of
from factloom.index.layer import Layer
from factloom.index.segment import Segment
from factloom.mentions.kinds import PRONOUN
from factloom.mentions.rendering import render
from factloom.sources.document import Document, FieldNames
from factloom.sources.inputs import Inputs
from factloom.text.names import date_identity
from factloom.text.tokens import token_bounds

SAMPLE, SEED, CONTEXT = 100, 2, 40


class Span(NamedTuple):
    page: int
    start: int
    end: int


def read_pages(corpus: Path) -> list[Document]:
    with Inputs([corpus], FieldNames()) as inputs:
        items = [item for batch in inputs.batches() for item in batch.read()]
    return [replace(item, tables=()) for item in items if isinstance(item, Document)]


def spans_in(segment: Segment, layer: Layer, keys: Array) -> Iterator[Span]:
    """Those that name an entity or value. A document's id is its number among the pages."""
    numbers = range(len(segment.is_live))
    texts = list(map(segment.document_text, numbers))
    offsets = offsets_of([len(text) + 1 for text in texts])
    token_starts, token_ends = token_bounds("\n".join(texts))
    token_at = (segment.words[:] != 0).cumsum() - 1
    is_named = segment.entity_of_key[keys] >= 0
    starts, ends = layer.starts[is_named], layer.ends[is_named]
    documents = segment.documents_at(starts)
    pages = [int(segment.record(number).id) for number in numbers]
    yield from map(
        Span,
        map(pages.__getitem__, documents),
        (token_starts[token_at[starts]] - offsets[documents]).tolist(),
        (token_ends[token_at[ends - 1]] - offsets[documents]).tolist(),
        strict=True,
    )


def parts_in(segment: Segment) -> Iterator[Span]:
    keys = np.where(segment.part_cuts == PRONOUN, -1, segment.part_keys)
    return spans_in(segment, segment.parts, keys)


def found_without_links(pages: list[Document], work: Path) -> tuple[set[Span], set[Span]]:
    """The whole mentions, and their parts."""
    hidden = [
        # The spans with no target come from italics, which the readers mark with or without a link.
        replace(page, links=[span for span in page.links if not span.target], id=str(number))
        for number, page in enumerate(pages)
    ]
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        index = factloom.build(Path(scratch, "index"), hidden, jobs=1)
        segments = index.snapshot.segments
        return (
            {span for s in segments for span in spans_in(s, s.mentions, s.mention_keys)},
            {span for s in segments for span in parts_in(s)},
        )


def is_in_prose(text: str, span: Span) -> bool:
    line_end = text.find("\n", span.end)
    line = text[span.start : line_end if line_end >= 0 else None]
    return line.rstrip(" \"'”’)").endswith((".", "!", "?"))


def in_context(text: str, span: Span) -> str:
    before, after = text[: span.start][-CONTEXT:], text[span.end :][:CONTEXT]
    return f"{before}«{text[span.start : span.end]}»{after}".replace("\n", " ¶ ")


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--misses", type=int, default=0, help="how many missed links to show")
    options = parser.parse_args()
    pages = read_pages(corpora.unpack(options.shared, options.work, ["wiki-2008"])[0])
    wholes, parts = found_without_links(pages, options.work)
    found = wholes | parts
    renderings = list(map(render, pages))
    texts = [rendering.text for rendering in renderings]
    links = [
        Span(number, link.start, link.end)
        for number, rendering in enumerate(renderings)
        for link in rendering.spans
        if link.target and rendering.text[link.start].isupper()
    ]
    prose = [link for link in links if is_in_prose(texts[link.page], link)]
    anchors = {link: texts[link.page][link.start : link.end] for link in prose}
    names = [link for link in prose if not date_identity(anchors[link])]
    word_by_word = [link for link in names if anchors[link].split()[-1][0].isupper()]
    print("| Links that start with a capital | Links | As a whole mention | Or as a part |")
    print("| --- | --- | --- | --- |")
    for label, chosen in {
        "In prose": prose,
        "In prose, odd pages": [link for link in prose if link.page % 2],
        "In prose, less dates": names,
        "In prose, less dates, last word capitalised too": word_by_word,
        "In any line": links,
    }.items():
        whole, either = (len(spans.intersection(chosen)) / len(chosen) for spans in (wholes, found))
        print(f"| {label} | {len(chosen):,} | {whole:.1%} | {either:.1%} |")

    missed = [link for link in prose if link not in found and link.page % 2 == 0]
    wholes_in_prose, parts_in_prose = (
        [span for span in sorted(spans) if is_in_prose(texts[span.page], span)]
        for spans in (wholes, parts)
    )
    for title, spans, size in (
        ("Missed links", missed, options.misses),
        ("Whole mentions in prose, to label for precision", wholes_in_prose, SAMPLE),
        ("Parts in prose, to label for precision", parts_in_prose, SAMPLE),
    ):
        if size:
            print(f"\n{title}:")
        for number, span in enumerate(random.Random(SEED).sample(spans, size), 1):
            print(f"{number:3} {in_context(texts[span.page], span)}")


if __name__ == "__main__":
    main()
