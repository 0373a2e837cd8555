"""The limits on one query's work."""

from typing import Self

from factloom.errors import QueryError
from factloom.index.snapshot import Snapshot
from factloom.progress import stopping_point
from factloom.syntax.tree import Pattern

MOST_MATCHES = 20_000_000
_MOST_PARTIAL_MATCHES = 8_000_000  # at once
_STEPS_A_TOKEN, _LEAST_STEPS = 2, 50_000_000  # the work that one query may do


class Budget:
    """Counts a query's work, so that a hopeless one is refused within seconds."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._most_steps = max(_LEAST_STEPS, _STEPS_A_TOKEN * snapshot.positions)
        self._most_matches, self._steps, self._matches = MOST_MATCHES, 0, 0

    def share(self) -> Self:
        """What is left, to be spent on one segment, perhaps on another machine."""
        share = object.__new__(type(self))
        share._most_steps, share._steps = self._most_steps - self._steps, 0
        share._most_matches, share._matches = self._most_matches - self._matches, 0
        return share

    def absorb(self, share: Self, pattern: Pattern, *, keeps_matches: bool = True) -> None:
        self._steps += share._steps
        self.keep(share._matches if keeps_matches else 0, pattern)

    def keep(self, matches: int, pattern: Pattern) -> None:
        """Every clause's matches stay in memory, for evidence, so they share one limit."""
        self._matches += matches
        if self._matches > self._most_matches or self._steps > self._most_steps:
            raise _too_broad(pattern)

    def spend(self, steps: int, pattern: Pattern) -> None:
        stopping_point()
        self._steps += steps
        if self._steps > self._most_steps or steps > _MOST_PARTIAL_MATCHES:
            raise _too_broad(pattern)


def _too_broad(pattern: Pattern) -> QueryError:
    return QueryError(
        f"{pattern} matches in too many ways to list. Add a rarer word, use fewer gaps, "
        "or join it to a narrower clause."
    )
