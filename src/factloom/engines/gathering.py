"""Sends the queries of PRDualRank's Figures 9 and 10, to fill an index for one relation."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from itertools import groupby

from factloom.engines.remote import RemoteEngine
from factloom.errors import EngineError, LearningError
from factloom.learn import methods
from factloom.learn.columns import column_domains
from factloom.learn.dual.pattern_search import rank_patterns, with_best
from factloom.learn.dual.search_patterns import as_query, focused
from factloom.learn.dual.settings import Settings
from factloom.learn.dual.tuple_extraction import SCHEMES, find_candidates
from factloom.learn.dual.tuples import keywords_of, names_of
from factloom.learn.relation import Names, RankedPattern, RelationModel
from factloom.match.scope import Scope
from factloom.progress import Progress
from factloom.syntax.parser import parse
from factloom.syntax.tree import Pattern, Word, leaves
from factloom.text import lexicon as lx

# Of the budget that is left: for each of Figure 9's steps, and each of Figure 10's but the last.
_SAMPLING_SHARE, _EXTRACTING_SHARE = 0.05, 0.3
_FIRST_DEPTH, _OWN_PAGES = 20, 2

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
    """Gives the search patterns of Figure 9."""

    def gather() -> Patterns:
        engine.share = _SAMPLING_SHARE
        model = with_best(draft, rank_patterns(engine, draft, scope, progress))
        _gather_tuples(engine, model, scope, progress, is_last=draft.method in SCHEMES)
        if draft.method not in SCHEMES:
            # There is now enough to learn sharper patterns than the paper's, and search by them.
            with suppress(LearningError):
                learned, _ = methods.learn(engine.snapshot, model, scope, progress, [])
                _gather_tuples(engine, _by_own_words(learned), scope, progress, is_last=True)
        return model.search_patterns

    lists = [column.entries for column in draft.columns]
    given = draft.method, draft.known_rows, draft.rejected, lists, Settings.of(draft.settings)
    return _once(engine, (given, scope), gather)


def gather_to_extract(
    engine: RemoteEngine, model: RelationModel, scope: Scope, progress: Progress
) -> None:
    def gather() -> Patterns:
        is_last = not model.search_patterns
        _gather_tuples(engine, _by_own_words(model), scope, progress, is_last=is_last)
        _gather_tuples(engine, model, scope, progress, is_last=True)
        return ()

    _once(engine, (model, scope), gather)
    if not engine.snapshot.segments:
        raise EngineError(
            "The engine gave no document for the relation's patterns. Add a search pattern to its "
            "file, or learn it with this engine. " + " ".join(engine.summary())
        )


def _gather_tuples(
    engine: RemoteEngine, model: RelationModel, scope: Scope, progress: Progress, *, is_last: bool
) -> None:
    """Figure 10. Each name is also searched alone, since its own page often states the fact."""
    if not model.search_patterns:
        return
    settings = Settings.of(model.settings)
    precise = tuple(p for p in model.active_patterns if p.precision >= settings.least_precision)
    engine.share = _EXTRACTING_SHARE
    tuples, _ = find_candidates(engine, replace(model, patterns=precise), scope, progress)
    names = names_of(column_domains(engine.snapshot, model), tuples[: engine.budget[0]])
    queries = list(map(keywords_of, names))
    engine.search(list(dict.fromkeys((name,) for query in queries for name in query)), _OWN_PAGES)
    engine.share = 1 if is_last else _EXTRACTING_SHARE
    engine.search(queries, settings.k_cand)  # line 8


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


def _by_own_words(model: RelationModel) -> RelationModel:
    """Makes search patterns of the precise extraction patterns. One word is a last resort."""
    found: dict[str, RankedPattern] = {}
    least = Settings.of(model.settings).least_precision
    for pattern in (each for each in model.active_patterns if each.precision >= least):
        for leaf in leaves(parse(pattern.query), excluded=False):
            elements = leaf.elements if isinstance(leaf, Pattern) else ()
            terms = [e.term if isinstance(e, Word) and e.term.isalnum() else "" for e in elements]
            runs = [list(run) for is_word, run in groupby(terms, bool) if is_word]
            telling = [run for run in runs if any(map(_is_content, run))]
            if telling:
                query = as_query(tuple(map(" ".join, telling)))
                found.setdefault(query, replace(pattern, query=query))
    return replace(model, search_patterns=tuple(focused(found.values()) or found.values()))


def _is_content(term: str) -> bool:
    return not lx.CLASSES_OF_TERM.get(term, 0) & lx.FUNCTION
