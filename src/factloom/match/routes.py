"""The order in which a pattern's steps are taken, outward from where matching starts."""

from factloom.match.slots import Slot
from factloom.match.steps import LEFT, RIGHT
from factloom.syntax.tree import Gap, Wildcard

Step = range | Slot | Wildcard | Gap  # a range is a run of words, by their places in the pattern
Route = list[tuple[Step, int]]  # each with its side


def route_from(steps: list[Step], first: int, stop: int) -> Route:
    """The steps from an anchor and their sides, words first since they prune most cheaply."""
    before, after = _with_runs(steps[:first]), _with_runs(steps[stop:])[::-1]
    route: Route = []
    while before or after:
        is_right = not before or (bool(after) and _cost(after) < _cost(before))
        route.append((after.pop(), RIGHT) if is_right else (before.pop(), LEFT))
    return route


def _with_runs(single: list[Step]) -> list[Step]:
    """Joins neighbouring words into one step."""
    joined: list[Step] = []
    for step in single:
        if isinstance(step, range) and joined and isinstance(last := joined[-1], range):
            joined[-1] = range(last.start, step.stop)
        else:
            joined.append(step)
    return joined


def _cost(waiting: list[Step]) -> tuple[bool, int]:
    """Of going on along one side, whose next step is last. One with no word prunes little."""
    step = waiting[-1]
    if isinstance(step, range) or (isinstance(step, Slot) and step.range.allowed is not None):
        return False, isinstance(step, Slot)
    sorts = set(map(type, waiting))
    prunes = range in sorts and Gap not in sorts
    return not prunes, 2 if isinstance(step, Slot) else 3 if isinstance(step, Wildcard) else 4
