"""The answer to "why is this row here, or missing?", for queries and relations alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from factloom.arrays import Array, distinct, joined
from factloom.index.segment import Segment
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range, Slot
from factloom.results.evidence import Evidence


@dataclass(frozen=True)
class Explanation:
    found: bool  # whether the row is in the table, above the cut-off or not
    verdict: str  # one sentence: the row's standing, or the step that lost it
    reasons: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)  # for a missing row, the nearest

    def __str__(self) -> str:
        quotes = (f"  {each.sentence}  [{each.source}]" for each in self.evidence)
        heading = ["Sentences:" if self.found else "Nearest sentences:"] * bool(self.evidence)
        return "\n".join(
            [self.verdict, *(f"  {reason}" for reason in self.reasons), *heading, *quotes]
        )


def nearest_sentences(
    row: Sequence[tuple[Domain, int]], scope: Scope, most: int = 5
) -> list[Evidence]:
    """The shortest sentences that hold every value, where a document's subject counts as held."""
    snapshot, found = row[0][0].snapshot, {}
    for segment, base in zip(snapshot.segments, snapshot.bases, strict=False):
        holding = [_sentences_holding(segment, domain, value) for domain, value in row]
        sentences = distinct(joined(holding))
        documents = segment.sentence_documents[sentences]
        named = [np.isin(sentences, own) for own in holding]
        tests = [
            is_named | (domain.view(segment).subjects(documents) == value)
            for is_named, (domain, value) in zip(named, row, strict=True)
        ]
        admitted = scope.admits(snapshot, segment, sentences)
        is_near = reduce(np.logical_and, tests if admitted is None else [*tests, admitted])
        starts = segment.sentences.starts[sentences]
        lengths = segment.sentences.ends[sentences] - starts
        implied = len(row) - np.sum(named, axis=0)
        for place in is_near.nonzero()[0].tolist():
            key = implied[place], lengths[place], segment.sentence_hashes[sentences[place]]
            found[key] = int(base + starts[place])
    return [Evidence(snapshot, found[key]) for key in sorted(found)[:most]]


def _sentences_holding(segment: Segment, domain: Domain, value: int) -> Array:
    slot = Slot("", Range(domain, np.array([value])), cuts_allowed=255)
    return distinct(segment.sentences.last_up_to(slot.anywhere(segment).starts))
