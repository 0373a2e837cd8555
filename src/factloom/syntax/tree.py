"""The tree of a query. Printing a node gives text that parses back to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

GAP_WORDS = 8  # the most tokens that `...` stands for

_NEEDS_ESCAPE = re.compile(r'[\\"“”*\[\]…]|[()](?=.)')  # a bracket may carry an accent


@dataclass(frozen=True, slots=True)
class Word:
    term: str

    def __str__(self) -> str:
        return _NEEDS_ESCAPE.sub(r"\\\g<0>", self.term)


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    type: str = ""
    binds_pronouns: bool = False

    def __str__(self) -> str:
        typed = self.type if re.fullmatch(r"\w*", self.type) else f"[{self.type}]"
        return f"${self.name}{':' * bool(typed)}{typed}{'~' * self.binds_pronouns}"


@dataclass(frozen=True, slots=True)
class Entity:
    name: str

    def __str__(self) -> str:
        return f"[{self.name}]"


@dataclass(frozen=True, slots=True)
class Wildcard:
    def __str__(self) -> str:
        return "*"


@dataclass(frozen=True, slots=True)
class Gap:
    def __str__(self) -> str:
        return "..."


type Element = Word | Variable | Entity | Wildcard | Gap
type Phrase = tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class Pattern:
    elements: tuple[Element, ...]
    about: Variable | Entity | None = None
    within: tuple[Phrase, ...] = ()  # WITH: phrases that the document must hold
    variables: tuple[Variable, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        variables = [e for e in (*self.elements, self.about) if isinstance(e, Variable)]
        object.__setattr__(self, "variables", tuple(variables))

    def __str__(self) -> str:
        about = f" ABOUT {self.about}" if self.about else ""
        return quoted(self.elements) + about + "".join(f" WITH {quoted(p)}" for p in self.within)


@dataclass(frozen=True, slots=True)
class RelationClause:
    name: str
    variables: tuple[Variable, ...]

    def __str__(self) -> str:
        return f"@{self.name}({', '.join(map(str, self.variables))})"


@dataclass(frozen=True, slots=True)
class And:
    clauses: tuple[Query, ...]
    excluded: tuple[Query, ...] = ()  # the clauses under NOT

    def __str__(self) -> str:
        negated = (f"NOT {_grouped(clause)}" for clause in self.excluded)
        return " AND ".join((*map(_grouped, self.clauses), *negated))


@dataclass(frozen=True, slots=True)
class Or:
    branches: tuple[Query, ...]

    def __str__(self) -> str:
        return " OR ".join(map(_grouped, self.branches))


type Leaf = Pattern | RelationClause
type Query = Leaf | And | Or


def leaves(query: Query, *, excluded: bool = True) -> Iterator[Leaf]:
    """Left to right. With `excluded` false, the leaves under NOT are left out."""
    if isinstance(query, And):
        children = query.clauses + (query.excluded if excluded else ())
    elif isinstance(query, Or):
        children = query.branches
    else:
        yield query
        return
    for child in children:
        yield from leaves(child, excluded=excluded)


def bound_names(query: Query) -> tuple[str, ...]:
    """The variables that a query binds, in order of first appearance."""
    return tuple({v.name: 0 for leaf in leaves(query, excluded=False) for v in leaf.variables})


def quoted(elements: tuple[Element, ...]) -> str:
    return f'"{" ".join(map(str, elements))}"'


def _grouped(query: Query) -> str:
    return f"({query})" if isinstance(query, And | Or) else str(query)
