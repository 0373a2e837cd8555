"""Segments merge, removed text leaves the disk, and an interrupted build resumes."""

from random import Random

import pytest
from random_cases import random_pages, record_of
from small_inputs import files_in, found, write_lines

import factloom
from factloom import Document, IndexFileError, Link
from factloom.index import building, ingestion, merging
from factloom.sources import limits
from factloom.sources.document import Item, Table


def port(name):
    table = Table("Ships", ["Ship", "Built"], [[[Item(f"Old {name}")], [Item("3 May 1950")]]], 0)
    text = f"{name} lies near Ida Roos. Roos saw it. It has the City of Vik, Tyr and Ulm."
    extras = {"links": [Link(0, len(name), name)], "tables": [table], "types": ["Port", name]}
    return Document(text, name, f"at:{name}", fields={name: "yes", "sea": "North"}, **extras)


def answers(index):
    queries = ["$x", "$x:port", "$x:year", "$x~ ... $y", "of $x", '"the $y" ABOUT $x']
    tables = [index.query(q) for q in queries] + [index.query("$x", where="sea=north")]
    rows = [(dict(r), [e.to_dict() for e in r.evidence]) for table in tables for r in table]
    return rows, vars(index.info()) | {"segments": None, "bytes": None}


def test_merged_segments_give_the_rows_and_evidence_of_one_build(build, tmp_path, monkeypatch):
    monkeypatch.setattr(merging, "_SMALL", 30_000)
    records = [record_of(page, n) for n, page in enumerate(random_pages(Random(1), 30))]
    documents = [
        *records,
        *map(port, ("Pell", "Korva", "Tarn")),
        Document("", "P", redirect="Pell"),
    ]
    factloom.build(tmp_path / "pieced", Document("We saw Stale.", url="at:Pell"))
    for first in range(17):
        pieced = factloom.build(tmp_path / "pieced", documents[first::17])
    assert pieced.info().segments < 17 - 6
    assert answers(pieced) == answers(build(documents))
    assert factloom.build(pieced.path, documents).changes.unchanged == len(documents)


def test_removed_text_leaves_the_disk(build):
    others = [port(name) for name in ("Pell", "Korva", "Tarn", "Orm", "Venn")]
    index = build([*others[:2], port("Zanzibar"), *others[2:]])
    assert index.remove("at:Zanzibar") == 1
    assert answers(index) == answers(build(others))
    [segment] = index.snapshot.segments
    assert "Zanzibar" not in segment.text.read(0, len(segment.words))
    assert not any(b"zanzibar" in content.lower() for content in files_in(index.path).values())


def test_a_merge_gives_damage_no_fresh_checksum(build):
    index = build([port("Pell"), port("Korva")])
    [path] = index.path.glob("*.segment")
    damaged = path.read_bytes().replace(b"Ida Roos", b"Ida Rees")
    path.unlink()
    path.write_bytes(damaged)
    with pytest.raises(IndexFileError, match=path.name):
        factloom.open(index.path).remove("at:Pell")


@pytest.mark.parametrize("is_first_build", [True, False])
@pytest.mark.parametrize("is_harmed", [True, False])
def test_an_interrupted_build_resumes(tmp_path, monkeypatch, is_first_build, is_harmed):
    folder, encoded, encode = tmp_path / "index", [], ingestion.encode
    if not is_first_build:
        factloom.build(folder, [{"text": "We saw Tyr."}])
    source = write_lines(tmp_path / "a.jsonl", [{"text": f"Ship{n} sailed."} for n in range(60)])

    def encode_until_stopped(documents):
        encoded.append(len(documents))
        if len(encoded) == 3:
            raise KeyboardInterrupt
        return encode(documents)

    monkeypatch.setattr(limits, "BATCH_BYTES", 400)
    monkeypatch.setattr(building, "_shares", lambda batches, *_: ([batch] for batch in batches))
    monkeypatch.setattr(ingestion, "_WORTH_RESUMING", 0)
    monkeypatch.setattr(ingestion, "encode", encode_until_stopped)
    before = set(folder.glob("*.segment"))
    with pytest.raises(KeyboardInterrupt):
        factloom.build(folder, source)
    if is_first_build:
        with pytest.raises(IndexFileError, match="not a factloom index"):
            factloom.open(folder)
    else:
        assert found(factloom.open(folder), "$x") == {"Tyr"}
    for path in set(folder.glob("*.segment")) - before if is_harmed else ():
        path.write_bytes(b"cut")

    index = factloom.build(folder, source)
    assert sum(encoded[3:]) == (60 if is_harmed else 60 - sum(encoded[:2]))
    assert index.changes.added == len(index.query("$x sailed")) == 60
    assert len(files_in(folder)) == len(index.snapshot.manifest.files) + 1
