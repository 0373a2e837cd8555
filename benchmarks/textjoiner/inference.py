"""Hides a random fifth of a query's right rows, and counts how many `infer` brings back.

    python -m benchmarks.textjoiner.inference --shared PATH --work DIR [--seed N]

Every sentence in which the query matches a hidden row is cut from a copy of the index, and the
vectors are trained on what is left.
"""

import json
import random
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import factloom
from benchmarks import corpora
from benchmarks.textjoiner.gold import gold_table, type_lists

CASES = (
    ("capital", '"$city is the capital ... of $country"'),
    ("state-capital", '"$city is the capital ... of $state"'),
    ("city-state", '"$city is a city ... $state"'),
    ("city-state", '"$city , $state"'),
)


def judged_rows(
    index: factloom.Index, shared: Path, task: str, query: str, listed: bool = True, **options: Any
) -> list[tuple[factloom.Row, set[int]]]:
    """Each row, with the gold facts that it states."""
    gold = gold_table(shared, task)
    rows = index.query(query, types=type_lists(shared, task) if listed else None, **options)
    return [(row, gold.facts([row[column] for column in gold.columns])) for row in rows]


def cut_sentences(index: factloom.Index, evidence: list[factloom.Evidence]) -> None:
    by_document = defaultdict(set)
    for each in evidence:
        by_document[each.document_id].add((each.start, each.end))
    documents = []
    for document_id, sentences in by_document.items():
        document = index.document(document_id)
        text = document.text
        for start, end in sorted(sentences, reverse=True):
            text = text[:start] + text[end:]
        documents.append(replace(document, text=text.strip() or "."))  # an empty one is skipped
    factloom.build(index.path, documents, jobs=1)  # a document replaces the one with its URL


def index_with_holes(shared: Path, work: Path, seed: int) -> tuple[factloom.Index, list[list[int]]]:
    """The index, and for each case the facts that are hidden from it."""
    path, record = work / f"holes-{seed}.idx", work / f"holes-{seed}.json"
    if record.exists():
        return factloom.open(path), json.loads(record.read_text())
    shutil.rmtree(path, ignore_errors=True)
    shutil.copytree(corpora.index_of(shared, work, ["simplewiki"]).path, path)
    index, hidden = factloom.open(path), []
    for case in CASES:
        right = sorted({fact for _, facts in judged_rows(index, shared, *case) for fact in facts})
        hidden.append(random.Random(seed).sample(right, round(len(right) / 5)))
    # Evidence leaves out copies of a sentence, so cut until none is left.
    while evidence := [
        each
        for case, facts_hidden in zip(CASES, hidden, strict=True)
        for listed in (True, False)
        for row, facts in judged_rows(index, shared, *case, listed, evidence=10**6)
        if facts.intersection(facts_hidden)
        for each in row.evidence
    ]:
        cut_sentences(index, evidence)
    index.train_vectors()
    record.write_text(json.dumps(hidden))
    return index, hidden


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="chooses the rows to hide")
    options = parser.parse_args()
    index, hidden = index_with_holes(options.shared, options.work, options.seed)
    print("| Task | Query | Lists | Hidden | Back | Inferred | Right | Of those covered |")
    print("| --- " * 8 + "|")
    for listed in (True, False):
        for (task, query), facts_hidden in zip(CASES, hidden, strict=True):
            rows = judged_rows(index, options.shared, task, query, listed, infer=True)
            inferred = [facts for row, facts in rows if row.inferred]
            back = len(set(facts_hidden) & set().union(*inferred)) / len(facts_hidden)
            right = sum(map(bool, inferred)) / max(len(inferred), 1)
            gold = gold_table(options.shared, task)
            covered = [  # in either column, so that a reversed pair counts
                bool(facts)
                for row, facts in rows
                if row.inferred and any(gold.facts_naming(0, name) for name in row.names)
            ]
            print(
                f"| {task} | `{query}` | {'yes' if listed else 'no'} | {len(facts_hidden)} "
                f"| {back:.2f} | {len(inferred)} | {right:.2f} | {sum(covered)} of {len(covered)} |"
            )


if __name__ == "__main__":
    main()
