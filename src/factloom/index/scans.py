"""The one map over segments, in this process, on its threads, or on a cluster.

A snapshot or a segment travels as a reference, which each side resolves in its own memory map.
"""

import io
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from functools import lru_cache, partial
from math import ceil
from pathlib import Path
from threading import Event, Thread
from typing import Any

from factloom.errors import IndexFileError
from factloom.index.damage import naming_damage
from factloom.index.manifest import Manifest
from factloom.index.paging import release
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.progress import stopping_point

_WORTH_THREADS = 60_000_000  # positions
_WATCH_SECONDS, _MOST_GROWTH = 0.02, 700 << 20  # in resident bytes
_MOST_THREADS = 4  # beyond these they wait for the interpreter, and each adds to the memory in use
_GROUPS_A_THREAD = 2  # each costs a fixed time, but one alone may leave other threads idle


def map_segments[Result](snapshot: Snapshot, scan: Callable[[Segment], Result]) -> Iterator[Result]:
    """Each segment's result, in order. `scan` must be picklable."""
    return _map(snapshot, partial(_scan_one, snapshot, scan), 1)


def map_groups[Result](
    snapshot: Snapshot, scan: Callable[[range], Result], most: int | None = None
) -> Iterator[Result]:
    """The same for a scan that takes several segments at once, by their numbers."""
    size = max(len(snapshot.segments), 1)
    if _is_large(snapshot):
        size = most or ceil(size / (_GROUPS_A_THREAD * _threads()))
    return _map(snapshot, scan, 1 if snapshot.cluster else size)


def map_here[Item, Result](
    snapshot: Snapshot, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """For work whose results are too large to travel. It stays in this process."""
    return _on_threads(work, items) if _is_large(snapshot) else map(work, items)


@contextmanager
def sweeping(snapshot: Snapshot) -> Iterator[None]:
    """For work that reads all of a large index: the pages that it has read are given back.

    The system would take them back when it must, but would count them against the process first.
    """
    if not _is_large(snapshot):
        yield
        return
    done, files = Event(), [snapshot.catalogue.counts, *(s.term_flags for s in snapshot.segments)]

    def give_back() -> None:
        from psutil import Process

        process, least = Process(), 0
        while not done.wait(_WATCH_SECONDS):
            if (resident := process.memory_info().rss) > least + _MOST_GROWTH:
                release(files)
                least = process.memory_info().rss
            least = min(least, resident)

    Thread(target=give_back, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _scan_one[Result](
    snapshot: Snapshot, scan: Callable[[Segment], Result], group: range
) -> Result:
    return scan(snapshot.segments[group.start])


def _is_large(snapshot: Snapshot) -> bool:
    return snapshot.positions >= _WORTH_THREADS


def _threads() -> int:
    return min(os.process_cpu_count() or 1, _MOST_THREADS)


def _map[Result](
    snapshot: Snapshot, scan: Callable[[range], Result], size: int
) -> Iterator[Result]:
    numbers = range(len(snapshot.segments))
    stopping_point()
    for result in _results(snapshot, scan, [numbers[at : at + size] for at in numbers[::size]]):
        stopping_point()
        yield result


def _results[Result](
    snapshot: Snapshot, scan: Callable[[range], Result], groups: list[range]
) -> Iterator[Result]:
    if snapshot.cluster is None:
        return map_here(snapshot, scan, groups)
    work = partial(_scan_on_worker, snapshot.folder, snapshot.manifest, _packed(snapshot, scan))
    return (_unpacked(snapshot, result) for _, result in snapshot.cluster.map(work, groups))


def _on_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Kernels and NumPy's larger loops run while other threads do."""
    from concurrent.futures import ThreadPoolExecutor

    context = copy_context()  # it tells each thread when to stop
    with ThreadPoolExecutor(_threads()) as threads:
        yield from threads.map(lambda item: context.copy().run(work, item), items)


@naming_damage
def _scan_on_worker(folder: Path, manifest: Manifest, scan: bytes, group: range) -> bytes:
    snapshot = _opened(folder, manifest)
    return _packed(snapshot, _unpacked(snapshot, scan)(group))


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
