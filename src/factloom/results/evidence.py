"""One sentence or table cell that supports a row, read from the index."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any

from factloom.index.damage import naming_damage
from factloom.index.layer import last_marked
from factloom.index.segment import DocumentRecord, Segment
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.text.tokens import token_bounds

_LONGEST_SHOWN_FIELD = 60  # characters; JSON Lines has every field in full
_BLANKS = re.compile(r"\s{2,}")


@dataclass(frozen=True)
class Cell:
    table: str
    row: int  # from 1, below the headers
    header: str


@lru_cache(maxsize=256)
def _file_name(path: str) -> str:
    return PurePath(path).name


class Evidence:
    """Offsets count code points in the document's stored text."""

    def __init__(
        self,
        snapshot: Snapshot,
        position: int,
        pattern: str = "",
        bound: Mapping[str, tuple[Domain, int]] | None = None,
    ) -> None:
        """`bound` has each variable's domain, and where in the segment its mention starts."""
        number = bisect_right(snapshot.bases.data, position) - 1
        self._segment: Segment = snapshot.segments[number]
        local = position - snapshot.bases.data[number]
        self._sentence = last_marked(self._segment.sentences.start_marks, local)
        self._document = self._segment.sentence_documents.data[self._sentence]
        self._bound, self.pattern = bound or {}, pattern

    @cached_property
    def sentence(self) -> str:
        """The text from `start` to `end`, with one space for each run of blanks."""
        return _BLANKS.sub(" ", self._stored)

    @property
    def start(self) -> int:
        return self._segment.arrays["sentence.text_starts"].data[self._sentence]

    @property
    def end(self) -> int:
        return self.start + len(self._stored)

    @cached_property
    def document(self) -> DocumentRecord:
        return self._segment.record(self._document)

    @property
    def document_id(self) -> str:
        """Finds the whole text again, with `Index.document`."""
        return f"{self._segment.document_ids[self._document]:016x}"

    @property
    def page(self) -> int | None:
        starts = self.document.page_starts
        return max(bisect_right(starts, self.start), 1) if starts and not self.cell else None

    @property
    @naming_damage
    def cell(self) -> Cell | None:
        if not self._segment.sentence_is_cell[self._sentence]:
            return None
        arrays = self._segment.arrays
        place = bisect_right(arrays["cell.sentences"].data, self._sentence) - 1
        name, headers = self.document.tables[arrays["cell.tables"][place]]
        return Cell(
            name, int(arrays["cell.rows"][place]) + 1, headers[arrays["cell.columns"][place]]
        )

    @cached_property
    def spans(self) -> dict[str, tuple[int, int]]:
        """Where each variable's mention lies in `sentence`."""
        return self._spans_in(self.sentence)

    @naming_damage
    def _spans_in(self, sentence: str) -> dict[str, tuple[int, int]]:
        """Mentions are counted in tokens, so the sentence may be spaced in any way."""
        segment, (starts, ends), spans = self._segment, token_bounds(sentence), {}
        first = segment.sentences.starts.data[self._sentence]
        for name, (domain, start) in self._bound.items():
            view = domain.view(segment)
            end = view.mentions.layer.end_from(start) or view.parts.layer.end_from(start)
            last = min(end - first, len(ends)) - 1
            spans[name] = int(starts[min(start - first, last)]), int(ends[last])
        return spans

    @property
    def source(self) -> str:
        """Where to find it, on one line."""
        document = self.document
        file = _file_name(document.file) + (f":{document.position}" if document.position else "")
        name = document.url or document.title or file.lstrip(":") or document.id
        details = [file] if document.file and document.title and not document.url else []
        if document.page_starts and self.page:
            details.append(f"page {self.page}")
        if cell := self.cell:
            place = f"table {cell.table or 'with no name'}, row {cell.row}"
            details.append(f"{place}, {cell.header}" if cell.header else place)
        fields = document.fields.items()
        details += [
            f"{n}: {value}" for n, value in fields if 0 < len(value) <= _LONGEST_SHOWN_FIELD
        ]
        return f"{name} ({'; '.join(details)})" if details else name

    def to_dict(self) -> dict[str, Any]:
        document, spans = self.document, self._spans_in(self._stored)
        return {
            "sentence": self.sentence,
            "start": self.start,
            "end": self.end,
            "spans": {n: [self.start + a, self.start + b] for n, (a, b) in spans.items()},
            "pattern": self.pattern,
            "document": self.document_id,
            "title": document.title,
            "url": document.url,
            "id": document.id,
            "file": document.file,
            "position": document.position,
            "page": self.page,
            "cell": self.cell and vars(self.cell),
            "fields": document.fields,
        }

    def __repr__(self) -> str:
        return f"Evidence({self.sentence!r}, source={self.source!r})"

    @cached_property
    def _stored(self) -> str:
        return self._segment.sentence_text(self._sentence)
