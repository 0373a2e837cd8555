"""Cutting a run of input into pieces of about one batch each."""

from collections.abc import Callable, Iterable, Iterator

from factloom.errors import InputError
from factloom.sources import limits
from factloom.sources.document import Document, Skipped

Read = Callable[[], Iterator[Document | Skipped]]
Piece = tuple[Read, int]  # a picklable reader, and a guess at the bytes of text that it yields


def grouped[T](items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[tuple[list[T], int]]:
    """Runs of items with their total size. What was read before a failure still comes out."""
    group: list[T] = []
    total = 0
    try:
        for item in items:
            group.append(item)
            total += size_of(item)
            if total >= limits.BATCH_BYTES:
                yield group, total
                group, total = [], 0
    except InputError:
        if group:
            yield group, total
        raise
    if group:
        yield group, total


def replay(*results: Document | Skipped) -> Iterator[Document | Skipped]:
    """The reader of results that are known already."""
    return iter(results)
