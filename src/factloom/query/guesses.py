"""Doubts the mentions that reached their entity by a guess: plain text that is not its name."""

from dataclasses import dataclass

import numpy as np

from factloom.arrays import Array, distinct
from factloom.index.concordance import term_at
from factloom.index.layer import is_within, last_marked
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.kernels import Record, Records, kernel, member, prefetch, read
from factloom.match.collecting import each_run
from factloom.match.domains import Views
from factloom.match.hits import Matches
from factloom.match.steps import run_at
from factloom.mentions import kinds

_UNKNOWN, _SURE, _GUESSED, _SURE_AS_OPENER = range(4)
_LEFT_OF_A_GUESS = 0.3  # of its match's weight


@dataclass(frozen=True)
class _Verdicts(Record):
    of_key: Array


def doubt_guesses(matches: Matches, views: Views, line: int, weights: Array) -> None:
    """An unlinked "Juneau" goes to whichever Juneau the corpus links most, perhaps the wrong one.

    And on the page "Dune (film)", a "Dune" within a sentence may well be the novel.
    Keys are judged as queries meet them, since judging all would slow every first query.
    """
    snapshot = matches.snapshot
    verdicts = snapshot.cached(
        "guesses",
        lambda: Records([_Verdicts(np.zeros(len(s.keys), np.uint8)) for s in snapshot.segments]),
    )
    keys, doubt = np.empty(len(weights), np.int64), _doubt.sized(snapshot.positions)
    while doubt(views, verdicts, matches.table, matches.runs, line, keys, weights):
        for number, own in each_run(matches.runs):
            _judge(snapshot, snapshot.segments[number], keys[own], verdicts.members[number].of_key)


def _judge(snapshot: Snapshot, segment: Segment, keys: Array, verdicts: Array) -> None:
    keys = keys[keys >= 0]
    new = distinct(keys[verdicts[keys] == _UNKNOWN])
    kind, written = segment.keys.kinds[new], segment.keys.written_hashes(new)
    is_plain = (kind == kinds.NAME) | (kind == kinds.OPENER)
    is_subject = (kind == kinds.PAGE) | (kind == kinds.TITLE)
    differs = written != snapshot.catalogue.name_hashes(segment.entity_of_key[new])
    verdicts[new] = np.select(
        [differs & is_plain, differs & is_subject], [_GUESSED, _SURE_AS_OPENER], _SURE
    )


@kernel
def _doubt(
    views: Views,
    verdicts: Records[_Verdicts],
    table: Array,
    runs: Array,
    line: int,
    keys: Array,
    weights: Array,
) -> int:
    """Notes the key at each start. It weighs only if all are judged, and else counts the others."""
    unknown = 0
    for run in range(len(runs)):
        number, low, high = run_at(runs, run)
        mentions, of_key = member(views, number).mentions, member(verdicts, number).of_key
        for match in range(low, high):
            start = int(table[line, match])
            span = last_marked(mentions.layer.start_marks, start)
            keys[match] = (span + 1) * is_within(mentions.layer, start) - 1
            prefetch(mentions.keys, span)
        for match in range(low, high):
            keys[match] = read(mentions.keys, keys[match]) if keys[match] >= 0 else -1
            prefetch(of_key, keys[match])
        for key in keys[low:high]:
            unknown += key >= 0 and read(of_key, key) == _UNKNOWN
    for run in range(0 if unknown else len(runs)):
        number, low, high = run_at(runs, run)
        text, of_key = member(views, number).text, member(verdicts, number).of_key
        for match in range(low, high):
            verdict = of_key[keys[match]] if keys[match] >= 0 else _SURE
            if verdict == _GUESSED or (
                verdict == _SURE_AS_OPENER and term_at(text, int(table[line, match]) - 1)
            ):
                weights[match] *= _LEFT_OF_A_GUESS
    return unknown
