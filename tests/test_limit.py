"""A limit spares the scoring of most rows, and changes nothing that is shown."""

from random import Random

import pytest
from random_cases import TYPE_LISTS, random_pages, random_query, random_types, record_of, text_of

import factloom
from factloom.query import confidence

QUERIES = 200


def shown(rows):
    return [(row.cells(), [each.sentence for each in row.evidence]) for row in rows]


@pytest.mark.parametrize("segments", [1, 3])
def test_a_limit_gives_the_first_rows_and_the_whole_total(tmp_path, monkeypatch, segments):
    monkeypatch.setattr(confidence, "_SHORTLIST", 1)
    monkeypatch.setattr(confidence, "_FEW_ROWS", 0)
    monkeypatch.setattr(confidence, "_POOL", 2)
    random = Random(segments)
    pages = random_pages(random, 60)
    records = [record_of(page, number) for number, page in enumerate(pages + pages[:20])]
    for first in range(segments):
        index = factloom.build(tmp_path / "index", records[first::segments])

    spared = 0
    for _ in range(QUERIES):
        query = random_query(random, pages, list("xyz"[: random.choice([1, 1, 2, 2, 3])]))
        text, limit = text_of(query, random_types(random)), random.choice([1, 2, 5])
        every = index.query(text, types=TYPE_LISTS)
        best = index.query(text, types=TYPE_LISTS, limit=limit)
        assert shown(best) == shown(every[:limit]), text
        assert (best.total, best.below_cutoff) == (len(every), 0), text
        spared += best.findings.left_out > 0
    assert spared > QUERIES / 40
