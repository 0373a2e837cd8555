"""The one file format of an index: named arrays behind a JSON header, read by memory map."""

import json
import mmap
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64

from factloom.arrays import Array
from factloom.errors import IndexFileError
from factloom.files import naming_errors

_MAGIC = b"factloom"
_ALIGNMENT = 64
REBUILD = "Restore it from a copy, or index the corpus again into a new folder."


class StoredFile(NamedTuple):
    """What the manifest records of a file."""

    name: str
    size: int
    checksum: str


def write_arrays(
    path: Path, arrays: Mapping[str, Array], side_by_side: Sequence[Sequence[str]] = ()
) -> StoredFile:
    """The file is on disk, not merely in the cache, when this returns.

    Each group of names in `side_by_side` is stored as rows, so that one read fetches all of a row.
    """
    grouped = {name for names in side_by_side for name in names}
    layout, offset, tables = {}, 0, []
    for names in (*side_by_side, *([name] for name in arrays if name not in grouped)):
        table = _as_rows([arrays[name] for name in names])
        start = offset
        for name in names:
            column = arrays[name]
            layout[name] = column.dtype.str, column.size, start, table.itemsize // column.itemsize
            start += column.itemsize
        tables.append(table)
        offset += _aligned(table.nbytes)
    header = json.dumps(layout).encode()
    digest = xxh3_64()
    with naming_errors(path), path.open("wb") as file:
        chunks = [table.view(np.uint8).data for table in tables]
        for chunk in (memoryview(_MAGIC + len(header).to_bytes(8, "little") + header), *chunks):
            for piece in (chunk, memoryview(bytes(_aligned(len(chunk)) - len(chunk)))):
                file.write(piece)
                digest.update(piece)
        file.flush()
        os.fsync(file.fileno())
        return StoredFile(path.name, file.tell(), digest.hexdigest())


def _as_rows(columns: Sequence[Array]) -> Array:
    """The widest columns come first, and a row is a whole number of each of its cells."""
    return np.ascontiguousarray(columns[0]) if len(columns) == 1 else np.rec.fromarrays(columns)


def read_arrays(folder: Path, stored: StoredFile) -> dict[str, Array]:
    path = folder / stored.name
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size != stored.size:
            raise IndexFileError(f"{path} is cut or has grown. {REBUILD}")
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    header_end = 16 + int.from_bytes(mapped[8:16], "little")
    try:
        layout, body = json.loads(mapped[16:header_end]), _aligned(header_end)
        return {
            name: np.frombuffer(mapped, dtype, size and (size - 1) * step + 1, body + offset)[
                ::step
            ]
            for name, (dtype, size, offset, step) in layout.items()
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise IndexFileError(f"{path} is damaged. {REBUILD}") from error


def verify(folder: Path, stored: StoredFile) -> None:
    path, digest = folder / stored.name, xxh3_64()
    with path.open("rb") as file:
        while chunk := file.read(1 << 22):
            digest.update(chunk)
    if digest.hexdigest() != stored.checksum:
        raise IndexFileError(f"{path} is damaged: its checksum is wrong. {REBUILD}")


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT
