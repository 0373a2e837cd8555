"""Adding, replacing, skipping and removing documents."""

import bz2
import gzip
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_inputs import files_in, found, write_dump, write_lines

import factloom
from factloom import Document, InputError, Link, QueryError


def sightings(path, *names, **keys):
    """One record a name. Each keyword is a field, with its value for every record."""
    records = [
        {"text": f"We saw {name}."} | {key: values[n] for key, values in keys.items()}
        for n, name in enumerate(names)
    ]
    return write_lines(path, records)


def counts(index):
    changes = index.changes
    return changes.added, changes.replaced, changes.unchanged, changes.removed


@pytest.mark.parametrize("key", ["url", "id"])
def test_indexing_again_adds_replaces_and_skips(tmp_path, key):
    path, source = tmp_path / "index", tmp_path / "a.jsonl"
    first = factloom.build(path, sightings(source, "Korva", "Pell", **{key: "ab"}))
    earlier_rows, before = first.query("saw $x"), files_in(path)
    assert counts(factloom.build(path, source)) == (0, 0, 2, 0) and files_in(path) == before

    again = factloom.build(path, sightings(source, "Tyr", "Korva", "Vik", **{key: "cab"}))
    assert counts(again) == (1, 1, 1, 0)
    assert found(again, "saw $x") == found(first, "saw $x") == {"Korva", "Tyr", "Vik"}
    assert [row["evidence"] for row in earlier_rows] == ["We saw Korva.", "We saw Pell."]


@pytest.mark.parametrize("key", ["url", "id", "other"])
def test_a_record_that_comes_back_blank_goes(tmp_path, key):
    path, source = tmp_path / "index", tmp_path / "a.jsonl"
    factloom.build(path, sightings(source, "Korva", "Pell", **{key: "ab"}))
    write_lines(source, [{key: "a", "text": " "}, {key: "b", "text": "We saw Pell."}])
    index = factloom.build(path, source)
    assert counts(index) == (0, 0, 1, 1) and index.changes.skipped == {"no text": 1}
    assert found(index, "saw $x") == {"Pell"}
    assert counts(factloom.build(path, source)) == (0, 0, 1, 0)


def test_a_blanked_file_or_wiki_page_goes(tmp_path):
    note, dump = tmp_path / "note.txt", tmp_path / "wiki.xml"
    note.write_text("We saw Korva.")
    write_dump(dump, {"Log": "We saw Pell.", "Diary": "We saw Tyr."})
    factloom.build(tmp_path / "index", [note, dump])
    note.write_text("\n")
    write_dump(dump, {"Log": "", "Diary": "We saw Tyr."})
    assert found(factloom.build(tmp_path / "index", [note, dump]), "saw $x") == {"Tyr"}


def test_the_last_of_a_blank_and_a_full_version_counts(build):
    full, blank = Document("We saw Pell.", url="a"), Document("", url="a")
    assert found(build([blank, full]), "saw $x") == {"Pell"}
    assert found(build([full, blank, "We saw Tyr."]), "saw $x") == {"Tyr"}
    with pytest.raises(InputError, match="no document"):
        build([full, blank])


def test_a_file_that_shrinks_loses_its_last_lines(tmp_path):
    factloom.build(tmp_path / "index", sightings(tmp_path / "a.jsonl", "Korva", "Pell"))
    index = factloom.build(tmp_path / "index", sightings(tmp_path / "a.jsonl", "Pell"))
    assert counts(index) == (0, 1, 0, 1)
    assert [(row["x"], row.count) for row in index.query("saw $x")] == [("Pell", 1)]


def test_a_title_or_id_alone_identifies_nothing(build, tmp_path):
    files = [sightings(tmp_path / f"{n}.jsonl", n, id=[1], title=["Log"]) for n in ("Tyr", "Vik")]
    assert found(build(files), "saw $x") == {"Tyr", "Vik"}


def test_an_index_inside_its_input_folder_is_not_read_as_input(tmp_path):
    sightings(tmp_path / "a.jsonl", "Korva")
    factloom.build(tmp_path / "index", tmp_path)
    assert counts(factloom.build(tmp_path / "index", tmp_path)) == (0, 0, 1, 0)


NAMES = st.sampled_from(
    ["Pell", "PELL", "Pell (band)", "Ida Roos", "Karl Roos", "Roos", "Old Pell"]
)
FORMS = st.sampled_from(["We saw {}.", "{} saw it.", "Actor {} saw a pell actor.", "It saw {}."])


@st.composite
def documents(draw):
    url, title = draw(st.sampled_from("abcdefgh")), draw(NAMES)
    if draw(st.integers(0, 4)) == 0:
        return Document("", title, url, redirect=draw(NAMES), is_wiki_page=True)
    text, links = "", []
    for form, name, target in draw(
        st.lists(st.tuples(FORMS, NAMES, st.none() | NAMES), min_size=1, max_size=4)
    ):
        start = len(text) + form.index("{")
        links += [Link(start, start + len(name), target)] if target else []
        text += form.format(name) + " "
    types = draw(st.sampled_from([(), ("Band",)]))
    return Document(text, title, url, links=links, types=types, is_wiki_page=draw(st.booleans()))


def answers(index):
    def table(query):
        try:
            return [(r.names, r.count, r.score) for r in index.query(query, types={"t": ["pell"]})]
        except QueryError as error:
            return str(error)

    queries = ["$x", "$x:t", "$x:band", "$x saw", '"saw $y" ABOUT $x', '"[Roos]" ABOUT $x']
    info = index.info()
    pronouns = {row.names: row.count for row in index.query("$x~ saw")}
    return [table(query) for query in queries], pronouns, info.entities, info.mentions, info.types


@given(st.lists(st.lists(documents(), min_size=1, max_size=5), min_size=2, max_size=3), st.data())
def test_batches_give_the_rows_of_one_build(batches, data):
    latest = {document.url: document for batch in batches for document in batch}
    with tempfile.TemporaryDirectory() as scratch:
        for batch in batches:
            pieced = factloom.build(Path(scratch, "pieced"), batch)
        shuffled = data.draw(st.permutations(list(latest.values())))
        assert answers(pieced) == answers(factloom.build(Path(scratch, "whole"), shuffled))


@given(st.lists(st.lists(documents(), min_size=1, max_size=5), min_size=1, max_size=3))
def test_a_commit_too_large_for_memory_gives_the_same_rows(batches):
    def built(folder):
        return [answers(factloom.build(folder, batch)) for batch in batches]

    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        expected = built(Path(scratch, "held"))
        for setting, value in {
            "paging._MOST_HELD": 1,
            "census._HELD_KEYS": 0,
            "numbering._AT_ONCE": 2,
            "numbering._LEAST_SLICE": 1,
            "tally._AT_ONCE": 2,
        }.items():
            patch.setattr(f"factloom.index.{setting}", value)
        assert built(Path(scratch, "paged")) == expected
        assert len(files_in(Path(scratch, "paged"))) == len(files_in(Path(scratch, "held")))


def test_a_broken_line_stops_the_run_unless_it_is_skipped(build, cli, tmp_path):
    index, source = build([{"text": "We saw Korva."}]), sightings(tmp_path / "a.jsonl", "Pell")
    source.write_text(source.read_text() + '{"text": "We s\n{"text": "We saw Tyr."}\n')
    before = files_in(index.path)
    for path in (index.path, tmp_path / "new"):
        done = cli("index", path, source)
        assert done.code == 1 and "a.jsonl, line 2" in done.stderr and "--skip-bad" in done.stderr
    assert files_in(index.path) == before and not (tmp_path / "new").exists()

    done = cli("index", index.path, source, "--skip-bad")
    assert done.code == 0 and "2 documents added" in done.stderr and "Skipped 1" in done.stderr
    assert found(index, "saw $x") == {"Korva", "Pell", "Tyr"}


@pytest.mark.parametrize(("name", "packer"), [("a.jsonl.gz", gzip), ("a.jsonl.bz2", bz2)])
def test_a_cut_archive_is_named_and_changes_nothing(build, cli, tmp_path, name, packer):
    index, source = build([{"text": "We saw Korva."}]), sightings(tmp_path / name, *range(500))
    packed, before = packer.compress(source.read_bytes()), files_in(index.path)
    source.write_bytes(packed[: len(packed) // 2])
    done = cli("index", index.path, source)
    assert done.code == 1 and name in done.stderr and files_in(index.path) == before


def test_remove_by_url_file_and_folder(build, cli, tmp_path):
    (tmp_path / "more").mkdir()
    first = sightings(tmp_path / "a.jsonl", "Korva", "Pell", url=["at:1", "at:2"])
    index = build([first, sightings(tmp_path / "more" / "b.jsonl", "Tyr")])
    done = cli("remove", index.path, "at:1", "at:9")
    assert done.code == 1 and "at:9" in done.stderr and index.info().documents == 3
    assert cli("remove", index.path, "at:1").stderr == "Removed 1 document.\n"
    assert index.remove(tmp_path / "more") == 1 and found(index, "saw $x") == {"Pell"}

    assert index.remove(first) == 1 and index.info().documents == 0
    assert found(index, "saw $x") == found(index, "$x:year") == set()
    assert found(index, "$x", types={"x": ["Pell"]}) == set()
    assert found(factloom.build(index.path, first), "saw $x") == {"Korva", "Pell"}


def test_an_open_index_outlives_a_change_of_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    index = factloom.build("index", sightings(tmp_path / "a.jsonl", "Tyr", "Vik", url="ab"))
    monkeypatch.chdir(tmp_path.parent)
    index.check()
    assert index.remove("a") == 1 and found(index, "saw $x") == {"Vik"}


def test_info(build, cli):
    index = build([{"text": "We saw Pell. I saw Pell in 1950.", "desk": "Ships"}])
    facts = json.loads(cli("info", index.path, "--json").stdout)
    expected = {"documents": 1, "sentences": 2, "tokens": 10, "mentions": 3, "entities": 2}
    assert facts.items() >= expected.items() and facts["fields"] == ["desk"]
    assert "tokens     10\n" in cli("info", index.path).stdout


@pytest.mark.parametrize("inputs", [[], [{"text": ""}], [{"text": " \n"}]])
def test_empty_input_makes_no_index(tmp_path, inputs):
    with pytest.raises(InputError, match="no document"):
        factloom.build(tmp_path / "index", inputs)
    assert not (tmp_path / "index").exists()


@pytest.mark.parametrize(
    "document",
    [
        *map(Document, [".", "a", "\0", "\u200b", "\u0301", "\u00ad", "$", "'s", "x" * 20_000]),
        Document("", "Pell", redirect="Korva"),
        Document("", types=["Port"]),
        Document("a  b", "\n", links=[Link(1, 3, "Pell")]),
    ],
)
def test_degenerate_documents_match_nothing(build, document):
    index = build([document])
    for query in ("$x", "$x:year", "$x~ ... * $y", "a $x:t", '"a" ABOUT $x WITH "b"'):
        assert found(index, query, types={"t": ["a b"]}) == set()
    assert index.info().mentions == 0


@given(st.lists(st.text("aA Z.\n,-'5$(é\u0301北", min_size=1).map("x{}".format), min_size=1))
def test_evidence_of_any_text_points_into_the_stored_text(texts):
    with tempfile.TemporaryDirectory() as scratch:
        index = factloom.build(Path(scratch, "i"), [{"text": t, "title": t[1:4]} for t in texts])
        for evidence in (evidence for row in index.query("$x") for evidence in row.evidence):
            stored = index.document(evidence.document_id).text
            assert stored[evidence.start : evidence.end].split() == evidence.sentence.split()
            assert evidence.sentence[slice(*evidence.spans["x"])].strip()
