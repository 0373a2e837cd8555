"""The first step of inference: each variable's values, widened with others of their kind."""

from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, distinct, find
from factloom.match.domains import Domain
from factloom.match.lists import ListDomain
from factloom.models.vectors import Vectors, unit

_NEIGHBOURS = 1500  # new values, for a variable with no list
_MOST_LISTED = 10_000
_NEAREST_EXEMPLARS = 3


@dataclass(frozen=True)
class Candidates:
    domain: Domain
    values: Array  # sorted; the other arrays are indexed by places in this one
    vectors: Array  # zero where a value has none
    likeness: Array  # mean cosine with the nearest exemplars' values, other than itself
    exemplars: Array  # places
    of_row: Array  # by known row, best first: its value's place

    def membership(self) -> Array:
        """From 0 to 1: the share of the exemplars that are no more typical than each value."""
        typical = np.sort(self.likeness[self.exemplars])
        return typical.searchsorted(self.likeness, "right") / len(typical)


def expanded(domain: Domain, known: Array, exemplars: Array, vectors: Vectors) -> Candidates:
    """`known` is a column of the best rows, and `exemplars` are some of those rows."""
    examples = distinct(known[exemplars])
    example_vectors = vectors.of(domain.identities(examples))[0]
    centre = unit(example_vectors.mean(axis=0))
    if isinstance(domain, ListDomain):
        listed = np.arange(domain.size)
        pool = _nearest(listed, vectors.of(domain.identities(listed))[0] @ centre, _MOST_LISTED)
    else:
        catalogue, entities = domain.snapshot.catalogue, vectors.entities
        is_alike = (entities >= 0) & np.isin(catalogue.kinds[entities], catalogue.kinds[examples])
        pool = _nearest(entities[is_alike], (vectors.matrix @ centre)[is_alike], _NEIGHBOURS)
        pool = pool[domain.find(catalogue.names(pool)) >= 0]
    values = distinct(np.concatenate([known, pool]))
    own_vectors, places = vectors.of(domain.identities(values))[0], find(values, examples)
    cosines = own_vectors @ example_vectors.T
    cosines[places, np.arange(len(places))] = -1
    nearest = min(_NEAREST_EXEMPLARS, max(len(places) - 1, 1))
    likeness = np.sort(cosines, axis=1)[:, -nearest:].mean(axis=1)
    return Candidates(domain, values, own_vectors, likeness, places, find(values, known))


def _nearest(values: Array, closeness: Array, most: int) -> Array:
    return values[closeness.argpartition(-most)[-most:]] if len(values) > most else values
