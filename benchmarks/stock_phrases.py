"""Learns twelve further relations from seeds alone, and scores them against stock phrases.

A corpus states some relations mostly in one phrase, so a regular expression gives a rough answer
table. It misses other wordings and cuts some names, so even a perfect table scores below 1.
"""

import csv
import json
import random
import re
import runpy
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import corpora

import factloom

TRIPLES = 3
NAME = r"(?:The )?(?:[A-Z]\. )*[A-Z][\w'-]+(?: (?:[A-Z]\. )*[A-Z][\w'-]+)*"
NATION = r"(?:[A-Z][a-z]+(?:ian|can|ean|ish|ese)|French|German|Dutch|Irish|Swiss|Greek)"
DESCRIBED = rf"(?:the )?(?:{NATION}[ -])*(?:[a-z-]+ )*(?!{NATION}\b)"
LIVED = r"^[^()]*\([^()]*\d{4}[^()]*\) (?:is|was) an?"
FIRM = r"(?:[A-Z][a-z]+ )+(?:Inc|Corp|Co|Ltd|Plc)"


class Relation(NamedTuple):
    corpus: str
    columns: str
    phrase: str  # with a group for each column. Where one is missing, it is the title.


RELATIONS = [
    Relation("simplewiki", "person,nationality", rf"{LIVED} (?P<value>{NATION}) [a-z]"),
    Relation("simplewiki", "person,occupation", rf"{LIVED} {NATION} (?P<value>[a-z]+( [a-z]+)?)\."),
    Relation("simplewiki", "person,year of death", r"^[^(]*\([^)]*[-–][^)]*(?P<value>\d{4})\) was"),
    Relation(
        "simplewiki",
        "person,cause of death",
        r"died (?:of|from) (?:an? )?(?P<value>[a-z]+(?: [a-z]+)??)(?: in| on| at|,|\.)",
    ),
    Relation("simplewiki", "album,artist", rf"^[^.]* album by {DESCRIBED}(?P<value>{NAME})"),
    Relation(
        "simplewiki",
        "book,author",
        rf"^[^.]* is an? [^.]*(?:book|novel) (?:written )?by {DESCRIBED}(?P<value>{NAME})",
    ),
    Relation("simplewiki", "county,seat", r"county seat of (?P<key>(?:[A-Z]\w+ )+County)"),
    Relation("simplewiki", "commune,department", r"commune.* the (?P<value>[A-Z]\S+) department"),
    Relation("simplewiki", "moon,planet", r"^[^.]* (?:moon|satellite) of (?P<value>[A-Z][a-z]+)"),
    Relation(
        "simplewiki",
        "company,year",
        r"^[^.]* is an? [^.]*company.*?(?:founded|started) [^.]{0,40}?in (?P<value>\d{4})",
    ),
    Relation("reuters", "company,ticker", rf"(?P<key>{FIRM}) <(?P<value>[A-Z]{{1,5}})>"),
    Relation(
        "reuters",
        "organisation,abbreviation",
        r"[Tt]he (?P<key>(?:[A-Z][a-z]+ )+[A-Z][a-z]+) \((?P<value>[A-Z]{2,6})\)",
    ),
]


def facts_of(relation: Relation, corpus: Path) -> Iterator[tuple[str, str]]:
    for record in map(json.loads, corpus.read_bytes().splitlines()):
        title = re.sub(r" \(.*|, .*", "", record["title"])
        if found := re.search(relation.phrase, " ".join(record["text"].split())):
            yield found.groupdict().get("key", title), found.groupdict().get("value", title)


def trials(relation: Relation, shared: Path, work: Path) -> Iterator[dict[str, float]]:
    """The scorer judges only the rows whose key the answer table has. A refusal scores nothing."""
    [corpus] = corpora.unpack(shared, work, [relation.corpus])
    facts, columns = sorted(set(facts_of(relation, corpus))), relation.columns.split(",")
    folder, draw = work / "scored" / "stock-phrase", random.Random(relation.columns)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "task.json").write_text(json.dumps({"closed": False}))
    lines = ["key\tvalue\tstated", *(f"{key}\t{value}\t1" for key, value in facts)]
    (folder / "gold.tsv").write_text("\n".join(lines), "utf-8")
    scorer = runpy.run_path(str(shared / "eval" / "score"))["Gold"]
    for seeds in (draw.sample(facts, 3) for _ in range(TRIPLES)):
        with (folder / "seeds.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([columns, *seeds])
        try:
            learned = corpora.index_of(shared, work, [relation.corpus]).learn(seeds, columns)
            rows = [(row.names, row.kept) for row in learned.table(all=True)]
        except factloom.LearningError:
            rows = []
        yield scorer(folder).score(rows)


def main() -> None:
    options, figures = corpora.parser(__doc__).parse_args(), []
    print("| Relation | Facts | best_f1 | kept_f1 | kept_precision |\n" + "| --- " * 5 + "|")
    for relation in RELATIONS:
        own = list(trials(relation, options.shared, options.work))
        figures.append(
            [mean(t[name] for t in own) for name in ("best_f1", "kept_f1", "kept_precision")]
        )
        cells = " | ".join(map("{:.2f}".format, figures[-1]))
        print(f"| {relation.columns} | {own[0]['gold']:,} | {cells} |", flush=True)
    print("| Mean | | {:.2f} | {:.2f} | {:.2f} |".format(*map(mean, zip(*figures, strict=True))))


if __name__ == "__main__":
    main()
