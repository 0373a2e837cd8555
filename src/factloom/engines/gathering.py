"""Sends the queries of PRDualRank's Figures 9 and 10, to fill an index for one relation."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from itertools import groupby

from factloom.engines.remote import RemoteEngine
from factloom.errors import EngineError
from factloom.learn.columns import column_domains
from factloom.learn.dual.pattern_search import rank_patterns, with_best
from factloom.learn.dual.search_patterns import as_query
from factloom.learn.dual.settings import Settings
from factloom.learn.dual.tuple_extraction import find_candidates
from factloom.learn.dual.tuples import keywords_of, names_of
from factloom.learn.relation import Names, RankedPattern, RelationModel
from factloom.match.scope import Scope
from factloom.progress import Progress
from factloom.syntax.parser import parse
from factloom.syntax.tree import Pattern, Word, leaves
from factloom.text import lexicon as lx

# Of the budget that is left: for each of Figure 9's steps, and for the search patterns.
# The candidates get the rest.
_SAMPLING_SHARE, _PATTERN_SHARE = 0.1, 0.4
_FIRST_DEPTH = 20

Patterns = tuple[RankedPattern, ...]


def gather_seeds(engine: RemoteEngine, rows: Sequence[Names]) -> None:
    """Enough documents to tell a header from a seed, and what kind of value each column has."""
    engine.share = _SAMPLING_SHARE
    engine.search(list(map(keywords_of, rows)), _FIRST_DEPTH)
    if not engine.snapshot.segments:
        raise EngineError(
            "The engine gave no document that holds a seed's names. Check their spelling. "
            + " ".join(engine.summary())
        )


def gather_to_learn(
    engine: RemoteEngine, draft: RelationModel, scope: Scope, progress: Progress
) -> Patterns:
    """Gives the search patterns that it used."""

    def gather() -> Patterns:
        engine.share = _SAMPLING_SHARE
        model = with_best(draft, rank_patterns(engine, draft, scope, progress))
        _gather_tuples(engine, model, scope, progress)
        return model.search_patterns

    lists = [column.entries for column in draft.columns]
    given = draft.known_rows, draft.rejected, lists, Settings.of(draft.settings), scope
    return _once(engine, given, gather)


def gather_to_extract(
    engine: RemoteEngine, model: RelationModel, scope: Scope, progress: Progress
) -> None:
    def gather() -> Patterns:
        least = Settings.of(model.settings).least_precision
        precise = tuple(p for p in model.active_patterns if p.precision >= least)
        searchable = _phrases_of(precise) + model.search_patterns
        if not searchable:
            raise EngineError(
                "The relation has no words to search for. Add a search pattern to its file, or "
                "learn it with --engine."
            )
        searching = replace(model, patterns=precise, search_patterns=searchable)
        _gather_tuples(engine, searching, scope, progress)
        return ()

    _once(engine, (model, scope), gather)
    if not engine.snapshot.segments:
        raise EngineError(
            "The engine gave no document for the relation's patterns. Try another engine. "
            + " ".join(engine.summary())
        )


def _gather_tuples(
    engine: RemoteEngine, model: RelationModel, scope: Scope, progress: Progress
) -> None:
    engine.share = _PATTERN_SHARE
    candidates, _ = find_candidates(engine, model, scope, progress)  # Figure 10, lines 1 to 6
    engine.share = 1
    if len(candidates):
        names = names_of(column_domains(engine.snapshot, model), candidates[: engine.budget[0]])
        engine.search(list(map(keywords_of, names)), Settings.of(model.settings).k_cand)  # line 8


def _once(engine: RemoteEngine, given: object, gather: Callable[[], Patterns]) -> Patterns:
    """A repeat would start from a fuller index, and so ask a little differently. It is skipped."""
    if earlier := engine.journal.get("run", given, engine.budget):
        ids, patterns = earlier
        if engine.holds(ids).all():
            return tuple(RankedPattern(*fields) for fields in patterns)
    patterns = gather()
    if engine.is_complete:
        done = engine.document_ids, list(map(astuple, patterns))
        engine.journal.put("run", given, engine.budget, value=done)
    return patterns


def _phrases_of(patterns: Patterns) -> Patterns:
    """An extraction pattern's own words, as a search pattern, if they pass the paper's filter."""
    found: dict[str, RankedPattern] = {}
    for pattern in patterns:
        for leaf in leaves(parse(pattern.query), excluded=False):
            elements = leaf.elements if isinstance(leaf, Pattern) else ()
            terms = [e.term if isinstance(e, Word) and e.term.isalnum() else "" for e in elements]
            runs = [list(run) for is_word, run in groupby(terms, bool) if is_word]
            telling = [run for run in runs if any(map(_is_content, run))]
            if sum(map(len, telling)) > 1:
                query = as_query(tuple(map(" ".join, telling)))
                found.setdefault(query, replace(pattern, query=query))
    return tuple(found.values())


def _is_content(term: str) -> bool:
    return not lx.CLASSES_OF_TERM.get(term, 0) & lx.FUNCTION
