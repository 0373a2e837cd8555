"""Keeps what grows with the corpus in files, and only the part in use in memory."""

import mmap
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from factloom.arrays import Array
from factloom.files import naming_errors

MOST_HELD = 32 << 20  # bytes; a longer scratch array lies in a file


def scratch(folder: Path, length: int, dtype: DTypeLike) -> Array:
    """An array to be filled. Its file has no name, and vanishes with it."""
    size = length * np.dtype(dtype).itemsize
    if size <= MOST_HELD:
        return np.empty(length, dtype)
    with naming_errors(folder), TemporaryFile(dir=folder) as file:
        zeros = memoryview(bytes(min(size, 1 << 22)))
        for start in range(0, size, len(zeros)):  # a full disk would crash a write to a hole
            file.write(zeros[: size - start])
        file.flush()
        return np.frombuffer(mmap.mmap(file.fileno(), size), dtype)


def release(arrays: Iterable[Array]) -> None:
    """Gives back the pages of the files under these arrays. They return when they are read."""
    for array in arrays:
        owner: Any = array
        while isinstance(owner, np.ndarray):
            owner = owner.base
        owner = owner.obj if isinstance(owner, memoryview) else owner
        if isinstance(owner, mmap.mmap) and hasattr(owner, "madvise"):  # Windows trims by itself
            owner.madvise(mmap.MADV_DONTNEED)
