"""The context graph: which tuples occur with which patterns, and where."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from factloom.arrays import NONE, Array, Groups, Ragged, joined, offsets_of, run_starts
from factloom.learn.occurrences import Occurrences
from factloom.learn.templates import (
    HAS_CONTENT,
    HAS_CUE,
    IS_EXACT,
    IS_TIGHT,
    MARKS_AT,
    Instantiator,
)
from factloom.mentions.kinds import PRONOUN
from factloom.syntax.tree import Pattern, Variable

_WORDINGS_READ = 100  # occurrences


class Edges(NamedTuple):
    """Each distinct pair of a pattern and a tuple, sorted by pattern."""

    patterns: Array
    tuples: Array
    weights: Array  # w(t, p): how often they occur together, copies included


class ContextGraph:
    """Occurrences are numbered through `found`. A context is a pattern at an occurrence."""

    def __init__(
        self,
        found: Sequence[Occurrences],
        tuple_of_occurrence: Array,
        is_used: Array | None = None,
        lone_tuples: Array | None = None,
        cues: Array = NONE,
    ) -> None:
        """A pattern that fits one tuple alone tells nothing of any other, and is left out.

        `is_used` picks occurrences. `lone_tuples` keep even the patterns that fit only them.
        """
        self._found, self._offsets = found, offsets_of([len(each) for each in found])
        self._tuple_of_occurrence, self._cues = tuple_of_occurrence, cues
        # With occurrences ranked by tuple, one sort groups contexts by pattern and then by tuple.
        by_rank = Groups.of(tuple_of_occurrence).values.astype(np.int32)
        ranks = np.argsort(by_rank)
        self._bits = bits = len(ranks).bit_length()
        parts = []
        for occurrences, offset in zip(found, self._offsets, strict=False):
            own = ranks[offset : offset + len(occurrences)]
            if is_used is not None:
                chosen = is_used[offset : offset + len(occurrences)]
                occurrences, own = occurrences.take(chosen), own[chosen]
            contexts = Instantiator(occurrences, cues).contexts()
            parts += [digests >> bits << bits | own[fitted] for _, fitted, digests in contexts]
        contexts_by_pattern = joined(parts)
        contexts_by_pattern.sort()
        self._group(contexts_by_pattern[run_starts(contexts_by_pattern)], by_rank, lone_tuples)

    def _group(self, contexts: Array, by_rank: Array, lone_tuples: Array | None) -> None:
        opens = run_starts(contexts >> self._bits).nonzero()[0]
        lengths = np.diff(opens, append=len(contexts))
        occurrences = by_rank[contexts & ((1 << self._bits) - 1)]
        first, last = (
            self._tuple_of_occurrence[occurrences[at]] for at in (opens, opens + lengths - 1)
        )
        is_kept = first != last
        if lone_tuples is not None:
            is_kept |= np.isin(first, lone_tuples)
        self._digests = contexts[opens[is_kept]] >> self._bits
        self.occurrences_of = Ragged(
            offsets_of(lengths[is_kept]), occurrences[is_kept.repeat(lengths)]
        )

    @property
    def pattern_count(self) -> int:
        return len(self.occurrences_of)

    @property
    def has_content(self) -> Array:
        """By pattern: whether it has a word other than function words, numbers and punctuation."""
        return self._marked(HAS_CONTENT)

    @property
    def has_cue(self) -> Array:
        return self._marked(HAS_CUE)

    @property
    def is_telling(self) -> Array:
        """By pattern: whether it has a content word, or spells out all that lies between values."""
        return self._marked(HAS_CONTENT | IS_EXACT)

    @property
    def is_tight(self) -> Array:
        """By pattern: whether each value in the text has one of its words right beside it."""
        return self._marked(IS_TIGHT)

    @property
    def is_exact(self) -> Array:
        return self._marked(IS_EXACT)

    @cached_property
    def takes_subject(self) -> Array:
        """By pattern: whether it has ABOUT."""
        examples = self.occurrences_of.values[self.occurrences_of.offsets[:-1]]
        has_about = np.array([each.arrangement.about is not None for each in self._found], bool)
        return has_about[self._offsets.searchsorted(examples, "right") - 1]

    def _marked(self, marks: int) -> Array:
        return self._digests >> (MARKS_AT - self._bits) & marks != 0

    def mean_by_pattern(self, by_occurrence: Array) -> Array:
        contexts = self.occurrences_of
        if not len(contexts):
            return np.zeros(0)
        return (
            np.add.reduceat(by_occurrence[contexts.values], contexts.offsets[:-1], dtype=float)
            / contexts.lengths()
        )

    @cached_property
    def edges(self) -> Edges:
        tuples = self._tuple_of_occurrence[self.occurrences_of.values]
        opens = run_starts(tuples)
        opens[self.occurrences_of.offsets[:-1]] = True
        firsts = opens.nonzero()[0]
        patterns = np.arange(self.pattern_count).repeat(self.occurrences_of.lengths())
        return Edges(patterns[firsts], tuples[firsts], np.diff(firsts, append=len(tuples)))

    @cached_property
    def extents(self) -> Array:
        """By pattern: how many tuples it finds."""
        return np.bincount(self.edges.patterns, minlength=self.pattern_count)

    def count_among(self, tuples: Array) -> Array:
        """By pattern: how many of these tuples it finds."""
        is_chosen = np.isin(self.edges.tuples, tuples)
        return np.bincount(self.edges.patterns[is_chosen], minlength=self.pattern_count)

    def patterns(self, numbers: Array, variables: Sequence[Variable]) -> list[Pattern]:
        """The trees of these patterns. A variable binds pronouns if any of its contexts has one."""
        examples = self.occurrences_of.values[self.occurrences_of.offsets[numbers]]
        return self._trees(numbers, examples, variables)

    def wordings(self, number: int, variables: Sequence[Variable]) -> dict[Pattern, float]:
        """The trees of a pattern that has several, each with its share, the commonest first."""
        own = self.occurrences_of[number]
        examples = own[:: len(own) // _WORDINGS_READ + 1]
        counts = Counter(self._trees(np.full(len(examples), number), examples, variables))
        return {tree: count / len(examples) for tree, count in counts.most_common()}

    def _trees(
        self, numbers: Array, examples: Array, variables: Sequence[Variable]
    ) -> list[Pattern]:
        trees: dict[int, Pattern] = {}
        with_pronouns = cache(partial(self._with_pronouns, variables=variables))
        homes = self._offsets.searchsorted(examples, "right") - 1
        for home in np.unique(homes).tolist():
            own = (homes == home).nonzero()[0]
            sample = Instantiator(
                self._found[home].take(examples[own] - self._offsets[home]), self._cues
            )
            wanted = self._digests[numbers[own]]
            for template, fitted, digests in sample.contexts():
                for place in fitted[digests >> self._bits == wanted[fitted]].tolist():
                    if own[place] not in trees:
                        marked = with_pronouns(int(numbers[own[place]]))
                        trees[own[place]] = sample.pattern(template, place, marked)
        return [trees[place] for place in range(len(numbers))]

    def _with_pronouns(self, pattern: int, variables: Sequence[Variable]) -> list[Variable]:
        columns = np.bitwise_or.reduce(self._pronoun_columns[self.occurrences_of[pattern]])
        return [Variable(v.name, v.type, bool(columns >> n & 1)) for n, v in enumerate(variables)]

    @cached_property
    def _pronoun_columns(self) -> Array:
        """By occurrence: one bit for each column that a pronoun stands for."""
        return joined(
            [(o.demands == PRONOUN) @ (1 << np.array(o.arrangement.in_text)) for o in self._found]
        )
