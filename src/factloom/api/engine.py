"""A remote search engine, as the user names it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from factloom.api.arguments import PathLike
from factloom.errors import EngineError
from factloom.index.manifest import MANIFEST
from factloom.progress import Progress

if TYPE_CHECKING:
    from factloom.api.index import Index
    from factloom.engines.remote import RemoteEngine


@dataclass(frozen=True)
class Engine:
    """`address` is KIND=URL. A run asks for at most so many pages of results, and documents."""

    address: str
    queries: int = 1000
    documents: int = 2000

    def __post_init__(self) -> None:
        from factloom.engines.kinds import connect

        if min(self.queries, self.documents) < 1:
            raise EngineError("The budget needs at least 1 query and 1 document. Raise it.")
        connect(self.address).close()

    def __str__(self) -> str:
        return f"{self.address}: at most {self.queries:,} queries and {self.documents:,} documents."

    def open(self, path: PathLike) -> Index:
        """Opens the index that will keep what is fetched, and first makes it if there is none."""
        from factloom.api.index import Index
        from factloom.index.writer import writing

        folder = Path(path).expanduser()
        if not (folder / MANIFEST).exists():
            with writing(folder) as writer:
                writer.commit()
        return Index(folder)

    @contextmanager
    def fetching_into(self, folder: Path, progress: Progress) -> Iterator[RemoteEngine]:
        from factloom.engines.kinds import connect
        from factloom.engines.remote import RemoteEngine

        with closing(connect(self.address)) as service:
            yield RemoteEngine(folder, service, self.queries, self.documents, progress)
