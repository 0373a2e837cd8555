"""Writing a file so that a crash leaves either the old content or the whole of the new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def naming_errors(path: Path, stand_in: Path | None = None) -> Iterator[None]:
    """The system names no file when a write fails, as it does on a full disk."""
    try:
        yield
    except OSError as error:
        if error.filename is None or error.filename == str(stand_in):
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with naming_errors(path, partial):
            with partial.open("xb") as file:
                if path.exists():
                    partial.chmod(path.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    if os.name == "posix":  # elsewhere a folder cannot be opened, and needs no flush
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
