"""What is done to every document, whichever reader made it."""

from collections.abc import Iterator

from factloom.errors import InputError
from factloom.sources.debris import without_debris
from factloom.sources.document import CLEANED, Document, Skipped
from factloom.sources.limits import check_document_size
from factloom.sources.pieces import Read


def finished(read: Read) -> Iterator[Document | Skipped]:
    """Refuses a document that has grown too large, and mends and counts debris in plain text."""
    for item in read():
        if not isinstance(item, Document):
            yield item
            continue
        if item.lines_are_blocks or item.tables:
            try:
                check_document_size(_indexed_size(item), _where(item))
            except InputError as error:
                yield Skipped("document too large", _where(item), str(error))
                continue
        # Text that we took from markup ourselves holds only what its author meant to show.
        if not item.lines_are_blocks and (text := without_debris(item.text)) is not item.text:
            item.text = text
            yield Skipped(
                f"{CLEANED}empty brackets or stray marks",
                _where(item),
            )
        yield item


def _where(document: Document) -> str:
    place = f"{document.file}:{document.position}" if document.position else document.file
    return place or document.title or "input"


def _indexed_size(document: Document) -> int:
    """Each value of a table is indexed with its row's subject and its column's header."""
    size = len(document.text)
    for table in document.tables:
        for row in table.rows:
            subjects = () if table.subject_column is None else row[table.subject_column]
            subject = len(subjects[0].text if subjects else document.title)
            for header, items in zip(table.headers, row, strict=False):
                for item in items:
                    size += subject + len(header) + len(item.text)
    return size
