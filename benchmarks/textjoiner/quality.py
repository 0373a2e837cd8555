"""TextJoiner's Tables 1 and 2 for this system, on one index of the Wikipedia corpora.

    python -m benchmarks.textjoiner.quality --shared PATH --work DIR

A row with no label counts as wrong, and is written with its evidence to unlabelled.tsv in the
work folder, in the form that the files under labels/ take.
"""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import factloom
from benchmarks import corpora
from benchmarks.textjoiner.judging import Need, key_of, read_needs, wikipedia_index

DEPTH = 20
SYSTEMS: dict[str, dict[str, Any]] = {
    "Default": {},
    "S_L": {"rank": "l"},
    "S_All": {"rank": "all"},
    "S_R": {"rank": "r"},
    "One pattern": {},
    "S_All, gap": {"rank": "all", "cutoff": "gap"},
    "Default, auto": {"cutoff": "auto"},
    "Text": {"tables": False},
    "Text, inferred": {"tables": False, "infer": True},
    "Inferred": {"infer": True},
}
TABLE_2 = ("Default", "S_L", "S_All", "S_R", "One pattern")
TABLE_1 = ("Text", "Text, inferred", "Default", "Inferred")
CUTS = ("S_All, gap", "Default, auto")


class Judged(NamedTuple):
    shown: int
    right: dict[object, bool]  # by fact: whether it was inferred. A repeat of a fact is wrong.


def judged(index: factloom.Index, need: Need, system: str, unlabelled: dict[str, str]) -> Judged:
    query = need.single if system == "One pattern" else need.query
    rows = index.query(query, limit=DEPTH, **SYSTEMS[system])
    columns, right = rows.value_columns, {}
    for row in rows:
        verdict = need.verdict(row, columns)
        if verdict is None:
            unlabelled["\t".join([need.name, *key_of(row, columns)])] = row["evidence"]
        elif verdict:
            right.setdefault(need.fact(row, columns), row.inferred)
    return Judged(len(rows), right)


def print_table(header: Sequence[str], lines: Iterable[Sequence[object]]) -> None:
    for cells in (header, ["---"] * len(header), *lines):
        print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|")
    print()


def print_table_2(results: dict[Need, dict[str, Judged]]) -> None:
    def mean(needs: Sequence[Need]) -> list[float]:
        return [fmean(len(results[need][s].right) / DEPTH for need in needs) for s in TABLE_2]

    ample = [need for need in results if not need.scarce]
    groups = {
        "Mean": ample,
        "Mean, used in design": [need for need in ample if not need.held_out],
        "Mean, held out": [need for need in ample if need.held_out],
        "Mean, with the scarce": list(results),
    }
    lines = [
        [need.name + " (scarce)" * need.scarce, "yes" * need.held_out, *mean([need])]
        for need in sorted(results, key=lambda need: need.scarce)
    ]
    lines += [
        [f"**{name}** ({len(needs)})", "", *map("{:.3f}".format, mean(needs))]
        for name, needs in groups.items()
    ]
    print_table(["Need", "Held out", *TABLE_2], lines)


def print_table_1(by_need: Sequence[dict[str, Judged]]) -> None:
    """Recall is against the pool of right rows that any of the four versions shows."""
    pools = [len({fact for s in TABLE_1 for fact in each[s].right}) for each in by_need]
    lines = []
    for system in TABLE_1:
        own = [each[system] for each in by_need]
        precision = fmean(len(each.right) / DEPTH for each in own)
        recall = fmean(len(each.right) / max(n, 1) for each, n in zip(own, pools, strict=True))
        inferred = fmean(flag for each in own for flag in each.right.values())
        f1 = 2 * precision * recall / (precision + recall)
        lines.append([system, precision, recall, f1, f"{inferred:.0%}"])
    print_table(["Version", "Precision at 20", "Pooled recall", "F1", "Right rows inferred"], lines)


def main() -> None:
    options = corpora.parser(__doc__).parse_args()
    index, unlabelled = wikipedia_index(options.shared, options.work), {}
    results = {
        need: {system: judged(index, need, system, unlabelled) for system in SYSTEMS}
        for need in read_needs(options.shared)
    }
    ample = [each for need, each in results.items() if not need.scarce]
    print_table_2(results)
    print_table_1(ample)
    cuts = [(system, [each[system] for each in ample]) for system in CUTS]
    print_table(
        ["Cut-off", "Rows, of 20", "Precision of those"],
        [
            [system, fmean(j.shown for j in own), fmean(len(j.right) / j.shown for j in own)]
            for system, own in cuts
        ],
    )
    for kind in ("fresh", "blind"):
        further = [
            [need.name, len(judged(index, need, "Default", unlabelled).right) / DEPTH]
            for need in read_needs(options.shared, f"{kind}_needs.toml")
        ]
        mean = f"{fmean(precision for _, precision in further):.3f}"
        print_table([f"{kind.title()} need", "Default"], [*further, ["**Mean**", mean]])
    lines = (f"{row}\t{evidence}\n" for row, evidence in unlabelled.items())
    (options.work / "unlabelled.tsv").write_text("".join(lines), "utf-8")
    print(f"{len(unlabelled)} rows have no label.")


if __name__ == "__main__":
    main()
