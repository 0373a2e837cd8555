"""One commit of an index, open for reading. Later commits do not disturb it."""

import os
from collections.abc import Callable, Hashable
from copy import copy
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

from factloom.arrays import offsets_of
from factloom.errors import IndexFileError
from factloom.index.arrayfile import REBUILD, read_arrays, verify
from factloom.index.catalogue import Catalogue
from factloom.index.damage import naming_damage, watch
from factloom.index.manifest import MANIFEST, Manifest
from factloom.index.segment import Segment

if TYPE_CHECKING:
    from factloom.index.cluster import Cluster

_CACHED_ITEMS = 32


class Snapshot:
    cluster: Cluster | None = None  # where its scans run, if not in this process
    share = 1.0  # of the index's text that its segments hold

    @naming_damage
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder.absolute(), manifest
        self._manifest_path, self._stamp = str(self.folder / MANIFEST), manifest.text().encode()
        watch(self, self.folder, manifest.files)
        self.segments: list[Segment] = []
        try:
            self._read_files()
        except LookupError as error:
            for stored in manifest.files:
                verify(folder, stored)
            raise IndexFileError(
                f"{folder} does not hold the arrays of its format. {REBUILD}"
            ) from error
        self._hold(self.segments)

    def _read_files(self) -> None:
        committed = read_arrays(self.folder, self.manifest.catalogue)
        for number, stored in enumerate(self.manifest.segments):
            arrays, prefix = read_arrays(self.folder, stored), f"{number}."
            arrays |= {
                n.removeprefix(prefix): a for n, a in committed.items() if n.startswith(prefix)
            }
            self.segments.append(Segment(arrays))
        self.catalogue = Catalogue(committed, self.segments)

    def _hold(self, segments: list[Segment]) -> None:
        self.segments = segments
        # A position in the index is its position in a segment plus that segment's base.
        self.bases = offsets_of([len(segment.words) for segment in segments])
        self.positions = int(self.bases[-1])
        self._cache: dict[Hashable, Any] = {}
        self._cache_lock = Lock()

    def part(self, segments: list[Segment]) -> Self:
        """Only these segments, scanned in this process. Entities keep their numbers and counts."""
        part = copy(self)
        part._hold(segments)
        part.cluster, part.share = None, self.share * part.positions / self.positions
        return part

    @classmethod
    def open(cls, folder: Path) -> Self:
        manifest = Manifest.read(folder)
        while True:
            try:
                return cls(folder, manifest)
            except FileNotFoundError as error:
                # A writer may have committed, and cleaned up, since the manifest was read.
                previous, manifest = manifest, Manifest.read(folder)
                if manifest == previous:
                    raise IndexFileError(f"{error.filename} is missing. {REBUILD}") from error

    def is_latest(self) -> bool:
        """Every query asks this, so it makes as few system calls as it can."""
        try:
            file = os.open(self._manifest_path, os.O_RDONLY)
        except FileNotFoundError:
            return False
        try:
            return os.read(file, len(self._stamp) + 1) == self._stamp
        finally:
            os.close(file)

    def cached[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Keeps the most recently used of the things that are derived from this commit."""
        with self._cache_lock:
            if key in self._cache:
                self._cache[key] = self._cache.pop(key)
                return self._cache[key]
        made = make()
        with self._cache_lock:
            self._cache[key] = made
            if len(self._cache) > _CACHED_ITEMS:
                del self._cache[next(iter(self._cache))]
        return made
