"""Folds many thousands of overlapping patterns into a short list that finds the same rows."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from factloom.arrays import NONE, Array, Ragged, distinct, offsets_of
from factloom.learn.graph import ContextGraph
from factloom.learn.occurrences import arrangements
from factloom.learn.relation import GUESSED_RECALL, LEAST_PRECISION, RankedPattern
from factloom.learn.templates import defining_forms
from factloom.syntax.tree import Gap, Pattern, Variable, Word
from factloom.text import lexicon as lx

_MOST_PATTERNS = 20  # of each family
_LEAST_GAIN, _LEAST_SHARE = 0.3, 0.0005  # in rows, and of all rows
_PLAINNESS = 0.01  # settles a tie in favour of the pattern that reads best
_NEAR_DUPLICATE = 0.98  # the share of their goals that two patterns have in common
_CONSIDERED = 20_000
_WITH_GUESSES = 2
_OTHER_FORMS = {"is": "are", "was": "were", "has": "have", "a": "an", "an": "a"}
_GUESS_SHARE = 0.9
_LEAST_RECALL = 2 * GUESSED_RECALL  # or it would be taken for a guess, or for the user's own


class Goals(NamedTuple):
    """What the patterns should find between them: tuples, or statements."""

    of_occurrence: Array
    worth: Array


def short_list(
    graph: ContextGraph,
    precision: Array,
    recall: Array,
    goals: Goals,
    variables: Sequence[Variable],
    list_patterns: Array = NONE,
) -> tuple[RankedPattern, ...]:
    """It ends in the patterns of mere co-occurrence, which rank what is left."""
    # Patterns within a sentence are chosen apart, since another corpus may have no subjects.
    families = [_select(graph, precision * (graph.takes_subject == side), goals) for side in (0, 1)]
    firsts = (family[:_WITH_GUESSES] for family in families)
    order = [*list_patterns, *chain(*firsts), *chain(*families)]
    chosen = np.array(list(dict.fromkeys(order)), np.int64)
    learned, guesses, trees = {}, [], graph.patterns(chosen, variables)
    for place, (number, tree) in enumerate(zip(chosen, trees, strict=True)):
        own = RankedPattern("", round(float(precision[number]), 3), lists=number in list_patterns)
        forms = defining_forms(tree)
        for wording, share in (graph.wordings(number, variables) if forms else {tree: 1}).items():
            found = max(round(float(recall[number] * share), 3), _LEAST_RECALL)
            learned[str(wording)] = replace(own, query=str(wording), recall=found)
        if place < len(list_patterns) + 2 * _WITH_GUESSES:
            guess = replace(own, precision=round(_GUESS_SHARE * own.precision, 3))
            guesses += [replace(guess, query=str(form)) for form in (*forms, *_other_forms(tree))]
    for guess in guesses:
        learned.setdefault(guess.query, replace(guess, recall=GUESSED_RECALL))
    for in_text, about in arrangements(len(variables)):
        elements = [element for column in in_text for element in (Gap(), variables[column])][1:]
        query = str(Pattern(tuple(elements), None if about is None else variables[about]))
        learned.setdefault(query, RankedPattern(query, LEAST_PRECISION))
    return tuple(learned.values())


def _other_forms(pattern: Pattern) -> Iterator[Pattern]:
    """Seeds say `is based in` and `area code`; other rows say `are based in`, `area codes`."""
    elements = pattern.elements
    for place, word in enumerate(elements):
        if isinstance(word, Word) and (word.term in _OTHER_FORMS or lx.is_content(word.term)):
            other = Word(_OTHER_FORMS.get(word.term, word.term + "s"))
            yield replace(pattern, elements=(*elements[:place], other, *elements[place + 1 :]))


def _select(graph: ContextGraph, precision: Array, goals: Goals) -> list[int]:
    """Greedily takes the pattern that most raises the best precision of what is worth finding.

    A near-duplicate of one already taken is folded into it.
    """
    useful, worth = precision.nonzero()[0], goals.worth
    owners, occurrences = graph.occurrences_of.gather(useful)
    pairs = distinct(useful[owners] << 32 | goals.of_occurrence[occurrences])
    patterns, found = pairs >> 32, pairs & 0xFFFFFFFF
    found_by = Ragged(offsets_of(np.bincount(patterns, minlength=graph.pattern_count)), found)
    # Squaring makes a precise pattern worth more than a loose one that covers a little more.
    merit = precision**2 * (
        1 + _PLAINNESS * (graph.has_content * 1 + graph.is_tight + graph.is_exact)
    )
    gains = merit * np.bincount(patterns, worth[found], graph.pattern_count)
    considered = np.argsort(-gains, kind="stable")[:_CONSIDERED]
    queue = [(-gains[p], p) for p in considered[gains[considered] > 0].tolist()]
    reached, least_gain = np.zeros(len(worth)), max(_LEAST_GAIN, _LEAST_SHARE * worth.sum())
    chosen: list[int] = []
    while queue and len(chosen) < _MOST_PATTERNS and (not chosen or -queue[0][0] >= least_gain):
        _, pattern = heapq.heappop(queue)
        own = found_by[pattern]
        gain = float(np.maximum(merit[pattern] - reached[own], 0) @ worth[own])
        if queue and gain < -queue[0][0] - 1e-9:  # gains only fall, so a stale one is a bound
            heapq.heappush(queue, (-gain, pattern))
        elif (gain >= least_gain or not chosen) and not any(
            _overlap(own, found_by[other]) > _NEAR_DUPLICATE for other in chosen
        ):
            reached[own] = np.maximum(reached[own], merit[pattern])
            chosen.append(pattern)
    return chosen


def _overlap(one: Array, other: Array) -> float:
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared / (len(one) + len(other) - shared)
