"""Doubts a value that is unlike the others of its column: a state among mayors, or a cut name.

An entity's traits fit in a byte, so a column's doubts are a table of 256 weights.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from factloom.arrays import Array, distinct
from factloom.index.snapshot import Snapshot
from factloom.kernels import kernel, kernel_helper
from factloom.match.domains import Domain
from factloom.mentions import kinds
from factloom.models.personhood import personhood
from factloom.text.names import unqualified

_SUBJECT, _VALUE, _ONE_WORD, _PERSON = 1, 2, 4, 8
_FAME = 16  # times the bit length of the count of mentions; 0 until the entity has been read
_FAMES = 256 // _FAME

_SAMPLE = 128  # values that stand for their column
_NO_PAGE = 0.5  # the weight of a name that no document is about, as it may be a fragment
_STRAY_VALUE = 0.2
_FREE_DOUBLINGS = 2  # of the column's usual count of mentions
_A_DOUBLING = 0.87
_ODDNESS = 0.25  # the power of a class's share
_FEW = 2  # values that each class is granted, so that a short column proves little


class Soundness:
    """Entities are read as queries meet them, since reading all would slow every first query."""

    def __init__(
        self, snapshot: Snapshot, domains: Mapping[str, Domain], values: Mapping[str, Array]
    ) -> None:
        self._snapshot, self._domains = snapshot, domains
        self._traits = snapshot.cached("traits", lambda: _unread_traits(snapshot))
        # In the order of names, since that of rows depends on the segments.
        samples = {name: np.sort(own)[:: len(own) // _SAMPLE + 1] for name, own in values.items()}
        traits, weigh = self._read(self.entities(samples)), _weigh_traits.sized(snapshot.positions)
        self._weights = np.ones((len(domains), _FAME * _FAMES))
        for domain, sample, weights in zip(domains.values(), traits, self._weights, strict=True):
            if len(sample):
                weigh(sample, domain.binds_stored_mentions, weights)

    def entities(self, values: Mapping[str, Array]) -> Array:
        """By column and row."""
        return np.maximum([own.identities(values[name]) for name, own in self._domains.items()], -1)

    def exact(self, entities: Array) -> Array:
        return self._weighed(self._read(entities))

    def ceilings(self, entities: Array) -> tuple[Array, Array]:
        """What is unread raises no doubt. The first is as if nothing had been read yet."""
        traits = self._traits.take(entities)
        return self._weighed(traits & (_SUBJECT | _VALUE)), self._weighed(traits)

    def _weighed(self, traits: Array) -> Array:
        return reduce(np.multiply, map(np.ndarray.take, self._weights, traits, strict=True))

    def _read(self, entities: Array) -> Array:
        traits = self._traits.take(entities)
        if traits.min(initial=_FAME) >= _FAME:
            return traits
        new = distinct(entities[traits < _FAME])
        self._traits[new] = _read_traits(self._snapshot, new, self._traits[new])
        return self._traits.take(entities)


@kernel
def _weigh_traits(sample: Array, may_mix_kinds: bool, weights: Array) -> None:
    """`sample` has the traits of some of a column's values. A list mixes no kinds."""
    subjects = values = short = people = fames = 0
    for traits in sample:
        subjects += int(traits & _SUBJECT != 0)
        values += int(traits & _VALUE != 0)
        short += int(traits & (_ONE_WORD | _VALUE) == _ONE_WORD)
        people += int(traits & _PERSON != 0)
        fames += int(traits) // _FAME
    no_page = _NO_PAGE ** min(2 * subjects / len(sample), 1.0)
    long, usual_fame = len(sample) - values - short, fames / len(sample)
    # One word among longer names may also be a name that was cut, so it is doubted twice.
    if_short, if_long = _odd(short, long) ** 2, _odd(long, short)
    if_thing, if_famous = _odd(subjects - people, people), 1.0
    for traits in range(len(weights)):
        if traits % _FAME == 0:
            if_famous = _A_DOUBLING ** max(traits // _FAME - usual_fame - _FREE_DOUBLINGS, 0.0)
        weight = 1.0 if traits & _SUBJECT else no_page
        if traits & _VALUE:
            weight = 1.0 if 2 * values > len(sample) else _STRAY_VALUE
        elif may_mix_kinds and traits >= _FAME:
            weight *= if_famous * (if_short if traits & _ONE_WORD else if_long)
            weight *= if_thing if traits & (_SUBJECT | _PERSON) == _SUBJECT else 1.0
        weights[traits] = weight


@kernel_helper
def _odd(alike: int, others: int) -> float:
    """The weight of a class of values, which is 1 unless it is the smaller of the two."""
    return min(2 * (alike + _FEW) / (alike + others + 2 * _FEW), 1.0) ** _ODDNESS


def _unread_traits(snapshot: Snapshot) -> Array:
    """By entity. Last, a name that is only on a list."""
    traits = np.zeros(len(snapshot.catalogue) + 1, np.uint8)
    for segment in snapshot.segments:
        traits[segment.entity_of_key[segment.subject_keys[segment.is_live]]] = _SUBJECT
    traits[:-1][snapshot.catalogue.kinds != kinds.NAME] = _VALUE
    traits[-1] = _SUBJECT | _FAME
    return traits


def _read_traits(snapshot: Snapshot, entities: Array, traits: Array) -> Array:
    catalogue = snapshot.catalogue
    is_short = [" " not in unqualified(name) for name in catalogue.names(entities)]
    fames = np.frexp(catalogue.counts[entities])[1].clip(1, _FAMES - 1)
    traits = traits | np.multiply(is_short, _ONE_WORD) | fames * _FAME
    subjects = (traits & _SUBJECT).nonzero()[0]
    traits[subjects[personhood(snapshot, entities[subjects]) > 0]] |= _PERSON
    return traits
