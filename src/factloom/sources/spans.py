"""The entity spans that a user's own tagger put on a record."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from factloom.sources.document import Link
from factloom.sources.values import scalar_text


def read_spans(spans: Iterable[Any], text: str) -> list[Link]:
    """Links in text order. A ValueError gives the cause and the remedy."""
    return sorted(_link(span, len(text)) for span in spans)


def _parts(span: Any) -> tuple[Any, ...]:
    """Its start, end, target and label."""
    if isinstance(span, Link):
        return span
    if isinstance(span, Mapping):
        label = span.get("label") or span.get("type")
        return span.get("start"), span.get("end"), span.get("target"), label
    if isinstance(span, list | tuple) and len(span) in (2, 3):
        return span[0], span[1], "", span[2] if len(span) == 3 else ""
    return None, None, None, None


def _link(span: Any, text_length: int) -> Link:
    start, end, target, label = _parts(span)
    if not (_is_whole(start) and _is_whole(end)):
        raise ValueError(
            f"the entity {span!r:.80} has no whole-number start and end. "
            'Write it as {"start": 0, "end": 4, "label": "CITY"} or [0, 4, "CITY"].'
        )
    if not 0 <= start < end <= text_length:
        raise ValueError(
            f"the entity from {start} to {end} is no span of the text's {text_length} characters. "
            "Count characters from 0, not bytes or tokens, with the end after the start."
        )
    return Link(int(start), int(end), scalar_text(target) or "", scalar_text(label) or "")


def _is_whole(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0
