"""The patterns that an occurrence instantiates, as hashes, and the way back to a pattern's tree.

A sentence has zones: before the first value, between each two, and after the last. A template
takes one shape for each zone. It says which words to keep and where a gap stands for the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from factloom.arrays import NONE, Array, mixed
from factloom.learn.occurrences import FIRST_IN_PATTERN, LAST_IN_PATTERN, Occurrences
from factloom.mentions.kinds import CUT_LEFT, CUT_RIGHT
from factloom.syntax.tree import GAP_WORDS, Element, Gap, Pattern, Variable, Word
from factloom.text import lexicon as lx
from factloom.text.tokens import string_hashes

_LONGEST_PHRASE = 4  # words beside a value: the paper's L_max of 5 counts the value
_LONGEST_EXACT = 7
_REACH = 2 * GAP_WORDS + 2
# Before a subject's value, `is a` and `was an` are one wording.
DEFINING_VERBS = ("is", "was")

# The top bits of a pattern's hash mark whether it has a content word, a cue, no inner gap, and
# a word beside each of its values.
HAS_CONTENT, HAS_CUE, IS_EXACT, IS_TIGHT = 1, 2, 4, 8
MARKS_AT = 59


class Shape(NamedTuple):
    """Reading away from a value: `near` words, a gap, perhaps keywords, a gap, and `far` words.

    Outside the values only `near` and the keywords apply. An exact shape keeps its whole zone.
    """

    near: int = 0
    far: int = 0
    keyword_at: int = 0
    keywords: int = 0
    is_exact: bool = False
    cost: int = 0


Template = tuple[Shape, ...]


def _outer_shapes(is_only_value: bool) -> list[Shape]:
    longest = _LONGEST_PHRASE if is_only_value else 2
    shapes = [Shape(near, cost=min(near, 2)) for near in range(longest + 1)]
    for near, keywords in ((0, 1), (1, 1), (0, 2)) if is_only_value else ((0, 1),):
        cost = 1 + near + keywords
        shapes += [Shape(near, 0, near + at, keywords, cost=cost) for at in range(GAP_WORDS + 1)]
    return shapes


def _inner_shapes() -> list[Shape]:
    shapes = [Shape(is_exact=True)]
    for near, far in product(range(_LONGEST_PHRASE + 1), repeat=2):
        if near + far <= _LONGEST_PHRASE + 1:
            shapes.append(Shape(near, far, cost=min(near + far, 2) + (near * far > 1)))
    for far, keywords in ((0, 1), (1, 1), (0, 2)):
        cost = 1 + far + keywords
        shapes += [Shape(0, far, at, keywords, cost=cost) for at in range(GAP_WORDS + 1)]
    return shapes


@cache
def templates(values_in_text: int) -> list[Template]:
    """Every choice of shapes that is simple enough. More values leave room for simpler shapes."""
    outer, inner = _outer_shapes(values_in_text == 1), _inner_shapes()
    if values_in_text > 2:
        inner = [
            s._replace(cost=s.cost // 2) for s in inner if not s.keywords and s.near + s.far <= 2
        ]
    budget = {1: 3, 2: 3}.get(values_in_text, 1)
    chosen = []
    for template in product(outer, *[inner] * (values_in_text - 1), outer):
        keyed = [shape for shape in template if shape.keywords]
        if sum(shape.cost for shape in template) <= budget and len(keyed) <= 1:
            chosen.append(template)
    return chosen


def _template_marks(template: Template) -> int:
    before, *between, after = template
    on_left = [before.near, *(shape.far or shape.is_exact for shape in between)]
    on_right = [*(shape.near or shape.is_exact for shape in between), after.near]
    is_exact = bool(between) and all(shape.is_exact for shape in between)
    return IS_EXACT * is_exact | IS_TIGHT * all(map(any, zip(on_left, on_right, strict=True)))


def defining_forms(pattern: Pattern) -> list[Pattern]:
    """All the wordings that share its hash, if it has an `is a` before its only value."""
    elements = pattern.elements
    places = [n for n, element in enumerate(elements) if isinstance(element, Variable)]
    forms = list(product(map(Word, DEFINING_VERBS), map(Word, lx.ARTICLES)))
    return [
        replace(pattern, elements=(*elements[:at], *form, *elements[at + 2 :]))
        for at in range(places[0] if len(places) == 1 else 0)
        if elements[at : at + 2] in forms
        for form in forms
    ]


class _Zone:
    """The words of one zone in every occurrence, read away from the value that it starts at."""

    def __init__(self, occurrences: Occurrences, zone: int, mark_of_term: Array) -> None:
        self._mark_of_term = mark_of_term
        self._segment, places = occurrences.segment, occurrences.starts.shape[1]
        self._is_inner = 0 < zone < places
        self.direction = -1 if zone == 0 else 1
        self._may_define = zone == 0 and places == 1
        sentences, layer = occurrences.sentences, self._segment.sentences
        if zone == 0:
            self._origins = occurrences.starts[:, 0] - 1
            self._lengths = self._origins + 1 - layer.starts[sentences]
        else:
            self._origins = occurrences.ends[:, zone - 1]
            limits = occurrences.starts[:, zone] if self._is_inner else layer.ends[sentences]
            self._lengths = limits - self._origins
        near_demands = occurrences.demands[:, max(zone - 1, 0)]
        far_demands = occurrences.demands[:, min(zone, places - 1)]
        self._needs_near_word = near_demands & (CUT_LEFT if zone == 0 else CUT_RIGHT) != 0
        self._needs_far_word = (far_demands & CUT_LEFT != 0) & self._is_inner
        self._needs_nothing = (
            near_demands & (FIRST_IN_PATTERN if zone == 0 else LAST_IN_PATTERN) != 0
        )
        self.fill = cache(self._fill)

    @cached_property
    def _terms(self) -> Array:
        """By offset, then occurrence."""
        positions = self._origins + self.direction * np.arange(_REACH + 1)[:, None]
        return self._segment.words.clipped(positions) >> 2

    @cached_property
    def _hashes(self) -> Array:
        return self._segment.term_hashes[self._terms]

    @cached_property
    def _stops_before(self) -> Array:
        stops = self._segment.stops_gap[self._terms]
        return np.concatenate([np.zeros_like(stops[:1]), stops]).cumsum(axis=0, dtype=np.int8)

    @cached_property
    def _marks(self) -> Array:
        return self._mark_of_term[self._terms]

    @cached_property
    def _defines(self) -> Array:
        """By offset, then occurrence: whether the article of an `is a` stands there."""
        verbs, articles = (
            self._segment.terms(string_hashes(w)) for w in (DEFINING_VERBS, lx.ARTICLES)
        )
        return np.isin(self._terms[:-1], articles) & np.isin(self._terms[1:], verbs)

    def _phrase(self, start: int, stop: int) -> tuple[Array, Array]:
        """The hashes of the words at these offsets, and the marks of them all."""
        hashes, marks = self._hashes[start:stop], np.bitwise_or.reduce(self._marks[start:stop])
        if self._may_define and stop - start > 1:
            defines, hashes = self._defines[start : stop - 1], hashes.copy()
            hashes[:-1][defines], hashes[1:][defines] = 0, 1
        return hashes, marks

    def _fill(self, shape: Shape) -> tuple[Array, Array, Array]:
        """By occurrence: whether it has this shape, a hash of its words, and their marks."""
        lengths, everyone = self._lengths, np.arange(len(self._lengths))
        if shape.is_exact:
            fits = (lengths <= _LONGEST_EXACT) & ~(
                (lengths == 0) & (self._needs_near_word | self._needs_far_word)
            )
            digests = lengths.astype(np.int64)
            for offset in range(_LONGEST_EXACT):
                digests = np.where(offset < lengths, mixed(digests, self._hashes[offset]), digests)
            is_inside = np.arange(_LONGEST_EXACT)[:, None] < lengths
            return fits, digests, np.bitwise_or.reduce(self._marks[:_LONGEST_EXACT] * is_inside)
        near, far, keyword_at, keywords = shape[:4]
        taken = keyword_at + keywords if keywords else near
        fits = lengths >= taken + far
        if not near:
            fits &= ~self._needs_near_word
        if taken:
            fits &= ~self._needs_nothing
        near_words, marks = self._phrase(0, near)
        key_words, key_marks = self._phrase(keyword_at, keyword_at + keywords)
        marks |= key_marks
        if keywords:
            is_definition = self._may_define and keywords > 1 and self._defines[keyword_at]
            fits &= (key_marks & HAS_CONTENT != 0) | is_definition
            fits &= self._stops_before[keyword_at] == self._stops_before[near]
        digests = np.full(len(lengths), 1000 + 100 * near + 10 * far + keywords)
        for words in (*near_words, *key_words):
            digests = mixed(digests, words)
        if self._is_inner:
            gap_ends = np.maximum(lengths - far, 0)
            fits &= gap_ends - taken <= GAP_WORDS
            fits &= self._stops_before[gap_ends, everyone] == self._stops_before[taken]
            if not far:
                fits &= ~self._needs_far_word
            for offset in range(far):
                at = np.minimum(gap_ends + offset, _REACH), everyone
                digests = mixed(digests, self._hashes[at])
                marks |= self._marks[at]
        return fits, digests, marks

    def elements(self, shape: Shape, occurrence: int) -> list[Element]:
        length = int(self._lengths[occurrence])

        def words(start: int, stop: int) -> list[Element]:
            terms = self._terms[start:stop, occurrence].tolist()
            return [Word(self._segment.term_strings[term]) for term in terms]

        if shape.is_exact:
            return words(0, length)
        elements = words(0, shape.near)
        if shape.keywords:
            elements += [Gap(), *words(shape.keyword_at, shape.keyword_at + shape.keywords)]
        if self._is_inner:
            elements += [Gap(), *words(length - shape.far, length)]
        return elements[:: self.direction]


class Instantiator:
    def __init__(self, occurrences: Occurrences, cues: Array = NONE) -> None:
        """`cues` are the hashes of words that hint at the relation."""
        self._occurrences, places = occurrences, len(occurrences.arrangement.in_text)
        segment = occurrences.segment
        is_content = lx.are_content(segment.term_flags) & (segment.term_strings.bytes.lengths() > 1)
        mark_of_term = np.append(is_content, False) * np.uint8(HAS_CONTENT)
        mark_of_term[segment.terms(cues)] *= HAS_CONTENT | HAS_CUE
        if places == 1:  # `was a $y` spells out all that ties a value to the subject
            mark_of_term[:-1][segment.term_flags & lx.COPULA != 0] = IS_EXACT
        self._zones = [_Zone(occurrences, zone, mark_of_term) for zone in range(places + 1)]
        self._templates = templates(places)

    def contexts(self) -> Iterator[tuple[Template, Array, Array]]:
        """For each template: the occurrences that it fits, and their patterns' hashes."""
        in_text, about = self._occurrences.arrangement
        salt = int("".join(str(column + 1) for column in in_text)) * 10 + (about is not None)
        in_list = self._occurrences.demands[:, 0] & (FIRST_IN_PATTERN | LAST_IN_PATTERN) != 0
        for template in self._templates:
            filled = [zone.fill(shape) for zone, shape in zip(self._zones, template, strict=True)]
            fits = np.logical_and.reduce([fits for fits, _, _ in filled])
            if template == (Shape(), Shape()):
                fits &= ~in_list  # a lone variable has no edge to reach a list from
            chosen = fits.nonzero()[0]
            digests = np.full(len(chosen), salt)
            for _, words, _ in filled:
                digests = mixed(digests, words[chosen])
            marks = np.bitwise_or.reduce([marks[chosen] for _, _, marks in filled]).astype(np.int64)
            marks |= _template_marks(template)
            yield template, chosen, digests & ((1 << MARKS_AT) - 1) | marks << MARKS_AT

    def pattern(
        self, template: Template, occurrence: int, variables: Sequence[Variable]
    ) -> Pattern:
        in_text, about = self._occurrences.arrangement
        elements = self._zones[0].elements(template[0], occurrence)
        for column, zone, shape in zip(in_text, self._zones[1:], template[1:], strict=True):
            elements += [variables[column], *zone.elements(shape, occurrence)]
        subject = None if about is None else Variable(variables[about].name, variables[about].type)
        return Pattern(tuple(elements), subject)
