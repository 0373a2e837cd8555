"""Where given tuples occur, and the queries that retrieve their documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from factloom.arrays import NONE, Array, joined, lookup, mixed
from factloom.index.snapshot import Snapshot
from factloom.learn.columns import only
from factloom.learn.engine import Keywords
from factloom.learn.occurrences import Occurrences, find_occurrences
from factloom.learn.relation import Names
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.mentions.kinds import PRONOUN

_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")


def keywords_of(names: Names) -> Keywords:
    """The paper's e1 + e2. Text does not repeat a page title's qualifier, as in Dune (novel)."""
    return tuple(_QUALIFIER.sub("", name) for name in names)


def names_of(domains: Sequence[Domain], tuples: Array) -> list[Names]:
    return list(zip(*(d.names(own) for d, own in zip(domains, tuples.T, strict=True)), strict=True))


def distinct_rows(*tuples: Array) -> Array:
    return np.unique(np.concatenate(tuples), axis=0)


def places_in(tuples: Array, wanted: Array) -> Array:
    """The place of each wanted tuple, or -1."""
    known, asked = (reduce(mixed, rows.T, np.zeros(len(rows))) for rows in (tuples, wanted))
    order = known.argsort()
    return lookup(known[order], order, asked, -1)


def written_occurrences(
    snapshot: Snapshot, ranges: Sequence[Range], scope: Scope
) -> list[Occurrences]:
    """As in the paper, every name is written out: no pronoun or page title stands in for one."""
    everywhere = find_occurrences(snapshot, ranges, scope, with_misread=True)
    found = (each for each in everywhere if each.arrangement.about is None)
    return [each.take((each.demands != PRONOUN).all(axis=1)) for each in found]


@dataclass(frozen=True)
class Sample:
    """Some tuples, and their occurrences, which are numbered through `found`."""

    tuples: Array
    found: list[Occurrences]
    tuple_of_occurrence: Array

    @classmethod
    def of(cls, domains: Sequence[Domain], tuples: Array, scope: Scope) -> Sample:
        if not len(tuples):
            return cls(tuples, [], NONE)
        ranges = [only(domain, own) for domain, own in zip(domains, tuples.T, strict=True)]
        return cls.among(written_occurrences(domains[0].snapshot, ranges, scope), tuples)

    @classmethod
    def among(cls, occurrences: Sequence[Occurrences], tuples: Array) -> Sample:
        places = [places_in(tuples, each.values) for each in occurrences]
        found = [each.take(own >= 0) for each, own in zip(occurrences, places, strict=True)]
        return cls(tuples, [f for f in found if len(f)], joined([own[own >= 0] for own in places]))

    @property
    def document_ids(self) -> Array:
        """By occurrence."""
        return joined(
            [o.segment.document_ids[o.segment.sentence_documents[o.sentences]] for o in self.found]
        )
