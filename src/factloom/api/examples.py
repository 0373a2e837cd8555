"""Reads seeds and counter-examples from a file or from Python objects."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from factloom.api.arguments import PathLike
from factloom.errors import LearningError
from factloom.index.snapshot import Snapshot

type Examples = PathLike | Iterable[str | Sequence[Any] | Mapping[str, Any]]
Names = tuple[str, ...]


def read_examples(
    snapshot: Snapshot,
    given: Examples,
    columns: Sequence[str] | None,
    known_names: Sequence[str],
    notes: list[str],
) -> tuple[list[Names], list[str]]:
    """The rows, and the columns' names. `known_names` help to recognise a file's header."""
    from factloom.learn.seeds import is_header, looks_misspelt
    from factloom.sources.sheets import read_seeds

    header: Sequence[str] = ()
    if isinstance(given, str | os.PathLike):
        sheet = read_seeds(given, columns)
        rows = list(sheet.rows)
        notes += sheet.notes
        if is_header(snapshot, rows, [*(columns or ()), *known_names]):
            header = rows.pop(0)
            if not (columns or known_names) and looks_misspelt(snapshot, header):
                notes.append(
                    f"{given}: took {' | '.join(header)} for the header. "
                    "If it is a seed, check its spelling."
                )
        if not rows:
            raise LearningError(f"{given} has a header and no rows. Add about three examples.")
    else:
        items: list[Any] = list(given.to_dict("records") if hasattr(given, "to_dict") else given)
        if items and isinstance(items[0], Mapping):
            header = columns or list(items[0])
            items = [[item.get(name) for name in header] for item in items]
        rows = [
            tuple(map(_cell, [item] if isinstance(item, str | int) else item)) for item in items
        ]
    width = len(rows[0]) if rows else 0
    if not header and len(known_names) == width:
        header = known_names
    return rows, list(map(str, columns or header or "xyzw"[:width] + "?" * (width - 4)))


def _cell(value: Any) -> str:
    if isinstance(value, float):  # a DataFrame's whole numbers, and its gaps
        value = None if value != value else int(value) if value.is_integer() else value
    return "" if value is None else " ".join(str(value).split())
