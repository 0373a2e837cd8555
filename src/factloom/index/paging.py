"""Keeps what grows with the corpus in files, and only the part in use in memory."""

import mmap
from collections.abc import Iterable
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike

from factloom.arrays import Array
from factloom.files import naming_errors
from factloom.index.manifest import MANIFEST

_MOST_HELD = 32 << 20  # bytes; anything longer lies in a file
# Where such a file has a name for a moment, and is left by a crash, the next writer removes it.
_NAMING: dict[str, Any] = {"prefix": f".{MANIFEST}.", "suffix": ".partial"}


def spool(folder: Path) -> IO[bytes]:
    return SpooledTemporaryFile(_MOST_HELD, dir=str(folder), **_NAMING)


def scratch(folder: Path, length: int, dtype: DTypeLike) -> Array:
    """An array to be filled. Its file has no name, and vanishes with it."""
    size = length * np.dtype(dtype).itemsize
    if size <= _MOST_HELD:
        return np.empty(length, dtype)
    with naming_errors(folder), TemporaryFile(dir=folder, **_NAMING) as file:
        zeros = memoryview(bytes(min(size, 1 << 22)))
        for start in range(0, size, len(zeros)):  # a full disk would crash a write to a hole
            file.write(zeros[: size - start])
        file.flush()
        return np.frombuffer(mmap.mmap(file.fileno(), size), dtype)


def release(arrays: Iterable[Array]) -> None:
    """Gives back the pages of the whole file under each array. They return when they are read."""
    for array in arrays:
        owner: Any = array
        while isinstance(owner, np.ndarray):
            owner = owner.base
        owner = owner.obj if isinstance(owner, memoryview) else owner
        if isinstance(owner, mmap.mmap) and hasattr(owner, "madvise"):  # Windows trims by itself
            owner.madvise(mmap.MADV_DONTNEED)
