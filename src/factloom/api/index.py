"""An index on disk, and everything that can be asked of it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from factloom.api.arguments import PathLike, TypeList, Where
from factloom.api.learning import is_relation
from factloom.api.querying import Querying
from factloom.api.relation import Relation
from factloom.errors import InputError, QueryError
from factloom.progress import Progress, silent
from factloom.results.explanation import Explanation
from factloom.sources.document import Document, FieldNames

if TYPE_CHECKING:
    from factloom.index.building import Changes
    from factloom.index.upkeep import Info

Inputs = PathLike | Document | Iterable[PathLike | Document | Mapping[str, Any]]


def open(path: PathLike, *, scheduler: str | None = None) -> Index:
    """Opens an index that `build` or `factloom index` made.

    With the address of a Dask `scheduler`, its workers scan the segments.
    """
    return Index(path, scheduler)


def build(
    path: PathLike,
    inputs: Inputs,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    skip_bad: bool = False,
    text_field: str = "text",
    title_field: str = "title",
    url_field: str = "url",
    id_field: str = "id",
    progress: Progress = silent,
) -> Index:
    """Creates an index or adds to it, from files, folders, URLs, texts, dicts or a DataFrame.

    Either all of the input is committed or none of it. `index.changes` says what was done.
    """
    from factloom.api.warming import warm_up
    from factloom.index.building import add_inputs
    from factloom.index.cluster import Cluster
    from factloom.sources import inputs as sources

    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs is {jobs}. Give 1 or more.")
    fields = FieldNames(text_field, title_field, url_field, id_field)
    with (
        sources.Inputs(
            inputs, fields, lambda url, done, total: progress(f"Downloading {url}", done, total)
        ) as opened,
        closing(Cluster(scheduler)) if scheduler else nullcontext() as cluster,
    ):
        changes = add_inputs(Path(path).expanduser(), opened, jobs, skip_bad, progress, cluster)
    index = Index(path, scheduler)
    index.changes = changes
    warm_up(index.snapshot, build, progress)
    return index


class Index(Querying):
    """Safe to share between threads. Each call sees the latest commit."""

    changes: Changes | None = None  # what the `build` that returned this index did

    def why(
        self,
        source: Relation | PathLike,
        values: Sequence[str],
        *,
        types: Mapping[str, TypeList] | None = None,
        relations: Mapping[str, Relation | PathLike] | None = None,
        where: Where = (),
        tables: bool = True,
    ) -> Explanation:
        """Explains a row of a query or a relation: its score, or the step that lost it."""
        if isinstance(source, str) and not is_relation(source):
            return self.why_query(
                source, values, types=types, relations=relations, where=where, tables=tables
            )
        return self.why_relation(source, values, where=where, tables=tables)

    def document(self, document_id: str) -> Document:
        """The stored document that `Evidence.document_id` names. Its table cells end its text."""
        for segment in self.snapshot.segments:
            ids = np.frombuffer(_id_bytes(str(document_id)), ">i8")
            is_wanted = np.isin(segment.document_ids, ids) & segment.is_live
            for number in is_wanted.nonzero()[0].tolist():
                record = segment.record(number)._asdict()
                del record["tables"]
                return Document(segment.document_text(number), **record)
        raise QueryError(f"The index holds no document {document_id!r}.")

    def info(self) -> Info:
        from factloom.index.upkeep import describe

        return describe(self.snapshot)

    def check(self) -> None:
        """Reads every byte, and raises `IndexFileError` naming a damaged file."""
        from factloom.index.upkeep import check
        from factloom.models.vectors import check_vectors

        check(self.snapshot)
        check_vectors(self.snapshot)

    def remove(self, sources: PathLike | Sequence[PathLike]) -> int:
        """Removes documents with these URLs, or from these files or folders; gives the count."""
        from factloom.index.upkeep import remove

        listed = sources if isinstance(sources, list | tuple) else [sources]
        return remove(self.snapshot.folder, list(map(str, listed)))


def _id_bytes(document_id: str) -> bytes:
    is_id = len(document_id) == 16 and set(document_id) <= set("0123456789abcdef")
    return bytes.fromhex(document_id) if is_id else b""
