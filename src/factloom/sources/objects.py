"""Documents handed over from Python: strings, mappings, Documents and data frames."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from factloom.sources.document import Document, FieldNames, Skipped
from factloom.sources.failures import bad_record
from factloom.sources.records import RecordReader, checked
from factloom.sources.spans import read_spans
from factloom.sources.values import scalar_text

_FRAME_ROWS_AT_ONCE = 1000
_OBJECT_OVERHEAD = 16  # so that a batch of empty texts fills up too


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "iloc")


def frame_records(frame: Any) -> Iterator[dict[Any, Any]]:
    for start in range(0, len(frame), _FRAME_ROWS_AT_ONCE):
        rows = frame.iloc[start : start + _FRAME_ROWS_AT_ONCE].astype(object)
        yield from rows.where(rows.notna(), None).to_dict("records")


def read_object(value: object, number: int, fields: FieldNames) -> Document | Skipped:
    """This runs in the caller's process, since the caller's objects may not be picklable."""
    reader = RecordReader(fields, "", "input")
    if isinstance(value, Document):
        return _checked_document(value, reader.where(number))
    if isinstance(value, Mapping):
        return reader.read_unchecked({key: _plain(item) for key, item in value.items()}, number)
    if isinstance(value, str) or scalar_text(value) == "":
        return reader.read_unchecked({fields.text: value}, number)
    return bad_record(
        reader.where(number),
        f"a value of type {type(value).__name__} cannot be indexed. "
        "Give a path, a URL, a string, a dict or a Document.",
    )


def text_size(result: Document | Skipped) -> int:
    return _OBJECT_OVERHEAD + (len(result.text) if isinstance(result, Document) else 0)


def _plain(value: Any) -> Any:
    """NumPy's arrays and scalars as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _checked_document(document: Document, where: str) -> Document | Skipped:
    labels = (document.text, document.title, document.url)
    if not all(isinstance(label, str) for label in labels):
        return bad_record(where, "its text, title or url is not a string. Convert it with str().")
    try:
        links = read_spans(document.links, document.text)
    except ValueError as problem:
        return bad_record(where, str(problem))
    fields = {str(name): scalar_text(value) or "" for name, value in document.fields.items()}
    id_ = scalar_text(document.id) or ""
    return checked(replace(document, id=id_, links=links, fields=fields), where)
