"""The first step of inference: each variable's values, widened with others of their kind."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from factloom.arrays import Array, Groups, distinct, find
from factloom.match.domains import Domain, any_entity
from factloom.match.lists import ListDomain
from factloom.models.vectors import Vectors, unit

_NEIGHBOURS = 2400  # new values, for a variable with no list
_MOST_LISTED = 10_000
_MOST_EXAMPLES, _NEAREST_EXAMPLES = 200, 3
_CENTRES, _CENTRING_STEPS = 8, 5


@dataclass(frozen=True)
class Candidates:
    domain: Domain
    values: Array  # sorted; the other arrays are indexed by places in this one
    vectors: Array  # zero where a value has none
    likeness: Array  # mean cosine with the nearest examples, other than itself
    examples: Array  # the places of the best rows' values
    of_row: Array  # by known row, best first: its value's place

    @cached_property
    def place_of_value(self) -> Array:
        """-1 for a value that is no candidate, and for the value -1."""
        places = np.full(self.domain.size + 1, -1, np.int32)
        places[self.values] = np.arange(len(self.values))
        return places

    def membership(self) -> Array:
        """From 0 to 1: the share of the examples that are no more typical than each value."""
        typical = np.sort(self.likeness[self.examples])
        return typical.searchsorted(self.likeness, "right") / len(typical)


def expanded(domain: Domain, known: Array, vectors: Vectors) -> Candidates:
    """`known` is a column of the found rows, best first. Some of its values have vectors."""
    firsts = known[np.sort(Groups.of(known).first_items())]
    examples = firsts[vectors.of(domain.identities(firsts))[1]][:_MOST_EXAMPLES]
    example_vectors = vectors.of(domain.identities(examples))[0]
    if isinstance(domain, ListDomain):
        listed = np.arange(domain.size)
        closeness = vectors.of(domain.identities(listed))[0] @ example_vectors.mean(axis=0)
        pool = _nearest(listed, closeness, _MOST_LISTED)
    else:
        pool = _neighbours(domain, examples, _centres(example_vectors), vectors)
    values = distinct(np.concatenate([known, pool]))
    own_vectors, places = vectors.of(domain.identities(values))[0], find(values, examples)
    cosines = own_vectors @ example_vectors.T
    cosines[places, np.arange(len(places))] = -1
    nearest = min(_NEAREST_EXAMPLES, max(len(places) - 1, 1))
    likeness = np.sort(cosines, axis=1)[:, -nearest:].mean(axis=1)
    return Candidates(domain, values, own_vectors, likeness, places, find(values, known))


def _centres(examples: Array) -> Array:
    """A column may mix kinds, as of countries and provinces, and their mean is like neither."""
    centres = examples[:: -(-len(examples) // _CENTRES)]
    for _ in range(_CENTRING_STEPS):  # of spherical k-means
        nearest = (examples @ centres.T).argmax(axis=1)
        centres = unit(np.stack([examples[nearest == n].sum(axis=0) for n in distinct(nearest)]))
    return centres


def _neighbours(domain: Domain, examples: Array, centres: Array, vectors: Vectors) -> Array:
    """Names beside names and dates beside dates, as far as the variable's type admits them."""
    catalogue, entities = domain.snapshot.catalogue, vectors.entities
    is_alike = (entities >= 0) & np.isin(catalogue.kinds[entities], catalogue.kinds[examples])
    entities, closeness = entities[is_alike], (vectors.matrix @ centres.T)[is_alike]
    near = [_nearest(entities, column, _NEIGHBOURS // len(centres)) for column in closeness.T]
    pool = distinct(np.concatenate(near))
    if domain is any_entity(domain.snapshot):
        return pool
    return pool[domain.find(catalogue.names(pool)) >= 0]


def _nearest(values: Array, closeness: Array, most: int) -> Array:
    return values[closeness.argpartition(-most)[-most:]] if len(values) > most else values
