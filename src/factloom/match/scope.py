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

_CONDITION = re.compile(r"\s*([^<>=!~]+?)\s*(<=|>=|!=|==?|<|>|~)\s*([^<>=\s].*?)\s*")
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
_YEAR = re.compile(r"\d{4}")
_YEAR_FIRST_DATE = re.compile(r"\d{4}([/-]\d\d?){1,2}")
_NUMERIC_DATE = re.compile(r"(\d\d?)[./-](\d\d?)[./-](\d{4})\b")


@dataclass(frozen=True)
class Scope:
    where: tuple[str, ...] = ()  # conditions on documents' fields, all of which must hold
    tables: bool = True

    def documents(self, snapshot: Snapshot, segment: Segment) -> Array | None:
        """By document, whether it is in scope; None if all are."""
        if not self.where:
            return None if segment.all_live else segment.is_live
        return self._selected(snapshot)[segment]

    def validate(self, snapshot: Snapshot) -> None:
        """A mistyped condition is an error even where nothing matches."""
        if self.where:
            self._selected(snapshot)

    def _selected(self, snapshot: Snapshot) -> dict[Segment, Array]:
        return snapshot.cached(self.where, lambda: _select(snapshot, self.where))

    def admits_all(self, snapshot: Snapshot) -> bool:
        return self.tables and all(self.documents(snapshot, s) is None for s in snapshot.segments)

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
    wants_number = _NUMBER.fullmatch(wanted) is not None
    is_year = _YEAR.fullmatch(wanted) is not None
    may_be_date = is_year or (not wants_number and any(map(str.isdigit, wanted)))
    # A year alone can be compared whichever of the day and the month comes first.
    as_date = _date_reader(field, values | {wanted} if may_be_date and not is_year else set())
    wanted_date = as_date(wanted) if may_be_date else ""
    looks_like_date = _YEAR_FIRST_DATE.fullmatch(wanted) or _NUMERIC_DATE.fullmatch(wanted)
    if looks_like_date and not wanted_date and wanted not in values:
        raise QueryError(f"{wanted!r} is no date. Write it as 2024, 2024-02 or 2024-02-01.")

    def holds(value: str) -> bool:
        if wants_number and _NUMBER.fullmatch(value):
            return compare(float(value.replace(",", "")), float(wanted.replace(",", "")))
        if wanted_date and (date := as_date(value)):
            return compare(date[: len(wanted_date)], wanted_date)  # 1987-06 is the whole month
        if wanted_date or wants_number:
            return comparison == "!="  # other text is neither before nor after it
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
        if _YEAR.fullmatch(value):
            return value
        if found := _NUMERIC_DATE.match(value):
            opens_with_day = day_first or int(found[1]) > 12
            day, month = (found[1], found[2]) if opens_with_day else (found[2], found[1])
            return date_identity(f"{found[3]}-{month}-{day}")
        date = date_identity(value)
        return "" if date.startswith("-") else date

    return read
