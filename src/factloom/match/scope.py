"""Which sentences a search may use: `--where` filters, WITH phrases, and the switch for tables."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from factloom.arrays import Array
from factloom.errors import QueryError
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.text.names import date_identity

_CONDITION = re.compile(r"\s*([^<>=!~]+?)\s*(<=|>=|!=|==?|<|>|~)\s*(.*?)\s*")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?")
_NUMERIC_DATE = re.compile(r"(\d\d?)[./-](\d\d?)[./-](\d{4})\b")


@dataclass(frozen=True)
class Scope:
    where: tuple[str, ...] = ()  # conditions on documents' fields, all of which must hold
    tables: bool = True

    def documents(self, snapshot: Snapshot, segment: Segment) -> Array | None:
        """By document, whether it is in scope; None if all are."""
        if not self.where:
            return None if segment.all_live else segment.is_live
        return snapshot.cached(self.where, lambda: _select(snapshot, self.where))[segment]

    def admits(self, snapshot: Snapshot, segment: Segment, sentences: Array) -> Array | None:
        """Whether each sentence is in scope; None if all are."""
        documents = self.documents(snapshot, segment)
        admitted = None if documents is None else documents[segment.sentence_documents[sentences]]
        if self.tables:
            return admitted
        is_prose = ~segment.sentence_is_cell[sentences]
        return is_prose if admitted is None else admitted & is_prose


def _select(snapshot: Snapshot, conditions: tuple[str, ...]) -> dict[Segment, Array]:
    selected = {segment: segment.is_live.copy() for segment in snapshot.segments}
    for condition in conditions:
        parsed = _CONDITION.fullmatch(condition)
        if not parsed:
            raise QueryError(
                f"{condition!r} is no condition. Write a field, one of = != < <= > >= ~, and a "
                "value, in single quotes: --where 'date>=1987-06'"
            )
        field, comparison, wanted = parsed.groups()
        columns = _columns(snapshot, field)
        values = {value for _, column in columns for value in column}
        comparable = _readings(field, values, wanted.strip("\"'"), comparison)
        passes = {value for value in values if value and comparable(value)}
        for segment, is_selected in selected.items():
            holds = np.zeros(len(is_selected), bool)
            for column in (column for owner, column in columns if owner is segment):
                holds |= np.array([value in passes for value in column])
            is_selected &= holds
    return selected


def _columns(snapshot: Snapshot, field: str) -> list[tuple[Segment, list[str]]]:
    if field.casefold() in ("title", "url", "id", "file"):
        return [
            (s, [getattr(s.record(n), field.casefold()) for n in range(len(s.is_live))])
            for s in snapshot.segments
        ]
    named = [(s, name) for s in snapshot.segments for name in s.field_columns]
    columns = [
        (s, s.field_columns[name]) for s, name in named if name.casefold() == field.casefold()
    ]
    if not columns:
        known = ", ".join([*sorted({name for _, name in named}), "title", "url", "id", "file"])
        raise QueryError(f"No document has the field {field!r}. The fields are: {known}.")
    return columns


def _readings(field: str, values: set[str], wanted: str, comparison: str) -> Callable[[str], bool]:
    """Compares as dates if both sides are dates, else as numbers, else as text in any case."""
    if comparison == "~":
        return lambda value: wanted.casefold() in value.casefold()
    compare = _COMPARISONS[comparison]
    is_year = re.fullmatch(r"\d{4}", wanted) is not None
    as_date = (
        _date_reader(field, values | {wanted})
        if is_year or "-" in wanted or " " in wanted or "/" in wanted
        else None
    )
    wanted_date = wanted if is_year else as_date(wanted) if as_date else ""

    def holds(value: str) -> bool:
        if _NUMBER.fullmatch(value) and _NUMBER.fullmatch(wanted):
            return compare(float(value.replace(",", "")), float(wanted.replace(",", "")))
        if as_date and wanted_date:
            date = value if re.fullmatch(r"\d{4}", value) else as_date(value)
            # 1987-06 stands for the whole month. What is no date is neither before nor after it.
            return compare(date[: len(wanted_date)], wanted_date) if date else comparison == "!="
        return compare(value.casefold(), wanted.casefold())

    return holds


def _date_reader(field: str, values: set[str]) -> Callable[[str], str]:
    """Whether 01/02/2024 has the day first is settled by the field's other values, or refused."""
    numeric = [found for value in sorted(values) if (found := _NUMERIC_DATE.match(value))]
    day_first, month_first = (any(int(found[part]) > 12 for found in numeric) for part in (1, 2))
    unclear = [found[0] for found in numeric if int(found[1]) != int(found[2])]
    if unclear and day_first == month_first:
        raise QueryError(
            f"The {field} {unclear[0]!r} could have the day or the month first. "
            "Write dates as 2024-02-01, in the filter and in the documents."
        )

    def read(value: str) -> str:
        if found := _NUMERIC_DATE.match(value):
            day, month = (found[1], found[2]) if day_first else (found[2], found[1])
            return date_identity(f"{found[3]}-{month}-{day}")
        date = date_identity(value)
        return "" if date.startswith("-") else date

    return read
