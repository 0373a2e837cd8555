"""Whether a proposed value is of its column's kind, by how the corpus speaks of it.

Vectors put a county beside its towns, and an actor beside directors. Profiles tell them apart.
"""

from collections.abc import Mapping

import numpy as np

from factloom.arrays import Array, distinct, find, joined
from factloom.index.snapshot import Snapshot
from factloom.models.profiles import Profiles, read_profiles
from factloom.query.candidates import Candidates
from factloom.query.joins import Table

_UNTYPICAL = 0.2  # the share of a column's own values that the test would turn away
_UNTYPICAL_ALONE = 0.6  # with one variable, where nothing else speaks for a row
_LEEWAY = 0.1  # for a column whose values are all alike
_PRIOR = 2  # holders that each feature is granted, in the proportions of all the values


def of_their_kind(snapshot: Snapshot, rows: Table, candidates: Mapping[str, Candidates]) -> Table:
    """A list vouches for its entries."""
    unlisted = {name: own for name, own in candidates.items() if own.domain.binds_stored_mentions}
    if not unlisted or not len(rows):
        return rows
    examples = {name: own.values[own.examples] for name, own in unlisted.items()}
    entities = distinct(joined([*examples.values(), *(rows.values[name] for name in unlisted)]))
    profiles, is_kept = read_profiles(snapshot, entities), np.ones(len(rows), bool)
    untypical = _UNTYPICAL if len(candidates) > 1 else _UNTYPICAL_ALONE
    for name, own in examples.items():
        is_example = np.isin(entities, own)
        typicality = _typicality(profiles, is_example)
        least = np.quantile(typicality[is_example], untypical) - _LEEWAY
        is_kept &= (is_example | (typicality >= least))[find(entities, rows.values[name])]
    return rows.take(is_kept.nonzero()[0])


def _typicality(profiles: Profiles, is_example: Array) -> Array:
    """By entity: the mean log of how much commoner its features are among the other examples."""
    is_own, share = is_example[profiles.rows], is_example.mean()
    holders = np.bincount(profiles.columns)[profiles.columns]
    examples = np.bincount(profiles.columns, is_own)[profiles.columns]
    lifts = np.log(((examples - is_own) / share + _PRIOR) / (holders - 1 + _PRIOR))
    # What only examples have, such as the query's own words, would set the bar too high.
    weights = profiles.weights * (holders > examples)
    sums, totals = (
        np.bincount(profiles.rows, w, len(is_example)) for w in (lifts * weights, weights)
    )
    return sums / (totals + _PRIOR)
