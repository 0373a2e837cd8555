"""The search engine S of PRDualRank: its protocol, and the local index as one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import Protocol

import numpy as np

from factloom.arrays import NONE, Array, Ragged, distinct, joined, offsets_of
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.match.phrases import Phrases
from factloom.match.scope import Scope

Keywords = tuple[str, ...]  # a query: phrases that a document must all hold

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # BM25's usual k1 and b


class SearchEngine(Protocol):
    @property
    def snapshot(self) -> Snapshot:
        """An index that holds every document returned so far. A search may replace it."""

    def search(self, queries: Sequence[Keywords], depth: int) -> list[Array]:
        """For each query, the ids of at most `depth` documents, best first."""


@dataclass(frozen=True, eq=False)
class Retrieved(Scope):
    """A scope that is further narrowed to some documents."""

    ids: Array = field(default_factory=NONE.copy)
    _masks: dict[Segment, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, scope: Scope, results: Sequence[Array]) -> Retrieved:
        return cls(scope.where, scope.tables, distinct(joined(results)))

    def documents(self, snapshot: Snapshot, segment: Segment) -> Array:
        if segment not in self._masks:
            is_chosen = np.isin(segment.document_ids, self.ids)
            in_scope = super().documents(snapshot, segment)
            self._masks[segment] = is_chosen if in_scope is None else is_chosen & in_scope
        return self._masks[segment]


class PhraseCounts:
    """For each phrase: the documents in scope that hold it, in any case, and how often."""

    def __init__(self, snapshot: Snapshot, phrases: Sequence[str], scope: Scope) -> None:
        self._number_of = {phrase: n for n, phrase in enumerate(dict.fromkeys(phrases))}
        finder = Phrases(list(self._number_of))
        # Documents are numbered in the order of their ids, which no segmentation changes.
        self.ids = distinct(joined([segment.document_ids for segment in snapshot.segments]))
        pairs = []
        for segment in snapshot.segments:
            hits = finder.find(segment)
            sentences = segment.sentences.last_up_to(hits.starts)
            numbers = self.ids.searchsorted(segment.document_ids)
            own = hits.phrases * len(self.ids) + numbers[segment.sentence_documents[sentences]]
            admitted = scope.admits(snapshot, segment, sentences)
            pairs.append(own if admitted is None else own[admitted])
        keys, counts = np.unique(joined(pairs), return_counts=True)
        owners, documents = np.divmod(keys, len(self.ids))
        offsets = offsets_of(np.bincount(owners, minlength=len(self._number_of)))
        self._documents, self._counts = Ragged(offsets, documents), Ragged(offsets, counts)

    def of(self, phrase: str) -> tuple[Array, Array]:
        number = self._number_of[phrase]
        return self._documents[number], self._counts[number]

    def holding(self, keywords: Keywords) -> Array:
        """The documents, by number, that hold every phrase."""
        return reduce(_shared, sorted((self.of(phrase)[0] for phrase in keywords), key=len))


def _shared(few: Array, many: Array) -> Array:
    return few[many.take(many.searchsorted(few), mode="clip") == few] if len(few) else few


class LocalEngine:
    """Ranks the documents that hold every phrase by BM25, with each phrase as one term."""

    def __init__(self, snapshot: Snapshot, scope: Scope) -> None:
        self.snapshot, self._scope = snapshot, scope
        ids, lengths = [], []
        for segment in snapshot.segments:
            tokens = segment.sentences.ends - segment.sentences.starts
            totals = np.bincount(segment.sentence_documents, tokens, len(segment.is_live))
            ids.append(segment.document_ids[segment.is_live])
            lengths.append(totals[segment.is_live])
        order = joined(ids).argsort()
        self._ids, self._lengths = joined(ids)[order], joined(lengths)[order]

    def search(self, queries: Sequence[Keywords], depth: int) -> list[Array]:
        if not queries or not len(self._ids):
            return [NONE] * len(queries)
        counts = PhraseCounts(self.snapshot, [p for query in queries for p in query], self._scope)
        lengths = self._lengths.take(self._ids.searchsorted(counts.ids), mode="clip")
        relative = lengths / max(self._lengths.mean(), 1)
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * relative)

        @cache
        def weighed(phrase: str) -> tuple[Array, Array]:
            holders, own = counts.of(phrase)
            rarity = np.log1p((len(self._ids) - len(holders) + 0.5) / (len(holders) + 0.5))
            return holders, rarity * own * (_SATURATION + 1) / (own + damping[holders])

        results = []
        for query in queries:
            documents = counts.holding(query)
            scores = np.zeros(len(documents))
            for holders, weights in map(weighed, query) if len(documents) > 1 else ():
                scores += weights.take(holders.searchsorted(documents))
            results.append(counts.ids[documents[(-scores).argsort(kind="stable")[:depth]]])
        return results
