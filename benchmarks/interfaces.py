"""Times each feature through Python, the command line and HTTP, on a small and a large corpus.

Python and HTTP are warm: each is timed on its second call. A command is a whole process.
"""

import csv
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import corpora
from processes import FACTLOOM, cost_of
from served import Client, serving

import factloom
from factloom.results.formats import WRITERS

TOP, BORN = 20, '"$x was born in $y"'
QUERIES = {
    "A pattern": BORN,
    "Gaps and wildcards": '"$x was ... at * $y"',
    "A typed variable": '"$x ... in $y:year"',
    "AND": f'{BORN} AND "university of $y"',
    "OR and NOT": f'({BORN} OR "$x died in $y") NOT "city of $y"',
    "ABOUT and WITH": '"born in $y" ABOUT $x WITH "physics"',
}
EXPORTED = '"$x was"'
METHODS = ("contrast", "dual-combine", "dual-ext", "dual-sch")


class Feature(NamedTuple):
    name: str
    python: Callable[[], object]
    command: tuple[object, ...]  # after the index
    http: Callable[[], object] | None = None


def features(index: factloom.Index, client: Client, work: Path) -> Iterator[Feature]:
    """Seeds and names come from the corpus's own best rows, so any corpus with births serves."""

    def post(path: str, body: object) -> object:
        status, reply = client.call(path, body)
        assert status < 300, reply
        return reply

    def asked(name: str, query: str, *flags: str, **options: object) -> Feature:
        return Feature(
            name,
            lambda: [*map(dict, index.query(query, limit=TOP, **options))],
            ("query", query, "--limit", TOP, *flags),
            partial(post, "query", {"query": query, "limit": TOP, **options}),
        )

    def learned_over_http() -> None:
        job = post("relations", {"name": f"r{next(numbers)}", "columns": columns, "seeds": seeds})
        while (state := post(f"jobs/{job['id']}", None)["state"]) == "running":
            time.sleep(0.02)
        assert state == "done"

    yield from (asked(name, query) for name, query in QUERIES.items())
    yield asked("The paper's S_All", BORN, "--rank", "all", rank="all")
    seeds = [row.names for row in index.query('"$x was born in $y:name"', limit=3)]
    why = partial(post, "query/why", {"query": BORN, "names": seeds[0]})
    yield Feature("why", partial(index.why, BORN, seeds[0]), ("why", BORN, *seeds[0]), why)
    places = [place for _, place in seeds]
    yield Feature("expand", partial(index.expand, places), ("expand", *places, "--limit", TOP))

    columns, numbers, file = ["person", "place"], count(), work / "interfaces.csv"
    with file.open("w", newline="") as out:
        csv.writer(out).writerows([columns, *seeds])
    for method in METHODS:
        yield Feature(
            f"learn, {method}",
            lambda method=method: index.learn(file, method=method).rows,
            ("learn", file, "--method", method, "--limit", TOP),
            learned_over_http if method == "contrast" else None,
        )
    index.learn(file).save(saved := file.with_suffix(".toml"))
    yield Feature("extract", partial(index.extract, saved), ("extract", saved, "--limit", TOP))
    for format in WRITERS:
        path = file.with_name(f"interfaces-rows.{format}")
        yield Feature(
            f"{index.query(EXPORTED).total:,} rows as {format}",
            lambda path=path: index.query(EXPORTED).save(path),
            ("query", EXPORTED, "--output", path),
            partial(post, f"query/export/{format}", {"query": EXPORTED}),
        )
    yield Feature("info", index.info, ("info",), partial(post, "index", None))
    yield Feature("check", index.check, ("check",))


def seconds(action: Callable[[], object] | None) -> str:
    if action is None:
        return ""
    action()
    started = time.perf_counter()
    action()
    return f"{time.perf_counter() - started:.3f}"


def main() -> None:
    options = corpora.parser(__doc__)
    options.add_argument("--corpora", nargs="+", default=("nobel", "intros"))
    options.add_argument("--only", default="", help="time the features whose names hold this")
    given = options.parse_args()
    for name in given.corpora:
        index = corpora.index_of(given.shared, given.work, [name])
        print(f"\n| {name}, {index.info().tokens:,} tokens | Python, s | CLI, s | HTTP, s |")
        print("| --- " * 4 + "|")
        with serving(index.path, given.work) as port:
            client = Client(port)
            for feature in features(index, client, given.work):
                if given.only in feature.name:
                    verb, *arguments = feature.command
                    client.close()
                    http, python = seconds(feature.http), seconds(feature.python)
                    cli = cost_of(*FACTLOOM, verb, index.path, *arguments).seconds
                    print(f"| {feature.name} | {python} | {cli:.2f} | {http} |", flush=True)


if __name__ == "__main__":
    main()
