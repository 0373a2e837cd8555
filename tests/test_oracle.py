"""Random queries on random corpora give the rows and counts of the brute-force oracle."""

from pathlib import Path
from random import Random
from string import ascii_lowercase

import pytest
from oracle import Oracle
from random_cases import (
    NAMES,
    TYPE_LISTS,
    random_pages,
    random_query,
    random_types,
    record_of,
    text_of,
)

import factloom
from factloom import kernels
from factloom.index import scans

QUERIES = 120


@pytest.mark.parametrize("segments", [1, 4])
@pytest.mark.parametrize(("seed", "form"), [(0, "_loop"), (1, "_compiled")])
def test_random_queries_match_the_oracle(tmp_path, monkeypatch, seed, form, segments):
    monkeypatch.setattr(kernels.kernel, "sized", lambda self, size: getattr(self, form))
    monkeypatch.setattr(scans, "_WORTH_THREADS", 0 if form == "_compiled" else float("inf"))
    random = Random(f"{seed} {segments}")
    pages = random_pages(random, 30)
    records = [record_of(page, number) for number, page in enumerate(pages)]
    for first in range(segments):
        index = factloom.build(tmp_path / "index", records[first::segments])
    assert index.info().segments == segments
    assert set(NAMES) <= {row["x"] for row in index.query("$x")}

    answered = 0
    for _ in range(QUERIES):
        types = random_types(random)
        query = random_query(random, pages, list("xyz"[: random.choice([1, 1, 2, 2, 3])]))
        oracle = Oracle(pages, {name: TYPE_LISTS.get(t, t) for name, t in types.items()})
        expected = {row: len(sentences) for row, sentences in oracle.rows(query).items()}
        text = text_of(query, types)
        rows = index.query(text, types=TYPE_LISTS)
        found = {frozenset(zip(rows.value_columns, r.names, strict=True)): r.count for r in rows}
        assert found == expected, text
        assert len(rows) == len(expected), text
        answered += bool(expected)
    assert answered > QUERIES / 6


def test_compiled_and_interpreted_kernels_write_the_same_bytes(build, monkeypatch):
    records = [record_of(page, n) for n, page in enumerate(random_pages(Random(0), 900))]
    sample = Path(factloom.__file__).parent.glob("**/*.jsonl")
    odd = "Dr. J. R. O'Neill-Venn paid $5.2 mln for 30 °C on 1950-03-03. Он жил в Москве. 北京。"
    inputs = [*records, *sorted(sample)[:1], {"text": odd}]
    assert sum(len(record["text"]) for record in records) > kernels.WORTH_COMPILING

    compiled = build(inputs).snapshot.manifest
    monkeypatch.setattr(kernels.kernel, "sized", lambda self, size: self._loop)
    interpreted = build(inputs).snapshot.manifest
    assert [f.checksum for f in compiled.files] == [f.checksum for f in interpreted.files]


def test_a_name_is_matched_beside_each_of_many_words_and_no_other(build):
    """A mention keeps one byte of each neighbour, which rarer words have to share."""
    words = [f"w{a}{b}x" for a in ascii_lowercase for b in ascii_lowercase][:400]
    own = [f"The {word} Oslo {word} Bonn met." for word in words[::7]]
    index = build([{"text": f"They say {word} Lyon {word} Porto. " * 200} for word in words] + own)

    for word in words:
        for query, name in (f"[Oslo] {word} $x", "Bonn"), (f"$x {word} [Bonn]", "Oslo"):
            expected = [(name, 1)] * (word in words[::7])
            assert [(row["x"], row.count) for row in index.query(query)] == expected, query
