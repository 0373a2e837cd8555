"""Holds the writer's lock, and turns changes into one atomic commit."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from factloom.arrays import Array
from factloom.errors import IndexFileError
from factloom.index.arrayfile import StoredFile, read_arrays, verify, write_arrays
from factloom.index.catalogue import catalogue_arrays
from factloom.index.manifest import (
    FIRST_BUILD,
    LOCK,
    MANIFEST,
    Manifest,
    is_own_file,
    new_file_name,
)
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot


class Writer:
    """The segments of the next commit, and which of their documents are live."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: list[StoredFile] = []
        self.segments: list[Segment] = []
        self.live: list[Array] = []
        if (folder / MANIFEST).exists():
            self._snapshot = snapshot = Snapshot.open(folder)
            # Its record of live documents is copied, and would get a fresh checksum.
            verify(folder, snapshot.manifest.catalogue)
            self.files, self.segments = list(snapshot.manifest.segments), snapshot.segments
            self.live = [segment.is_live.copy() for segment in self.segments]

    def add(self, stored: StoredFile) -> None:
        segment = Segment(read_arrays(self.folder, stored))
        self.files.append(stored)
        self.segments.append(segment)
        self.live.append(segment.document_ids >= 0)

    def commit(self) -> None:
        kept = [number for number, is_live in enumerate(self.live) if is_live.any()]
        arrays = catalogue_arrays([self.segments[n] for n in kept], [self.live[n] for n in kept])
        catalogue = write_arrays(self.folder / new_file_name("catalogue"), arrays)
        Manifest(tuple(self.files[number] for number in kept), catalogue).write(self.folder)


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """Whatever happens inside, the folder is left holding exactly its last commit."""
    is_new = not folder.exists()
    if (folder / MANIFEST).exists():
        Manifest.read(folder)  # no lock file is left in a folder that only looks like an index
    elif not is_new and not _is_unused(folder):
        raise IndexFileError(
            f"{folder} exists and is not a factloom index: it has no {MANIFEST}. "
            "Name a new folder for the index first, and the inputs after it."
        )
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise IndexFileError(
            f"{folder} is being written by another process. Wait for it to finish."
        ) from None
    try:
        writer = Writer(folder)
        try:
            _remove_uncommitted(folder)
            if not (folder / MANIFEST).exists():
                (folder / FIRST_BUILD).touch()
            yield writer
        finally:
            try:
                _remove_uncommitted(folder)
            except KeyboardInterrupt:  # Ctrl-C came during the cleaning itself
                _remove_uncommitted(folder)
                raise
    finally:
        lock.release()
        if is_new and not (folder / MANIFEST).exists():
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                folder.rmdir()


def _is_unused(folder: Path) -> bool:
    """Empty, but for what a first build left when it was killed."""
    if not folder.is_dir():
        return False
    names = {path.name for path in folder.iterdir()} - {LOCK}
    if MANIFEST in names:  # another writer has just committed
        return True
    return not names or (FIRST_BUILD in names and all(map(is_own_file, names)))


def _remove_uncommitted(folder: Path) -> None:
    files = Manifest.read(folder).files if (folder / MANIFEST).exists() else ()
    committed = {stored.name for stored in files}
    for path in sorted(folder.iterdir(), key=lambda path: path.name == FIRST_BUILD):
        if is_own_file(path.name) and path.name not in committed:
            with suppress(PermissionError):  # Windows keeps a mapped file; a later run removes it
                path.unlink()
