"""Snowball and BREDS from PyPI, each over a small grid and both argument orders."""

import hashlib
import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import unpack

from baselines.tagging import TAGS, Row, Tagged, code_of, name_of
from baselines.tasks import Task
from factloom.learn.occurrences import WINDOW

CAP_SECONDS = 20  # of CPU, for the rounds of one setting and one argument order
_ROUNDS = 3
# The most tokens from one name to the next. The second is factloom's own window, which takes too
# long to try on many sentences.
_REACH, _LONG_REACH, _FEW_SENTENCES = 10, WINDOW + 1, 3000
_PYTHON = "python3.11"  # the peers' libraries have no wheels for a recent one
_REQUIREMENTS = ("snowball-extractor==1.0.5", "breds==1.0.1", "nltk==3.8.1")
GRID = [
    {
        "threshold_similarity": similarity,
        "instance_confidence": 0.7,
        "min_pattern_support": 2,  # their default of 4 is more than three seeds often give
        "alpha": outer,
        "beta": 1 - 2 * outer,
        "gamma": outer,
    }
    for similarity, outer in ((0.6, 0.0), (0.8, 0.0), (0.6, 0.2))
]


@dataclass(frozen=True)
class Result:
    ranking: list[Row]
    seconds: float  # of CPU, for both orders, up to the round that gave the ranking
    choice: str = ""  # which setting, round and orders
    capped: int = 0  # how many of the grid's runs hit the cap


class Peers:
    """`folder` keeps their environment, word vectors and finished runs."""

    def __init__(self, shared: Path, work: Path, folder: Path) -> None:
        self._shared, self._work, self._folder = shared, work, folder.absolute()
        self._python = self._folder / "peers" / "bin" / "python"
        (self._folder / "runs").mkdir(parents=True, exist_ok=True)

    def best(self, peer: str, task: Task, sentences: Sequence[Tagged]) -> Result:
        """The gold table picks the setting, the round and the orders, which favours the peer."""
        reaches = (_REACH, _LONG_REACH) if len(sentences) < _FEW_SENTENCES else (_REACH,)
        results = (r for reach in reaches for r in self.results(peer, task, sentences, GRID, reach))
        return max(results, key=lambda result: task.best_f1(result.ranking))

    def results(
        self,
        peer: str,
        task: Task,
        sentences: Sequence[Tagged],
        grid: list[dict],
        reach: int = _REACH,
    ) -> Iterator[Result]:
        """The first is the last round of the first setting, with both orders."""
        orders = [self._runs(peer, task, sentences, grid, reach, step) for step in (1, -1)]
        capped = sum(run["capped"] for runs in orders for run in runs)
        for number, pair in enumerate(zip(*orders, strict=True)):
            for last, steps in product(range(_ROUNDS, 0, -1), ((1, -1), (1,), (-1,))):
                reached = [
                    (run["rounds"][:last] or [{"rows": [], "seconds": run["seconds"]}])[-1]
                    for run in pair
                ]
                merits: dict[Row, tuple[float, int]] = {}
                for step in steps:
                    for *codes, confidence, count in reached[step < 0]["rows"]:
                        row = tuple(map(name_of, codes[::step]))
                        best, total = merits.get(row, (0, 0))
                        merits[row] = max(best, confidence), total + count
                yield Result(
                    sorted(sorted(merits), key=merits.__getitem__, reverse=True),
                    sum(each["seconds"] for each in reached),
                    f"reach {reach}, setting {number + 1}, round {last}, orders {steps}",
                    capped,
                )

    def _runs(
        self,
        peer: str,
        task: Task,
        sentences: Sequence[Tagged],
        grid: list[dict],
        reach: int,
        step: int,
    ) -> list[dict]:
        job = {
            "peer": peer,
            "sentences": [sentence.text for sentence in sentences],
            "tags": TAGS[::step],
            "seeds": [list(map(code_of, row))[::step] for row in _seeds_as_tagged(task)],
            "grid": grid,
            "rounds": _ROUNDS,
            "reach": reach,
            "cap": CAP_SECONDS,
        }
        digest = hashlib.sha256(json.dumps(job).encode()).hexdigest()[:16]
        kept = self._folder / "runs" / f"{peer}-{task.name}-{digest}.json"
        if not kept.exists():
            self._install()
            job["vectors"] = str(self._vectors()) if peer == "breds" else ""
            job["tags_file"] = str(self._folder / "parts-of-speech.sqlite")
            with TemporaryDirectory(dir=self._folder) as fresh:  # they would reuse stale caches
                self._call("driver.py", given=json.dumps(job), folder=fresh)
                Path(fresh, "runs.json").replace(kept)
        return json.loads(kept.read_text())

    def _install(self) -> None:
        if not self._python.exists():
            subprocess.run([_PYTHON, "-m", "venv", self._folder / "peers"], check=True)
            subprocess.run([self._python, "-m", "pip", "install", *_REQUIREMENTS], check=True)
        if not (data := self._folder / "nltk").exists():
            create = ["micromamba", "create", "-y", "--no-deps", "-c", "conda-forge", "-p"]
            subprocess.run([*create, data, "nltk_data"], check=True)

    def _vectors(self) -> Path:
        if not (path := self._folder / "word-vectors.bin").exists():
            self._call("word_vectors.py", *unpack(self._shared, self._work, ["simplewiki"]), path)
        return path

    def _call(self, script: str, *paths: Path, given: str = "", folder: str | None = None) -> None:
        data = next((self._folder / "nltk").rglob("taggers")).parent
        variables = {"NLTK_DATA": str(data), "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(
            [self._python, Path(__file__).with_name(script), *paths],
            input=given,
            cwd=folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{script} failed:\n{done.stderr[-2000:]}")


def _seeds_as_tagged(task: Task) -> list[Row]:
    domains = [each.domain for each in task.ranges]
    columns = zip(domains, zip(*task.seeds, strict=True), strict=True)
    return list(zip(*(domain.names(domain.find(names)) for domain, names in columns), strict=True))
