"""Parts of a table: the rows with given names, or any rows in a given order."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from factloom.arrays import Array
from factloom.results.rows import Findings, Rows


def row_numbers(findings: Findings, rows: Sequence[Sequence[str]]) -> Array:
    """The place among the findings of each row of names, or -1. Any spelling of a name serves."""
    numbers = np.full(len(rows), -1)
    fitting = [place for place, row in enumerate(rows) if len(row) == len(findings.domains)]
    if not fitting:
        return numbers
    wanted = [
        domain.find([rows[place][column] for place in fitting]).tolist()
        for column, domain in enumerate(findings.domains.values())
    ]
    columns = [findings.values[variable] for variable in findings.domains]
    near = np.isin(columns[0], wanted[0]).nonzero()[0]
    near_values = zip(*(column[near].tolist() for column in columns), strict=True)
    number_of = dict(zip(near_values, near.tolist(), strict=True))
    numbers[fitting] = [number_of.get(values, -1) for values in zip(*wanted, strict=True)]
    return numbers


def picked(rows: Rows, numbers: Array, evidence: int | None = None) -> Rows:
    """A table of just these findings, in this order. A number of -1 is passed over."""
    part = copy(rows)
    part.order, part._last_page = numbers[numbers >= 0], None
    part.total, part.evidence_limit = len(part.order), evidence or rows.evidence_limit
    return part
