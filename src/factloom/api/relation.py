"""A learned relation, as the user holds it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from factloom.api.arguments import PathLike
from factloom.errors import LearningError
from factloom.results.cutoff import Cutoff, kept_rows
from factloom.results.rows import Findings, Rows
from factloom.results.support import EVIDENCE_KEPT
from factloom.syntax.parser import parse

if TYPE_CHECKING:
    from factloom.learn.relation import RankedPattern, RelationModel


class Relation:
    """Its patterns, types, seeds and decisions. `Index.learn` also gives it rows."""

    def __init__(self, model: RelationModel, findings: Findings | None = None) -> None:
        self.model, self._findings = model, findings

    @classmethod
    def load(cls, path: PathLike) -> Self:
        from factloom.learn.relation_file import read_relation

        return cls(read_relation(Path(path).expanduser()))

    def save(self, path: PathLike) -> None:
        from factloom.learn.relation_file import write_relation

        write_relation(self.model, Path(path).expanduser())

    @property
    def columns(self) -> list[str]:
        return self.model.headers

    @property
    def patterns(self) -> list[RankedPattern]:
        """Best first, by F. Each has `query`, `precision`, `recall`, `f` and `example`."""
        return sorted(self.model.active_patterns, key=lambda pattern: -pattern.f)

    @property
    def search_patterns(self) -> list[RankedPattern]:
        """Only the paper's methods learn these."""
        return list(self.model.search_patterns)

    @property
    def notes(self) -> list[str]:
        """What the user should know of the run, such as a seed that was not found."""
        return self._findings.notes if self._findings else []

    @cached_property
    def rows(self) -> Rows:
        """The kept rows in the index that it was learned on."""
        return self.table()

    def table(
        self,
        *,
        all: bool = False,
        limit: int | None = None,
        cutoff: Cutoff = "auto",
        evidence: int = EVIDENCE_KEPT,
    ) -> Rows:
        """`rows`, with a choice of which."""
        if self._findings is None:
            raise LearningError("This relation has not been run. Call index.extract(relation).")
        is_kept = kept_rows(self._findings.scores, cutoff, lambda _: self.model.cutoff)
        return Rows(self._findings, is_kept, all=all, limit=limit, evidence=evidence)

    def accept(self, row: Sequence[Any]) -> Relation:
        """A copy in which the row is right. Extraction honours it, and learning again uses it."""
        return self._decided("accepted", "rejected", self.checked_row(row))

    def reject(self, row: Sequence[Any]) -> Relation:
        return self._decided("rejected", "accepted", self.checked_row(row))

    def accept_pattern(self, query: str) -> Relation:
        from factloom.learn.relation_file import check_patterns

        changed = self._decided("accepted_patterns", "rejected_patterns", query)
        check_patterns(changed.model)
        return changed

    def reject_pattern(self, query: str) -> Relation:
        parse(query)
        return self._decided("rejected_patterns", "accepted_patterns", query)

    def merge(self, name: str, *others: str) -> Relation:
        """A copy in which these names are one entity, shown as `name`."""
        names = {name, *others}
        joined = [each for group in self.model.same if names & set(group) for each in group]
        apart = tuple(group for group in self.model.same if not names & set(group))
        return Relation(
            replace(self.model, same=(*apart, tuple(dict.fromkeys([name, *others, *joined]))))
        )

    def checked_row(self, row: Sequence[Any]) -> tuple[str, ...]:
        names = (row,) if isinstance(row, str) else tuple(map(str, row))
        if len(names) != len(self.columns) or not all(names):
            raise LearningError(f"Give one name for each column: {', '.join(self.columns)}.")
        return names

    def _decided(self, into: str, out_of: str, item: Any) -> Relation:
        added = tuple(dict.fromkeys([*getattr(self.model, into), item]))
        kept = tuple(other for other in getattr(self.model, out_of) if other != item)
        changes: dict[str, Any] = {into: added, out_of: kept}
        return Relation(replace(self.model, **changes))

    def __repr__(self) -> str:
        return f"<Relation {' | '.join(self.columns)}: {len(self.model.patterns)} patterns>"
