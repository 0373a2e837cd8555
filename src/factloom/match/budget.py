"""The limits on one query's work."""

from typing import Self

from factloom.errors import QueryError
from factloom.index.snapshot import Snapshot
from factloom.syntax.tree import Pattern

MOST_MATCHES = 20_000_000
_MOST_PARTIAL_MATCHES = 8_000_000  # at once
_STEPS_A_TOKEN, _LEAST_STEPS = 2, 50_000_000  # the work that one query may do


class Budget:
    """Counts a query's work, so that a hopeless one is refused within seconds."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._steps_left = max(_LEAST_STEPS, _STEPS_A_TOKEN * int(snapshot.bases[-1]))
        self._matches_left = MOST_MATCHES

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._steps_left, twin._matches_left = self._steps_left, self._matches_left
        return twin

    def keep(self, matches: int, pattern: Pattern) -> None:
        """Every clause's matches stay in memory, for evidence, so they share one limit."""
        self._matches_left -= matches
        if self._matches_left < 0:
            raise _too_broad(pattern)

    def absorb(self, before: Self, after: Self, pattern: Pattern) -> None:
        """Takes on what a copy spent on one segment, perhaps on another machine."""
        self._steps_left -= before._steps_left - after._steps_left
        self.spend(0, pattern)
        self.keep(before._matches_left - after._matches_left, pattern)

    def spend(self, steps: int, pattern: Pattern) -> None:
        self._steps_left -= steps
        if self._steps_left < 0 or steps > _MOST_PARTIAL_MATCHES:
            raise _too_broad(pattern)


def _too_broad(pattern: Pattern) -> QueryError:
    return QueryError(
        f"{pattern} matches in too many ways to list. Add a rarer word, use fewer gaps, "
        "or join it to a narrower clause."
    )
