"""Example queries for a newcomer, made from the phrases that this index puts between names."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

import numpy as np

from factloom.api.index import Index
from factloom.errors import QueryError
from factloom.index.segment import Segment
from factloom.mentions import kinds
from factloom.syntax.tree import And, Element, Entity, Gap, Pattern, Query, Variable, Word
from factloom.text import lexicon as lx

_SHORTEST, _LONGEST = 2, 5  # words between two mentions
_PAIRS_READ = 30_000
_PHRASES = 8

Phrase = tuple[str, ...]
_X, _Y, _Z = map(Variable, "xyz")


class Starter(NamedTuple):
    query: str
    shows: str  # what it teaches of the language
    rows: int


def starters(index: Index) -> list[Starter]:
    """One query of each kind that has rows here."""
    return index.snapshot.cached("starters", lambda: list(_starters(index)))


def _starters(index: Index) -> Iterator[Starter]:
    before_name, before_year = _common_phrases(index)

    def first(shows: str, queries: Iterator[Query], count: int = 1) -> Iterator[Starter]:
        tried = (Starter(str(query), shows, _size(index, query)) for query in queries)
        return islice((starter for starter in tried if starter.rows), count)

    yield from first("Two names", (_pattern(_X, p, _Y) for p in before_name), 3)
    year = Variable("when", "year")
    yield from first("A typed variable", (_pattern(_X, p, year) for p in before_year))
    yield from first("A gap", (_with_gap(p) for p in reversed(before_name) if len(p) > 2))
    yield from first("One entity", (_about_one(index, p) for p in before_name))
    joins = (
        And((_pattern(_X, one, _Y), _pattern(_X, other, _Z)))
        for one, other in permutations(before_name, 2)
    )
    yield from first("A join", joins)


def _pattern(left: Element, phrase: Phrase, right: Element) -> Pattern:
    return Pattern((left, *map(Word, phrase), right))


def _with_gap(phrase: Phrase) -> Pattern:
    key = next(word for word in phrase if _has_content(word))
    return Pattern((_X, Gap(), Word(key), Gap(), _Y))


def _about_one(index: Index, phrase: Phrase) -> Pattern:
    rows = index.query(str(_pattern(_X, phrase, _Y)), limit=100)
    commonest = Counter(row.names[1] for row in rows).most_common(1)
    return _pattern(_X, phrase, Entity(commonest[0][0]) if commonest else _Y)


def _size(index: Index, query: Query) -> int:
    try:
        return index.query(str(query), limit=1).total
    except QueryError:  # too broad, or a name that brackets cannot hold
        return 0


def _has_content(word: str) -> bool:
    return word.isalpha() and len(word) > 2 and not lx.CLASSES_OF_TERM.get(word, 0) & lx.FUNCTION


def _common_phrases(index: Index) -> tuple[list[Phrase], list[Phrase]]:
    """The phrases that lead from a name to a name, and from a name to a year."""
    snapshot = index.snapshot
    pairs: dict[int, dict[Phrase, list[tuple[int, int]]]] = {kinds.NAME: {}, kinds.YEAR: {}}
    for segment in snapshot.segments:
        for left, phrase, right in _neighbours(segment, _PAIRS_READ // len(snapshot.segments) + 1):
            left_kind, right_kind = snapshot.catalogue.kinds[[left, right]].tolist()
            if left_kind == kinds.NAME and right_kind in pairs:
                pairs[right_kind].setdefault(phrase, []).append((left, right))
    return _varied(pairs[kinds.NAME]), _varied(pairs[kinds.YEAR])


def _neighbours(segment: Segment, most: int) -> Iterator[tuple[int, Phrase, int]]:
    """An even sample of consecutive mentions, with the few words between them."""
    entities = segment.entity_of_key[segment.mention_keys]
    starts, ends = segment.mentions.ends[:-1], segment.mentions.starts[1:]
    is_near = (ends - starts >= _SHORTEST) & (ends - starts <= _LONGEST)
    near = (is_near & (entities[:-1] >= 0) & (entities[1:] >= 0)).nonzero()[0]
    for mention in near[:: len(near) // most + 1].tolist():
        terms = segment.terms_at(np.arange(starts[mention], ends[mention]))
        if (segment.term_flags[terms] & lx.WORD).all():
            phrase = tuple(segment.term_strings[term] for term in terms.tolist())
            yield int(entities[mention]), phrase, int(entities[mention + 1])


def _varied(pairs: dict[Phrase, list[tuple[int, int]]]) -> list[Phrase]:
    """The phrases with the most names on both sides, no two of which share a telling word."""

    def variety(phrase: Phrase) -> int:
        return min(len(set(side)) for side in zip(*pairs[phrase], strict=True)) * len(phrase)

    chosen, used = [], set[str]()
    for phrase in sorted(pairs, key=lambda phrase: (-variety(phrase), phrase)):
        if (telling := set(filter(_has_content, phrase))) and not telling & used:
            chosen.append(phrase)
            used |= telling
    return chosen[:_PHRASES]
