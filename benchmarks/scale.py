"""Two Dask workers against one, and an index of real text repeated with its names varied."""

import json
import math
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import corpora
from local_cluster import local_cluster
from processes import FACTLOOM, cost_of
from speed import CORPORA, QUERIES, TOP

import factloom
from factloom.text.lexicon import CLASSES_OF_TERM

PARTS = ("workers", "growth", "use")
SEEDS = "country,city\nCanada,Ottawa\nChina,Beijing\nFrance,Paris\n"
SELECTIVE = [query for query in QUERIES if query != '"$x , $y"']
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")  # in mid-sentence, so a name
_ANY_CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b")


def varied(record: dict[str, str], copy: int) -> dict[str, str]:
    """Each copy after the first gives names an ending of its own, and so has new entities."""
    ending = "".join("q" + chr(ord("a") + int(digit)) for digit in str(copy)) if copy else ""
    names = {*_CAPITALISED.findall(record["text"]), *record["title"].split()}

    def renamed(word: re.Match[str]) -> str:
        return word[0] + ending * (word[0] in names and word[0].lower() not in CLASSES_OF_TERM)

    return {field: _ANY_CAPITALISED.sub(renamed, record[field]) for field in ("title", "text")}


def copies(files: Sequence[Path], work: Path, times: float) -> Iterator[Path]:
    """The last copy is cut short. All are kept in the work folder for the next run."""
    lines = [line for file in files for line in file.read_bytes().splitlines()]
    for copy in range(math.ceil(times)):
        count = round(len(lines) * min(times - copy, 1))
        path = work / f"varied-{copy}-{count}.jsonl"
        if not path.exists():
            with path.with_suffix(".partial").open("w") as out:
                for line in lines[:count]:
                    print(json.dumps(varied(json.loads(line), copy)), file=out)
            path.with_suffix(".partial").replace(path)
        yield path


def workers(files: Sequence[Path], scratch: Path) -> None:
    seconds = []
    for count in (1, 2):
        shutil.rmtree(scratch, ignore_errors=True)
        with local_cluster(count) as cluster:
            cost = cost_of(*FACTLOOM, "index", scratch, *files, "--scheduler", cluster.address)
        seconds.append(cost.seconds)
        print(f"Build on {count} Dask worker(s): {cost.seconds:.1f} s", flush=True)
    print(f"Two workers are {seconds[0] / seconds[1]:.2f} times as fast (target: 1.6)")


def built(files: Sequence[Path], scratch: Path) -> tuple[int, float]:
    """The tokens, and the seconds that each took."""
    shutil.rmtree(scratch, ignore_errors=True)
    cost, info = cost_of(*FACTLOOM, "index", scratch, *files), factloom.open(scratch).info()
    print(
        f"Build of {info.tokens:,} tokens: {cost} (target: 4 GB); {info.segments} segments, "
        f"{info.entities:,} entities, {info.bytes / 1e9:.2f} GB on disk",
        flush=True,
    )
    return info.tokens, cost.seconds / info.tokens


def growth(files: Sequence[Path], scratch: Path, wanted: int) -> None:
    tokens, base = built(files, scratch)
    _, large = built(list(copies(files, scratch.parent, wanted / tokens)), scratch)
    extra = scratch.with_name("scale-extra.jsonl")
    extra.write_text(json.dumps({"text": "Tarn is the capital of Vestia."}))
    print(f"A commit alone, adding one document: {cost_of(*FACTLOOM, 'index', scratch, extra)}")
    print(f"Time a token: {large * 1e9:.0f} ns, {large / base:.2f} times the first (target: 1.3)")


def use(scratch: Path) -> None:
    index = factloom.open(scratch)
    for query in SELECTIVE:
        times = []
        for _ in range(6):
            started = time.perf_counter()
            total = index.query(query, limit=TOP).total
            times.append(1000 * (time.perf_counter() - started))
        print(f"{query}: {median(times[1:]):.1f} ms, {total:,} rows (target: 100 ms)", flush=True)
    seeds = scratch.with_name("scale-seeds.csv")
    seeds.write_text(SEEDS)
    cost = cost_of(*FACTLOOM, "learn", scratch, seeds, "--limit", TOP)
    print(f"learn: {cost}, {cost.own_gigabytes:.2f} GB without mapped files (target: 60 s, 4 GB)")


def main() -> None:
    options = corpora.parser(__doc__)
    options.add_argument("--tokens", type=int, default=10**9, help="in the large index")
    options.add_argument("--corpora", nargs="+", default=CORPORA, help="the real text")
    options.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    given = options.parse_args()
    files = corpora.unpack(given.shared, given.work, given.corpora)
    scratch = given.work.resolve() / "scale.idx"
    if "workers" in given.only:
        workers(files, scratch)
    if "growth" in given.only:
        growth(files, scratch, given.tokens)
    if "use" in given.only:  # of the index that growth has left
        use(scratch)


if __name__ == "__main__":
    main()
