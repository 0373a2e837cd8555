"""Runs tasks on Dask workers that see the index's folder at the same path."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from factloom.errors import FactloomError
from factloom.extras import require
from factloom.index.workers import WorkerLostError

_PATIENCE = 10  # seconds, for the scheduler and then for a first worker
_TASKS_A_THREAD = 2  # in flight; more would only hold their input in memory


class Cluster:
    def __init__(self, address: str) -> None:
        self._dask = require("distributed", 'pip install ".[dask]"')
        try:
            self._client = self._dask.Client(address, timeout=_PATIENCE, set_as_default=False)
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except (OSError, ValueError) as error:
            raise FactloomError(
                f"No Dask scheduler with a worker answers at {address} ({error}). "
                "Start one with `dask scheduler` and `dask worker`, or leave out --scheduler."
            ) from error
        self.threads: int = max(sum(self._client.nthreads().values()), 1)

    def close(self) -> None:
        self._client.close()

    def map[Task, Result](
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result]]:
        """In order. Dask gives the tasks of a worker that dies to the others."""
        tasks, running = iter(tasks), deque[tuple[Task, Any]]()
        try:
            while True:
                for task in islice(tasks, _TASKS_A_THREAD * self.threads - len(running)):
                    running.append((task, self._client.submit(_Call(work, task), pure=False)))
                if not running:
                    return
                task, future = running.popleft()
                yield task, future.result()
        except (self._dask.KilledWorker, CancelledError) as error:
            raise WorkerLostError(
                f"The cluster lost a task ({error}). Check its workers' memory, and run it again."
            ) from error


class _Call:
    """Keeps a task opaque, since Dask would search and rebuild a dataclass given as an argument."""

    def __init__(self, work: Callable[[Any], Any], task: Any) -> None:
        self._work, self._task = work, task

    def __call__(self) -> Any:
        return self._work(self._task)
