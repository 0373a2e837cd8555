"""The part of `Index` that asks with patterns."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from factloom.api.arguments import PathLike, TypeList, Where, checked_limit, lists_from, scope_from
from factloom.api.learning import Learning
from factloom.api.relation import Relation
from factloom.arrays import Array
from factloom.errors import QueryError
from factloom.match.domains import BUILT_IN_TYPES, Domain, stored_domain
from factloom.match.lists import Entries
from factloom.match.scope import Scope
from factloom.progress import Progress, silent
from factloom.query.answering import RelationRows, answer, variable_types
from factloom.query.leaves import LeafRows
from factloom.query.marked import unmarked
from factloom.query.ranking import DEFAULT_RANK, automatic_cutoff
from factloom.query.relations import relation_leaf
from factloom.results.cutoff import Cutoff, kept_rows
from factloom.results.explanation import Explanation
from factloom.results.rows import Findings, Rows
from factloom.results.support import EVIDENCE_KEPT
from factloom.syntax.parser import parse
from factloom.syntax.tree import Query, RelationClause, leaves

if TYPE_CHECKING:
    from factloom.learn.relation import RankedPattern

type Types = Mapping[str, TypeList] | None
type Relations = Mapping[str, Relation | PathLike] | None

_GUESSED_TYPE_SIZE = 2000  # names, at most
_SUGGESTION_SEEDS = 8


class Querying(Learning):
    def query(
        self,
        query: str,
        *,
        types: Types = None,
        relations: Relations = None,
        rank: str = DEFAULT_RANK,
        infer: bool = False,
        explain: bool = False,
        limit: int | None = None,
        cutoff: Cutoff = "none",
        all: bool = False,
        where: Where = (),
        tables: bool = True,
        evidence: int = EVIDENCE_KEPT,
    ) -> Rows:
        """The assignments that satisfy a query such as `"city of $x" AND "$x , $y"`, best first.

        The query may also be a marked-up sentence. `explain` puts the plan in the rows' `notes`.
        """
        limit, scope = checked_limit(limit), scope_from(where, tables)
        tree, lists, notes = self._understood(query, types)
        relation_rows = self._relation_rows(tree, relations, scope)
        findings = answer(
            self.snapshot,
            tree,
            lists,
            scope,
            relation_rows,
            rank=rank,
            infer=infer,
            explain=explain,
            limit=limit if cutoff == "none" else None,  # a cut-off needs every score
        )
        findings.notes[:0] = notes
        is_kept = kept_rows(findings.scores, cutoff, automatic_cutoff(rank))
        return Rows(findings, is_kept, all=all, limit=limit, evidence=evidence)

    def why_query(
        self,
        query: str,
        values: Sequence[str],
        *,
        types: Types = None,
        relations: Relations = None,
        rank: str = DEFAULT_RANK,
        infer: bool = False,
        cutoff: Cutoff = "none",
        where: Where = (),
        tables: bool = True,
    ) -> Explanation:
        """Where the row with these values, one for each variable, stands; or what lost it."""
        from factloom.query.why import explain_row

        scope = scope_from(where, tables)
        tree, lists, _ = self._understood(query, types)
        relation_rows = self._relation_rows(tree, relations, scope)
        findings = answer(self.snapshot, tree, lists, scope, relation_rows, rank=rank, infer=infer)
        rows = Rows(findings, kept_rows(findings.scores, cutoff, automatic_cutoff(rank)), all=True)
        return explain_row(rows, tree, values, scope, relation_rows)

    def suggest(
        self,
        query: str,
        *,
        types: Types = None,
        relations: Relations = None,
        where: Where = (),
        tables: bool = True,
    ) -> list[RankedPattern]:
        """Further patterns for a query, best first, learned with its own best rows as seeds."""
        tree, lists, _ = self._understood(query, types)
        rows = self.query(str(tree), types=lists, relations=relations, where=where, tables=tables)
        if not rows:
            return []
        seeds = [row.names for row in rows[:_SUGGESTION_SEEDS]]
        own_types = {n: lists.get(t, t) for n, t in variable_types(tree, lists).items() if t}
        learned = self.learn(seeds, rows.value_columns, types=own_types, where=where, tables=tables)
        written = set(leaves(tree))
        return [pattern for pattern in learned.patterns if parse(pattern.query) not in written]

    def train_vectors(
        self,
        *,
        dimensions: int = 100,
        epochs: int | None = None,
        seed: int = 0,
        jobs: int = 1,
        progress: Progress = silent,
    ) -> int:
        """Trains and stores the vectors that `infer` needs. Returns how many entities have one.

        More than one job is faster, but the outcome then varies from run to run.
        """
        from factloom.models.training import train_vectors

        return train_vectors(self.snapshot, dimensions, epochs, seed, jobs, progress)

    def _understood(self, text: str, types: Types) -> tuple[Query, dict[str, Entries], list[str]]:
        """The query's tree, its lists, and notes on how a marked-up sentence was read."""
        (query, examples), lists = unmarked(text), lists_from(types)
        tree, notes = parse(query), [f"Read as the query: {query}"] * bool(examples)
        used = {word for leaf in leaves(tree) for v in leaf.variables for word in (v.name, v.type)}
        notes += [f"The query does not use the type {name}." for name in lists if name not in used]
        for type_name, names in examples.items():
            if type_name in lists or type_name in BUILT_IN_TYPES:
                continue
            label = stored_domain(self.snapshot, type_name)
            if label and (label.find(names) >= 0).all():
                notes.append(f"The type {type_name} is the documents' own label.")
                continue
            alike = self.expand(names, type_name=type_name, limit=_GUESSED_TYPE_SIZE)
            members = dict.fromkeys([*(row.names[0] for row in alike), *names])
            lists[type_name] = tuple((name,) for name in members)
            notes.append(
                f"The type {type_name} is guessed: {len(members):,} names like {names[0]}. "
                f"To use your own list, add --type {type_name}=FILE."
            )
        return tree, lists, notes

    def _relation_rows(self, query: Query, relations: Relations, scope: Scope) -> RelationRows:
        """A relation is extracted only when the plan reaches it, and only once."""
        given = relations or {}
        for leaf in leaves(query):
            if isinstance(leaf, RelationClause) and leaf.name not in given:
                raise QueryError(
                    f"@{leaf.name} names no relation. Give it with --relation {leaf.name}=FILE."
                )
        extracted: dict[str, tuple[Findings, Array]] = {}

        def rows(clause: RelationClause, domains: Mapping[str, Domain]) -> LeafRows:
            if clause.name not in extracted:
                extracted[clause.name] = self._relation_findings(given[clause.name], scope)
            return relation_leaf(clause, domains, *extracted[clause.name])

        return rows
