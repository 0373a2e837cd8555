"""Which mentions reached their entity by a guess: plain text that is not the entity's own name."""

import numpy as np

from factloom.arrays import Array, distinct
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.mentions import kinds

_UNKNOWN, _SURE, _GUESSED, _SURE_AS_OPENER = range(4)


def is_guessed(snapshot: Snapshot, segment: Segment, spans: Array) -> Array:
    """An unlinked "Juneau" goes to whichever Juneau the corpus links most, perhaps the wrong one.

    And on the page "Dune (film)", a "Dune" within a sentence may well be the novel.
    Keys are judged as queries meet them, since judging all would slow every first query.
    """
    tables = snapshot.cached(
        "guesses", lambda: {s: np.zeros(len(s.key_kinds), np.uint8) for s in snapshot.segments}
    )
    keys = segment.mention_keys.take(spans)
    verdicts = tables[segment].take(keys)
    if np.count_nonzero(verdicts) < len(keys):
        new = distinct(keys[verdicts == _UNKNOWN])
        is_plain = np.isin(segment.key_kinds[new], (kinds.NAME, kinds.OPENER))
        is_subject = np.isin(segment.key_kinds[new], (kinds.PAGE, kinds.TITLE))
        written = segment.arrays["string.name_hashes"][segment.arrays["key.surfaces"][new]]
        differs = written != snapshot.catalogue.name_hashes(segment.entity_of_key[new])
        tables[segment][new] = np.select(
            [differs & is_plain, differs & is_subject], [_GUESSED, _SURE_AS_OPENER], _SURE
        )
        verdicts = tables[segment][keys]
    guessed, subjects = verdicts == _GUESSED, (verdicts == _SURE_AS_OPENER).nonzero()[0]
    if len(subjects):
        guessed[subjects] = segment.words[segment.mentions.starts[spans[subjects]] - 1] != 0
    return guessed
