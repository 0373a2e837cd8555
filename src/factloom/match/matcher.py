"""Matches a pattern: start from its rarest element, and check the neighbours by gathering."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from factloom.arrays import NONE, Array
from factloom.errors import QueryError
from factloom.index.scans import map_segments
from factloom.index.segment import Segment
from factloom.index.snapshot import Snapshot
from factloom.match.budget import Budget
from factloom.match.domains import any_entity
from factloom.match.hits import Hits as Hits
from factloom.match.hits import Matches
from factloom.match.lists import list_domain
from factloom.match.partial import LEFT, RIGHT, Partial
from factloom.match.scope import Scope
from factloom.match.slots import Range, Slot
from factloom.mentions import kinds
from factloom.syntax.tree import GAP_WORDS, Entity, Gap, Pattern, Variable, Wildcard, Word
from factloom.text.tokens import string_hashes

_CHUNK = 32_000  # partial matches extended at a time: few enough to stay in the CPU's cache
_FEW_PLACES = 300  # checking this many costs less than looking for a better start
_SLOT_COST = 3  # of starting from a mention, against starting from a word

_Step = int | Slot | Wildcard | Gap  # an int is a word's place among the pattern's terms


class Matcher:
    def __init__(
        self, snapshot: Snapshot, pattern: Pattern, ranges: Mapping[str, Range], scope: Scope
    ) -> None:
        self._snapshot, self._pattern, self._ranges, self._scope = snapshot, pattern, ranges, scope
        scope.validate(snapshot)
        elements = pattern.elements
        self._hashes = string_hashes([e.term for e in elements if isinstance(e, Word)])
        self._may_repeat = sum(isinstance(e, Gap | Wildcard) for e in elements) > 2
        words = iter(range(len(self._hashes)))
        self._steps: list[_Step] = [
            next(words) if isinstance(element, Word) else self._step(place, element)
            for place, element in enumerate(elements)
        ]
        self._about = pattern.about and self._slot(pattern.about)
        self._within = [Matcher(snapshot, Pattern(p), {}, Scope()) for p in pattern.within]

    def _slot(self, element: Variable | Entity) -> Slot:
        if isinstance(element, Entity):
            return Slot("", _entity_range(self._snapshot, element.name))
        return Slot(element.name, self._ranges[element.name], element.binds_pronouns)

    def _step(self, place: int, element: Variable | Entity | Wildcard | Gap) -> _Step:
        if isinstance(element, Wildcard | Gap):
            return element
        before, after = ((None, *self._pattern.elements, None)[place + side] for side in (0, 2))
        is_variable = isinstance(element, Variable)
        return replace(
            self._slot(element),
            cuts_allowed=kinds.CUT_LEFT * isinstance(before, Word)
            | kinds.CUT_RIGHT * isinstance(after, Word),
            opens_pattern=is_variable and before is None and after is not None,
            closes_pattern=is_variable and after is None and before is not None,
            needs_end=after is not None or self._may_repeat,
        )

    def estimate(self) -> float:
        """Roughly how many places it has to look at."""
        return sum(
            self._anchor(s, s.terms(self._hashes).tolist())[0] for s in self._snapshot.segments
        )

    def run(self, budget: Budget | None = None) -> Hits:
        return self.matches(budget).with_sentences(self._snapshot)

    def matches(self, budget: Budget | None = None) -> Matches:
        budget, parts = budget or Budget(self._snapshot), []
        for found, before, after in map_segments(
            self._snapshot, functools.partial(self._scan, budget)
        ):
            budget.absorb(before, after, self._pattern)
            parts += found
        return Matches.join(parts, self._pattern)

    def _scan(self, budget: Budget, segment: Segment) -> tuple[list[Matches], Budget, Budget]:
        """One segment's hits, with the budget before and after them."""
        parts, left = [], budget.copy()
        base = int(self._snapshot.bases[self._snapshot.segments.index(segment)])
        for hits in self._in_segment(segment, base, left):
            parts.append(hits)
            left.keep(len(hits), self._pattern)
        return parts, budget.copy(), left

    def documents(self, segment: Segment, budget: Budget | None = None) -> Array:
        """By document of the segment: whether the pattern matches in it."""
        holds = np.zeros(len(segment.is_live), bool)
        for hits in self._in_segment(segment, 0, budget or Budget(self._snapshot)):
            holds[segment.documents_at(hits.positions)] = True
        return holds

    def _anchor(self, segment: Segment, terms: list[int]) -> tuple[float, int, int, Array]:
        """The cheapest steps to start from: their cost, their bounds, and any word's positions."""
        if -1 in terms:
            return 0, 0, 0, NONE
        share, steps = len(segment.words) / self._snapshot.bases[-1], self._steps
        best: tuple[float, int, int, Array] = (np.inf, 0, 0, NONE)
        offsets = segment.postings.offsets.data
        counts = [offsets[terms[s] + 1] - offsets[terms[s]] if type(s) is int else 0 for s in steps]
        # Rare words first: a bigram of common words takes the longest search, and seldom wins.
        rarity = [
            (min(filter(None, counts[at : at + 2]), default=0), counts[at])
            for at in range(len(steps))
        ]
        for place in sorted(range(len(steps)), key=rarity.__getitem__):
            if best[0] <= _FEW_PLACES:
                break
            step = steps[place]
            following = steps[place + 1] if place + 1 < len(steps) else None
            if isinstance(step, Slot):
                frequency = min(step.range.frequency * share, len(segment.words))
                anchor = (_SLOT_COST * frequency + 1, place, place + 1, NONE)
            elif isinstance(step, int) and isinstance(following, int):
                positions = segment.positions_of(terms[step], terms[following])
                anchor = (len(positions), place, place + 2, positions)
            elif isinstance(step, int):
                positions = segment.positions_of(terms[step])
                anchor = (len(positions), place, place + 1, positions)
            else:
                continue
            best = anchor if anchor[0] < best[0] else best
        if best[0] == np.inf:
            raise QueryError(f"{self._pattern} has only wildcards. Add a word to it.")
        return best

    def _in_segment(self, segment: Segment, base: int, budget: Budget) -> Iterator[Matches]:
        terms = segment.terms(self._hashes).tolist()
        cost, first, stop, positions = self._anchor(segment, terms)
        if not cost:
            return
        anchor, slots = self._steps[first], []
        if isinstance(anchor, Slot):
            # A word beside the slot rules out most of its spans before they are bound.
            before, after = ((None, *self._steps, None)[first + side] for side in (0, 2))
            words = (terms[step] if isinstance(step, int) else None for step in (before, after))
            columns, slots = list(anchor.anywhere(segment, *words)[1:]), [anchor]
            if isinstance(before, int):
                first, columns[LEFT] = first - 1, columns[LEFT] - 1
            if isinstance(after, int):
                stop, columns[RIGHT] = stop + 1, columns[RIGHT] + 1
        else:
            if stop - first == 1:  # in the order of the text, gathers read memory in sequence
                positions = np.sort(positions)
            columns = [positions, positions + (stop - first)]
        holds = [phrase.documents(segment, budget) for phrase in self._within]
        for at in range(0, len(columns[LEFT]), _CHUNK):
            partial = Partial(segment, [column[at : at + _CHUNK] for column in columns], slots[:])
            budget.spend(len(partial), self._pattern)
            if self._extend(partial, terms, first, stop, budget):
                yield self._finish(partial, base, holds)

    def _extend(
        self, partial: Partial, terms: list[int], first: int, stop: int, budget: Budget
    ) -> bool:
        """Grows the matches over every step, taking words first since they prune most cheaply."""
        steps = self._steps
        while len(partial) and (first > 0 or stop < len(steps)):
            rightward = first == 0 or (
                stop < len(steps) and _cost(steps[stop]) <= _cost(steps[first - 1])
            )
            is_last_pair = rightward and first == 1 and stop == len(steps) - 1
            if is_last_pair and isinstance(steps[0], Slot) and isinstance(last := steps[-1], Slot):
                partial.sift(last)  # so that neither slot is bound where the other has no span
                rightward = False
            step = steps[stop] if rightward else steps[first - 1]
            first, stop = first - (not rightward), stop + rightward
            budget.spend(len(partial) * (GAP_WORDS if isinstance(step, Gap) else 1), self._pattern)
            if isinstance(step, int):
                partial.take_word(terms[step], rightward)
            elif isinstance(step, Slot):
                partial.take_slot(step, rightward)
            else:
                (partial.take_gap if isinstance(step, Gap) else partial.take_wildcard)(rightward)
                if self._may_repeat:
                    budget.spend(len(partial), self._pattern)
                    partial.drop_repeats()
        return len(partial) > 0

    def _finish(self, partial: Partial, base: int, holds: list[Array]) -> Matches:
        segment, lefts = partial.segment, partial.columns[LEFT]
        bound = list(zip(partial.slots, partial.columns[2::2], strict=True))
        starts = {
            s.name: c for s, c in zip(partial.slots, partial.columns[3::2], strict=True) if s.name
        }
        tests = []
        if holds or self._about or not self._scope.admits_all(self._snapshot, segment):
            sentences = segment.sentences.last_up_to(lefts)
            documents = segment.sentence_documents[sentences]
            tests += [holding[documents] for holding in holds]
            if (admitted := self._scope.admits(self._snapshot, segment, sentences)) is not None:
                tests.append(admitted)
            if self._about:
                subjects = self._about.range.domain.view(segment).subjects(documents)
                bound.append((self._about, subjects))
                tests.append(self._about.range.admits(subjects))
        bound = [(slot, values) for slot, values in bound if slot.name]
        for (one, its), (other, others) in combinations(bound, 2):
            is_same = one.range.domain.identities(its) == other.range.domain.identities(others)
            tests.append(its == others if one.name == other.name else ~is_same)
        found = Matches({s.name: values for s, values in bound}, starts, lefts + np.int64(base))
        return found.take(functools.reduce(np.logical_and, tests).nonzero()[0]) if tests else found


def _cost(step: _Step) -> int:
    return 0 if isinstance(step, int) else 2 if isinstance(step, Gap) else 1


def _entity_range(snapshot: Snapshot, name: str) -> Range:
    found = snapshot.catalogue.find([name])
    if found[0] >= 0:
        return Range(any_entity(snapshot), found)
    phrase = Range(list_domain(snapshot, ((name,),)), np.zeros(1, np.int64))
    if not phrase.frequency:
        raise QueryError(f"[{name}] is not in the index.{snapshot.catalogue.suggestion(name)}")
    return phrase
