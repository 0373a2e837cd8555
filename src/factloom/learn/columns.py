"""A relation's columns within one index: their domains, and which values are of the right type."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, distinct, lookup
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.learn.relation import Names, RelationModel
from factloom.learn.slot_fillers import with_fillers
from factloom.match.domains import Bindable, Domain, EntityDomain, any_entity, stored_domain
from factloom.match.lists import Entries, ListDomain, list_domain
from factloom.match.slots import Range
from factloom.models.personhood import personhood
from factloom.models.types import LearnedType

LEAST_MEMBERSHIP = 0.1  # values below this are not worth a row, even below the cut-off
_PROPOSED = 0.15


@dataclass(frozen=True)
class Values:
    """The values that a column may take, and how surely each is of its type."""

    range: Range
    membership: Array | None = None  # beside `range.allowed`
    is_strict: bool = True

    @classmethod
    def typed(
        cls,
        domain: Domain,
        learned: LearnedType,
        entities: Array,
        membership: Array,
        sure: Array,
        proposed: Array,
    ) -> Values:
        """`sure` are the user's own values, and `proposed` are those that precise patterns find."""
        is_proposed = np.isin(entities, proposed)
        if learned.of_people:  # a single `it` may have been misread
            lead = personhood(domain.snapshot, entities)
            membership, is_proposed = membership * (lead >= -1), is_proposed & (lead >= 0)
        if not learned.strict:
            membership = np.maximum(membership, _PROPOSED * is_proposed)
        membership = np.where(np.isin(entities, sure), 1, membership)
        kept = membership >= LEAST_MEMBERSHIP
        return cls(Range(domain, entities[kept]), membership[kept], learned.strict)

    def __or__(self, other: Values) -> Values:
        """Both are of one learned type."""
        assert self.range.allowed is not None and other.range.allowed is not None
        allowed = np.union1d(self.range.allowed, other.range.allowed)
        membership = np.maximum(self.membership_of(allowed), other.membership_of(allowed))
        return Values(Range(self.range.domain, allowed), membership, self.is_strict)

    @property
    def size(self) -> int:
        return self.range.domain.size if self.range.allowed is None else len(self.range.allowed)

    @property
    def is_listed(self) -> bool:
        return isinstance(self.range.domain, ListDomain)

    @property
    def is_closed(self) -> bool:
        """Whether the values are known to be the right kind: by a list, or by a strict type."""
        return self.is_listed or (self.membership is not None and self.is_strict)

    def membership_of(self, values: Array) -> Array:
        if self.membership is None or self.range.allowed is None:
            return np.ones(len(values))
        return lookup(self.range.allowed, self.membership, values, 0.0)


class _MergedDomain(EntityDomain):
    """Names, of which the user has merged some."""

    def keys_of(self, segment: Segment, bindable: Bindable, values: Array) -> Array:
        return Domain.keys_of(self, segment, bindable, values)


def column_domains(snapshot: Snapshot, model: RelationModel) -> list[Domain]:
    return [_domain(snapshot, model, number) for number in range(len(model.columns))]


def _domain(snapshot: Snapshot, model: RelationModel, number: int) -> Domain:
    column, same = model.columns[number], model.same
    if entries := column.entries:
        if column.grows:
            entries = with_fillers(snapshot, entries, [row[number] for row in model.seeds])
        return list_domain(snapshot, _merged_entries(entries, same))
    if column.is_open and same:
        return snapshot.cached(("same", same), lambda: _merged_names(snapshot, same))
    # Another index may lack a label that this relation was learned with.
    return stored_domain(snapshot, column.type) or any_entity(snapshot)


def _merged_entries(entries: Entries, same: tuple[Names, ...]) -> Entries:
    first_name = {name: group[0] for group in same for name in group}
    merged = {group[0]: group for group in same}
    return tuple((*merged[first_name[e[0]]], *e) if e[0] in first_name else e for e in entries)


def _merged_names(snapshot: Snapshot, same: tuple[Names, ...]) -> Domain:
    value_of_entity = np.arange(len(snapshot.catalogue), dtype=np.int32)
    for group in same:
        entities = snapshot.catalogue.find(group)
        if len(entities := entities[entities >= 0]):
            is_merged = np.isin(value_of_entity, value_of_entity[entities])
            value_of_entity[is_merged] = value_of_entity[entities[0]]
    return _MergedDomain(snapshot, value_of_entity)


def find_rows(domains: Sequence[Domain], rows: Sequence[Names]) -> Array:
    """One row of values for each row of names; -1 where a name is unknown."""
    columns = [domain.find([row[n] for row in rows]) for n, domain in enumerate(domains)]
    return np.stack(columns, axis=1).astype(np.int64)


def known_tuples(domains: Sequence[Domain], rows: Sequence[Names]) -> Array:
    """Those of the rows whose every name this index knows."""
    values = find_rows(domains, rows)
    return values[(values >= 0).all(axis=1)]


def only(domain: Domain, values: Array) -> Range:
    return Range(domain, distinct(values))
