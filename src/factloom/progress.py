"""How long work tells its caller how far it has come."""

from collections.abc import Callable

# Called with the name of the stage, the amount done, and the total if it is known.
# It may raise, to cancel the work.
Progress = Callable[[str, float, float | None], None]


def silent(stage: str, done: float, total: float | None) -> None:
    """Reports nothing."""
