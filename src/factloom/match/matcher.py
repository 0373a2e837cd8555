"""Matches a pattern: start from its rarest element, and check the neighbours step by step."""

import functools
from collections.abc import Mapping
from itertools import combinations

import numpy as np

from factloom.arrays import Array
from factloom.errors import QueryError
from factloom.index.scans import map_groups
from factloom.index.snapshot import Snapshot
from factloom.match.anchors import Anchor
from factloom.match.budget import Budget
from factloom.match.collecting import Found, each_run, end_to_end
from factloom.match.domains import any_entity
from factloom.match.hits import Hits, Matches
from factloom.match.lists import list_domain
from factloom.match.partial import Partial
from factloom.match.rarest import NO_WORD
from factloom.match.routes import Route, Step, route_from
from factloom.match.scope import Scope
from factloom.match.slots import Range, Slot
from factloom.match.steps import FIRST_SLOT, LEFT, SEGMENT
from factloom.mentions import kinds
from factloom.syntax.tree import GAP_WORDS, Entity, Gap, Pattern, Variable, Wildcard, Word
from factloom.text.tokens import string_hash

_SKIPPING = Wildcard, Gap


class Matcher:
    def __init__(
        self, snapshot: Snapshot, pattern: Pattern, ranges: Mapping[str, Range], scope: Scope
    ) -> None:
        self._snapshot, self._pattern, self._ranges, self._scope = snapshot, pattern, ranges, scope
        scope.validate(snapshot)
        elements = pattern.elements
        self._steps = [self._step(place, element) for place, element in enumerate(elements)]
        self._may_repeat = len([e for e in elements if isinstance(e, _SKIPPING)]) > 2
        self._slots = {at: step for at, step in enumerate(self._steps) if isinstance(step, Slot)}
        if not self._slots and not any(isinstance(element, Word) for element in elements):
            raise QueryError(f"{pattern} has only wildcards. Add a word to it.")
        self._about = pattern.about and self._slot(pattern.about)
        self._within = [Matcher(snapshot, Pattern(p), {}, Scope()) for p in pattern.within]
        hashes = (string_hash(e.term) if isinstance(e, Word) else NO_WORD for e in elements)
        self._anchor = Anchor(snapshot, np.fromiter(hashes, np.int64, len(elements)), self._slots)
        # In a finished table the named slots stand in the pattern's order, and the subject last.
        self._named = [slot for slot in (*self._slots.values(), self._about) if slot and slot.name]
        self._lines = FIRST_SLOT + 2 * len(self._named)

    def _slot(
        self, element: Variable | Entity, place: int = 0, cuts: int = 0, list_step: int = 0
    ) -> Slot:
        if isinstance(element, Entity):
            return Slot(
                "", _entity_range(self._snapshot, element.name), cuts_allowed=cuts, place=place
            )
        name = element.name
        return Slot(name, self._ranges[name], element.binds_pronouns, cuts, list_step, place)

    def _step(self, place: int, element: Word | Variable | Entity | Wildcard | Gap) -> Step:
        if isinstance(element, Word):
            return range(place, place + 1)
        if isinstance(element, _SKIPPING):
            return element
        before, _, after = (None, *self._pattern.elements, None)[place : place + 3]
        cuts = kinds.CUT_LEFT * isinstance(before, Word) | kinds.CUT_RIGHT * isinstance(after, Word)
        return self._slot(element, place, cuts, (after is None) - (before is None))

    @functools.cached_property
    def _is_scoped(self) -> bool:
        return not self._scope.admits_all(self._snapshot)

    def estimate(self) -> float:
        """Roughly how many places it has to look at."""
        return self._anchor.cost

    def run(self, budget: Budget | None = None) -> Hits:
        return self.matches(budget).hits()

    def matches(self, budget: Budget | None = None) -> Matches:
        budget, found = budget or Budget(self._snapshot), []
        if self._anchor.cost:
            for own, spent in map_groups(self._snapshot, functools.partial(self._scan, budget)):
                budget.absorb(spent, self._pattern)
                found += own
        return self._as_matches(found)

    def hits_in(self, group: range, whole: Budget) -> tuple[Hits, Budget]:
        """Those in some segments, and what they cost."""
        found, spent = self._scan(whole, group)
        return self._as_matches(found).hits(), spent

    def _as_matches(self, found: list[Found]) -> Matches:
        lines = list(zip(self._named, range(FIRST_SLOT, self._lines, 2), strict=True))
        values = {slot.name: line for slot, line in lines}
        starts = {slot.name: line + 1 for slot, line in lines if slot is not self._about}
        return Matches(self._snapshot, *end_to_end(found, self._lines), values, starts)

    def _documents(self, group: range, budget: Budget) -> dict[int, Array]:
        """By segment and document: whether the pattern matches in it."""
        segments = self._snapshot.segments
        holds = {number: np.zeros(len(segments[number].is_live), bool) for number in group}
        found, spent = self._scan(budget, group)
        budget.absorb(spent, self._pattern, keeps_matches=False)
        for table, runs in found:
            for number, own in each_run(runs):
                holds[number][segments[number].documents_at(table[LEFT, own])] = True
        return holds

    def _scan(self, whole: Budget, group: range) -> tuple[list[Found], Budget]:
        """Some segments' matches, and what they cost."""
        budget, anchor, holds = whole.share(), self._anchor, None
        found = list[Found]()
        domain, terms = anchor.entities, anchor.terms[group.start : group.stop]
        route = route_from(self._steps, anchor.first, anchor.stop)
        for positions, runs in anchor.chunks(group):
            partial = Partial(domain, group, terms, positions, runs, anchor.stop - anchor.first)
            if self._extend(partial, route, budget):
                holds = holds or [phrase._documents(group, budget) for phrase in self._within]
                partial.runs[:, SEGMENT] += group.start
                found.append(self._finished(partial, holds))
                budget.keep(found[-1].table.shape[1], self._pattern)
        return found, budget

    def _extend(self, partial: Partial, route: Route, budget: Budget) -> bool:
        """Takes every step from the anchor. Returns whether any match is left."""
        spend = functools.partial(budget.spend, pattern=self._pattern)
        for step, side in route:
            spend(partial.table.shape[1] * (GAP_WORDS if isinstance(step, Gap) else 1))
            if isinstance(step, range):
                partial.take_words(step, side)
            elif isinstance(step, Slot):
                partial.take_slot(step, side, spend)
            else:
                (partial.take_gap if isinstance(step, Gap) else partial.take_wildcard)(side)
                if self._may_repeat:
                    spend(partial.table.shape[1])
                    partial.drop_repeats()
            if not partial.table.shape[1]:
                return False
        return True

    def _finished(self, partial: Partial, holds: list[dict[int, Array]]) -> Found:
        """A copy of the matches that are in scope and have their variables apart."""
        slots, tests = partial.slots, []
        if holds or self._about or self._is_scoped:
            tests.append(self._admitted(partial, holds))
        lines = {slot: FIRST_SLOT + 2 * slots.index(slot) for slot in self._named}
        for one, other in combinations(lines, 2):
            its, others = partial.table[lines[one]], partial.table[lines[other]]
            differ = one.range.domain.identities(its) != other.range.domain.identities(others)
            tests.append(its == others if one.name == other.name else differ)
        order = [*range(FIRST_SLOT), *(n + m for n in lines.values() for m in (0, 1))]
        found = Found(partial.table[order], partial.runs)
        if not tests:
            return found
        is_kept = functools.reduce(np.logical_and, tests)
        return found if is_kept.all() else found.take(is_kept.nonzero()[0])

    def _admitted(self, partial: Partial, holds: list[dict[int, Array]]) -> Array:
        """By match: whether its sentence and document will do. It binds the subject too."""
        lefts, snapshot = partial.table[LEFT], self._snapshot
        is_admitted, subjects = np.ones(len(lefts), bool), np.empty(len(lefts), np.int32)
        for number, own in each_run(partial.runs):
            segment = snapshot.segments[number]
            sentences = segment.sentences.last_up_to(lefts[own])
            documents = segment.sentence_documents[sentences]
            if (admitted := self._scope.admits(snapshot, segment, sentences)) is not None:
                is_admitted[own] = admitted
            for holding in holds:
                is_admitted[own] &= holding[number][documents]
            if self._about:
                subjects[own] = self._about.range.domain.view(segment).subjects(documents)
        if self._about:
            partial.table = np.vstack([partial.table, subjects, subjects])
            partial.slots.append(self._about)
            is_admitted &= self._about.range.admits(subjects)
        return is_admitted


def _entity_range(snapshot: Snapshot, name: str) -> Range:
    found = snapshot.catalogue.find([name])
    if found[0] >= 0:
        return Range(any_entity(snapshot), found)
    phrase = Range(list_domain(snapshot, ((name,),)), np.zeros(1, np.int64))
    if not phrase.frequency:
        raise QueryError(f"[{name}] is not in the index.{snapshot.catalogue.suggestion(name)}")
    return phrase
