"""A remote service as the learner's search engine: within a budget, it fetches into an index."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from factloom.arrays import Array, joined
from factloom.engines.journal import Journal
from factloom.engines.service import Missed, ResultPage, Service, in_batches
from factloom.errors import EngineError
from factloom.index.building import add_inputs
from factloom.index.snapshot import Snapshot
from factloom.learn.engine import Keywords
from factloom.progress import Progress, silent
from factloom.sources.document import Document, FieldNames
from factloom.sources.inputs import Inputs
from factloom.text.tokens import string_hashes

_DOCUMENTS_A_COMMIT = 2000


class RemoteEngine:
    """The budget also counts what an earlier run fetched, so a resumed run has the same plan."""

    def __init__(
        self, folder: Path, service: Service, queries: int, documents: int, progress: Progress
    ) -> None:
        self.snapshot, self.journal = Snapshot.open(folder), Journal(folder, service.name)
        self._service, self._progress = service, progress
        self.budget = queries, documents
        self.share = 1.0  # of what is left of the budget, that one search may spend
        self._pages: dict[tuple[Keywords, int], ResultPage] = {}
        self._ids: dict[str, int | None] = {}  # by result; None if it gave no document
        self._sent = self._fetched = self._partial = 0
        self._missed: Counter[Missed] = Counter()

    def search(self, queries: Sequence[Keywords], depth: int) -> list[Array]:
        """Takes every query's first result, then every second, until the share is spent."""
        most_pages, most_keys = (
            used + math.ceil(self.share * (limit - used))
            for limit, used in zip(self.budget, (len(self._pages), len(self._ids)), strict=True)
        )
        results: list[list[str]] = [[] for _ in queries]
        going = {n: self._results(query, most_pages) for n, query in enumerate(queries)}
        wanted: dict[str, None] = {}
        while going:
            for number, keys in list(going.items()):
                has_room = len(self._ids) + len(wanted) < most_keys
                key = next(keys, None) if has_room and len(results[number]) < depth else None
                if key is None:
                    del going[number]
                    continue
                results[number].append(key)
                if key not in self._ids:
                    wanted[key] = None
        self._fetch(list(wanted))
        return [
            np.array([id_ for key in keys if (id_ := self._ids[key]) is not None], np.int64)
            for keys in results
        ]

    @property
    def document_ids(self) -> list[int]:
        return [id_ for id_ in self._ids.values() if id_ is not None]

    @property
    def is_complete(self) -> bool:
        """Whether asking again could give nothing more."""
        return not self._partial and not any(missed.may_pass for missed in self._missed)

    def holds(self, ids: Sequence[int]) -> Array:
        live = joined([s.document_ids[s.is_live] for s in self.snapshot.segments])
        return np.isin(np.array(ids, np.int64), live)

    def summary(self) -> list[str]:
        notes = [f"Sent {self._sent:,} queries and fetched {self._fetched:,} documents."]
        if len(self._pages) >= self.budget[0] or len(self._ids) >= self.budget[1]:
            notes.append("The budget is spent. A larger one goes on from here.")
        if self._missed:
            reasons = (f"{count:,} {missed.reason}" for missed, count in self._missed.most_common())
            notes.append(f"Results left out: {'; '.join(reasons)}.")
        if self._partial:
            notes.append(f"{self._partial:,} replies were partial. Run it again to ask once more.")
        return notes

    def _results(self, query: Keywords, most_pages: int) -> Iterator[str]:
        start: int | None = 0
        seen: set[str] = set()
        while start is not None and (
            (query, start) in self._pages or len(self._pages) < most_pages
        ):
            page = self._pages[query, start] = self._page(query, start)
            new = [key for key in dict.fromkeys(page.keys) if key not in seen]  # pages may overlap
            seen.update(new)
            yield from new
            start = page.following if new else None

    def _page(self, query: Keywords, start: int) -> ResultPage:
        if known := self._pages.get((query, start)) or self.journal.get("page", query, start):
            return ResultPage(*known)
        self._progress("Searching", len(self._pages), self.budget[0])
        try:
            page = self._service.search(query, start)
        except KeyError, TypeError, AttributeError:
            raise self._strange_reply() from None
        self._sent += 1
        self._partial += page.is_partial
        if not page.is_partial:
            self.journal.put("page", query, start, value=tuple(page))
        return page

    def _fetch(self, keys: Sequence[str]) -> None:
        """The journal has each result's document id, or why it gave none."""
        earlier = {key: self.journal.get("result", key) for key in keys}
        ids = {key: value for key, value in earlier.items() if isinstance(value, int)}
        held = zip(ids.items(), self.holds(list(ids.values())), strict=True)
        self._ids.update(item for item, is_held in held if is_held)
        for key, value in earlier.items():
            if isinstance(value, str):
                self._ids[key] = None
                self._missed[Missed(value)] += 1
        for batch in in_batches([k for k in keys if k not in self._ids], _DOCUMENTS_A_COMMIT):
            documents: list[Document] = []
            try:
                for key, result in self._service.fetch(batch):
                    self._record(key, result, documents)
                    self._progress("Fetching", len(self._ids), self.budget[1])
            except KeyError, TypeError, AttributeError:
                raise self._strange_reply() from None
            finally:  # an error or Ctrl-C loses nothing that has arrived
                self._commit(documents)

    def _record(self, key: str, result: Document | Missed, documents: list[Document]) -> None:
        if isinstance(result, Document) and (result.text.strip() or result.tables):
            documents.append(result)
            self._fetched += 1
            self._ids[key] = int(string_hashes([result.url])[0])  # as the index identifies it
            self.journal.put("result", key, value=self._ids[key])
            return
        missed = result if isinstance(result, Missed) else Missed("no text")
        self._ids[key] = None
        self._missed[missed] += 1
        if not missed.may_pass:
            self.journal.put("result", key, value=missed.reason)

    def _commit(self, documents: list[Document]) -> None:
        if documents:
            with Inputs(documents, FieldNames()) as inputs:
                add_inputs(self.snapshot.folder, inputs, jobs=1, skip_bad=True, progress=silent)
            self.snapshot = Snapshot.open(self.snapshot.folder)

    def _strange_reply(self) -> EngineError:
        return EngineError(
            f"{self._service.name}: its reply is not what this kind of engine gives. "
            "Check the kind and the address."
        )
