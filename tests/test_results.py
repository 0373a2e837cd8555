"""The table of results: its formats, hostile names, and evidence that batching cannot sway."""

import csv
import io
import json

import pytest

import factloom
from factloom import Document, Link

HOSTILE = [
    "=cmd()",
    "@SUM(A1)",
    "+1+cmd",
    "-2+3",
    "<script>alert(1)</script>",
    "[bold red]Tarn[/]",
    'Tarn "the, old"',
    ":smile: Tarn",
    "Tarn\x1b[2J\u202eUlm",
]


@pytest.fixture
def hostile(build):
    lead = "we hired "
    return build(
        Document(lead + name, title=name, links=[Link(len(lead), len(lead + name), "", "firm")])
        for name in HOSTILE
    )


def names_in(index):
    names = [row["x"] for row in index.query("hired $x")]
    assert len(names) == len(HOSTILE)
    return names


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_no_cell_opens_as_a_formula(hostile, cli, format, separator):
    printed = cli("query", hostile.path, "hired $x", "--format", format).stdout
    _, *rows = csv.reader(io.StringIO(printed), delimiter=separator)
    assert [row[0].removeprefix("'") for row in rows] == names_in(hostile)
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=@+-"))]


def test_json_lines_keep_names_exactly(hostile, cli):
    printed = cli("query", hostile.path, "hired $x", "--format", "jsonl").stdout
    assert [json.loads(line)["x"] for line in printed.splitlines()] == names_in(hostile)
    assert "\x1b" not in printed


def test_the_terminal_shows_markup_and_no_control_codes(hostile, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    printed = cli("query", hostile.path, "hired $x", "--format", "table").stdout
    assert all(name in printed for name in HOSTILE[:-1])
    assert not {"\x1b", "\u202e"} & set(printed)


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl"])
def test_text_formats_do_not_steer_a_terminal_either(hostile, cli, monkeypatch, format):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    printed = cli("query", hostile.path, "hired $x", "--format", format).stdout
    assert "<script>" in printed
    assert not {"\x1b", "\u202e"} & set(printed)


def test_a_carriage_return_cannot_start_a_row(build, tmp_path):
    index = build([Document("we hired Tarn", title="Notes\r=cmd()")])
    index.query("hired $x").save(tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["x", "Tarn"]


def test_a_clash_of_column_names_renames_ours(build):
    rows = build([{"text": "So Tarn beat Ulm."}]).query("$score beat $source")
    assert (rows[0]["score"], rows[0]["source"]) == ("Tarn", "Ulm")
    assert rows[0]["score_"] == rows[0].score
    assert rows.to_arrow().column_names == rows.columns


def test_a_limit_gives_the_first_rows_of_the_whole_table(build):
    index = build([{"text": f"We saw the city of {name}."} for name in ("Ulm", "Orm", "Tarn")])
    rows = index.query("city of $x", limit=2)
    assert [row["x"] for row in rows] == ["Orm", "Tarn"]
    assert rows.total == 3


TEXTS = [
    "We saw the city of Tarn. We saw Tarn, Vestia.",
    "We saw the city of Tarn.",
    "WE SAW the city of Tarn. They like Tarn, Vestia. We saw the town of Ulm.",
    "We saw Tarn, Vestia. We saw Ulm, Vestia and Orm, and then Ulm, Vestia.",
    "We say the city of Tarn. We saw the city of Ulm, not the city of Ulm.",
    "It has a port. We saw the state of Vestia.",
    "Rain fell. It has a port. We saw Ulm, Vestia.",
]


@pytest.mark.parametrize("rank", ["confidence", "all", "r"])
def test_scores_and_evidence_do_not_depend_on_batches_or_their_order(build, rank):
    documents = [
        Document(text, title="Tarn", url=f"https://example.org/{n}") for n, text in enumerate(TEXTS)
    ]
    whole, batched = build(documents), build(documents[-1:])
    for document in reversed(documents[:-1]):
        factloom.build(batched.path, [document])

    def table(index, query):
        rows = index.query(query, rank=rank)
        shown = [[(e.source, e.start, e.spans, e.pattern) for e in row.evidence] for row in rows]
        return [row.cells() for row in rows], shown

    for query in (
        "city of $x",
        '"has a port" ABOUT $x',
        '"saw ... $x" AND "of $x"',
        '("city of $x" OR "town of $x") AND "state of $y" AND "$x , $y"',
    ):
        assert table(whole, query)[0]
        assert table(batched, query) == table(whole, query)
