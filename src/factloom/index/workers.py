"""Runs tasks on all cores, in order, with only a few of them in memory at a time."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from itertools import chain, islice
from typing import Any

from factloom.errors import FactloomError

Advance = Callable[[int], None]

_POLL_SECONDS = 0.1
_progress_queue: Any = None  # set in worker processes


class WorkerLostError(FactloomError):
    """The work was sound, and a new run can resume it."""


def available_cores() -> int:
    from loky import cpu_count

    return cpu_count()


def run_tasks[Task, Result](
    work: Callable[[Task, Advance], Result], tasks: Iterable[Task], jobs: int, advance: Advance
) -> Iterator[Result]:
    """`work` reports progress through its second argument, which reaches `advance`."""
    tasks = iter(tasks)
    first_tasks = list(islice(tasks, 2 if jobs > 1 else 0))
    if len(first_tasks) < 2:
        return (work(task, advance) for task in chain(first_tasks, tasks))
    return _in_processes(work, chain(first_tasks, tasks), jobs, advance)


def _in_processes[Task, Result](
    work: Callable[[Task, Advance], Result], tasks: Iterator[Task], jobs: int, advance: Advance
) -> Iterator[Result]:
    # Unlike the standard pool, loky needs no `__main__` guard in the user's script.
    from loky import BrokenProcessPool, ProcessPoolExecutor
    from loky.backend import get_context

    queue = get_context().SimpleQueue()
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(queue, os.getpid()))
    running: deque[Future[Result]] = deque()
    try:
        while True:
            busy = sum(not future.done() for future in running)
            running.extend(
                pool.submit(work, task, _report) for task in islice(tasks, jobs + 1 - busy)
            )
            if not running:
                return
            wait([running[0]], _POLL_SECONDS)
            while not queue.empty():
                advance(queue.get())
            while running and running[0].done():
                yield running.popleft().result()
    except BrokenProcessPool as error:
        raise WorkerLostError(
            "A worker process was killed, perhaps for lack of memory. Try again with fewer --jobs."
        ) from error
    finally:
        pool.shutdown(kill_workers=bool(running))


def _report(amount: int) -> None:
    _progress_queue.put(amount)


def _start_worker(queue: Any, parent: int) -> None:
    global _progress_queue
    _progress_queue = queue
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    while os.getppid() == parent or os.name != "posix":
        time.sleep(_POLL_SECONDS)
    os._exit(1)
