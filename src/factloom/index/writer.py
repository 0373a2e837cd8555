"""Holds the writer's lock, and turns changes into one atomic commit."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from factloom.arrays import Array
from factloom.errors import IndexFileError
from factloom.index.arrayfile import StoredFile, read_arrays, verify, write_arrays
from factloom.index.cataloguing import catalogue_arrays
from factloom.index.manifest import (
    FIRST_BUILD,
    LOCK,
    MANIFEST,
    Manifest,
    is_own_file,
    new_file_name,
)
from factloom.index.merging import Merger, merge_plan
from factloom.index.receipts import resumable_files
from factloom.index.segment import SIDE_BY_SIDE, Segment
from factloom.index.snapshot import Snapshot
from factloom.index.workers import WorkerLostError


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

    def commit(self, *, purge: bool = False) -> None:
        """With `purge`, nothing of a dead document stays on disk."""
        self._drop_dead_segments()
        while groups := merge_plan(self.segments, self.live, purge):
            for group in groups:
                self._merge(group)
            self._drop_dead_segments()
        arrays = catalogue_arrays(self.folder, self.segments, self.live)
        catalogue = write_arrays(self.folder / new_file_name("catalogue"), arrays)
        Manifest(tuple(self.files), catalogue).write(self.folder)

    def _merge(self, group: list[int]) -> None:
        for number in group:  # damage must not get a fresh checksum
            verify(self.folder, self.files[number])
        merger = Merger([self.segments[n] for n in group], [self.live[n] for n in group])
        self.add(
            write_arrays(self.folder / new_file_name("segment"), merger.arrays(), SIDE_BY_SIDE)
        )
        for number in group:
            self.live[number][:] = False

    def _drop_dead_segments(self) -> None:
        kept = [number for number, is_live in enumerate(self.live) if is_live.any()]
        self.files, self.live = [self.files[n] for n in kept], [self.live[n] for n in kept]
        self.segments = [self.segments[n] for n in kept]


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """Whatever happens inside, the folder opens with exactly its last commit.

    Only an interruption leaves anything else in it: the finished segments, for the next run.
    """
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
        writer, may_resume = Writer(folder), False
        try:
            _remove_uncommitted(folder, may_resume=True)
            if not (folder / MANIFEST).exists():
                (folder / FIRST_BUILD).touch()
            yield writer
        except KeyboardInterrupt, WorkerLostError:
            may_resume = True
            raise
        finally:
            try:
                _remove_uncommitted(folder, may_resume)
            except KeyboardInterrupt:  # Ctrl-C came during the cleaning itself
                _remove_uncommitted(folder, may_resume)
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


def _remove_uncommitted(folder: Path, may_resume: bool) -> None:
    files = Manifest.read(folder).files if (folder / MANIFEST).exists() else ()
    kept = {stored.name for stored in files}
    if may_resume and (finished := resumable_files(folder)):
        kept |= {*finished, FIRST_BUILD}
    for path in sorted(folder.iterdir(), key=lambda path: path.name == FIRST_BUILD):
        if is_own_file(path.name) and path.name not in kept:
            with suppress(PermissionError):  # Windows keeps a mapped file; a later run removes it
                path.unlink()
