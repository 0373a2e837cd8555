"""Narrows a relation's rows to the user's own list of names for its first column."""

from dataclasses import replace

import numpy as np

from factloom.arrays import Array
from factloom.learn.relation import RelationModel
from factloom.match.lists import Entries
from factloom.results.rows import Findings

_COMPETING_SCORE = 0.1


def for_names(model: RelationModel, names: Entries) -> RelationModel:
    """The user's names are of the right type by definition, so they replace it."""
    first = replace(model.columns[0], entries=names, type="", learned=None, grows=False)
    return replace(model, columns=(first, *model.columns[1:]))


def is_competing(findings: Findings) -> Array:
    """By row: whether its value has a real claim on the name, kept or not."""
    return findings.scores >= _COMPETING_SCORE


def unanswered(findings: Findings, is_kept: Array) -> list[str]:
    name, domain = next(iter(findings.domains.items()))
    return domain.names(np.setdiff1d(np.arange(domain.size), findings.values[name][is_kept]))
