"""PRDualRank on one task, phase by phase, so that each phase is timed and run only once."""

import time
from dataclasses import replace

import numpy as np

from baselines.tagging import Row
from baselines.tasks import Task
from factloom.arrays import distinct, joined
from factloom.learn.dual.list_pages import list_pages
from factloom.learn.dual.pattern_search import rank_patterns, with_best
from factloom.learn.dual.tuple_extraction import SCHEMES, extract_tuples, scores_by
from factloom.learn.engine import LocalEngine, Retrieved
from factloom.match.scope import Scope
from factloom.progress import silent


class _CountingEngine(LocalEngine):
    def search(self, queries, depth):
        self.last_results = super().search(queries, depth)
        return self.last_results


class Duality:
    def __init__(self, task: Task) -> None:
        self._task, snapshot = task, task.index.snapshot
        self.list_pages = list_pages([each.domain for each in task.ranges], task.truth)
        everything = joined([segment.document_ids for segment in snapshot.segments])
        self.scope = Retrieved.of(Scope(), [np.setdiff1d(everything, self.list_pages)])
        started = time.process_time()
        engine = _CountingEngine(snapshot, Scope())
        self._ranking = rank_patterns(engine, task.draft, Scope(), silent)
        self.search_seconds = time.process_time() - started
        self.documents_read = len(distinct(joined(engine.last_results)))  # to rank the patterns

    def extract(self, **settings: int | str) -> dict[str, list[Row]]:
        """The ranked rows of each scheme, with list pages left out."""
        draft = replace(self._task.draft, method="dual-combine", settings=settings)
        engine = LocalEngine(self._task.index.snapshot, self.scope)
        done = extract_tuples(engine, with_best(draft, self._ranking), self.scope, silent)
        rankings = {}
        for scheme in SCHEMES:
            scored = replace(
                done.findings, scores=scores_by(scheme, done.qualities, done.decisions)
            )
            rankings[scheme] = scored.names(scored.best_first(np.arange(len(done.tuples))))
        return rankings
