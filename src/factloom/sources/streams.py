"""Opening a stored file as a stream of its unpacked bytes."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, NamedTuple

from factloom.errors import InputError
from factloom.sources.failures import naming_file
from factloom.sources.limits import check_document_size, check_expansion

HEAD_BYTES = 1 << 18
COMPRESSED_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
# The signature decides, not the name: browsers unpack downloads and leave the suffix on.
_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\x00)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_MAX_BZ2_THREADS = 4


class StoredFile(NamedTuple):
    path: str  # where its bytes are
    name: str  # what the user knows it by: its absolute path, or the address it came from
    size: int


class OpenFile(NamedTuple):
    stored: StoredFile
    stream: IO[bytes]
    head: bytes  # the first unpacked bytes, which `stream` will yield too
    is_compressed: bool
    raw: IO[bytes]  # the bytes on disk; its position tells the progress


@contextmanager
def open_stored(file: StoredFile) -> Iterator[OpenFile]:
    """Whatever goes wrong with the file's bytes inside the block is raised as an InputError."""
    with naming_file(file.name), ExitStack() as stack:
        raw = stack.enter_context(open(file.path, "rb"))  # noqa: PTH123
        head = raw.read(HEAD_BYTES)
        raw.seek(0)
        signature = _SIGNATURE.match(head)
        stream: IO[bytes] = raw
        if signature:
            unpacked = stack.enter_context(_Unpacked(raw, str(signature.lastgroup), file))
            buffered = io.BufferedReader(unpacked, HEAD_BYTES)
            stream, head = buffered, buffered.peek()
        yield OpenFile(file, stream, head, bool(signature), raw)


def read_whole(file: OpenFile) -> bytes:
    """The bytes of a file that is one document."""
    data = bytearray()
    while block := file.stream.read(HEAD_BYTES):
        data += block
        check_document_size(len(data), file.stored.name)
    return bytes(data)


def seekable(file: OpenFile) -> IO[bytes]:
    """For the formats that keep their directory at the end."""
    return io.BytesIO(file.stream.read()) if file.is_compressed else file.stream


class _Unpacked(io.RawIOBase):
    """A decompressor that names its file when the data is damaged or expands too far."""

    def __init__(self, raw: IO[bytes], compression: str, file: StoredFile) -> None:
        self._raw, self._compression, self._file = raw, compression, file
        self._decompressor: Any = None
        self._unpacked = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._unpacked

    def readinto(self, buffer: Any) -> int:
        try:
            if self._decompressor is None:
                self._decompressor = _decompressor(self._raw, self._compression)
            count = self._decompressor.readinto(buffer)
        except Exception as error:  # each library has its own classes, and one throws C++'s
            raise InputError(
                f"{self._file.name}: its {self._compression} data is cut short or damaged. "
                "Download or copy the file again."
            ) from error
        self._unpacked += count
        check_expansion(self._unpacked, self._file.size, self._file.name)
        return count

    def close(self) -> None:
        if self._decompressor is not None:
            self._decompressor.close()
        super().close()


def _decompressor(raw: IO[bytes], compression: str) -> Any:
    if compression == "gzip":
        import gzip

        return gzip.open(raw)
    if compression == "xz":
        import lzma

        return lzma.open(raw)
    if compression == "bz2":
        import indexed_bzip2

        return indexed_bzip2.open(raw, min(_MAX_BZ2_THREADS, os.cpu_count() or 1))
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    # Large public corpora are packed with `zstd --long=31`.
    return zstd.open(raw, options={zstd.DecompressionParameter.window_log_max: 31})
