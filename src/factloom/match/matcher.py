"""Matches a pattern: start from its rarest element, and check the neighbours step by step."""

import functools
from collections.abc import Mapping
from itertools import combinations

import numpy as np

from factloom.arrays import Array
from factloom.errors import QueryError
from factloom.index.scans import map_segments
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.match.anchors import Anchor
from factloom.match.budget import MOST_MATCHES, Budget
from factloom.match.domains import Bindable, any_entity
from factloom.match.hits import Hits, Matches
from factloom.match.lists import list_domain
from factloom.match.partial import Partial
from factloom.match.routes import Route, Step, route_from
from factloom.match.scope import Scope
from factloom.match.slots import Range, Slot
from factloom.match.steps import FIRST_SLOT, LEFT, NO_WORD
from factloom.mentions import kinds
from factloom.syntax.tree import GAP_WORDS, Entity, Gap, Pattern, Variable, Wildcard, Word
from factloom.text.tokens import string_hashes

_CHUNK = 16_000  # partial matches extended at a time: few enough to stay in the CPU's cache
_NO_MATCHES, _ALL = np.empty((FIRST_SLOT, 0), np.int32), np.empty(0, bool)


class Matcher:
    def __init__(
        self, snapshot: Snapshot, pattern: Pattern, ranges: Mapping[str, Range], scope: Scope
    ) -> None:
        self._snapshot, self._pattern, self._ranges, self._scope = snapshot, pattern, ranges, scope
        scope.validate(snapshot)
        elements = pattern.elements
        self._hashes = string_hashes([e.term if isinstance(e, Word) else "" for e in elements])
        self._steps: list[Step] = []
        for place, element in enumerate(elements):
            self._steps.append(self._step(place, element))
            if not isinstance(element, Word):
                self._hashes[place] = NO_WORD
        self._may_repeat = sum(isinstance(e, Gap | Wildcard) for e in elements) > 2
        self._slots = {at: step for at, step in enumerate(self._steps) if isinstance(step, Slot)}
        if not self._slots and not any(isinstance(element, Word) for element in elements):
            raise QueryError(f"{pattern} has only wildcards. Add a word to it.")
        self._about = pattern.about and self._slot(pattern.about)
        self._within = [Matcher(snapshot, Pattern(p), {}, Scope()) for p in pattern.within]
        self._routes: dict[tuple[int, int], Route] = {}
        # In a finished table the named slots stand in the pattern's order, and the subject last.
        self._named = [slot for slot in (*self._slots.values(), self._about) if slot and slot.name]
        self._lines = FIRST_SLOT + 2 * len(self._named)

    def _slot(self, element: Variable | Entity, cuts: int = 0, list_step: int = 0) -> Slot:
        if isinstance(element, Entity):
            return Slot("", _entity_range(self._snapshot, element.name), cuts_allowed=cuts)
        name = element.name
        return Slot(name, self._ranges[name], element.binds_pronouns, cuts, list_step)

    def _step(self, place: int, element: Word | Variable | Entity | Wildcard | Gap) -> Step:
        if isinstance(element, Word):
            return range(place, place + 1)
        if isinstance(element, Wildcard | Gap):
            return element
        before, _, after = (None, *self._pattern.elements, None)[place : place + 3]
        cuts = kinds.CUT_LEFT * isinstance(before, Word) | kinds.CUT_RIGHT * isinstance(after, Word)
        return self._slot(element, cuts, (after is None) - (before is None))

    def estimate(self) -> float:
        """Roughly how many places it has to look at."""
        return sum(self._anchor(segment).cost for segment in self._snapshot.segments)

    def run(self, budget: Budget | None = None) -> Hits:
        return self.matches(budget).hits()

    def matches(self, budget: Budget | None = None) -> Matches:
        budget, found = budget or Budget(self._snapshot), []
        scans = map_segments(self._snapshot, functools.partial(self._scan, budget))
        for number, (table, spent) in enumerate(scans):
            budget.absorb(spent, self._pattern)
            if table.shape[1]:
                found.append((number, table))
        lines = list(zip(self._named, range(FIRST_SLOT, self._lines, 2), strict=True))
        values = {slot.name: line for slot, line in lines}
        starts = {slot.name: line + 1 for slot, line in lines if slot is not self._about}
        return Matches(self._snapshot, found, values, starts)

    def _documents(self, segment: Segment, budget: Budget) -> Array:
        """By document of the segment: whether the pattern matches in it."""
        holds = np.zeros(len(segment.is_live), bool)
        table, spent = self._scan(budget, segment)
        budget.absorb(spent, self._pattern, keeps_matches=False)
        holds[segment.documents_at(table[LEFT])] = True
        return holds

    def _anchor(self, segment: Segment) -> Anchor:
        return Anchor(segment, self._hashes, self._slots, self._snapshot.bases.item(-1))

    def _scan(self, whole: Budget, segment: Segment) -> tuple[Array, Budget]:
        """One segment's matches, and what they cost."""
        budget, anchor, found, count = whole.share(), self._anchor(segment), _NO_MATCHES, 0
        if not anchor.cost:
            return found, budget
        bindables = anchor.bindables()
        positions = anchor.positions(bindables)
        holds = [phrase._documents(segment, budget) for phrase in self._within]
        chunks = range(0, len(positions), _CHUNK)
        for done, at in enumerate(chunks):
            partial = Partial(segment, positions[at : at + _CHUNK], anchor.stop - anchor.first)
            if size := self._extend(partial, anchor, bindables, budget):
                if count + size > found.shape[1]:
                    room = min(count + 2 * size * (len(chunks) - done), MOST_MATCHES + size)
                    found = _widened(found[:, :count], self._lines, room)
                added = self._finish(segment, partial, holds, found[:, count:])
                budget.keep(added, self._pattern)
                count += added
        return found[:, :count], budget

    def _extend(
        self,
        partial: Partial,
        anchor: Anchor,
        bindables: dict[Slot, list[Bindable]],
        budget: Budget,
    ) -> int:
        """Takes every step from the anchor. Returns how many matches are left."""
        if (start := (anchor.first, anchor.stop)) not in self._routes:
            self._routes[start] = route_from(self._steps, *start)
        spend = functools.partial(budget.spend, pattern=self._pattern)
        for step, side in self._routes[start]:
            spend(partial.table.shape[1] * (GAP_WORDS if isinstance(step, Gap) else 1))
            if isinstance(step, range):
                partial.take_words(anchor.terms, step, side)
            elif isinstance(step, Slot):
                partial.take_slot(step, bindables[step], side, spend)
            else:
                (partial.take_gap if isinstance(step, Gap) else partial.take_wildcard)(side)
                if self._may_repeat:
                    spend(partial.table.shape[1])
                    partial.drop_repeats()
            if not partial.table.shape[1]:
                break
        return partial.table.shape[1]

    def _finish(self, segment: Segment, partial: Partial, holds: list[Array], into: Array) -> int:
        """Copies out the matches that are in scope and keep their variables apart."""
        table, slots, tests = partial.table, partial.slots, []
        if holds or self._about or not self._scope.admits_all(self._snapshot, segment):
            sentences = segment.sentences.last_up_to(table[LEFT])
            documents = segment.sentence_documents[sentences]
            tests += [holding[documents] for holding in holds]
            if (admitted := self._scope.admits(self._snapshot, segment, sentences)) is not None:
                tests.append(admitted)
            if self._about:
                subjects = self._about.range.domain.view(segment).subjects(documents)
                table = partial.table = np.vstack([table, subjects, subjects], dtype=np.int32)
                slots = [*slots, self._about]
                tests.append(self._about.range.admits(subjects))
        lines = {slot: FIRST_SLOT + 2 * slots.index(slot) for slot in self._named}
        for one, other in combinations(lines, 2):
            its, others = table[lines[one]], table[lines[other]]
            differ = one.range.domain.identities(its) != other.range.domain.identities(others)
            tests.append(its == others if one.name == other.name else differ)
        order = np.array([*range(FIRST_SLOT), *(n + m for n in lines.values() for m in (0, 1))])
        return partial.copy(order, functools.reduce(np.logical_and, tests) if tests else _ALL, into)


def _widened(table: Array, lines: int, room: int) -> Array:
    wider = np.empty((lines, room), np.int32)  # what is never written takes no memory
    wider[: len(table), : table.shape[1]] = table
    return wider


def _entity_range(snapshot: Snapshot, name: str) -> Range:
    found = snapshot.catalogue.find([name])
    if found[0] >= 0:
        return Range(any_entity(snapshot), found)
    phrase = Range(list_domain(snapshot, ((name,),)), np.zeros(1, np.int64))
    if not phrase.frequency:
        raise QueryError(f"[{name}] is not in the index.{snapshot.catalogue.suggestion(name)}")
    return phrase
