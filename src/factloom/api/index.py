"""An index on disk, and everything that can be asked of it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from factloom.api.arguments import PathLike, TypeList, Where, checked_limit, lists_from, scope_from
from factloom.errors import InputError, QueryError
from factloom.index.manifest import MANIFEST, Manifest
from factloom.index.snapshot import Snapshot
from factloom.progress import Progress, silent
from factloom.query.answering import answer
from factloom.results.cutoff import Cutoff, kept_rows, largest_gap
from factloom.results.rows import Rows
from factloom.results.support import EVIDENCE_KEPT
from factloom.sources.document import Document, FieldNames
from factloom.syntax.parser import parse

if TYPE_CHECKING:
    from factloom.index.building import Changes
    from factloom.index.upkeep import Info

Inputs = PathLike | Document | Iterable[PathLike | Document | Mapping[str, Any]]


def open(path: PathLike) -> "Index":
    """Opens an index that `build` or `factloom index` made."""
    return Index(path)


def build(
    path: PathLike,
    inputs: Inputs,
    *,
    jobs: int | None = None,
    skip_bad: bool = False,
    text_field: str = "text",
    title_field: str = "title",
    url_field: str = "url",
    id_field: str = "id",
    progress: Progress = silent,
) -> "Index":
    """Creates an index or adds to it, from files, folders, URLs, texts, dicts or a DataFrame.

    Either all of the input is committed or none of it. `index.changes` says what was done.
    """
    from factloom.index.building import add_inputs
    from factloom.sources import inputs as sources

    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs is {jobs}. Give 1 or more.")
    fields = FieldNames(text_field, title_field, url_field, id_field)
    with sources.Inputs(
        inputs, fields, lambda url, done, total: progress(f"Downloading {url}", done, total)
    ) as opened:
        changes = add_inputs(Path(path).expanduser(), opened, jobs, skip_bad, progress)
    index = Index(path)
    index.changes = changes
    return index


class Index:
    """Safe to share between threads. Each call sees the latest commit."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser()
        self.changes: Changes | None = None
        self._snapshot = Snapshot.open(self.path)
        self._manifest_path = (self.path / MANIFEST).absolute()
        self._manifest_bytes = b""

    def __repr__(self) -> str:
        return f"factloom.open({str(self.path)!r})"

    @property
    def snapshot(self) -> Snapshot:
        """The latest commit, for the layers below."""
        folder = self._manifest_path.parent
        current = self._manifest_path.read_bytes() if self._manifest_path.exists() else None
        if current != self._manifest_bytes:
            if Manifest.read(folder) != self._snapshot.manifest:
                self._snapshot = Snapshot.open(folder)
            self._manifest_bytes = current or b""
        return self._snapshot

    def query(
        self,
        query: str,
        *,
        types: Mapping[str, TypeList] | None = None,
        limit: int | None = None,
        cutoff: Cutoff = "none",
        all: bool = False,
        where: Where = (),
        tables: bool = True,
        evidence: int = EVIDENCE_KEPT,
    ) -> Rows:
        """The assignments that satisfy a query such as `"city of $x" AND "$x , $y"`, best first."""
        findings = answer(
            self.snapshot, parse(query), lists_from(types), scope_from(where, tables), None
        )
        is_kept = kept_rows(findings.scores, cutoff, largest_gap)
        return Rows(findings, is_kept, all=all, limit=checked_limit(limit), evidence=evidence)

    def document(self, document_id: str) -> Document:
        """The stored document that `Evidence.document_id` names. Its table cells end its text."""
        for segment in self.snapshot.segments:
            ids = np.frombuffer(_id_bytes(document_id), ">i8")
            for number in (np.isin(segment.document_ids, ids) & segment.is_live).nonzero()[0]:
                record = segment.record(number)._asdict()
                del record["tables"]
                return Document(segment.document_text(number), **record)
        raise QueryError(f"The index holds no document {document_id!r}.")

    def info(self) -> "Info":
        from factloom.index.upkeep import describe

        return describe(self.snapshot)

    def check(self) -> None:
        """Reads every byte, and raises `IndexFileError` naming a damaged file."""
        from factloom.index.upkeep import check

        check(self.snapshot)

    def remove(self, sources: PathLike | Sequence[PathLike]) -> int:
        """Removes the documents with these URLs, or from these files or folders. Returns how many."""
        from factloom.index.upkeep import remove

        listed = sources if isinstance(sources, list | tuple) else [sources]
        return remove(self.path, list(map(str, listed)))


def _id_bytes(document_id: str) -> bytes:
    is_id = len(document_id) == 16 and set(document_id) <= set("0123456789abcdef")
    return bytes.fromhex(document_id) if is_id else b""
