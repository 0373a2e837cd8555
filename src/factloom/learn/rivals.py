"""The tuples that count against a pattern, once some rows are trusted."""

import numpy as np

from factloom.arrays import Array, mixed, numbered
from factloom.learn.anchors import Shape
from factloom.learn.candidates import Candidates

_REJECTED = 3.0  # the weight of a row that the user rejects, against a rival that is only inferred
_SURELY_ANCHORED = 0.5


class Rivals:
    def __init__(self, candidates: Candidates, decisions: Array, shape: Shape) -> None:
        key, tuples = shape.key, candidates.tuple_of_occurrence
        self._candidates, self._decisions, self._keys = candidates, decisions, candidates.keys[key]
        lists = candidates.each(lambda occurrences: occurrences.lists)
        is_anchored = shape.anchored > _SURELY_ANCHORED
        self._anchored = tuples[is_anchored]
        self._anchored_lists, _ = numbered(mixed(lists[is_anchored], self._keys[self._anchored]))
        self._readings: tuple[Array, Array] | None = None
        # Where keys are listed, a sentence is rarely misread.
        if not candidates.columns[key].is_listed:
            others = np.delete(candidates.tuples, key, axis=1)[tuples, 0]
            # Pages written from one template share sentences, and each means its own subject.
            documents = candidates.each(
                lambda o: o.segment.document_ids[o.segment.sentence_documents[o.sentences]]
            )
            places = mixed(documents, candidates.sentence_of_occurrence)
            self._readings = numbered(mixed(places, others))[0], numbered(lists)[0]

    def of(self, trusted: Array) -> Array:
        """By tuple: its weight as a rival.

        A rival gives a trusted key another value, as (Canada, Toronto) does. Or it is a trusted
        row backwards. Or it misreads a trusted row's own sentence, giving its value to another
        key that is not in its list. But a value listed with a trusted one, beside the seeds' key
        word, is none: `stars A, B and C`.
        """
        tuples = self._candidates.tuple_of_occurrence
        is_rival = np.bincount(self._keys, trusted)[self._keys] > 0
        is_rival |= np.append(trusted, False)[self._candidates.mirrors]
        if self._readings:
            is_read, is_in_list = (np.bincount(g, trusted[tuples])[g] > 0 for g in self._readings)
            is_rival[tuples[is_read & ~is_in_list]] = True
        has_trusted = np.bincount(self._anchored_lists, trusted[self._anchored]) > 0
        is_rival[self._anchored[has_trusted[self._anchored_lists]]] = False
        # A row may be rejected for a name of the wrong type, which is no fault of its patterns.
        membership = self._candidates.membership
        weights = np.where(self._decisions < 0, _REJECTED * membership, is_rival) * membership
        return weights * ~trusted
