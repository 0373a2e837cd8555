"""Everything that a user can ask to index, as one run of batches."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import count, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from factloom.sources.document import Batch, Document, FieldNames, Skipped
from factloom.sources.files import InputFile, files_at, is_path, is_url
from factloom.sources.finishing import finished
from factloom.sources.formats import Format
from factloom.sources.objects import frame_records, is_frame, read_object, text_size
from factloom.sources.pieces import grouped
from factloom.sources.readers import collection_batches, is_one_document, read_documents

Input = str | os.PathLike[str] | Document | Mapping[str, Any]
_Source = InputFile | Document | Skipped


class Inputs:
    """Files, folders, archives, URLs and Python objects.

    Bad input is never raised: it comes out of a batch as a `Skipped` that has an error.
    Batches of downloaded and unpacked files can be read only until the `with` block ends.
    """

    def __init__(
        self,
        inputs: Input | Iterable[Input],
        fields: FieldNames,
        on_download: Callable[[str, int, int | None], None] | None = None,
    ) -> None:
        is_single = isinstance(inputs, str | bytes | os.PathLike | Document | Mapping)
        self._inputs: Any = [inputs] if is_single or is_frame(inputs) else inputs
        self._fields = fields
        self._on_download = on_download
        self._scratch: TemporaryDirectory[str] | None = None
        self._scratch_numbers = count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._scratch:
            self._scratch.cleanup()

    @property
    def stored_bytes(self) -> int | None:
        """The sum over all batches, or None for a lazy input. Asking starts any downloads."""
        return None if self._listed is None else sum(map(_stored_bytes, self._listed))

    @property
    def text_bytes(self) -> int | None:
        """A rough guess at the sum over all batches, or None for a lazy input."""
        return None if self._listed is None else sum(map(_text_bytes, self._listed))

    def batches(self) -> Iterator[Batch]:
        for batch in self._batches():
            yield replace(batch, read=partial(finished, batch.read))

    def _batches(self) -> Iterator[Batch]:
        sources = self._sources() if self._listed is None else self._listed
        for is_collection, run in groupby(sources, _is_collection):
            if is_collection:
                for file in run:
                    assert isinstance(file, InputFile)
                    yield from collection_batches(file, self._fields)
            else:
                for group, text_bytes in grouped(run, _text_bytes):
                    stored_bytes = sum(map(_stored_bytes, group))
                    yield Batch(partial(read_documents, group), stored_bytes, text_bytes)

    @cached_property
    def _listed(self) -> list[_Source] | None:
        """Known failures go first, so that a mistyped path stops a long run at its start."""
        if not isinstance(self._inputs, Sequence):
            return None
        return sorted(self._sources(), key=lambda s: not (isinstance(s, Skipped) and s.error))

    def _sources(self) -> Iterator[_Source]:
        for source in self._given():
            if isinstance(source, InputFile) and source.format is Format.ARCHIVE:
                from factloom.sources.archives import files_in

                yield from files_in(source.stored, self._scratch_path)
            else:
                yield source

    def _given(self) -> Iterator[_Source]:
        is_alone = isinstance(self._inputs, Sequence) and len(self._inputs) == 1
        for number, given in enumerate(self._inputs, 1):
            if isinstance(given, str) and is_url(given):
                yield self._download(given)
            elif isinstance(given, os.PathLike) or (
                isinstance(given, str) and is_path(given, is_alone)
            ):
                yield from files_at(given)
            elif is_frame(given):
                for row, record in enumerate(frame_records(given), 1):
                    yield read_object(record, row, self._fields)
            else:
                yield read_object(given, number, self._fields)

    def _download(self, url: str) -> InputFile | Skipped:
        from factloom.sources.downloads import download

        return download(url, self._scratch_path(), self._on_download)

    def _scratch_path(self) -> Path:
        self._scratch = self._scratch or TemporaryDirectory(prefix="factloom-")
        return Path(self._scratch.name, str(next(self._scratch_numbers)))


def _is_collection(source: _Source) -> bool:
    return isinstance(source, InputFile) and not is_one_document(source)


def _stored_bytes(source: _Source) -> int:
    return source.stored.size if isinstance(source, InputFile) else text_size(source)


def _text_bytes(source: _Source) -> int:
    return source.text_bytes if isinstance(source, InputFile) else text_size(source)
