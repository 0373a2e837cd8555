"""The table of results: ranked rows, each a mapping, with evidence read on demand."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, overload

import numpy as np

from factloom.arrays import NONE, Array
from factloom.index.damage import naming_damage
from factloom.index.snapshot import Snapshot
from factloom.match.domains import Domain
from factloom.results.evidence import Evidence
from factloom.results.support import EVIDENCE_KEPT, Picks, Support, pick_sentences

OWN_COLUMNS = ("score", "kept", "count", "inferred", "evidence", "source")
_ATTRIBUTES = [name.replace("evidence", "_sentence") for name in OWN_COLUMNS]  # of a row
_PAGE = 2000  # rows whose names and sentences are looked up together


@dataclass(frozen=True)
class Findings:
    """Scored assignments in no particular order, with what supports them."""

    snapshot: Snapshot
    domains: dict[str, Domain]  # by variable, in the order of the table's columns
    values: dict[str, Array]
    scores: Array
    supports: Sequence[Support]
    headers: Sequence[str] = ()  # the columns' names, where they differ from the variables'
    notes: list[str] = field(default_factory=list)  # for the user, beside the table
    # By inferred row: the found rows that are most like it.
    resembled: Mapping[int, Array] = field(default_factory=dict)
    left_out: int = 0  # further rows, known to be below the limit and so never scored

    def names(self, rows: Array) -> list[tuple[str, ...]]:
        columns = (domain.names(self.values[name][rows]) for name, domain in self.domains.items())
        return list(zip(*columns, strict=True))

    def best_first(self, chosen: Array, limit: int | None = None) -> Array:
        """Ties go by name, which is the order of a domain's values."""
        return best_first(self.scores, [self.values[name] for name in self.domains], limit, chosen)


def best_first(
    scores: Array, columns: Sequence[Array], limit: int | None, chosen: Array | None = None
) -> Array:
    """The rows, or the chosen ones, by falling score and then by their columns."""
    chosen = np.arange(len(scores)) if chosen is None else chosen
    scores = scores[chosen]
    if limit is not None and 0 < limit < len(chosen):
        contenders = (scores >= np.partition(scores, -limit)[-limit]).nonzero()[0]
        chosen, scores = chosen[contenders], scores[contenders]
    return chosen[np.lexsort((*(column[chosen] for column in reversed(columns)), -scores))[:limit]]


class Rows(Sequence["Row"]):
    """Best row first. `total` counts the rows before any limit; `notes` are for the user."""

    def __init__(
        self,
        findings: Findings,
        is_kept: Array,
        *,
        all: bool | Array = False,
        limit: int | None = None,
        evidence: int = EVIDENCE_KEPT,
    ) -> None:
        """`all` shows the rows that are not kept: every one, or those that it marks."""
        self.findings, self.is_kept, self.evidence_limit = findings, is_kept, max(evidence, 1)
        shown = (is_kept | all).nonzero()[0]
        self.total, self.order = len(shown) + findings.left_out, findings.best_first(shown, limit)
        self.below_cutoff = len(is_kept) - len(shown)
        self.notes = findings.notes
        self.value_columns = list(findings.headers or findings.domains)
        self._last_page: _Page | None = None

    @cached_property
    def own_columns(self) -> dict[str, str]:
        return {name: unused_name(name, self.value_columns) for name in OWN_COLUMNS}

    @cached_property
    def columns(self) -> list[str]:
        return [*self.value_columns, *self.own_columns.values()]

    def __len__(self) -> int:
        return len(self.order)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return list(self._rows(self.order[index]))
        first = range(len(self))[index] // _PAGE * _PAGE
        page = self._last_page
        if page is None or page.rows[0] != self.order[first]:
            page = self._last_page = _Page(self, self.order[first : first + _PAGE])
        return Row(page, range(len(self))[index] - first)

    def __iter__(self) -> Iterator[Row]:
        return self._rows(self.order)

    def _rows(self, order: Array) -> Iterator[Row]:
        for first in range(0, len(order), _PAGE):
            page = _Page(self, order[first : first + _PAGE])
            yield from map(partial(Row, page), range(len(page.rows)))

    def __repr__(self) -> str:
        lines = [f"  {' | '.join(row.names)}  ({row.score:.3g})" for row in self[:10]]
        return "\n".join([f"<{len(self):,} rows of {' | '.join(self.value_columns)}>", *lines])

    def _repr_html_(self) -> str:
        from factloom.results.notebook import as_html

        return as_html(self)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes every row. The format is the file's extension unless it is given."""
        from factloom.results.formats import save

        save(self, path, format)

    def to_arrow(self) -> Any:
        from factloom.results.formats import to_arrow

        return to_arrow(self)

    def to_pandas(self) -> Any:
        from factloom.extras import require

        require("pandas", 'pip install ".[pandas]"')
        return self.to_arrow().to_pandas()


def bracketed(names: Sequence[str]) -> str:
    """A row within a sentence. Names may hold commas."""
    return f"({' | '.join(names)})"


def unused_name(name: str, taken: Sequence[str]) -> str:
    return unused_name(name + "_", taken) if name in taken else name


class _Page:
    def __init__(self, table: Rows, rows: Array) -> None:
        self.table, self.findings, self.rows = table, table.findings, rows

    @cached_property
    def names(self) -> list[tuple[str, ...]]:
        return self.findings.names(self.rows)

    @cached_property
    @naming_damage
    def picks(self) -> Picks:
        snapshot, supports = self.findings.snapshot, self.findings.supports
        return pick_sentences(snapshot, supports, self.rows, self.table.evidence_limit)

    @naming_damage
    def evidence(self, pick: int) -> Evidence:
        assignments = self.findings.supports[self.picks.supports[pick]].assignments
        hits, domains = assignments.hits, assignments.domains or self.findings.domains
        match = assignments.to_show(self.findings.snapshot, int(self.picks.matches[pick]))
        bound = {name: (domains[name], int(starts[match])) for name, starts in hits.starts.items()}
        return Evidence(
            self.findings.snapshot, int(hits.positions[match]), assignments.pattern, bound
        )


class Row(Mapping[str, Any]):
    """Maps each column's name to its value. `evidence` has more than the column's one sentence."""

    def __init__(self, page: _Page, place: int) -> None:
        self._page, self._place, self._table = page, place, page.table

    @property
    def names(self) -> tuple[str, ...]:
        """The values of the user's columns."""
        return self._page.names[self._place]

    @property
    def score(self) -> float:
        return float(f"{self._page.findings.scores[self._page.rows[self._place]]:.6g}")

    @property
    def kept(self) -> bool:
        return bool(self._table.is_kept[self._page.rows[self._place]])

    @property
    def count(self) -> int:
        return int(self._page.picks.counts[self._place])

    @property
    def inferred(self) -> bool:
        return int(self._page.rows[self._place]) in self._page.findings.resembled

    @property
    def resembles(self) -> list[tuple[str, ...]]:
        """For an inferred row, the found rows that are most like it."""
        findings = self._page.findings
        return findings.names(findings.resembled.get(int(self._page.rows[self._place]), NONE))

    @cached_property
    def evidence(self) -> list[Evidence]:
        others = map(self._page.evidence, self._picks[1:])
        return [self.best_evidence, *others] if self.best_evidence else []

    @cached_property
    def best_evidence(self) -> Evidence | None:
        return next(map(self._page.evidence, self._picks), None)

    @property
    def source(self) -> str:
        if self.inferred:
            return f"inferred; resembles {', '.join(map(bracketed, self.resembles))}"
        return self.best_evidence.source if self.best_evidence else ""

    @property
    def _picks(self) -> range:
        return range(*self._page.picks.offsets.data[self._place : self._place + 2])

    def cells(self) -> tuple[Any, ...]:
        """The value of every column, in order."""
        return *self.names, *[getattr(self, name) for name in _ATTRIBUTES]

    @property
    def _sentence(self) -> str:
        return self.best_evidence.sentence if self.best_evidence else ""

    def __getitem__(self, column: str) -> Any:
        if column not in self._table.columns:
            raise KeyError(column)
        place, width = self._table.columns.index(column), len(self._table.value_columns)
        return self.names[place] if place < width else getattr(self, _ATTRIBUTES[place - width])

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.columns)

    def __len__(self) -> int:
        return len(self._table.columns)

    def __repr__(self) -> str:
        return repr(dict(self))
