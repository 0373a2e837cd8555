"""Compares the rules for cutting a whole ranking, on queries that a gold table can judge.

    python -m benchmarks.textjoiner.cutoffs --shared PATH --work DIR

The figure is the tasks' own `kept_f1`, with their type lists, on `simplewiki`.
"""

from statistics import fmean

from benchmarks import corpora
from benchmarks.textjoiner.gold import gold_table, type_lists
from benchmarks.textjoiner.quality import print_table

# For each task a precise query, which should hardly be cut, and a loose one, which should.
QUERIES = {
    "capital": ('"$city is the capital ... of $country"', '"$city ... $country"'),
    "state-capital": ('"$city is the capital ... of $state"', '"$city ... capital ... $state"'),
    "city-state": ('"$city , $state"', '"$city ... $state"'),
    "element-symbol": ('"symbol ... $symbol" ABOUT $element', '"$element ... $symbol"'),
    "film-director": ('"directed by $director" ABOUT $film', '"* $director" ABOUT $film'),
    "language": ('"official ... $language" ABOUT $country', '"* $language" ABOUT $country'),
}
RULES = [(rank, cutoff) for rank in ("all", "confidence") for cutoff in ("none", "gap", "auto")]


def main() -> None:
    options = corpora.parser(__doc__).parse_args()
    index, lines = corpora.index_of(options.shared, options.work, ["simplewiki"]), []
    for task, queries in QUERIES.items():
        gold, types = gold_table(options.shared, task), type_lists(options.shared, task)
        for query in queries:
            line = [f"`{query}`"]
            for rank, cutoff in RULES:
                rows = index.query(query, types=types, rank=rank, cutoff=cutoff, all=True)
                scored = gold.score(([row[c] for c in gold.columns], row.kept) for row in rows)
                line.append(scored["kept_f1"])
            lines.append([*line, scored["best_f1"]])
    lines.append(["**Mean**", *map(fmean, list(zip(*lines, strict=True))[1:])])
    print_table(["Query", *map(", ".join, RULES), "confidence, best cut"], lines)


if __name__ == "__main__":
    main()
