"""A typed cell or field as the text that its owner would have typed."""

from datetime import date, datetime, time, timedelta
from numbers import Number
from uuid import UUID


def scalar_text(value: object) -> str | None:
    """A missing value is empty. None means that the value is a list, mapping or other object."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, Number | date | time | timedelta | UUID):
        return None
    if value != value:  # NaN and NaT
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)
