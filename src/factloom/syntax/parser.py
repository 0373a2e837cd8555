"""Parses a query, and checks its variables. An error points at its column."""

import re
import unicodedata
from functools import lru_cache
from typing import NoReturn

from factloom.errors import QueryError
from factloom.syntax.tree import (
    And,
    Element,
    Entity,
    Gap,
    Or,
    Pattern,
    Phrase,
    Query,
    RelationClause,
    Variable,
    Wildcard,
    Word,
    bound_names,
    leaves,
)
from factloom.text.tokens import terms_of

LONGEST_QUERY = 20_000  # characters
DEEPEST_NESTING = 32
MOST_CLAUSES = 256
LONGEST_PATTERN = 64  # elements

_QUOTES = '"“”'
_TYPE = r"(?P<type>\w+(?:-\w+)*)|\[(?P<label>[^\]]+)\]"
_VARIABLE = rf"[$?](?P<name>[^\W\d]\w*)(?::(?:{_TYPE}))?(?P<pronouns>~)?"
_ELEMENT = re.compile(
    rf"""(?P<variable>{_VARIABLE})|\[(?P<entity>[^\[\]]*)\]|(?P<gap>\.\.\.+|…)|(?P<star>\*)
    |(?P<text>(?:\\.|(?![$?][^\W\d]|\.\.\.)[^\s\\\[*…(){_QUOTES}])+|[()])""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(.)")
_AHEAD = re.compile(r"\s*+(?=((?:AND|OR|NOT|ABOUT|WITH)(?![\w'])|.?))")
_RELATION = re.compile(r"@([\w-]+)\s*\(")
_STRAY = {
    "[": 'This "[" is never closed. A literal one is \\[.',
    "\\": "This backslash escapes nothing. A literal one is \\\\.",
}


class QuerySyntaxError(QueryError):
    def __init__(self, problem: str, text: str, offset: int) -> None:
        self.problem, self.column = problem, offset + 1
        start = max(offset - 60, 0)
        excerpt = re.sub(r"\s", " ", text[start : offset + 40])
        super().__init__(
            f"Column {self.column}: {problem}\n  {excerpt}\n  {' ' * (offset - start)}^"
        )


def parse(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"The query is longer than {LONGEST_QUERY:,} characters. Split it up.")
    return _parse(unicodedata.normalize("NFC", text))


@lru_cache(maxsize=256)
def _parse(text: str) -> Query:
    parser = _Parser(text)
    query = parser.expression(0)
    if parser.peek():
        parser.fail(
            'This ")" closes nothing.' if parser.peek() == ")" else "Expected AND or OR here."
        )
    if sum(1 for _ in leaves(query)) > MOST_CLAUSES:
        raise QueryError(f"The query has more than {MOST_CLAUSES} clauses. Split it up.")
    return query


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._ahead, self._peeked_at = "", -1
        self._types: dict[str, str] = {}

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        raise QuerySyntaxError(problem, self._text, self._at if at is None else at)

    def peek(self) -> str:
        """Skips white space, and gives the operator or character that comes next."""
        if self._at != self._peeked_at:
            ahead = _AHEAD.match(self._text, self._at)
            assert ahead is not None  # it may match nothing at all
            self._at = self._peeked_at = ahead.end()
            self._ahead = ahead[1]
        return self._ahead

    def _take(self, expected: str) -> bool:
        is_next = self.peek() == expected
        self._at += len(expected) * is_next
        return is_next

    def expression(self, depth: int) -> Query:
        if depth > DEEPEST_NESTING:
            self.fail(f"Parentheses nest more than {DEEPEST_NESTING} deep.")
        operands: list[tuple[int, bool, Query]] = []
        joiner = ""
        while True:
            self.peek()
            operands.append((self._at, self._take("NOT"), self._operand(depth)))
            operator = self.peek()
            if operator not in ("AND", "OR", "NOT"):
                return self._either(operands) if joiner == "OR" else self._all(operands)
            if joiner and (joiner == "OR") != (operator == "OR"):
                self.fail("AND and OR are mixed. Add parentheses to say which comes first.")
            joiner = operator
            self._at += len(operator) * (operator != "NOT")

    def _either(self, operands: list[tuple[int, bool, Query]]) -> Query:
        first = set(bound_names(operands[0][2]))
        for at, is_negated, branch in operands:
            if is_negated:
                self.fail("NOT cannot be a branch of OR. Write: (A OR B) AND NOT C.", at)
            if odd := first ^ set(bound_names(branch)):
                self.fail(
                    f"Each branch of OR must bind the same variables; ${min(odd)} differs.", at
                )
        return Or(tuple(branch for _, _, branch in operands))

    def _all(self, operands: list[tuple[int, bool, Query]]) -> Query:
        clauses = tuple(clause for _, is_negated, clause in operands if not is_negated)
        if len(clauses) == len(operands):
            return And(clauses) if len(clauses) > 1 else clauses[0]
        bound = {name for clause in clauses for name in bound_names(clause)}
        for at, _, clause in operands:
            if unbound := set(bound_names(clause)) - bound:
                self.fail(f"NOT uses ${min(unbound)}, which no clause beside it binds.", at)
        return And(clauses, tuple(clause for _, is_negated, clause in operands if is_negated))

    def _operand(self, depth: int) -> Query:
        self.peek()
        start = self._at
        if self._take("("):
            inner = self.expression(depth + 1)
            if not self._take(")"):
                self.fail('This "(" is never closed.', start)
            if self.peek() in ("ABOUT", "WITH"):
                self.fail(f"{self.peek()} follows one pattern. Move it inside the parentheses.")
            return inner
        if relation := _RELATION.match(self._text, self._at):
            self._at = relation.end()
            return RelationClause(relation[1], self._arguments())
        pattern = self._pattern()
        if not pattern.variables:
            self.fail(
                "This pattern has no variable. If the shell ate a $x, put the query in "
                "single quotes, or write ?x in its place.",
                start,
            )
        return pattern

    def _arguments(self) -> tuple[Variable, ...]:
        variables = []
        while True:
            self.peek()
            start, argument = self._at, self._slot("Expected a variable, as in @capital($a, $b).")
            if not isinstance(argument, Variable):
                self.fail("A relation takes variables only.", start)
            variables.append(argument)
            if self._take(")"):
                return tuple(variables)
            if not self._take(","):
                self.fail('Expected "," or ")" here.')

    def _pattern(self) -> Pattern:
        elements, about, within = self._elements(), None, []
        while True:
            if about is None and self._take("ABOUT"):
                about = self._slot("ABOUT needs a variable or an [entity] after it.")
            elif self._take("WITH"):
                within.append(self._phrase())
            else:
                return Pattern(elements, about, tuple(within))

    def _phrase(self) -> Phrase:
        self.peek()
        start, elements = self._at, self._elements()
        words = tuple(element for element in elements if isinstance(element, Word))
        if len(words) < len(elements):
            self.fail("WITH takes plain words only.", start)
        return words

    def _slot(self, problem: str) -> Variable | Entity:
        self.peek()
        start = self._at
        element = next(iter(self._element()), None) if self.peek() else None
        if not isinstance(element, Variable | Entity):
            self.fail(problem, start)
        return element

    def _elements(self) -> tuple[Element, ...]:
        is_quoted = self.peek() != "" and self.peek() in _QUOTES
        start, open_brackets = self._at, 0
        self._at += is_quoted
        elements: list[Element] = []
        while (ahead := self.peek()) and ahead not in _QUOTES:
            if not is_quoted:
                open_brackets += (ahead == "(") - (ahead == ")")
                if len(ahead) > 1 or open_brackets < 0:
                    break
            for element in self._element():
                if not (isinstance(element, Gap) and elements[-1:] in ([], [element])):
                    elements.append(element)
        if is_quoted and not ahead:
            self.fail("This quote is never closed.", start)
        if not is_quoted and ahead and ahead in _QUOTES:
            self.fail('Expected AND or OR (in capitals) before this quote. A literal one is \\".')
        self._at += is_quoted
        if elements and isinstance(elements[-1], Gap):
            elements.pop()  # a gap at either edge is optional, and so means nothing
        if not elements:
            self.fail('Expected a pattern here, such as "city of $x".', start)
        if len(elements) > LONGEST_PATTERN:
            self.fail(f"This pattern has more than {LONGEST_PATTERN} words.", start)
        return tuple(elements)

    def _element(self) -> list[Element]:
        start, found = self._at, _ELEMENT.match(self._text, self._at)
        if not found:
            self.fail(_STRAY.get(self._text[start], "Expected a variable or an [entity] here."))
        self._at = found.end()
        if found["variable"]:
            name, declared = found["name"], found["type"] or found["label"] or ""
            if declared and self._types.setdefault(name, declared) != declared:
                self.fail(f"${name} already has the type {self._types[name]}.", start)
            return [Variable(name, declared, bool(found["pronouns"]))]
        if found["entity"] is not None:
            if not found["entity"].strip():
                self.fail("Put an entity's name between the brackets.", start)
            return [Entity(" ".join(found["entity"].split()))]
        if found["gap"] or found["star"]:
            return [Gap() if found["gap"] else Wildcard()]
        words = "".join(_ESCAPE.split(found["text"])).replace("\N{SOFT HYPHEN}", "")
        return [Word(term) for term in terms_of(words) if term]
