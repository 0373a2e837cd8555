"""Pushes down a row that says again what a better row says, under a longer or shorter name."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from factloom.arrays import Array
from factloom.query.scoring import Evaluation
from factloom.results.aliases import core, surname
from factloom.results.rows import best_first
from factloom.text.names import unqualified

_CHECKED = 1000  # of the best rows; names are compared one by one, which is slow
_REPEAT_SHARE = 0.5  # of its score, that a repeat keeps
_WORD = re.compile(r"\w+")


def with_repeats_lowered(found: Evaluation, scores: Array, checked: int) -> tuple[Array, int]:
    """The scores, and how many repeats there are among so many of the best rows."""
    if len(found.domains) < 2:
        return scores, 0
    columns = [found.table.values[name] for name in found.domains]
    best = best_first(scores, columns, min(checked, _CHECKED))
    listed, repeats = [column[best].tolist() for column in columns], set()
    for number, domain in enumerate(found.domains.values()):
        others = list(zip(*listed[:number], *listed[number + 1 :], strict=True))
        if not domain.binds_stored_mentions or len(set(others)) == len(others):
            continue  # a list's entries are all distinct
        counts, better = Counter(others), defaultdict[object, list[frozenset[str]]](list)
        places = [place for place, rest in enumerate(others) if counts[rest] > 1]
        for place, name in zip(places, domain.names(columns[number][best[places]]), strict=True):
            last, words = _parts(name)
            alike = better[others[place], last]
            if alike and any(words <= other or other <= words for other in alike):
                repeats.add(place)
            alike.append(words)
    if repeats:
        scores[best[list(repeats)]] *= _REPEAT_SHARE
    return scores, len(repeats)


@lru_cache(maxsize=4 * _CHECKED)
def _parts(name: str) -> tuple[str, frozenset[str]]:
    """Its last word, and all its words. Those of a qualifier keep two Springfields apart."""
    bare = unqualified(name)
    short = core(bare.split())
    words = _WORD.findall((short + name.removeprefix(bare)).replace(".", "").casefold())
    return surname(short).casefold(), frozenset(words)
