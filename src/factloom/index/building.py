"""Adds inputs to an index: new documents go in, changed ones replace the old, the rest stay."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from factloom.arrays import Array, Groups, find, joined
from factloom.errors import InputError
from factloom.index.cluster import Cluster
from factloom.index.damage import naming_damage
from factloom.index.ingestion import SEGMENT_CHARACTERS, Outcome, Task, ingest
from factloom.index.paging import release
from factloom.index.workers import Advance, available_cores, run_tasks
from factloom.index.writer import Writer, writing
from factloom.progress import Progress
from factloom.sources.document import Batch
from factloom.sources.inputs import Inputs
from factloom.text.tokens import string_hashes

_WORTH_A_PROCESS = 4_000_000  # bytes of input
_SIEVE = (1 << 18) - 1  # low bits of an id, which spare most searches when few documents were read


@dataclass
class Changes:
    """What one run of `index` did, in documents."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0  # now blank, or known only by a line number that their file no longer has
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    first_skipped: dict[str, str] = field(default_factory=dict)  # by reason: where
    errors: list[str] = field(default_factory=list)  # the first few that --skip-bad passed over


@naming_damage
def add_inputs(
    folder: Path,
    inputs: Inputs,
    jobs: int | None,
    skip_bad: bool,
    progress: Progress,
    cluster: Cluster | None = None,
) -> Changes:
    with writing(folder) as writer:
        total, done = inputs.stored_bytes, 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            progress("Indexing", done, total)

        advance(0)
        size = max(total or 0, inputs.text_bytes or 0) if total is not None else math.inf
        jobs = 1 if size < _WORTH_A_PROCESS else jobs
        jobs = jobs or (cluster.threads if cluster else available_cores())
        known, was_empty = np.sort(_of_live(writer, "document.versions")), not writer.segments
        tasks = (
            Task(folder.resolve(), batches, known, skip_bad)
            for batches in _shares(inputs.batches(), inputs.text_bytes, jobs)
        )
        outcomes = (
            _on_cluster(cluster, tasks, advance)
            if cluster
            else run_tasks(ingest, tasks, jobs, advance)
        )
        changes = _apply(writer, list(outcomes))
        progress("Resolving names", 0, None)
        if was_empty and not changes.added:
            causes = [f"{n} {reason}" for reason, n in changes.skipped.items()] or ["it is empty"]
            raise InputError(
                f"The input holds no document to index ({'; '.join(causes + changes.errors[:1])})."
            )
        if changes.added or changes.replaced or changes.removed:
            writer.commit()
        return changes


def _on_cluster(cluster: Cluster, tasks: Iterable[Task], advance: Advance) -> Iterator[Outcome]:
    for task, outcome in cluster.map(_ingest_silently, tasks):
        advance(sum(batch.stored_bytes for batch in task.batches))
        yield outcome


def _ingest_silently(task: Task) -> Outcome:
    if not task.folder.is_dir():
        raise InputError(f"A worker cannot find {task.folder}. Index into a folder that all share.")
    return ingest(task, lambda amount: None)


def _shares(batches: Iterable[Batch], total: int | None, jobs: int) -> Iterator[list[Batch]]:
    """Cuts the input into equal tasks, as few as will keep every core busy."""
    share = SEGMENT_CHARACTERS / 2
    if total:
        share = total / (jobs * math.ceil(total / (jobs * SEGMENT_CHARACTERS)))
    waiting, size = [], 0
    for batch in batches:
        waiting.append(batch)
        size += batch.text_bytes
        if size >= max(share, _WORTH_A_PROCESS / 8):
            yield waiting
            waiting, size = [], 0
    if waiting:
        yield waiting


def _of_live(writer: Writer, name: str) -> Array:
    return joined(
        [s.arrays[name][live] for s, live in zip(writer.segments, writer.live, strict=True)]
    )


def _apply(writer: Writer, outcomes: list[Outcome]) -> Changes:
    """Of the documents that share an identity, the one read last is kept."""
    changes = Changes()
    for outcome in outcomes:
        changes.skipped += outcome.skipped
        changes.first_skipped = outcome.first_skipped | changes.first_skipped
        changes.errors += outcome.errors
    ids = joined([part for outcome in outcomes for part in outcome.ids])
    is_written = joined([part for o in outcomes for part in o.is_written]).astype(bool)
    is_blank = joined([part for o in outcomes for part in o.is_blank]).astype(bool)
    groups = Groups.of(ids)
    latest = groups.values[groups.offsets[1:] - 1]
    latest_ids, kept = ids[latest], latest[~is_blank[latest]]
    if superseded := int((~is_blank).sum()) - len(kept):
        changes.skipped["same URL or id as a later document"] = superseded

    # After a bad line, the documents that a file seems to have lost may only be unreadable.
    files = [] if changes.errors else [file for outcome in outcomes for file in outcome.files]
    file_hashes, is_read = string_hashes(files), np.zeros(_SIEVE + 1, bool)
    is_read[latest_ids & _SIEVE] = True
    has_changed, has_emptied = (np.append(own[latest], False) for own in (is_written, is_blank))
    for segment, is_live in zip(writer.segments, writer.live, strict=True):
        places = np.full(len(is_live), -1)
        likely = is_read.take(segment.document_ids & _SIEVE).nonzero()[0]
        places[likely] = find(latest_ids, segment.document_ids[likely])
        is_replaced = is_live & has_changed[places]
        is_gone = (places < 0) & segment.arrays["document.is_positional"]
        is_gone &= np.isin(segment.arrays["document.files"], file_hashes)
        is_gone = is_live & (is_gone | has_emptied[places])
        changes.replaced += int(is_replaced.sum())
        changes.removed += int(is_gone.sum())
        is_live &= ~(is_replaced | is_gone)
        release([segment.document_ids])

    is_latest = np.zeros(len(ids), bool)
    is_latest[latest] = True
    unplaced = is_latest[is_written]
    for stored in (stored for outcome in outcomes for stored in outcome.segments):
        writer.add(stored)
        writer.live[-1], unplaced = np.split(unplaced, [len(writer.live[-1])])
    changes.unchanged = int((~is_written[kept]).sum())
    changes.added = len(kept) - changes.unchanged - changes.replaced
    return changes
