"""The one map over segments, in this process or on a cluster.

A snapshot or a segment travels as a reference, which each side resolves in its own memory map.
"""

import io
import pickle
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from factloom.errors import IndexFileError
from factloom.index.damage import naming_damage
from factloom.index.manifest import Manifest
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.progress import stopping_point

Result = TypeVar("Result")


def map_segments(snapshot: Snapshot, scan: Callable[[Segment], Result]) -> Iterator[Result]:
    """Each segment's result, in order. `scan` must be picklable."""
    stopping_point()
    for result in _results(snapshot, scan):
        stopping_point()
        yield result


def _results(snapshot: Snapshot, scan: Callable[[Segment], Result]) -> Iterator[Result]:
    if snapshot.cluster is None:
        return map(scan, snapshot.segments)
    work = partial(_scan_on_worker, snapshot.folder, snapshot.manifest, _packed(snapshot, scan))
    results = snapshot.cluster.map(work, range(len(snapshot.segments)))
    return (_unpacked(snapshot, result) for _, result in results)


@naming_damage
def _scan_on_worker(folder: Path, manifest: Manifest, scan: bytes, number: int) -> bytes:
    snapshot = _opened(folder, manifest)
    return _packed(snapshot, _unpacked(snapshot, scan)(snapshot.segments[number]))


@lru_cache(maxsize=2)
def _opened(folder: Path, manifest: Manifest) -> Snapshot:
    try:
        return Snapshot(folder, manifest)
    except FileNotFoundError as error:
        raise IndexFileError(
            f"A worker cannot find {error.filename}. Every worker needs the index at the same "
            "path. If the index has just changed, ask again."
        ) from error


def _packed(snapshot: Snapshot, value: object) -> bytes:
    places = {id(shared): place for place, shared in enumerate((snapshot, *snapshot.segments))}

    class Packer(pickle.Pickler):
        def persistent_id(self, item: object) -> int | None:
            return places.get(id(item))

    stream = io.BytesIO()
    Packer(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    return stream.getvalue()


def _unpacked(snapshot: Snapshot, packed: bytes) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return snapshot.segments[place - 1] if place else snapshot

    return Unpacker(io.BytesIO(packed)).load()
