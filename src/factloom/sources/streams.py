"""Opening a stored file as a stream of its unpacked bytes."""

import io
import math
import os
import re
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, AnyStr, BinaryIO, NamedTuple

from factloom.errors import InputError
from factloom.sources import limits
from factloom.sources.failures import naming_file

HEAD_BYTES = 1 << 18
COMPRESSED_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
# The signature decides, not the name: browsers unpack downloads and leave the suffix on.
_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\x00)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_LAST_UTF8_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]*\Z")
_BZ2_END_MARK = 0x177245385090
_MAX_BZ2_THREADS = 4


class StoredFile(NamedTuple):
    path: str  # where its bytes are
    name: str  # what the user knows it by: its absolute path, or the address it came from
    size: int
    most_unpacked: float = math.inf  # for a file from an archive, its share of that one's limit


class OpenFile(NamedTuple):
    stored: StoredFile
    stream: BinaryIO
    head: bytes  # the first unpacked bytes, which `stream` will yield too
    is_compressed: bool
    raw: BinaryIO  # the bytes on disk; its position tells the progress


@contextmanager
def open_stored(file: StoredFile) -> Iterator[OpenFile]:
    """Whatever goes wrong with the file's bytes inside the block is raised as an InputError."""
    with naming_file(file.name), ExitStack() as stack:
        raw = stack.enter_context(Path(file.path).open("rb"))
        head = raw.read(HEAD_BYTES)
        raw.seek(0)
        signature = _SIGNATURE.match(head)
        stream: BinaryIO = raw
        if signature:
            unpacked = stack.enter_context(_Unpacked(raw, str(signature.lastgroup), file))
            buffered = io.BufferedReader(unpacked, HEAD_BYTES)
            stream, head = buffered, buffered.peek()
        if len(head) == HEAD_BYTES:  # half a character would hide that the text is UTF-8
            head = head[:-4] + _LAST_UTF8_CHARACTER.sub(b"", head[-4:])
        yield OpenFile(file, stream, head, bool(signature), raw)


def read_whole(file: OpenFile) -> bytes:
    """The bytes of a file that is one document."""
    data = bytearray()
    while block := file.stream.read(HEAD_BYTES):
        data += block
        limits.check_document_size(len(data), file.stored.name)
    return bytes(data)


def line_blocks[AnyStr: (bytes, str)](
    stream: IO[AnyStr], newline: AnyStr, file: str
) -> Iterator[tuple[int, AnyStr]]:
    """Runs of whole lines, each with the number of its first line."""
    line = 1
    while block := stream.read(limits.BATCH_BYTES):
        next_line = line + block.count(newline)
        if not block.endswith(newline):
            rest = stream.readline(limits.MAX_DOCUMENT_BYTES + 1)
            last_line_size = len(block) - block.rfind(newline) - 1 + len(rest)
            limits.check_document_size(last_line_size, f"{file}, line {next_line}")
            block += rest
            next_line += 1
        yield line, block
        line = next_line


def seekable(file: OpenFile) -> BinaryIO:
    """For the formats that keep their directory at the end."""
    return io.BytesIO(file.stream.read()) if file.is_compressed else file.stream


class _Unpacked(io.RawIOBase):
    """A decompressor that names its file when the data is damaged or expands too far."""

    def __init__(self, raw: BinaryIO, compression: str, file: StoredFile) -> None:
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
                # bz2's threads abort the process if they still run when Python shuts down.
                weakref.finalize(self, self._decompressor.close)
            count = self._decompressor.readinto(buffer)
            if not count and self._compression == "bz2":
                _check_bz2_end(self._file)
        except Exception as error:  # each library has its own classes, and one throws C++'s
            raise InputError(
                f"{self._file.name}: its {self._compression} data is cut short or damaged. "
                "Download or copy the file again."
            ) from error
        self._unpacked += count
        file = self._file
        limits.check_expansion(self._unpacked, file.size, file.name, file.most_unpacked)
        return count

    def close(self) -> None:
        if self._decompressor is not None:
            self._decompressor.close()
        super().close()


def _check_bz2_end(file: StoredFile) -> None:
    """The library misses a cut that falls in the first bytes of one of a file's streams."""
    with Path(file.path).open("rb") as raw:
        raw.seek(max(0, file.size - 11))
        tail = int.from_bytes(raw.read())
    # The mark is followed by a 32-bit checksum, and then by padding up to a whole byte.
    if all((tail >> (32 + padding)) % (1 << 48) != _BZ2_END_MARK for padding in range(8)):
        raise EOFError


def _decompressor(raw: BinaryIO, compression: str) -> Any:
    if compression == "gzip":
        import gzip

        return gzip.open(raw)
    if compression == "xz":
        import lzma

        return lzma.open(raw)
    if compression == "bz2":
        import indexed_bzip2

        return indexed_bzip2.open(raw, min(_MAX_BZ2_THREADS, os.cpu_count() or 1))
    from compression import zstd

    # Large public corpora are packed with `zstd --long=31`.
    return zstd.open(raw, options={zstd.DecompressionParameter.window_log_max: 31})
