"""Which mentions reached their entity by a guess: plain text that is not the entity's own name."""

import numpy as np

from factloom.arrays import Array, distinct
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.mentions import kinds

_UNKNOWN, _SURE, _GUESSED = range(3)


def is_guessed(snapshot: Snapshot, segment: Segment, keys: Array) -> Array:
    """An unlinked "Juneau" goes to whichever Juneau the corpus links most, perhaps the wrong one.

    Keys are judged as queries meet them, since judging all would slow every first query.
    """
    tables = snapshot.cached(
        "guesses", lambda: {s: np.zeros(len(s.key_kinds), np.uint8) for s in snapshot.segments}
    )
    verdicts = tables[segment][keys]
    if not verdicts.all():
        new = distinct(keys[verdicts == _UNKNOWN])
        is_plain = np.isin(segment.key_kinds[new], (kinds.NAME, kinds.OPENER))
        written = segment.arrays["string.name_hashes"][segment.arrays["key.surfaces"][new]]
        differs = written != _name_hashes(snapshot, segment.entity_of_key[new])
        tables[segment][new] = np.where(is_plain & differs, _GUESSED, _SURE)
        verdicts = tables[segment][keys]
    return verdicts == _GUESSED


def _name_hashes(snapshot: Snapshot, entities: Array) -> Array:
    stored = snapshot.catalogue._arrays
    homes, places = stored["entity.segments"][entities], stored["entity.strings"][entities]
    hashes = np.zeros(len(entities), np.int64)
    for number, segment in enumerate(snapshot.segments):
        hashes[homes == number] = segment.arrays["string.name_hashes"][places[homes == number]]
    return hashes
