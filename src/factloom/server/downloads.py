"""Sends a table as a file, written by the same code as the command line's."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast
from urllib.parse import quote

from starlette.responses import StreamingResponse

import factloom
from factloom.progress import Progress
from factloom.results.formats import WRITERS
from factloom.results.rows import Row

_CHUNK = 1 << 20
_CHECK_EVERY = 500  # rows
FILE_RESPONSE: dict[int | str, dict[str, Any]] = {
    200: {"description": "The file.", "content": {"application/octet-stream": {}}}
}


class _WatchedRows(factloom.Rows):
    """The same table, which reports its progress as it is read and so can be stopped."""

    def __init__(self, rows: factloom.Rows, progress: Progress) -> None:
        vars(self).update(vars(rows))
        self._progress = progress

    def __iter__(self) -> Iterator[Row]:
        for number, row in enumerate(super().__iter__()):
            if number % _CHECK_EVERY == 0:
                self._progress("Writing rows", number, len(self))
            yield row


def download(rows: factloom.Rows, name: str, format: str, progress: Progress) -> StreamingResponse:
    """The file is finished before its first byte is sent, so that a failure is never a cut file."""
    file = SpooledTemporaryFile(16 * _CHUNK)  # noqa: SIM115 - `chunks` closes it
    try:
        WRITERS[format](_WatchedRows(rows, progress), cast(BinaryIO, file))
    except BaseException:
        file.close()
        raise

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(_CHUNK), b"")

    headers = {
        "content-length": str(file.tell()),
        "content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}.{format}",
    }
    return StreamingResponse(chunks(), headers=headers, media_type="application/octet-stream")
