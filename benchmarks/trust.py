"""Kills `factloom index`, fills its disk and races two of them, and checks the index each time.

    python benchmarks/trust.py --work DIR [--kills 100]

It needs POSIX signals and limits. The tests run a few of the same trials.
"""

import argparse
import json
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import factloom

SMALL, LARGE = 40, 60_000  # documents; the large input is shared among worker processes
QUERY = "$x sailed to $y"
PATIENCE = 300  # seconds before a run counts as hung


def write_corpus(path: Path, numbers: range, port: str) -> Path:
    with path.open("w") as file:
        for n in numbers:
            text = f"Then Ship{n % 500} sailed to {port}{n % 7} with a load of rope, day {n}."
            print(json.dumps({"url": f"log:{n}", "text": text}), file=file)
    return path


def contents(folder: Path) -> list[tuple[tuple[str, ...], int]]:
    index = factloom.open(folder)
    index.check()
    return [(row.names, row.count) for row in index.query(QUERY)]


def leftovers(folder: Path) -> set[str]:
    committed = {stored.name for stored in factloom.open(folder).snapshot.manifest.files}
    return {path.name for path in folder.iterdir()} - committed - {"factloom.json", "factloom.lock"}


class Trials:
    """Each starts from one commit, and indexes a file that replaces some documents and adds more.

    A trial gives a word for what happened, or fails an assertion.
    """

    def __init__(self, work: Path, documents: int) -> None:
        work.mkdir()
        self.folder, self._original = work / "index", work / "original"
        self._first = write_corpus(work / "first.jsonl", range(10 * SMALL), "Korva")
        self._second = write_corpus(
            work / "second.jsonl", range(10 * SMALL - 10, 10 * SMALL + documents), "Pell"
        )
        self._before = contents(factloom.build(self._original, self._first).path)
        self._reset()
        started = time.monotonic()
        assert self._start(self._second).wait(PATIENCE) == 0
        self._duration, self._after = time.monotonic() - started, contents(self.folder)

    def _reset(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self._original, self.folder)

    def _start(self, source: Path, most_bytes: int | None = None) -> subprocess.Popen[str]:
        def prepare() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it as ignored
            if most_bytes is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        # With -B, the limit on file size cannot cut a file of bytecode.
        command = [sys.executable, "-B", "-m", "factloom", "index", self.folder, source, "--jobs=2"]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=prepare)

    def _outcome(self) -> str:
        found = contents(self.folder)
        assert found in (self._before, self._after), "the index holds half a commit"
        outcome = "old commit" if found == self._before else "new commit"
        outcome += ", stray files" if leftovers(self.folder) else ""
        factloom.build(self.folder, self._first)
        assert not leftovers(self.folder), "the next run did not clean up"
        return outcome

    def kill(self, random: Random, *, while_writing: bool, by: int = signal.SIGKILL) -> str:
        """Writing is a sliver of a run, so some kills wait for the first new file."""
        self._reset()
        names, run = set(self.folder.glob("*.segment")), self._start(self._second)
        while while_writing and run.poll() is None and set(self.folder.glob("*.segment")) == names:
            time.sleep(0.001)
        time.sleep(random.random() * self._duration * (0.03 if while_writing else 1))
        run.send_signal(by)
        errors = run.communicate(timeout=PATIENCE)[1]  # returns once the workers have gone too
        if by == signal.SIGINT:
            assert "Traceback" not in errors and not leftovers(self.folder), errors
        return self._outcome()

    def fill_disk(self, most_bytes: int) -> str:
        self._reset()
        run = self._start(self._second, most_bytes)
        errors = run.communicate(timeout=PATIENCE)[1]
        outcome = self._outcome()
        assert outcome == ("old commit" if run.returncode else "new commit"), outcome
        assert "Traceback" not in errors and str(self.folder) in errors, errors
        return outcome

    def race(self) -> str:
        self._reset()
        runs = [self._start(self._second) for _ in range(2)]
        errors = [run.communicate(timeout=PATIENCE)[1] for run in runs]
        refused = [text for run, text in zip(runs, errors, strict=True) if run.returncode]
        assert len(refused) < 2 and all("another process" in text for text in refused), errors
        assert self._outcome() == "new commit"
        return "one refused" if refused else "one after the other"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a scratch folder")
    parser.add_argument("--kills", type=int, default=100)
    options, random = parser.parse_args(), Random(1)
    options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        small, large = Trials(Path(scratch, "small"), SMALL), Trials(Path(scratch, "large"), LARGE)
        trials = {
            "Full disk": (small.fill_disk(int(1.6**power)) for power in range(14, 27)),
            "Two writers": (trials.race() for trials in [small] * 4 + [large]),
            "Ctrl-C": (
                trials.kill(random, while_writing=True, by=signal.SIGINT)
                for trials in [small] * 3 + [large] * 2
            ),
            "Kill": (
                (large if n % 20 < 2 else small).kill(random, while_writing=n % 2 == 0)
                for n in range(options.kills)
            ),
        }
        print("| Trial | Outcome | Times |\n| --- | --- | --- |")
        for name, outcomes in trials.items():
            for outcome, times in sorted(Counter(outcomes).items()):
                print(f"| {name} | {outcome} | {times} |", flush=True)


if __name__ == "__main__":
    main()
