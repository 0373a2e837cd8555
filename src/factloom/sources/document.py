"""What every reader yields, whatever the format that it reads."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

CLEANED = "cleaned of "  # opens the reason where only something inside a document was skipped


class Link(NamedTuple):
    """A span of text, in code points, that is known to name an entity."""

    start: int
    end: int
    target: str = ""  # the entity's page title; empty when the span's own text is its name
    type: str = ""  # a tagger's label, such as PERSON


class Item(NamedTuple):
    """One value of a table cell, on one line. Its links count from the start of `text`."""

    text: str
    links: Sequence[Link] = ()


@dataclass(slots=True)
class Table:
    """A rectangular grid: spans are already copied out and stacked headers joined."""

    name: str  # its caption or the heading above it
    headers: Sequence[str]
    rows: Sequence[Sequence[Sequence[Item]]]  # by row, then column, then the cell's values
    subject_column: int | None  # None for an infobox, whose subject is its page


@dataclass(slots=True)
class Document:
    """One page, story or record. Only `text` is needed."""

    text: str
    title: str = ""
    url: str = ""
    id: str = ""
    links: Sequence[Link] = ()
    tables: Sequence[Table] = ()
    types: Sequence[str] = ()  # of its subject: categories and infobox kinds
    fields: Mapping[str, str] = field(default_factory=dict)
    redirect: str = ""  # the title that this one is another name for
    page_starts: Sequence[int] = ()  # where each printed page begins in `text`
    is_wiki_page: bool = False  # its title names an entity, and links reach it by that title
    lines_are_blocks: bool = False  # no line is wrapped, so every line break ends a sentence
    file: str = ""  # absolute path or address of the input; empty for a document made in Python
    position: int = 0  # its line, row or record in that file, from 1; 0 if it is the whole file


class Skipped(NamedTuple):
    """Input that gave no document. The closing summary counts these by reason."""

    reason: str  # short, and shared by like cases: "not an article"
    where: str  # the file, with a line or title if there is one
    error: str = ""  # for bad input, the whole message; it stops the run unless --skip-bad is on
    blank: Document | None = None  # a document with no text, whose older version must still go


@dataclass(frozen=True, slots=True)
class Batch:
    """A few megabytes of unparsed input. It is picklable, so that any core can parse it."""

    read: Callable[[], Iterator[Document | Skipped]]
    stored_bytes: int  # its share of the input's size on disk, for the progress bar
    text_bytes: int  # a rough guess at the text that it will yield, for sizing segments


@dataclass(frozen=True, slots=True)
class FieldNames:
    """Which fields of a record hold the parts of a document."""

    text: str = "text"
    title: str = "title"
    url: str = "url"
    id: str = "id"
