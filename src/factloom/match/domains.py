"""What a variable may bind. A domain numbers its values, and finds their spans in a segment."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from factloom.arrays import Array, joined
from factloom.index.concordance import Concordance
from factloom.index.layer import Layer
from factloom.index.packing import Postings
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.kernels import NOT_FOR_KERNELS, Record, Records
from factloom.mentions import kinds
from factloom.mentions.keys import is_value
from factloom.text.names import label_hashes

_ABSENT = np.empty(0, np.uint8)


@dataclass(frozen=True)
class Bindable(Record):
    """One layer of spans as a domain sees it. A key whose value is -1 is outside the domain."""

    layer: Layer
    keys: Array
    value_of_key: Array
    spans_of_key: Postings = field(metadata=NOT_FOR_KERNELS)
    cuts: Array = field(default_factory=_ABSENT.copy)  # of parts
    members_after: Array = field(default_factory=_ABSENT.copy)  # of whole mentions
    members_before: Array = field(default_factory=_ABSENT.copy)
    # Of stored mentions: the `tag_of` the term on each side.
    tags_before: Array = field(default_factory=_ABSENT.copy)
    tags_after: Array = field(default_factory=_ABSENT.copy)

    def values(self, spans: Array) -> Array:
        return self.value_of_key.take(self.keys[spans])


@dataclass(frozen=True)
class SegmentView(Record):
    """A segment as a domain sees it."""

    text: Concordance
    sentence_marks: Array
    sentence_hashes: Array
    mentions: Bindable
    parts: Bindable  # and pronouns
    subject_keys: Array = field(metadata=NOT_FOR_KERNELS)

    def subjects(self, documents: Array) -> Array:
        """The value of each document's subject."""
        return self.parts.value_of_key[self.subject_keys[documents]]


Views = Records[SegmentView]


class Domain(ABC):
    binds_in_dates = False
    binds_stored_mentions = False  # and not spellings of its own, laid over them
    # How a worker gets its own copy, so that no table of all entities travels.
    recipe: tuple[Callable[..., Any], tuple[Any, ...]] | None = None

    def __init__(self, snapshot: Snapshot, size: int) -> None:
        self.snapshot, self.size = snapshot, size
        self.view, self.views = cache(self._view), cache(self._views)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.recipe or super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("view", "views")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, view=cache(self._view), views=cache(self._views))

    def _views(self, numbers: range) -> Views:
        return Records([self.view(self.snapshot.segments[number]) for number in numbers])

    @property
    def all_views(self) -> Views:
        return self.views(range(len(self.snapshot.segments)))

    @abstractmethod
    def _view(self, segment: Segment) -> SegmentView: ...

    @abstractmethod
    def names(self, values: Array) -> list[str]: ...

    @abstractmethod
    def find(self, names: Sequence[str]) -> Array:
        """The value with each name, or -1."""

    @abstractmethod
    def identities(self, values: Array) -> Array:
        """Numbers that are equal, across domains too, for the same entity."""

    @abstractmethod
    def frequencies(self, values: Array) -> Array:
        """How often each value is mentioned in the index."""

    def keys_of(self, segment: Segment, bindable: Bindable, values: Array) -> Array:
        return np.isin(bindable.value_of_key[:-1], values).nonzero()[0]


def stored_view(segment: Segment, value_of_key: Array) -> SegmentView:
    names = "members_after", "members_before", "tags_before", "tags_after"
    after, before, *tags = (segment.arrays[f"mention.{name}"] for name in names)
    mentions = segment.mentions, segment.mention_keys, value_of_key, segment.mentions_of_key
    parts = segment.parts, segment.part_keys, value_of_key, segment.parts_of_key
    return SegmentView(
        segment.concordance,
        segment.sentences.start_marks,
        segment.sentence_hashes,
        Bindable(*mentions, _ABSENT, after, before, *tags),
        Bindable(*parts, segment.part_cuts),
        segment.subject_keys,
    )


class EntityDomain(Domain):
    """The catalogue's entities: all of them, or those that `value_of_entity` lets through."""

    binds_stored_mentions = True

    def __init__(
        self, snapshot: Snapshot, value_of_entity: Array | None = None, *, in_dates: bool = False
    ) -> None:
        super().__init__(snapshot, len(snapshot.catalogue))
        self.binds_in_dates = in_dates
        self._value_of_entity = (
            None if value_of_entity is None else np.append(value_of_entity, np.int32(-1))
        )

    def _values(self, entities: Array) -> Array:
        return entities if self._value_of_entity is None else self._value_of_entity[entities]

    def _view(self, segment: Segment) -> SegmentView:
        return stored_view(segment, self._values(segment.entity_of_key))

    def names(self, values: Array) -> list[str]:
        return self.snapshot.catalogue.names(values)

    def find(self, names: Sequence[str]) -> Array:
        return self._values(self.snapshot.catalogue.find(names))

    def identities(self, values: Array) -> Array:
        return values

    def frequencies(self, values: Array) -> Array:
        return self.snapshot.catalogue.counts.take(values)

    def keys_of(self, segment: Segment, bindable: Bindable, values: Array) -> Array:
        if self.binds_in_dates:
            return super().keys_of(segment, bindable, values)
        return segment.keys_of(values)


BUILT_IN_TYPES = ("name", "number", "year", "date")


def stored_domain(snapshot: Snapshot, type_name: str = "") -> Domain | None:
    """Every entity, a built-in type, or a label that the documents carry. None if unknown."""
    if domain := snapshot.cached(("type", type_name), lambda: _stored_domain(snapshot, type_name)):
        domain.recipe = stored_domain, (snapshot, type_name)
    return domain


def any_entity(snapshot: Snapshot) -> Domain:
    domain = stored_domain(snapshot)
    assert domain is not None
    return domain


def _stored_domain(snapshot: Snapshot, type_name: str) -> Domain | None:
    kind = snapshot.catalogue.kinds
    if not type_name:
        return EntityDomain(snapshot)
    if type_name == "year":
        return EntityDomain(snapshot, snapshot.catalogue.year_of, in_dates=True)
    if type_name == "name":
        is_member = kind == kinds.NAME
    elif type_name in ("number", "date"):
        is_member = is_value(kind) & ((kind == kinds.DATE) == (type_name == "date"))
    else:
        label = int(label_hashes([type_name])[0])
        members = joined([s.entity_of_key[s.keys_labelled(label)] for s in snapshot.segments])
        if not len(members):
            return None
        is_member = np.zeros(len(kind), bool)
        is_member[members[members >= 0]] = True
    return EntityDomain(snapshot, np.where(is_member, np.arange(len(kind), dtype=np.int32), -1))
