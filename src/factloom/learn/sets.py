"""Learns a relation of one column. It has no rivals, so other types stand against it."""

from dataclasses import replace

import numpy as np

from factloom.arrays import Array, mixed
from factloom.errors import LearningError
from factloom.index.snapshot import Snapshot
from factloom.learn.candidates import Candidates
from factloom.learn.column_types import ColumnTyper, first_rows, profile_values
from factloom.learn.columns import Values, column_domains, known_tuples
from factloom.learn.graph import ContextGraph
from factloom.learn.occurrences import find_occurrences
from factloom.learn.relation import RelationModel
from factloom.learn.selection import Goals, short_list
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.types import LearnedType
from factloom.models.vectors import load_vectors
from factloom.progress import Progress

_NEAREST = 40  # entities most like the seeds, taken as members when no class is evident
_NEAR_ENOUGH = 0.6  # of the likeness of the very nearest
_OCCURRENCES_READ = 20  # a value
_SMOOTHING = 1.5


def learn_set(
    snapshot: Snapshot, draft: RelationModel, scope: Scope, progress: Progress
) -> RelationModel:
    [domain], [column] = column_domains(snapshot, draft), draft.columns
    seeds, rejected = (
        known_tuples([domain], draft.known_rows),
        known_tuples([domain], draft.rejected),
    )
    learned: LearnedType | None = None
    progress("Learning the type", 0, None)
    first = first_rows(snapshot, [domain], draft.typed_variables, seeds, scope)
    rows, weights = first.tuples, first.weights
    if column.type == "name":
        profiles = profile_values(snapshot, rows, weights, draft.headers)
        typer = ColumnTyper(snapshot, seeds[:, 0], profiles, column.name)
        pool, nearest = typer.profiles.entities, _nearest(snapshot, typer)
        learned = typer.natural or typer.learner.like(nearest & ~np.isin(pool, rejected))
        learned = learned and replace(learned, strict=True)
        membership = learned.membership(typer.profiles) if learned else nearest * 1.0
    else:  # a list or a kind of value: only the seeds' patterns say which of its values belong
        pool = np.unique(rows[:, 0])
        membership = np.isin(pool, rows[weights >= 0.9, 0]) * 1.0
    membership = np.where(np.isin(pool, rejected), 0, np.where(np.isin(pool, seeds), 1, membership))

    progress("Judging patterns", 0, None)
    values = Values(Range(domain, pool), membership)
    found = [
        each.take(
            _is_read(
                each.segment.sentence_hashes[each.sentences], domain.frequencies(each.values[:, 0])
            )
        )
        for each in find_occurrences(snapshot, [values.range], scope)
    ]
    candidates = Candidates(found, [values], seeds)
    graph = ContextGraph(candidates.found, candidates.tuple_of_occurrence)
    patterns, tuples, _ = graph.edges
    support = np.bincount(patterns, candidates.membership[tuples], graph.pattern_count)
    precision = support / (np.bincount(patterns, minlength=graph.pattern_count) + _SMOOTHING)
    precision *= graph.has_content & (support > 1.5)
    if not learned and not precision.any():
        raise LearningError(
            "These names share no context in this index, so there is nothing to learn from. "
            "Give names that the text uses in like ways, or more of them."
        )
    recall = support / candidates.membership.sum()
    goals = Goals(candidates.tuple_of_occurrence, candidates.membership)
    ranked = short_list(graph, precision, recall, goals, draft.typed_variables)
    return replace(draft, columns=(replace(column, learned=learned),), patterns=ranked)


def _is_read(sentence_hashes: Array, frequencies: Array) -> Array:
    return (mixed(sentence_hashes, 0) >> 40 & 0xFFFF) * frequencies <= _OCCURRENCES_READ * 0xFFFF


def _nearest(snapshot: Snapshot, typer: ColumnTyper) -> Array:
    """By profiled entity: whether it is among those most like the seeds, by vectors too if any."""
    entities = typer.profiles.entities
    seeds = entities.searchsorted(typer.seeds)
    closeness = typer.learner.likeness.copy()
    if vectors := load_vectors(snapshot):
        points, _ = vectors.of(entities)
        closeness = closeness * (1 + np.maximum(points @ points[seeds].mean(axis=0), 0))
    closeness[seeds] = 0
    least = max(np.sort(closeness)[-_NEAREST:][0], _NEAR_ENOUGH * closeness.max(), 1e-9)
    return closeness >= least
