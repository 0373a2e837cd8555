"""Doubts the mentions that reached their entity by a guess: plain text that is not its name."""

import numpy as np

from factloom.arrays import Array, distinct
from factloom.index.concordance import Concordance, term_at
from factloom.index.layer import is_within, last_marked
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.kernels import kernel, read
from factloom.match.domains import Bindable
from factloom.mentions import kinds

_UNKNOWN, _SURE, _GUESSED, _SURE_AS_OPENER = range(4)
_LEFT_OF_A_GUESS = 0.3  # of its match's weight


def doubt_guesses(
    snapshot: Snapshot,
    segment: Segment,
    mentions: Bindable,
    table: Array,
    line: int,
    weights: Array,
) -> None:
    """An unlinked "Juneau" goes to whichever Juneau the corpus links most, perhaps the wrong one.

    And on the page "Dune (film)", a "Dune" within a sentence may well be the novel.
    Keys are judged as queries meet them, since judging all would slow every first query.
    """
    verdicts = snapshot.cached(
        "guesses", lambda: {s: np.zeros(len(s.keys), np.uint8) for s in snapshot.segments}
    )[segment]
    keys, doubt = np.empty(len(weights), np.int64), _doubt.sized(len(segment.words))
    while doubt(segment.concordance, mentions, verdicts, table, line, keys, weights):
        new = distinct(keys[(keys >= 0) & (verdicts[keys] == _UNKNOWN)])
        is_plain = np.isin(segment.keys.kinds[new], (kinds.NAME, kinds.OPENER))
        is_subject = np.isin(segment.keys.kinds[new], (kinds.PAGE, kinds.TITLE))
        written = segment.keys.written_hashes(new)
        differs = written != snapshot.catalogue.name_hashes(segment.entity_of_key[new])
        verdicts[new] = np.select(
            [differs & is_plain, differs & is_subject], [_GUESSED, _SURE_AS_OPENER], _SURE
        )


@kernel
def _doubt(
    text: Concordance,
    mentions: Bindable,
    verdicts: Array,
    table: Array,
    line: int,
    keys: Array,
    weights: Array,
) -> int:
    """Notes the key at each start. It weighs only if all are judged, and else counts the others."""
    layer, unknown = mentions.layer, 0
    for match in range(len(keys)):
        start = int(table[line, match])
        key = read(mentions.keys, max(last_marked(layer.start_marks, start), 0))
        keys[match] = key if is_within(layer, start) else -1
    for key in keys:
        unknown += (key >= 0) & (read(verdicts, max(key, 0)) == _UNKNOWN)
    for match in range(0 if unknown else len(keys)):
        verdict = verdicts[keys[match]] if keys[match] >= 0 else _SURE
        if verdict == _GUESSED or (
            verdict == _SURE_AS_OPENER and term_at(text, int(table[line, match]) - 1)
        ):
            weights[match] *= _LEFT_OF_A_GUESS
    return unknown
