"""A user types General Brinex, and the text means General Brinex Corp by it."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from factloom.arrays import joined
from factloom.index.snapshot import Snapshot
from factloom.learn.columns import find_rows
from factloom.learn.relation import Names
from factloom.match.domains import Domain
from factloom.match.phrases import Phrases
from factloom.match.scope import Scope
from factloom.results.explanation import nearest_sentences

_MOST_FORMS = 2  # of a name


def is_stated(domains: Sequence[Domain], row: Names) -> bool:
    [values] = find_rows(domains, [row]).tolist()
    return min(values) >= 0 and bool(
        nearest_sentences(list(zip(domains, values, strict=True)), Scope(), 1)
    )


def stated_form(domains: Sequence[Domain], row: Names) -> Names | None:
    """The row, or else what the text means by its names, if that is stated."""
    if is_stated(domains, row):
        return row
    forms = ([name, *_meanings(domains[0].snapshot, name)] for name in row)
    return next(
        (form for form in product(*forms) if form != row and is_stated(domains, form)), None
    )


def _meanings(snapshot: Snapshot, name: str) -> list[str]:
    """The other entities that whole mentions in these words stand for, commonest first."""
    phrase, meant = Phrases([name]), []
    for segment in snapshot.segments:
        hits = phrase.find(segment)
        places, spans = segment.mentions.starting_at(hits.starts)
        spans = spans[segment.mentions.ends[spans] == hits.ends[places]]
        meant.append(segment.entity_of_key[segment.mention_keys[spans]])
    entities, counts = np.unique(joined(meant), return_counts=True)
    entities = entities[np.argsort(-counts, kind="stable")]
    entities = entities[(entities >= 0) & (entities != snapshot.catalogue.find([name])[0])]
    return snapshot.catalogue.names(entities[:_MOST_FORMS])
