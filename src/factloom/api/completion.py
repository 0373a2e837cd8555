"""Completes the start of a name from an index's entities."""

import unicodedata
from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from factloom.api.index import Index
from factloom.arrays import Array, distinct, joined
from factloom.index.catalogue import SORTED_BYTES, Catalogue

_PAGE = 200


class Completion(NamedTuple):
    name: str
    mentions: int


def complete(index: Index, prefix: str, limit: int = 8) -> list[Completion]:
    """The entity that `prefix` names in full, if any, and the commonest that start with it."""
    catalogue = index.snapshot.catalogue
    prefix = unicodedata.normalize("NFC", prefix).lstrip()
    if not prefix:
        return []
    cases = {prefix, prefix.title(), prefix.capitalize(), prefix.upper()}
    near = distinct(joined([_sorted_alike(catalogue, case) for case in cases]))
    near = near[np.argsort(-catalogue.counts[near], kind="stable")]
    found = [entity for entity in catalogue.find([prefix]).tolist() if entity >= 0]
    for first in range(0, len(near), _PAGE):
        page = near[first : first + _PAGE]
        for entity, name in zip(page.tolist(), catalogue.names(page), strict=True):
            if name.casefold().startswith(prefix.casefold()) and entity not in found:
                found.append(entity)
        if len(found) >= limit:
            break
    best = np.array(found[:limit], np.int64)
    best = best[np.argsort(-catalogue.counts[best], kind="stable")]
    return list(
        map(Completion, catalogue.names(best), catalogue.counts[best].tolist(), strict=True)
    )


def _sorted_alike(catalogue: Catalogue, prefix: str) -> Array:
    wanted, entities = _initials(prefix), range(len(catalogue))

    def initials(entity: int) -> bytes:
        return _initials(catalogue.names(np.array([entity]))[0])[: len(wanted)]

    first = bisect_left(entities, wanted, key=initials)
    return np.arange(first, bisect_right(entities, wanted, first, key=initials))


def _initials(name: str) -> bytes:
    return bytes(byte | 32 for byte in name.encode()[:SORTED_BYTES])
