"""The part of `Index` that asks with patterns."""

from collections.abc import Mapping

from factloom.api.arguments import TypeList, Where, checked_limit, lists_from, scope_from
from factloom.api.learning import Learning
from factloom.query.answering import answer
from factloom.results.cutoff import Cutoff, kept_rows, largest_gap
from factloom.results.rows import Rows
from factloom.results.support import EVIDENCE_KEPT
from factloom.syntax.parser import parse


class Querying(Learning):
    def query(
        self,
        query: str,
        *,
        types: Mapping[str, TypeList] | None = None,
        limit: int | None = None,
        cutoff: Cutoff = "none",
        all: bool = False,
        where: Where = (),
        tables: bool = True,
        evidence: int = EVIDENCE_KEPT,
    ) -> Rows:
        """The assignments that satisfy a query such as `"city of $x" AND "$x , $y"`, best first."""
        findings = answer(
            self.snapshot, parse(query), lists_from(types), scope_from(where, tables), None
        )
        is_kept = kept_rows(findings.scores, cutoff, largest_gap)
        return Rows(findings, is_kept, all=all, limit=checked_limit(limit), evidence=evidence)
