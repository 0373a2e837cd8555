"""What the planner did, step by step, and how to tell it to the user."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from factloom.syntax.tree import And, Or, Query


class Step(NamedTuple):
    """A group's step is recorded after those of its members, which lie one level deeper."""

    kind: Literal["clause", "branch", "not", "product", "distinct"]
    clause: Query | None
    depth: int
    narrowed: tuple[str, ...]  # the variables that earlier clauses had bound
    rows: int
    rows_left: int | None  # after joining it to what came before
    seconds: float = 0

    @property
    def label(self) -> str:
        if self.clause is None:
            is_product = self.kind == "product"
            return "every pairing of unconnected clauses" if is_product else "distinct variables"
        label = str(self.clause)
        if isinstance(self.clause, And | Or):
            label = f"{'any' if isinstance(self.clause, Or) else 'all'} of the above"
        given = ", ".join(f"${name}" for name in self.narrowed)
        return "NOT " * (self.kind == "not") + label + f", given {given}" * bool(given)


def plan_lines(steps: Sequence[Step]) -> list[str]:
    lines = [f"{'rows':>11} {'joined':>11} {'ms':>8}  step"]
    for step in steps:
        joined = "" if step.rows_left is None else f"{step.rows_left:,}"
        indented = "  " * step.depth + step.label
        lines.append(f"{step.rows:>11,} {joined:>11} {step.seconds * 1000:>8.1f}  {indented}")
    return lines


def plan_notes(steps: Sequence[Step]) -> list[str]:
    """What a user should hear even without asking for the plan."""
    return [note for step in steps if step.depth == 0 and (note := _note(step))]


def _note(step: Step) -> str:
    if step.kind == "product":
        return "Some clauses share no variable, so every pairing of their rows is a row."
    if step.rows_left != 0:
        return ""
    if step.kind == "distinct":
        return "Every row gave two variables the same entity, and they must differ."
    if step.narrowed:
        clause = "NOT " * (step.kind == "not") + str(step.clause)
        return f"The clause {clause} emptied the join: no earlier row passes it."
    return f"The clause {step.clause} matches nothing."
