"""A worker's task: read some batches, and write their new or changed documents as segments."""

import gc
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from factloom.arrays import Array, find, mixed
from factloom.errors import InputError
from factloom.index.arrayfile import StoredFile, write_arrays
from factloom.index.encoding import encode, size_of
from factloom.index.manifest import new_file_name
from factloom.index.receipts import finished_segment, receipt_path, write_receipt
from factloom.index.segment import SIDE_BY_SIDE
from factloom.index.workers import Advance
from factloom.sources.document import Batch, Document, Skipped
from factloom.text.tokens import string_hashes

SEGMENT_CHARACTERS = 64_000_000  # a worker needs about thirteen times this many bytes
_WORTH_RESUMING = 16_000_000  # characters; a smaller segment is made again in a second or two
_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class Task:
    folder: Path
    batches: Sequence[Batch]
    known_versions: Array  # sorted: of the documents that the index holds
    skip_bad: bool


@dataclass
class Outcome:
    segments: list[StoredFile] = field(default_factory=list)
    ids: list[Array] = field(default_factory=list)  # of every document read, in order
    is_written: list[Array] = field(default_factory=list)  # beside `ids`; false if unchanged
    is_blank: list[Array] = field(default_factory=list)  # beside `ids`; it only ends the old one
    files: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)
    first_skipped: dict[str, str] = field(default_factory=dict)  # by reason
    errors: list[str] = field(default_factory=list)


def ingest(task: Task, advance: Advance) -> Outcome:
    was_collecting = gc.isenabled()
    gc.disable()  # scanning millions of live documents for cycles would take a third of the time
    try:
        return _ingest(task, advance)
    finally:
        if was_collecting:
            gc.enable()


def _ingest(task: Task, advance: Advance) -> Outcome:
    outcome, waiting = Outcome(), _Waiting()
    for batch in task.batches:
        documents, is_blank = _read(batch, task.skip_bad, outcome)
        gc.collect(0)  # the cycles that this batch's parsers left
        ids, versions = _identify(documents)
        is_new = ~is_blank & (find(task.known_versions, versions) < 0)
        outcome.ids.append(ids)
        outcome.is_written.append(is_new)
        outcome.is_blank.append(is_blank)
        outcome.files.update(document.file for document in documents)
        waiting.add(
            [documents[n] for n in is_new.nonzero()[0].tolist()], ids[is_new], versions[is_new]
        )
        waiting.stored_bytes += batch.stored_bytes - batch.stored_bytes // 2
        advance(batch.stored_bytes // 2)
        if waiting.characters > 1.2 * SEGMENT_CHARACTERS or batch is task.batches[-1]:
            if waiting.documents:
                outcome.segments.append(waiting.write(task.folder))
            advance(waiting.stored_bytes)
            waiting = _Waiting()
    return outcome


def _read(batch: Batch, skip_bad: bool, outcome: Outcome) -> tuple[list[Document], Array]:
    """The documents, and which of them are blank."""
    documents, blanks = [], []
    for item in batch.read():
        if isinstance(item, Document):
            if item.text.strip() or item.tables or item.redirect or item.types:
                documents.append(item)
                continue
            where = f"{item.file}:{item.position}" if item.position else item.file
            item = Skipped("no text", where, blank=item)
        if item.blank:
            blanks.append(len(documents))
            documents.append(item.blank)
        if item.error and not skip_bad:
            raise InputError(f"{item.error} To go on without it, add --skip-bad.")
        outcome.skipped[item.reason] += 1
        outcome.first_skipped.setdefault(item.reason, item.where)
        if item.error and len(outcome.errors) < _ERRORS_SHOWN:
            outcome.errors.append(item.error)
    is_blank = np.zeros(len(documents), bool)
    is_blank[blanks] = True
    return documents, is_blank


def _identify(documents: Sequence[Document]) -> tuple[Array, Array]:
    """Hashes of which document each is, and of which version of it."""
    extras = [
        repr((d.title, d.fields, d.links, d.tables, d.types, d.redirect, d.page_starts))
        if d.fields or d.links or d.tables or d.types or d.redirect or d.page_starts
        else d.title
        for d in documents
    ]
    contents = mixed(string_hashes([d.text for d in documents]), string_hashes(extras))
    places = [d.url or f"{d.file}\n{d.id}\n{'' if d.id else d.position}" for d in documents]
    # A document made in Python has no file to make its id unique, so its content tells it apart.
    has_place = np.array([bool(d.url or d.file) for d in documents], bool)
    loose_ids = mixed(contents, string_hashes([d.id for d in documents])) & np.iinfo(np.int64).max
    ids = np.where(has_place, string_hashes(places), loose_ids)
    return ids, mixed(ids, contents)


@dataclass
class _Waiting:
    """The documents of the next segment."""

    documents: list[Document] = field(default_factory=list)
    ids: list[Array] = field(default_factory=list)
    versions: list[Array] = field(default_factory=list)
    characters: int = 0
    stored_bytes: int = 0

    def add(self, documents: list[Document], ids: Array, versions: Array) -> None:
        self.documents += documents
        self.ids.append(ids)
        self.versions.append(versions)
        self.characters += sum(map(size_of, documents))

    def write(self, folder: Path) -> StoredFile:
        documents = self.documents
        identities = {
            "document.ids": np.concatenate(self.ids),
            "document.versions": np.concatenate(self.versions),
            "document.files": string_hashes([document.file for document in documents]),
            "document.is_positional": np.array(
                [bool(d.file and not (d.url or d.id)) for d in documents]
            ),
        }
        positions = np.array([document.position for document in documents])
        receipt = receipt_path(folder, [*identities.values(), positions])
        if finished := finished_segment(receipt):
            return finished
        arrays = encode(documents) | identities
        stored = write_arrays(folder / new_file_name("segment"), arrays, SIDE_BY_SIDE)
        if self.characters >= _WORTH_RESUMING:
            write_receipt(receipt, stored)
        return stored
