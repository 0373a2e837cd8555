"""Tells people from things, by the pronouns that stand for them."""

import numpy as np

from factloom.arrays import Array
from factloom.index.snapshot import Snapshot
from factloom.mentions import kinds
from factloom.text import lexicon as lx


def personhood(snapshot: Snapshot, entities: Array) -> Array:
    """By entity, of sorted ones: how much more often it is `he` or `she` than `it`."""
    lead = np.zeros(len(entities))
    for segment in snapshot.segments:
        keys = segment.keys_of(entities)
        owners, parts = segment.parts_of_key.gather(keys)
        is_pronoun = segment.part_cuts[parts] == kinds.PRONOUN
        owners, starts = owners[is_pronoun], segment.parts.starts[parts[is_pronoun]]
        votes = np.where(segment.flags_at(starts) & lx.PERSON_PRONOUN, 1, -1)
        places = entities.searchsorted(segment.entity_of_key[keys])[owners]
        lead += np.bincount(places, votes * segment.is_live_at(starts), len(entities))
    return lead
