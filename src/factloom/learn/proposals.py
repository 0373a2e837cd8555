"""The values that extraction considers for each column. An index has too many to type them all."""

from collections.abc import Sequence

import numpy as np

from factloom.arrays import Array, distinct, joined
from factloom.index.snapshot import Snapshot
from factloom.learn.columns import Values
from factloom.learn.relation import RelationModel
from factloom.learn.running import run_patterns
from factloom.learn.templates import DEFINING_VERBS
from factloom.match.domains import Domain
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models.profiles import Profiles, read_profiles
from factloom.models.types import LearnedType, background, likely_members
from factloom.syntax.parser import parse
from factloom.syntax.tree import Pattern, Query, Variable, Word
from factloom.text import lexicon as lx

_LEADING = 3
_PROPOSING_SHARE = 0.7  # of the best precision; looser patterns only rank what these propose
_WORDED_SHARE = 0.6  # of that, for a tight pattern beside a narrow column
_MOST_DEFINED = 20_000  # names that are considered because the text calls them by the type's noun
_NARROW = 1500  # values: beside so few, even a loose pattern proposes little


def column_values(
    snapshot: Snapshot, model: RelationModel, domains: Sequence[Domain], known: Array, scope: Scope
) -> list[Values]:
    """A column with no list takes what the better patterns find, and the likeliest names."""
    columns = [Values(Range(domain)) for domain in domains]
    unlisted = [n for n, c in enumerate(model.columns) if not c.entries or len(domains) == 1]
    if not unlisted:
        return columns

    def rows_of(queries: Sequence[Query], narrowed: int = -1) -> list[Array]:
        ranges = {
            name: columns[n].range if n == narrowed else Range(domains[n])
            for n, name in enumerate(model.variables)
        }
        return [known, *(each.tuples for each in run_patterns(snapshot, queries, ranges, scope))]

    beside_narrow, proposers = _proposers(model)
    found = rows_of(proposers)
    proposed = np.concatenate(found)
    types = {n: c.learned for n, c in enumerate(model.columns) if c.learned and c.is_open}
    for n in unlisted:
        if n not in types and (model.columns[n].is_open or len(domains) == 1):
            columns[n] = Values(Range(domains[n], distinct(proposed[:, n])))
    if not types:
        return columns

    pools = [background(snapshot), *(proposed[:, n] for n in types)]
    pools += [likely_members(snapshot, learned.nouns, _MOST_DEFINED) for learned in types.values()]
    profiles = read_profiles(snapshot, distinct(joined(pools)))
    for n in types:
        columns[n] = _typed(domains[n], types[n], profiles, [rows[:, n] for rows in found])

    narrowest = min(range(len(columns)), key=lambda n: columns[n].size)
    if columns[narrowest].size < _NARROW and (others := [n for n in types if n != narrowest]):
        found = rows_of(beside_narrow, narrowest)
        profiles = read_profiles(snapshot, distinct(np.concatenate(found)[:, others].ravel()))
        for n in others:
            columns[n] |= _typed(domains[n], types[n], profiles, [rows[:, n] for rows in found])
    return columns


def _typed(
    domain: Domain, learned: LearnedType, profiles: Profiles, found: Sequence[Array]
) -> Values:
    """`found` has the user's values, and then each pattern's.

    A leading pattern vouches for its values if it mostly finds members, as `$x said` does not.
    """
    membership = learned.membership(profiles)
    members, leading = profiles.entities[membership > 0.5], found[: 1 + _LEADING]
    vouched = joined([own for own in leading if 2 * np.isin(own, members).sum() > len(own)])
    return Values.typed(domain, learned, profiles.entities, membership, found[0], vouched)


def _proposers(model: RelationModel) -> tuple[list[Query], list[Query]]:
    """Those that propose beside a narrow column, and the fewer that propose anywhere.

    The latter are precise, and either among the few best or pin each value with a word.
    """
    patterns = sorted(model.active_patterns, key=lambda p: -(p.precision**4) * (p.recall or 1))
    least = _PROPOSING_SHARE * max((pattern.precision for pattern in patterns), default=0)
    precise = [parse(pattern.query) for pattern in patterns if pattern.precision >= least]
    tight = [query for query in precise if _is_tight(query)]
    proposers = [*tight[: _LEADING - 1], *precise[:1], *tight, *precise[:_LEADING]]
    worded = (parse(p.query) for p in patterns if _WORDED_SHARE * least <= p.precision < least)
    return [*precise, *filter(_is_tight, worded)], list(dict.fromkeys(proposers))


def has_content(pattern: Pattern) -> bool:
    """Whether it says how its values relate: by a content word, or by an `is`."""
    terms = [element.term for element in pattern.elements if isinstance(element, Word)]
    return any(lx.is_content(term) or term in DEFINING_VERBS for term in terms)


def _is_tight(query: Query) -> bool:
    """Whether it has a content word, and no variable stands at a gap with no word beside it."""
    if not isinstance(query, Pattern):
        return True
    elements = (None, *query.elements, None)
    return has_content(query) and all(
        isinstance(before, Word) or isinstance(after, Word)
        for before, element, after in zip(elements, elements[1:], elements[2:], strict=False)
        if isinstance(element, Variable)
    )
