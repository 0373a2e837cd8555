"""A learned relation: all that is needed to find its rows in any index."""

import re
from dataclasses import dataclass, field

from factloom.match.lists import Entries
from factloom.models.types import LearnedType
from factloom.syntax.tree import Variable

Names = tuple[str, ...]  # one for each column

MOST_COLUMNS = 4
DEFAULT_CUTOFF = 0.5
LEAST_PRECISION = 0.05  # what merely occurring together is worth
ASSUMED_PRECISION = 0.9  # of a pattern that the user adds without one
GUESSED_RECALL = 0.001  # of another form of a learned pattern, so that it never leads

# For two columns: which is the key, and how unique each column's values are.
CARDINALITIES = {
    "one-one": (0, (1.0, 1.0)),
    "many-one": (0, (1.0, 0.0)),
    "one-many": (1, (0.0, 1.0)),
    "many-many": (0, (0.0, 0.0)),
}


@dataclass(frozen=True)
class RankedPattern:
    query: str  # pastes into `factloom query`
    precision: float = ASSUMED_PRECISION
    recall: float = 0.0
    example: str = ""
    lists: bool = False  # it states all of a key's values together, as a list or a table cell

    @property
    def is_by_hand(self) -> bool:
        """Learning gives its own patterns a recall, an example, or the least precision."""
        return not self.recall and not self.example and self.precision > LEAST_PRECISION

    @property
    def f(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


@dataclass(frozen=True)
class Column:
    """Its values come from `entries`, else from the named `type`, else from `learned`."""

    name: str
    entries: Entries = ()
    type: str = ""  # built in, or a label that documents carry
    learned: LearnedType | None = None
    uniqueness: float = 0.0  # the share of rows that are the only one with their value here
    grows: bool = False  # the entries are plain words, and each index adds what stands as they do

    @property
    def is_open(self) -> bool:
        """Whether any name may stand in it, but for a learned type."""
        return not self.entries and self.type in ("", "name")


@dataclass(frozen=True)
class RelationModel:
    columns: tuple[Column, ...]
    patterns: tuple[RankedPattern, ...] = ()
    seeds: tuple[Names, ...] = ()
    method: str = "contrast"
    key: int = 0  # the column whose values rivals share
    cardinality: str = ""  # as the user declared it
    cutoff: float = DEFAULT_CUTOFF
    association: dict[str, float] = field(default_factory=dict)  # weights that re-rank rows
    search_patterns: tuple[RankedPattern, ...] = ()  # for the paper's methods
    settings: dict[str, int | float | str] = field(default_factory=dict)  # of the method
    # The user's decisions.
    accepted: tuple[Names, ...] = ()
    rejected: tuple[Names, ...] = ()
    accepted_patterns: tuple[str, ...] = ()
    rejected_patterns: tuple[str, ...] = ()
    same: tuple[Names, ...] = ()  # each group is one entity, shown by its first name

    @property
    def headers(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def variables(self) -> list[str]:
        """The columns' names as a query can write them."""
        variables: list[str] = []
        for header in self.headers:
            name = re.sub(r"\W+", "_", header).strip("_")
            name = name if name[:1].isalpha() else f"x{name}"
            while name in variables:
                name += "_"
            variables.append(name)
        return variables

    @property
    def typed_variables(self) -> list[Variable]:
        types = (column.type * (column.type != "name") for column in self.columns)
        return list(map(Variable, self.variables, types, strict=True))

    @property
    def known_rows(self) -> tuple[Names, ...]:
        """The rows that the user vouches for."""
        return tuple(
            row for row in dict.fromkeys(self.seeds + self.accepted) if row not in self.rejected
        )

    @property
    def active_patterns(self) -> list[RankedPattern]:
        """The patterns as the user's decisions leave them, most precise first."""
        patterns = {pattern.query: pattern for pattern in self.patterns}
        for query in self.accepted_patterns:
            old = patterns.get(query, RankedPattern(query))
            patterns[query] = RankedPattern(
                query, max(old.precision, ASSUMED_PRECISION), old.recall, old.example, old.lists
            )
        kept = (
            pattern for query, pattern in patterns.items() if query not in self.rejected_patterns
        )
        return sorted(kept, key=lambda pattern: -pattern.precision)
