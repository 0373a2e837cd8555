"""A record of named fields as a document, whichever format held it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from factloom.errors import InputError
from factloom.sources.decoding import without_surrogates
from factloom.sources.document import Document, FieldNames, Link, Skipped
from factloom.sources.failures import bad_record
from factloom.sources.limits import check_document_size
from factloom.sources.spans import read_spans
from factloom.sources.values import scalar_text

_SPANS_FIELD = "entities"
_FIELDS_LISTED = 20


class _Layout(NamedTuple):
    """A record's own key for each part of a document, or None where it has none."""

    text: Any
    title: Any
    url: Any
    id: Any
    spans: Any
    others: tuple[Any, ...]


class RecordReader:
    """Reads the records of one file. `unit` is what the file is counted in: line, row, record."""

    def __init__(self, fields: FieldNames, file: str, unit: str) -> None:
        self._fields, self._file, self._unit = fields, file, unit
        self._keys: tuple[Any, ...] = ()
        self._layout = _layout_of((), fields)

    def where(self, position: int) -> str:
        place = f"{self._unit} {position}"
        return f"{self._file}, {place}" if self._file else place

    def read(self, record: Any, position: int) -> Document | Skipped:
        try:
            document = self._document(record, position)
        except ValueError as problem:
            return bad_record(self.where(position), str(problem))
        if not document.text or document.text.isspace():
            return Skipped("no text", self.where(position), blank=document)
        return document

    def read_unchecked(self, record: Any, position: int) -> Document | Skipped:
        """For a record whose source vouches for neither its size nor its Unicode."""
        result = self.read(record, position)
        return result if isinstance(result, Skipped) else checked(result, self.where(position))

    def _document(self, record: Any, position: int) -> Document:
        if type(record) is not dict and not isinstance(record, Mapping):
            raise ValueError(
                f"{record!r:.40} is not a record. "
                f'Give each document as an object, such as {{"{self._fields.text}": "..."}}.'
            )
        keys = tuple(record)
        if keys != self._keys:
            self._keys, self._layout = keys, _layout_of(keys, self._fields)
        layout = self._layout
        if layout.text is None:
            raise ValueError(missing_text_field(keys, self._fields))
        text = record[layout.text]
        document = Document(
            text if type(text) is str else _as_text(text, layout.text),
            "" if layout.title is None else _label(record[layout.title]),
            "" if layout.url is None else _label(record[layout.url]),
            "" if layout.id is None else _label(record[layout.id]),
            file=self._file,
            position=position if self._file else 0,
        )
        if layout.others:
            document.fields = {
                str(key).strip(): value for key in layout.others if (value := _label(record[key]))
            }
        if layout.spans is not None:
            document.links = _links(record[layout.spans], document.text)
        return document


def find_field(keys: Iterable[Any], name: str) -> Any:
    """The key that spells `name`: exactly if there is one, else in any letter case."""
    wanted = name.strip().casefold()
    matches = [key for key in keys if str(key).strip().casefold() == wanted]
    return name if name in matches else next(iter(matches), None)


def missing_text_field(keys: Iterable[Any], fields: FieldNames) -> str:
    names = [f"{str(key)!r:.40}" for key in keys]
    found = ", ".join(names[:_FIELDS_LISTED]) or "none"
    if len(names) > _FIELDS_LISTED:
        found += f" and {len(names) - _FIELDS_LISTED} more"
    return (
        f"there is no field {fields.text!r}; the fields are {found}. "
        "Name the one that holds the text with --text-field."
    )


def checked(document: Document, where: str) -> Document | Skipped:
    """A copy that can be stored as UTF-8, unless the document is over the size limit."""
    try:
        check_document_size(len(document.text), where)
    except InputError as error:
        return Skipped("document too large", where, str(error))
    clean = without_surrogates
    return replace(
        document,
        text=clean(document.text),
        title=clean(document.title),
        url=clean(document.url),
        id=clean(document.id),
        fields={clean(name): clean(value) for name, value in document.fields.items()},
        links=tuple(
            Link(start, end, clean(target), clean(label))
            for start, end, target, label in document.links
        ),
    )


@lru_cache(maxsize=256)
def _layout_of(keys: tuple[Any, ...], fields: FieldNames) -> _Layout:
    text, title, url, id_ = (
        find_field(keys, name) for name in (fields.text, fields.title, fields.url, fields.id)
    )
    others = tuple(key for key in keys if key not in (text, title, url, id_))
    return _Layout(text, title, url, id_, find_field(others, _SPANS_FIELD), others)


def _label(value: Any) -> str:
    return (value if type(value) is str else scalar_text(value) or "").strip()


def _as_text(value: Any, key: Any) -> str:
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    text = scalar_text(value)
    if text is None:
        raise ValueError(
            f"the field {key!r} holds {value!r:.40}, which is not text. "
            "Make it a string, or name another field with --text-field."
        )
    return text


def _links(value: Any, text: str) -> tuple[Link, ...]:
    """Other tools also have a field of this name; only a list of more than names is spans."""
    if not isinstance(value, list | tuple) or all(isinstance(item, str) for item in value):
        return ()
    return tuple(read_spans(value, text))
