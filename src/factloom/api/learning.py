"""The part of `Index` that learns from examples."""

import os
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from factloom.api.arguments import (
    PathLike,
    TypeList,
    Where,
    checked_limit,
    entries_from,
    scope_from,
)
from factloom.api.base import IndexBase
from factloom.api.engine import Engine
from factloom.api.examples import Examples, read_examples
from factloom.api.relation import Relation
from factloom.arrays import Array
from factloom.match.domains import stored_domain
from factloom.match.lists import Entries
from factloom.match.scope import Scope
from factloom.progress import Progress, silent
from factloom.results.cutoff import Cutoff, kept_rows
from factloom.results.explanation import Explanation
from factloom.results.rows import Findings, Rows
from factloom.results.support import EVIDENCE_KEPT

if TYPE_CHECKING:
    from factloom.learn.relation import RelationModel


class Learning(IndexBase):
    def learn(
        self,
        seeds: Examples | Relation,
        columns: Sequence[str] | None = None,
        *,
        types: Mapping[str, TypeList] | None = None,
        counter_examples: Examples = (),
        method: str | None = None,
        cardinality: str | None = None,
        settings: Mapping[str, int | float | str] | None = None,
        engine: Engine | None = None,
        where: Where = (),
        tables: bool = True,
        progress: Progress = silent,
    ) -> Relation:
        """Learns a relation from about three example rows, given directly or as a file.

        Given a relation or its file, learns again from its seeds and the decisions made since.
        With an engine, first fetches the documents to learn from into this index.
        """
        from factloom.learn import methods

        scope, notes = scope_from(where, tables), list[str]()
        seeds, counter_examples = _reusable(seeds), _reusable(counter_examples)

        def drafted(notes: list[str]) -> RelationModel:
            draft = self._draft(seeds, columns, types or {}, notes)
            rejected = draft.rejected
            if not isinstance(counter_examples, Sized) or len(counter_examples):
                rows, _ = read_examples(self.snapshot, counter_examples, draft.headers, (), notes)
                checked = map(Relation(draft).checked_row, rows)
                rejected = tuple(dict.fromkeys([*rejected, *checked]))
            return replace(
                draft,
                rejected=rejected,
                method=method or draft.method,
                cardinality=draft.cardinality if cardinality is None else cardinality,
                settings={**draft.settings, **(settings or {})},
            )

        if engine is None:
            return Relation(*methods.learn(self.snapshot, drafted(notes), scope, progress, notes))
        from factloom.engines.gathering import gather_seeds, gather_to_learn

        with engine.fetching_into(self.snapshot.folder, progress) as remote:
            gather_seeds(remote, self._rows_given(seeds, columns))
            methods.check_method(draft := drafted([]))
            searched = gather_to_learn(remote, draft, scope, progress)
            notes += remote.summary()
        # The fuller index tells more of what the columns hold.
        draft = replace(drafted(notes), search_patterns=searched)
        return Relation(*methods.learn(self.snapshot, draft, scope, progress, notes))

    def extract(
        self,
        relation: Relation | PathLike,
        *,
        names: TypeList | None = None,
        engine: Engine | None = None,
        limit: int | None = None,
        cutoff: Cutoff = "auto",
        all: bool = False,
        where: Where = (),
        tables: bool = True,
        evidence: int = EVIDENCE_KEPT,
        progress: Progress = silent,
    ) -> Rows:
        """Finds a relation's rows in this index, which need hold none of its seeds.

        With `names`, fills in only those values of the first column. Competing values are then
        shown as rows that are not kept, and `rows.notes` names those left unanswered.
        With an engine, first fetches the documents that the relation's patterns lead to.
        """
        from factloom.learn import filling, methods

        model = _model_of(relation)
        if names is not None:
            model = filling.for_names(model, entries_from(names, model.headers[0]))
        scope, notes = scope_from(where, tables), []
        if engine is not None:
            from factloom.engines.gathering import gather_to_extract

            with engine.fetching_into(self.snapshot.folder, progress) as remote:
                gather_to_extract(remote, model, scope, progress)
                notes = remote.summary()
        findings = methods.find_rows(self.snapshot, model, scope, progress)
        findings.notes.extend(notes)
        is_kept = kept_rows(findings.scores, cutoff, lambda _: model.cutoff)
        listed = [column.name for column in model.columns if column.entries and not column.grows]
        if listed and not len(is_kept):
            findings.notes.append(f"Only names in the list for {' and '.join(listed)} were sought.")
        others: bool | Array = all
        if names is not None:
            others = all or filling.is_competing(findings)
            if missing := filling.unanswered(findings, is_kept):
                findings.notes.append(f"No answer for {len(missing):,}: {'; '.join(missing)}.")
        return Rows(findings, is_kept, all=others, limit=checked_limit(limit), evidence=evidence)

    def expand(
        self,
        names: Sequence[str],
        *,
        type_name: str = "name",
        limit: int | None = None,
        cutoff: Cutoff = "auto",
        all: bool = False,
        evidence: int = EVIDENCE_KEPT,
        progress: Progress = silent,
    ) -> Rows:
        """Grows a few names into a ranked set. `type_name`, such as "river", is a hint."""
        seeds = [names] if isinstance(names, str) else names
        relation = self.learn([(name,) for name in seeds], [type_name], progress=progress)
        return relation.table(all=all, limit=checked_limit(limit), cutoff=cutoff, evidence=evidence)

    def why_relation(
        self,
        relation: Relation | PathLike,
        values: Sequence[str],
        *,
        where: Where = (),
        tables: bool = True,
    ) -> Explanation:
        """The patterns and sentences behind a row's score, or the step that lost it."""
        from factloom.learn import methods

        names, scope = list(map(str, values)), scope_from(where, tables)
        return methods.explain(self.snapshot, _model_of(relation), names, scope)

    def _relation_findings(
        self, relation: Relation | PathLike, scope: Scope
    ) -> tuple[Findings, Array]:
        from factloom.learn import methods

        model = _model_of(relation)
        findings = methods.find_rows(self.snapshot, model, scope, silent)
        return findings, findings.scores >= model.cutoff

    def _draft(
        self,
        seeds: Examples | Relation,
        columns: Sequence[str] | None,
        types: Mapping[str, TypeList],
        notes: list[str],
    ) -> RelationModel:
        from factloom.learn.seeds import draft_relation

        given = {name: self._column_type(name, each) for name, each in types.items()}
        if not is_relation(seeds):
            assert not isinstance(seeds, Relation)
            rows, headers = read_examples(self.snapshot, seeds, columns, list(given), notes)
            return draft_relation(self.snapshot, rows, headers, given)
        assert isinstance(seeds, Relation | str | os.PathLike)
        old = _model_of(seeds)
        own = (column for column in old.columns if not column.grows)
        kept = {c.name: c.entries or c.type for c in own if c.entries or c.type}
        new = draft_relation(self.snapshot, old.known_rows, old.headers, kept | given)
        return replace(old, columns=new.columns)

    def _rows_given(
        self, seeds: Examples | Relation, columns: Sequence[str] | None
    ) -> Sequence[tuple[str, ...]]:
        """A file's header is among them, since an empty index cannot tell it from a seed."""
        from factloom.sources.sheets import read_seeds

        if not isinstance(seeds, Relation | str | os.PathLike):
            return read_examples(self.snapshot, seeds, columns, (), [])[0]
        if isinstance(seeds, Relation) or is_relation(seeds):
            return _model_of(seeds).known_rows
        return read_seeds(seeds, columns).rows

    def _column_type(self, name: str, given: TypeList) -> Entries | str:
        """A list, unless it is the name of a built-in type or a label, and of no file."""
        if (
            isinstance(given, str)
            and not Path(given).exists()
            and stored_domain(self.snapshot, given)
        ):
            return given
        return entries_from(given, name)


def is_relation(given: object) -> bool:
    is_path = isinstance(given, str | os.PathLike)
    return isinstance(given, Relation) or (is_path and str(given).lower().endswith(".toml"))


def _reusable(examples: Any) -> Any:
    """A generator can be read only once."""
    return list(examples) if isinstance(examples, Iterator) else examples


def _model_of(relation: Relation | PathLike) -> RelationModel:
    return (relation if isinstance(relation, Relation) else Relation.load(relation)).model
