"""Bounds the text that is learned from and the context graph, whatever the size of the corpus."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import NONE, Array, mixed, numbered
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates
from factloom.learn.relation import Names

MOST_LEARNED_FROM = 150_000_000  # positions; of a larger index, half as many are read
MOST_OCCURRENCES = 90_000  # beyond these, patterns are judged on a sample of the keys
_LEAST_MEMBERSHIP = 0.14


def sample_segments(snapshot: Snapshot, rows: Sequence[Names], notes: list[str]) -> Snapshot:
    """Of a very large index, the segments where most of the rows' names stand together."""
    if snapshot.positions <= MOST_LEARNED_FROM:
        return snapshot
    entities = [snapshot.catalogue.find(row) for row in rows]

    def merit(segment: Segment) -> float:
        counts = [[_mentions(segment, entity) for entity in row] for row in entities]
        return sum(np.log1p(min(own)) + np.log1p(max(own)) / 100 for own in counts)

    ranked = sorted(snapshot.segments, key=merit, reverse=True)
    sizes = np.cumsum([len(segment.words) for segment in ranked])
    chosen = ranked[: max(int(sizes.searchsorted(MOST_LEARNED_FROM / 2)), 1)]
    part = snapshot.part([segment for segment in snapshot.segments if segment in chosen])
    notes.append(
        f"Patterns were learned from the {part.share:.0%} of the index that names the examples "
        "most. Rows come from all of it."
    )
    return part


def _mentions(segment: Segment, entity: int) -> int:
    keys = segment.keys_of(np.array([entity])) if entity >= 0 else NONE
    return int(segment.mentions_of_key.lengths(keys).sum())


def sample_occurrences(candidates: Candidates, decisions: Array, key: int) -> Array:
    """By occurrence: whether it is used. Keys are drawn whole, so that rivals stay together.

    A key that is mentioned everywhere costs most and teaches no more, so it is drawn less often.
    """
    tuples = candidates.tuple_of_occurrence
    is_used = (candidates.membership >= _LEAST_MEMBERSHIP) | (decisions != 0)
    keys, examples = numbered(candidates.tuples[:, key])
    costs = np.bincount(keys[tuples], is_used[tuples], len(examples))
    draws = (mixed(candidates.tuples[examples, key], 0) >> 40 & 0xFFFF) * np.sqrt(costs)
    order = np.argsort(draws, kind="stable")
    is_drawn = np.zeros(len(examples), bool)
    is_drawn[order[costs[order].cumsum() <= MOST_OCCURRENCES]] = True
    is_drawn[keys[decisions != 0]] = True
    return (is_used & is_drawn[keys])[tuples]
