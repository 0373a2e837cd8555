"""Entity vectors (M_wv) as plain arrays in the index's folder. Reading them needs only NumPy."""

import os
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from xxhash import xxh3_64_hexdigest

from factloom.arrays import Array
from factloom.errors import IndexFileError
from factloom.index.arrayfile import StoredFile, read_arrays, write_arrays
from factloom.index.snapshot import Snapshot
from factloom.index.strings import Strings

VECTORS_FILE = "factloom.vectors"
_CHECKSUM_BYTES = 16


class Vectors:
    """They are keyed by name, so a later commit only leaves its new entities without one."""

    def __init__(self, snapshot: Snapshot, arrays: Mapping[str, Array]) -> None:
        self._snapshot, self._names = snapshot, Strings(arrays, "names")
        self._trained_entities = arrays["entities"]
        self.matrix = arrays["matrix"].reshape(len(self._names), -1)  # unit rows
        self.is_current = arrays["commit"].tobytes() == _commit_of(snapshot)

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def entities(self) -> Array:
        """By row of `matrix`: its entity in this commit, or -1 if that is gone."""
        if self.is_current:
            return self._trained_entities
        names = [self._names[row] for row in range(len(self))]
        return self._snapshot.catalogue.find(names, any_case=False)

    @cached_property
    def _row_of_entity(self) -> Array:
        rows = np.full(len(self._snapshot.catalogue) + 1, -1, np.int32)
        rows[self.entities] = np.arange(len(self))
        rows[-1] = -1
        return rows

    def of(self, entities: Array) -> tuple[Array, Array]:
        """Each entity's unit vector, and whether it has one. Those that have none get zeros."""
        rows = self._row_of_entity[np.maximum(entities, -1)]
        return self.matrix[rows] * (rows >= 0)[:, None], rows >= 0

    @property
    def notes(self) -> list[str]:
        """What the user should know before trusting them."""
        if self.is_current:
            return []
        return [
            "The vectors are older than the index, so new names have none. "
            f"Refresh them with: {training_command(self._snapshot)}"
        ]


def load_vectors(snapshot: Snapshot) -> Vectors | None:
    """None if `factloom vectors` has not been run on this index."""
    try:
        status = (snapshot.folder / VECTORS_FILE).stat()
    except FileNotFoundError:
        return None
    version = "vectors", status.st_ino, status.st_mtime_ns, status.st_size
    return snapshot.cached(version, lambda: _read(snapshot, status.st_size))


def _read(snapshot: Snapshot, size: int) -> Vectors:
    try:
        return Vectors(snapshot, read_arrays(snapshot.folder, StoredFile(VECTORS_FILE, size, "")))
    except (IndexFileError, KeyError, ValueError) as error:
        raise _damaged(snapshot) from error


def check_vectors(snapshot: Snapshot) -> None:
    """No manifest names this file, so it ends in its own checksum."""
    path = snapshot.folder / VECTORS_FILE
    if path.exists():
        content = path.read_bytes()
        if xxh3_64_hexdigest(content[:-_CHECKSUM_BYTES]).encode() != content[-_CHECKSUM_BYTES:]:
            raise _damaged(snapshot)


def _damaged(snapshot: Snapshot) -> IndexFileError:
    path, command = snapshot.folder / VECTORS_FILE, training_command(snapshot)
    return IndexFileError(f"{path} is damaged. Make it again with: {command}")


def save_vectors(snapshot: Snapshot, entities: Array, matrix: Array) -> None:
    """Readers see the old vectors or the new, never a part."""
    arrays: dict[str, Array] = {
        "commit": np.frombuffer(_commit_of(snapshot), np.uint8),
        "entities": entities.astype(np.int32),
        **Strings.arrays("names", snapshot.catalogue.names(entities)),
        "matrix": unit(matrix).astype(np.float32).ravel(),
    }
    partial = snapshot.folder / f".{VECTORS_FILE}.{os.urandom(4).hex()}.partial"
    try:
        checksum = write_arrays(partial, arrays).checksum
        with partial.open("ab") as file:
            file.write(checksum.encode())
        partial.replace(snapshot.folder / VECTORS_FILE)
    finally:
        partial.unlink(missing_ok=True)


def unit(vectors: Array) -> Array:
    """Scaled to length 1 along the last axis. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def training_command(snapshot: Snapshot) -> str:
    from shlex import quote

    return f"factloom vectors {quote(str(snapshot.folder))}"


def _commit_of(snapshot: Snapshot) -> bytes:
    return "".join(stored.checksum for stored in snapshot.manifest.files).encode()
