"""Search patterns (Definition 1): sets of phrases, each of which a document must hold.

One is written as the WITH phrases that would narrow any query to its documents.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from factloom.arrays import Array, Ragged, joined, offsets_of
from factloom.errors import LearningError, QueryError
from factloom.index.snapshot import Snapshot
from factloom.learn.dual.tuples import Sample
from factloom.learn.engine import Keywords, PhraseCounts, Retrieved
from factloom.learn.graph import Edges
from factloom.learn.occurrences import WINDOW, Occurrences
from factloom.learn.relation import RankedPattern
from factloom.match.scope import Scope
from factloom.syntax.parser import parse
from factloom.syntax.tree import Pattern, Word, quoted
from factloom.text import lexicon as lx

# Sets of phrases are without number. These bound them to the best attested, alone and in pairs.
_MOST_PHRASES, _MOST_PAIRED = 1000, 60


def as_query(keywords: Keywords) -> str:
    return " ".join(f"WITH {quoted(tuple(map(Word, phrase.split())))}" for phrase in keywords)


def as_keywords(query: str) -> Keywords:
    try:
        pattern = parse(f'"$x" {query}')
    except QueryError:
        pattern = None
    if not isinstance(pattern, Pattern) or not pattern.within:
        raise LearningError(
            f'The search pattern {query} is malformed. Write it as: WITH "some words" WITH "more"'
        )
    return tuple(" ".join(word.term for word in phrase) for phrase in pattern.within)


def focused(patterns: Iterable[RankedPattern]) -> list[RankedPattern]:
    """Those of two words or more (section 5.3). A query's first piece is the word WITH."""
    return [pattern for pattern in patterns if len(pattern.query.split()) > 2]


def found_near(sample: Sample, seeds: Array, longest: int) -> list[Keywords]:
    """The search patterns that the seeds' sentences suggest (Figure 9, line 4)."""
    snippets_of: dict[str, set[tuple[int, int]]] = defaultdict(set)  # each is a seed and a sentence
    offsets = offsets_of([len(each) for each in sample.found])
    for found, offset in zip(sample.found, offsets, strict=False):
        owners = sample.tuple_of_occurrence[offset : offset + len(found)]
        for at in np.isin(owners, seeds).nonzero()[0].tolist():
            snippet = int(owners[at]), int(found.segment.sentence_hashes[found.sentences[at]])
            for phrase in _phrases(found, at, longest):
                snippets_of[phrase].add(snippet)

    def support(phrase: str) -> tuple[int, int, str]:
        return -len({seed for seed, _ in snippets_of[phrase]}), -len(snippets_of[phrase]), phrase

    phrases = sorted(snippets_of, key=support)[:_MOST_PHRASES]
    pairs = [
        (one, other)
        for one, other in combinations(phrases[:_MOST_PAIRED], 2)
        if snippets_of[one] & snippets_of[other] and not set(one.split()) & set(other.split())
    ]
    return [*((phrase,) for phrase in phrases), *pairs]


def _phrases(found: Occurrences, at: int, longest: int) -> Iterator[str]:
    """The n-grams around an occurrence that have a content word, and none of its names."""
    segment, sentence = found.segment, found.sentences[at]
    first = max(segment.sentences.starts[sentence], found.starts[at, 0] - WINDOW)
    stop = min(segment.sentences.ends[sentence], found.ends[at, -1] + WINDOW)
    terms = segment.terms_at(np.arange(first, stop))
    flags = segment.term_flags[terms]
    is_word = flags & (lx.WORD | lx.NUMBER) == lx.WORD  # search engines ignore punctuation
    for start, end in zip(found.starts[at] - first, found.ends[at] - first, strict=True):
        is_word[start:end] = False
    words = [segment.term_strings[term] for term in terms.tolist()]
    usable, has_content = is_word.tolist(), (flags & lx.FUNCTION == 0).tolist()
    for start in range(len(words)):
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            if not usable[end - 1]:
                break
            if any(has_content[start:end]):
                yield " ".join(words[start:end])


def search_edges(
    snapshot: Snapshot, patterns: Sequence[Keywords], tuples: Array, documents: Array, scope: Scope
) -> tuple[Edges, Array]:
    """G_s, from the tuple and the document of each occurrence: w(t,p) counts documents.

    Also gives each tuple once for every document of its own that matches no pattern.
    """
    phrases = [phrase for keywords in patterns for phrase in keywords]
    counts = PhraseCounts(snapshot, phrases, Retrieved.of(scope, [documents]))
    pairs = np.unique(np.stack([counts.ids.searchsorted(documents), tuples], axis=1), axis=0)
    tuples_of = Ragged(offsets_of(np.bincount(pairs[:, 0], minlength=len(counts.ids))), pairs[:, 1])
    is_matched, parts = np.zeros(len(counts.ids), bool), []
    for number, keywords in enumerate(patterns):
        is_matched[holding := counts.holding(keywords)] = True
        own, weights = np.unique(tuples_of.gather(holding)[1], return_counts=True)
        parts.append((np.full(len(own), number), own, weights))
    edges = Edges(*(joined([part[n] for part in parts]) for n in range(3)))
    return edges, pairs[~is_matched[pairs[:, 0]], 1]
