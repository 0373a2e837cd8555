"""What each kind of remote service provides: pages of search results, and their documents."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from factloom.learn.engine import Keywords
from factloom.sources.document import Document


class ResultPage(NamedTuple):
    keys: list[str]  # whatever the service's `fetch` needs to find each document, best first
    following: int | None  # where the next page starts, if there is one
    is_partial: bool = False  # part of the service failed, so asking again may give more


class Missed(NamedTuple):
    """Why a result gave no document."""

    reason: str
    may_pass: bool = False  # a later run tries again


class Service(ABC):
    name: str  # its kind and address, with no secret

    @abstractmethod
    def search(self, keywords: Keywords, start: int) -> ResultPage:
        """`start` is 0, or the `following` of the page before."""

    @abstractmethod
    def fetch(self, keys: Sequence[str]) -> Iterator[tuple[str, Document | Missed]]:
        """Every document has a URL, which is its identity in the index."""

    @abstractmethod
    def close(self) -> None: ...


def quoted_phrases(keywords: Keywords) -> str:
    """Each phrase in quotes, which also keeps a name from being read as an operator."""
    plain = (" ".join(phrase.replace('"', " ").replace("\\", " ").split()) for phrase in keywords)
    return " ".join(f'"{phrase}"' for phrase in plain)


def in_batches(keys: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (keys[first : first + size] for first in range(0, len(keys), size))
