"""The query language by brute force, over sentences whose mentions are known.

It follows the language's definition and shares nothing with the product: it has its own tree, and
tries every element at every token.
"""

from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

LONGEST_GAP = 8
NEGATIONS = {"not", "never"}
KINDS_OF_TYPE = {
    "": {"name", "number", "year", "date"},
    "name": {"name"},
    "number": {"number", "year"},
    "year": {"year"},
    "date": {"date"},
}


class Mention(NamedTuple):
    start: int
    end: int
    entity: str
    kind: str = "name"
    year: str = ""  # of a date
    cut: str = ""  # for a part of a mention: "left", "right" or "date"


@dataclass
class Sentence:
    tokens: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    parts: list[Mention] = field(default_factory=list)
    pronouns: list[Mention] = field(default_factory=list)
    lists: list[list[Mention]] = field(default_factory=list)

    @property
    def words(self):
        return tuple(token.lower() for token in self.tokens)


class Page(NamedTuple):
    subject: str | None
    sentences: list[Sentence]


class Variable(NamedTuple):
    name: str
    binds_pronouns: bool = False


class Entity(NamedTuple):
    name: str


class Pattern(NamedTuple):
    elements: tuple  # variables, entities, words, "*" and "..."
    about: Variable | Entity | None = None
    within: tuple[str, ...] = ()


class And(NamedTuple):
    clauses: tuple
    excluded: tuple = ()


class Or(NamedTuple):
    branches: tuple


class Oracle:
    """`types` gives each variable a built-in type's name, or a set of entities."""

    def __init__(self, pages, types):
        self.pages, self.types = pages, types

    def rows(self, query):
        """Each assignment, as a frozen set of (variable, entity), with its distinct sentences."""
        if isinstance(query, Pattern):
            return self._matches(query)
        if isinstance(query, Or):
            return _gathered(row for branch in query.branches for row in self.rows(branch).items())
        rows = {frozenset(): set()}
        for clause in query.clauses:
            rows = _gathered(
                (left | right, these | those)
                for (left, these), (right, those) in product(
                    rows.items(), self.rows(clause).items()
                )
            )
        barred = [row for clause in query.excluded for row in self.rows(clause)]
        return {row: found for row, found in rows.items() if not any(b <= row for b in barred)}

    def _matches(self, pattern):
        found = []
        for page in self.pages:
            if pattern.within and not any(_holds(s, pattern.within) for s in page.sentences):
                continue
            subjects = [()]
            if pattern.about:
                subject = page.subject and Mention(0, 0, page.subject)
                subjects = self._bindings(pattern.about, subject) if subject else []
            for sentence, about in product(page.sentences, subjects):
                for start in range(len(sentence.tokens)):
                    for bound in self._from(pattern.elements, 0, sentence, start):
                        found.append((frozenset(bound + about), {sentence.words}))
        return _gathered(found)

    def _from(self, elements, place, sentence, at):
        if place == len(elements):
            yield ()
            return
        for end, bound in self._steps(elements, place, sentence, at):
            for rest in self._from(elements, place + 1, sentence, end):
                yield bound + rest

    def _steps(self, elements, place, sentence, at):
        """Each way for one element to match at a token: where it ends, and what it binds."""
        element, ahead = elements[place], sentence.words[at:]
        if element == "...":
            for width in range(min(LONGEST_GAP, len(ahead)) + 1):
                if not NEGATIONS.intersection(ahead[:width]):
                    yield at + width, ()
        elif element == "*":
            if ahead:
                yield at + 1, ()
            yield from ((m.end, ()) for m in sentence.mentions if m.start == at)
        elif isinstance(element, str):
            if ahead[:1] == (element.lower(),):
                yield at + 1, ()
        else:
            for touched in self._spans(elements, place, sentence):
                if touched.start == at:
                    for member in _members(elements, place, sentence, touched):
                        yield from ((touched.end, b) for b in self._bindings(element, member))

    def _spans(self, elements, place, sentence):
        element = elements[place]
        is_variable = isinstance(element, Variable)
        may_cut = {
            "left": place > 0 and is_word(elements[place - 1]),
            "right": place + 1 < len(elements) and is_word(elements[place + 1]),
            "date": is_variable and self.types.get(element.name) == "year",
        }
        pronouns = sentence.pronouns if is_variable and element.binds_pronouns else []
        return sentence.mentions + [p for p in sentence.parts if may_cut[p.cut]] + pronouns

    def _bindings(self, slot, mention):
        if isinstance(slot, Entity):
            return [()] if slot.name == mention.entity else []
        wanted = self.types.get(slot.name, "")
        if wanted == "year" and mention.year:
            return [((slot.name, mention.year),)]
        if isinstance(wanted, str):
            fits = mention.kind in KINDS_OF_TYPE[wanted]
        else:
            fits = mention.entity in wanted
        return [((slot.name, mention.entity),)] if fits else []


def is_word(element):
    return isinstance(element, str) and element not in ("*", "...")


def _members(elements, place, sentence, touched):
    """At a pattern's edge, a variable at the near end of a list binds every member."""
    if isinstance(elements[place], Variable) and len(elements) > 1:
        for members in sentence.lists:
            if (place, touched) in ((0, members[-1]), (len(elements) - 1, members[0])):
                return members
    return [touched]


def _holds(sentence, phrase):
    return f" {' '.join(phrase).lower()} " in f" {' '.join(sentence.words)} "


def _gathered(rows):
    """Keeps the rows in which variables and entities pair off one to one."""
    gathered = {}
    for row, sentences in rows:
        if len(row) == len(dict(row)) == len({entity for _, entity in row}):
            gathered.setdefault(row, set()).update(sentences)
    return gathered
