"""How long work tells its caller how far it has come, and learns that it is no longer wanted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Called with the name of the stage, the amount done, and the total if it is known.
# It may raise, to cancel the work.
Progress = Callable[[str, float, float | None], None]


def silent(stage: str, done: float, total: float | None) -> None:
    """Reports nothing."""


_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def stopped_by(check: Callable[[], None]) -> Iterator[None]:
    """Work inside the block calls `check` at each `stopping_point`. It raises to stop the work."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def stopping_point() -> None:
    """For work that has no progress to report, such as a query."""
    _check.get()()
