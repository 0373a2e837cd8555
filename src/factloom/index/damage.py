"""Tells a damaged index from a bug, since damage is first seen as any error at all.

Checksums are too slow to verify on every opening, so they are verified once something has failed.
"""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from factloom.errors import FactloomError
from factloom.index.arrayfile import StoredFile, verify

_files_of_reader: WeakKeyDictionary[object, tuple[Path, tuple[StoredFile, ...]]] = (
    WeakKeyDictionary()
)
_lock = Lock()


def watch(reader: object, folder: Path, files: tuple[StoredFile, ...]) -> None:
    """The files are suspects for as long as their reader lives."""
    with _lock:
        _files_of_reader[reader] = folder, files


def naming_damage[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Decorates a reader of stored arrays: if it fails on a damaged file, the error names that."""

    @wraps(function)
    def guarded(*arguments: P.args, **options: P.kwargs) -> R:
        try:
            return function(*arguments, **options)
        except FactloomError, OSError:
            raise
        except Exception:
            _verify_watched_files()
            raise

    return guarded


def _verify_watched_files() -> None:
    with _lock:
        watched = list(_files_of_reader.values())
    for folder, files in reversed(watched):
        for stored in files:
            if (folder / stored.name).exists():  # a later commit may have dropped it
                verify(folder, stored)
