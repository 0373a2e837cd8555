"""Changes of mind about a relation. Each gives a copy, as the methods of `Relation` do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from factloom.api.relation import Relation
from factloom.results.picking import row_numbers
from factloom.results.rows import Rows

_DECISIONS = ("accepted", "rejected", "accepted_patterns", "rejected_patterns", "same")


def undecide(relation: Relation, row: Sequence[str]) -> Relation:
    return _without(relation, relation.checked_row(row), "accepted", "rejected")


def undecide_spellings(relation: Relation, row: Sequence[str], rows: Rows) -> Relation:
    """Takes back verdicts on the same row under other names, such as those from before a merge."""
    decided = relation.model.accepted + relation.model.rejected
    own, *numbers = row_numbers(rows.findings, [row, *decided]).tolist()
    for names, number in zip(decided, numbers, strict=True):
        if number == own >= 0 and names != tuple(row):
            relation = undecide(relation, names)
    return relation


def undecide_pattern(relation: Relation, query: str) -> Relation:
    return _without(relation, query, "accepted_patterns", "rejected_patterns")


def unmerge(relation: Relation, names: Sequence[str]) -> Relation:
    """Parts the groups that hold any of these names."""
    apart = tuple(group for group in relation.model.same if not set(group) & set(names))
    return Relation(replace(relation.model, same=apart))


def with_cutoff(relation: Relation, cutoff: float) -> Relation:
    return Relation(replace(relation.model, cutoff=cutoff))


def rebased(learned: Relation, start: Relation, latest: Relation) -> Relation:
    """What was learned from `start`, with the decisions that were made in the meantime."""
    changed = {
        name: getattr(latest.model, name)
        for name in (*_DECISIONS, "seeds", "cutoff")
        if getattr(latest.model, name) != getattr(start.model, name)
    }
    return Relation(replace(learned.model, **changed))


def only_adds_verdicts(earlier: Relation, later: Relation) -> bool:
    """Whether a `Review` of `later` can use the rows that `earlier` found."""
    old, new = earlier.model, later.model
    return (
        replace(new, accepted=old.accepted, rejected=old.rejected, cutoff=old.cutoff) == old
        and set(old.accepted) <= set(new.accepted)
        and set(old.rejected) <= set(new.rejected)
    )


def _without(relation: Relation, item: object, *lists: str) -> Relation:
    changes: dict[str, Any] = {
        name: tuple(other for other in getattr(relation.model, name) if other != item)
        for name in lists
    }
    return Relation(replace(relation.model, **changes))
