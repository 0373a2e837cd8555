"""Compiles the kernels of a query ahead of the first one, which should not wait seconds for it."""

from collections.abc import Callable
from contextvars import copy_context
from pathlib import Path
from tempfile import TemporaryDirectory

from factloom.api.querying import Querying
from factloom.index.snapshot import Snapshot
from factloom.kernels import WORTH_COMPILING, always_compiled, are_stored
from factloom.progress import Progress

_TEXT = "It lies near Orm, Tarn and Ulm, far south of Vestia."
_QUERIES = ('"$x , $y"', '"near $x , * ... of $y"', '"$x ... [Vestia]"')


def warm_up(snapshot: Snapshot, build: Callable[..., Querying], progress: Progress) -> None:
    """Does nothing for an index so small that its queries are interpreted, or a second time."""
    if snapshot.positions < WORTH_COMPILING or are_stored("factloom.match", "factloom.query"):
        return
    progress("Compiling for queries, once for this installation", 0, None)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        index, context = build(Path(folder, "index"), [{"text": _TEXT}]), copy_context()
        context.run(always_compiled.set, True)
        for query in _QUERIES:
            context.run(lambda text: [*map(dict, index.query(text))], query)
