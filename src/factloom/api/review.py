"""A relation's table under review: decisions show at once, with no new extraction."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from factloom.api.relation import Relation
from factloom.arrays import Array
from factloom.results.audit import Audit
from factloom.results.doubtful import worth_judging
from factloom.results.picking import picked, row_numbers
from factloom.results.rows import Rows

type Verdict = Literal["seed", "accepted", "rejected", "undecided"]
type Part = Literal["kept", "below", "decided", "all"]
_VERDICTS: tuple[Verdict, ...] = ("undecided", "seed", "accepted", "rejected")
_UNDECIDED, _SEED, _ACCEPTED, _REJECTED = range(4)


class Review:
    """`Review(relation)` after `learn`, or `Review(relation, index.extract(relation))`.

    The relation may hold decisions, and a cut-off, that are newer than the rows.
    """

    def __init__(self, relation: Relation, rows: Rows | None = None) -> None:
        self.relation, model = relation, relation.model
        self._findings = findings = (relation.rows if rows is None else rows).findings
        self._verdicts = np.zeros(len(findings.scores), np.int8)
        decisions = {_ACCEPTED: model.accepted, _SEED: model.seeds, _REJECTED: model.rejected}
        for verdict, decided in decisions.items():
            numbers = row_numbers(findings, decided)
            self._verdicts[numbers[numbers >= 0]] = verdict
        self._is_open = self._verdicts == _UNDECIDED
        is_kept = np.where(
            self._is_open, findings.scores >= model.cutoff, self._verdicts != _REJECTED
        )
        self._table = Rows(findings, is_kept, all=True)

    def rows(self, part: Part = "kept", containing: str = "") -> Rows:
        """Best first. `containing` is text that one of a row's names must hold."""
        numbers = self._table.order[self._marks(part)[self._table.order]]
        if text := containing.strip().casefold():
            names = self._findings.names(numbers)
            numbers = numbers[np.array([text in "\n".join(n).casefold() for n in names], bool)]
        return picked(self._table, numbers)

    def count(self, part: Part) -> int:
        return int(self._marks(part).sum())

    def named(self, rows: Sequence[Sequence[str]]) -> Rows:
        """Those of these rows that the table has."""
        return picked(self._table, row_numbers(self._findings, rows))

    def verdicts(self, rows: Rows) -> list[Verdict]:
        """For rows that this review gave."""
        return [_VERDICTS[code] for code in self._verdicts[rows.order].tolist()]

    def worth_judging(self, count: int = 10) -> Rows:
        """The undecided rows from which learning again would gain most."""
        key = self.relation.model.key
        return picked(self._table, worth_judging(self._findings, key, ~self._is_open, count))

    def histogram(self, bins: int) -> list[int]:
        """How many undecided rows have each score, in equal steps from 0 to 1."""
        return np.histogram(self._findings.scores[self._is_open], bins, (0, 1))[0].tolist()

    def audit(self, size: int = 30, seed: int | None = None) -> Audit:
        """Draws kept rows at random. Judge them, and pass the counts to `Audit.estimate`."""
        order = self._table.order
        population = order[(self._table.is_kept & self._is_open)[order]]
        sample = np.random.default_rng(seed).permutation(population)[:size]
        vouched = self.count("kept") - len(population)
        return Audit(self._findings.names(sample), len(population), vouched)

    def _marks(self, part: Part) -> Array:
        return {
            "kept": self._table.is_kept,
            "below": ~self._table.is_kept & self._is_open,
            "decided": ~self._is_open,
            "all": np.ones(len(self._is_open), bool),
        }[part]
