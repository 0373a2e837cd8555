"""The tuples that occur together at all, and what is known of each before any pattern is read."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from factloom.arrays import Array, best_of_each, joined, lookup, mixed, numbered, packed, run_starts
from factloom.index.scans import map_here
from factloom.learn.columns import Values
from factloom.learn.occurrences import Occurrences
from factloom.mentions.kinds import CUT_RIGHT

_NEVER = np.iinfo(np.int64).max
_FEATURES_OF_A_COLUMN = (
    "share of {}",
    "on the page of {}",
    "first on the page of {}",
    "early on the page of {}",
)


def feature_names(variables: Sequence[str]) -> list[str]:
    by_column = (
        name.format(f"${variable}") for variable in variables for name in _FEATURES_OF_A_COLUMN
    )
    return ["sentences", *by_column]


class Candidates:
    """Tuples are numbered in the order of their values, and occurrences as in `found`."""

    def __init__(
        self, found: Sequence[Occurrences], columns: Sequence[Values], extra: Array
    ) -> None:
        """`extra` has a row of values for each tuple to include whether or not it occurs."""
        self.found, self.columns = found, columns
        self.snapshot = columns[0].range.domain.snapshot
        self.tuples, numbers = _distinct_rows([extra, *(each.values for each in found)])
        self.extra, self.tuple_of_occurrence = numbers[: len(extra)], numbers[len(extra) :]
        self.sentence_of_occurrence = self.each(lambda o: o.segment.sentence_hashes[o.sentences])
        self.memberships = np.stack(
            [c.membership_of(v) for c, v in zip(columns, self.tuples.T, strict=True)]
        )
        self.membership = self.memberships.prod(axis=0)
        self.is_strict = np.array([column.is_strict for column in columns])

        # A statement is a tuple in one sentence, however often the sentence is copied.
        self.statement_of_occurrence, examples = numbered(
            mixed(self.tuple_of_occurrence, self.sentence_of_occurrence)
        )
        self.tuple_of_statement = self.tuple_of_occurrence[examples]
        self.sentence_of_statement = self.sentence_of_occurrence[examples]
        self.sentence_counts = np.bincount(self.tuple_of_statement, minlength=len(self))
        self._subject_columns = self.each(
            lambda o: np.full(
                len(o), -1 if o.arrangement.about is None else o.arrangement.about, np.int8
            )
        )
        self._depths = self.each(_depths)
        namesakes = self.each(_namesakes)
        self.keys = [self._keys(column, namesakes) for column in range(len(columns))]

    def __len__(self) -> int:
        return len(self.tuples)

    def each(self, read: Callable[[Occurrences], Array]) -> Array:
        """Something about every occurrence."""
        return joined(list(map_here(self.snapshot, read, self.found)))

    def numbers_of(self, values: Array) -> Array:
        """The number of each row of values, or -1."""
        keys = packed(list(np.concatenate([self.tuples, values]).T))
        return lookup(keys[: len(self)], np.arange(len(self)), keys[len(self) :], -1)

    def stand_as(self, tuples: Array) -> Array:
        """By occurrence: whether its values lean on the next word only where those of these do."""
        leaning = self.each(
            lambda o: (o.demands & CUT_RIGHT != 0) @ (1 << np.array(o.arrangement.in_text))
        )
        usual = np.bitwise_or.reduce(leaning[np.isin(self.tuple_of_occurrence, tuples)])
        return leaning & ~usual == 0

    @cached_property
    def mirrors(self) -> Array:
        """By tuple: the one with its first two values swapped, or -1."""
        first, second = (column.range.domain for column in self.columns[:2])
        if first is not second:
            return np.full(len(self), -1)
        return self.numbers_of(self.tuples[:, [1, 0, *range(2, len(self.columns))]])

    def _keys(self, column: int, namesakes: Array) -> Array:
        """Numbers each tuple's value in a column, telling Portland, Maine from Portland, Oregon.

        A tuple belongs to the namesake on whose page it is stated, else to the best known one.
        """
        values = self.tuples[:, column]
        on_page = (self._subject_columns == column).nonzero()[0]
        pages = namesakes[on_page]
        first = best_of_each(self.tuple_of_occurrence[on_page], -self._depths[on_page], pages)
        housed, pages = self.tuple_of_occurrence[on_page[first]], pages[first]
        main = best_of_each(values[housed], self.sentence_counts[housed], pages)
        homes = lookup(values[housed[main]], pages[main], values, 0)
        homes[housed] = pages
        return numbered(packed([values, numbered(homes)[0]]))[0]

    def features(self) -> Array:
        """By tuple, then as in `feature_names`: how strongly its values belong together."""
        counts = self.sentence_counts
        features = [np.log1p(counts)]
        for column, keys in enumerate(self.keys):
            totals = np.bincount(keys, counts * self.membership)[keys]
            on_page = (self._subject_columns == column).nonzero()[0]
            depths = np.full(len(self), _NEVER)
            np.minimum.at(depths, self.tuple_of_occurrence[on_page], self._depths[on_page])
            is_on_page = depths < _NEVER
            order = np.lexsort((depths, keys))
            weights = self.membership[order]
            ahead = weights.cumsum() - weights
            ranks = np.empty(len(self))
            ranks[order] = ahead - np.maximum.accumulate(ahead * run_starts(keys[order]))
            features += [
                np.log(np.minimum((counts + 0.1) / (totals + 1), 1)),
                is_on_page,
                is_on_page / (1 + ranks),
                is_on_page / np.sqrt(1 + (depths >> 32)),
            ]
        return np.stack(features, axis=1)


def _distinct_rows(parts: Sequence[Array]) -> tuple[Array, Array]:
    """In order, with the number of each row given."""
    columns = [
        np.concatenate([part[:, n] for part in parts], dtype=np.int32)
        for n in range(parts[0].shape[1])
    ]
    numbers, examples = numbered(packed(columns))
    return np.stack([column[examples] for column in columns], axis=1).astype(np.int64), numbers


def _depths(occurrences: Occurrences) -> Array:
    """How far into its document each is: sentences in the high half, then tokens."""
    segment, sentences = occurrences.segment, occurrences.sentences
    documents = segment.sentence_documents
    into_sentence = occurrences.starts[:, 0] - segment.sentences.starts[sentences]
    return (sentences - documents.searchsorted(documents[sentences])) << 32 | into_sentence


def _namesakes(occurrences: Occurrences) -> Array:
    """A hash of the page's title where that has a qualifier which its entity lacks; else 1."""
    segment = occurrences.segment
    keys = segment.subject_keys[segment.sentence_documents[occurrences.sentences]]
    titled = segment.keys.name_hashes[segment.keys.titles_of(keys)]
    return np.where(segment.keys.written_hashes(keys) != titled, titled, 1)
