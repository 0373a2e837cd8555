"""The paper's rule for evaluation (section 6.1): pages that list the answers are set aside."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array
from factloom.learn.columns import known_tuples
from factloom.learn.dual.tuples import Sample, distinct_rows
from factloom.learn.relation import Names
from factloom.match.domains import Domain
from factloom.match.scope import Scope

_LIST_SHARE = 0.1


def list_pages(domains: Sequence[Domain], truth: Sequence[Names]) -> Array:
    """The ids of the documents that hold more than a tenth of all the true tuples."""
    sample = Sample.of(domains, distinct_rows(known_tuples(domains, truth)), Scope())
    pairs = np.unique(np.stack([sample.document_ids, sample.tuple_of_occurrence], axis=1), axis=0)
    ids, held = np.unique(pairs[:, 0], return_counts=True)
    return ids[held > _LIST_SHARE * len(truth)]
