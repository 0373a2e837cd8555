"""Long work in the background, with progress and a way to cancel it."""

import logging
import secrets
from collections.abc import Callable
from threading import Lock, Semaphore, Thread
from typing import Literal

from factloom.errors import FactloomError
from factloom.progress import Progress, stopped_by
from factloom.server.outputs import Job
from factloom.server.problems import ConflictError, NotFoundError, StoppedError, described

# Work changes nothing itself. It returns the step that does, which a cancelled job never takes.
Work = Callable[[Progress], Callable[[], None]]

_AT_ONCE, _MOST_WAITING, _REMEMBERED = 2, 16, 100


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock, self._turns = Lock(), Semaphore(_AT_ONCE)

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def get(self, id: str) -> Job:
        if job := self._jobs.get(id):
            return job
        raise NotFoundError(f"There is no job {id!r}. Jobs end with the server; start it again.")

    def start(self, relation: str, kind: Literal["learn", "extract"], work: Work) -> Job:
        job = Job(id=secrets.token_hex(8), relation=relation, kind=kind)
        with self._lock:
            running = [other.relation for other in self.all() if other.state == "running"]
            if relation in running or len(running) >= _MOST_WAITING:
                busy = relation if relation in running else "The server"
                raise ConflictError(f"{busy} is at work already. Wait for it, or cancel the job.")
            for old in self.all()[:-_REMEMBERED]:
                if old.state != "running":
                    del self._jobs[old.id]
            self._jobs[job.id] = job
        Thread(target=self._run, args=(job, work), daemon=True).start()
        return job

    def cancel(self, id: str) -> Job:
        job = self.get(id)
        with self._lock:
            if job.state == "running":
                job.state = "cancelled"
        return job

    def _run(self, job: Job, work: Work) -> None:
        def check() -> None:
            if job.state == "cancelled":
                raise StoppedError("The job was cancelled.")

        def progress(stage: str, done: float, total: float | None) -> None:
            check()
            job.stage, job.done, job.total = stage, done, total

        try:
            with self._turns, stopped_by(check):
                progress("Starting", 0, None)
                finish = work(progress)
            with self._lock:
                progress("Saving", 0, None)
                finish()
                job.state = "done"
        except Exception as error:
            if not isinstance(error, FactloomError | OSError | MemoryError):
                logging.getLogger("factloom").exception("A job failed")
            with self._lock:
                if job.state == "running":
                    job.error, job.state = described(error), "failed"
