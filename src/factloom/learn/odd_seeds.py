"""Refuses seeds that have nothing in common, and points out one that is unlike the others."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from factloom.arrays import Array, distinct
from factloom.errors import LearningError
from factloom.index.snapshot import Snapshot
from factloom.learn.columns import column_domains, find_rows
from factloom.learn.contrast import Contrast, Judgement
from factloom.learn.long_forms import is_stated
from factloom.learn.relation import DEFAULT_CUTOFF, LEAST_PRECISION, Names, RelationModel

_ODD_SHARE = 0.5  # of the score that a typical seed would have on its own merits
_ATTESTED = 3  # sentences with the key word; a seed with so many only has strong rivals
_FEW_SEEDS = 10  # among more, a wrong one does no harm
_ENOUGH_SEEDS, _OUTVOTED = 3, 4  # the second is times the seed's sentences
_ONE_VALUE = 0.85  # of uniqueness
_WELL_LED, _OUTLED = 0.6, 1.6  # a share of the leading patterns, and times the seed's share


def without_unstated(snapshot: Snapshot, draft: RelationModel, notes: list[str]) -> RelationModel:
    """Among a few seeds, one that the text never states may be wrong, and would sway the types."""
    if not _ENOUGH_SEEDS < len(draft.seeds) <= _FEW_SEEDS:
        return draft
    domains = column_domains(snapshot, draft)
    is_known = [min(row) >= 0 for row in find_rows(domains, draft.seeds).tolist()]
    unstated = [row for row in compress(draft.seeds, is_known) if not is_stated(domains, row)]
    if sum(is_known) - len(unstated) < _ENOUGH_SEEDS:
        return draft
    notes += (_not_stated(" | ".join(row)) for row in unstated)
    return replace(draft, seeds=tuple(row for row in draft.seeds if row not in unstated))


def _not_stated(shown: str) -> str:
    return f"The seed {shown} is not stated: no sentence holds its names together."


def contradicted(contrast: Contrast, judgement: Judgement, rows: Array) -> Array:
    """The few seeds, if any, for whose key the text clearly gives another value."""
    seeds = contrast.candidates.numbers_of(rows)
    wrong = seeds[(_is_outled(contrast, judgement) | _is_outvoted(contrast, seeds))[seeds]]
    return wrong if 3 * len(wrong) < len(seeds) <= _FEW_SEEDS else wrong[:0]


def _is_outled(contrast: Contrast, judgement: Judgement) -> Array:
    """By tuple. A seed holds its rivals' scores down, but not how many leaders find them."""
    most = _most_of_its_key(contrast, judgement.led)
    is_outled = most >= np.maximum(_WELL_LED, _OUTLED * judgement.led)
    return is_outled & _has_one_value(contrast, judgement)


def _has_one_value(contrast: Contrast, judgement: Judgement) -> bool:
    return bool(judgement.scorer.uniqueness[contrast.shape.key] >= _ONE_VALUE)


def _most_of_its_key(contrast: Contrast, merits: Array) -> Array:
    keys, most = contrast.candidates.keys[contrast.shape.key], np.zeros(len(merits))
    np.maximum.at(most, keys, merits)
    return most[keys]


def _is_another_form(row: str, other: str) -> bool:
    """East Africa does not contradict Africa, nor cancer lung cancer."""
    words, others = set(row.casefold().split()), set(other.casefold().split())
    return words <= others or others <= words


def _is_outvoted(contrast: Contrast, seeds: Array) -> Array:
    """By tuple. The key word mostly goes with each seed, but for one, with another value."""
    votes = contrast.shape.votes * contrast.candidates.membership
    most, is_outvoted = _most_of_its_key(contrast, votes)[seeds], np.zeros(len(votes), bool)
    is_first = (votes[seeds] >= most) & (votes[seeds] >= _ATTESTED)
    if is_first.sum() >= max(len(seeds) - 1, _ENOUGH_SEEDS):
        is_outvoted[seeds] = most >= _OUTVOTED * np.maximum(votes[seeds], 1)
    return is_outvoted


def check_seeds(
    contrast: Contrast, judgement: Judgement, rows: Array, typed: Sequence[Names], notes: list[str]
) -> None:
    """A note spells a seed as it is in `typed`."""
    candidates, scores = contrast.candidates, contrast.unaided(judgement)
    seeds = distinct(candidates.numbers_of(rows))
    seeds = seeds[seeds >= 0]
    stated = seeds[candidates.sentence_counts[seeds] > 0]

    domains = [column.range.domain for column in candidates.columns]
    spelled = dict(zip(map(tuple, find_rows(domains, typed).tolist()), typed, strict=True))

    def shown(number: int) -> str:
        if names := spelled.get(tuple(candidates.tuples[number].tolist())):
            return " | ".join(names)
        values = candidates.tuples[number][:, None]
        return " | ".join(d.names(value)[0] for d, value in zip(domains, values, strict=True))

    keys, is_outled = candidates.keys[contrast.shape.key], _is_outled(contrast, judgement)
    is_beaten = is_outled | _is_outvoted(contrast, seeds)
    is_weak = scores < _ODD_SHARE * np.median(scores[stated] if len(stated) else 0)
    is_weak &= contrast.anchored_sentences < _ATTESTED
    for seed in seeds.tolist():
        merits = contrast.shape.votes * candidates.membership if is_beaten[seed] else scores
        merits = judgement.led if is_outled[seed] else merits
        best = int(np.argmax(merits * (keys == keys[seed])))
        is_rivalled = is_weak[seed] and scores[best] >= DEFAULT_CUTOFF
        own, other = shown(seed), shown(best)
        if seed not in stated:
            notes.append(_not_stated(own))
        elif is_beaten[seed] or (is_rivalled and _has_one_value(contrast, judgement)):
            if not _is_another_form(own, other):
                notes.append(f"The seed {own} is odd: the text points to {other}. Check it.")
        elif is_weak[seed]:
            notes.append(
                f"The seed {own} is not stated in the others' words, and taught little. Check it."
            )

    telling = contrast.statements(judgement.precision * contrast.graph.is_telling)
    is_found = np.isin(stated, telling.tuples[telling.precisions > LEAST_PRECISION])
    # With a list for each column, occurring together is itself a start.
    has_lists = all(column.is_listed for column in candidates.columns) and len(stated) > 1
    if not is_found.any() and not has_lists:
        problem = "The seeds share no pattern in this index, so there is nothing to learn from."
        remedy = "Give examples that the text states in like words, or more of them."
        raise LearningError(" ".join([problem, *notes, remedy]))
