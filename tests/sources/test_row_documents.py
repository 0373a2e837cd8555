import datetime

import pyarrow
import pyarrow.parquet
import pytest
from reading import read, write, write_workbook

CLEAN = 'Title,Text,zip\nTärn,"Tärn, a town; ""old"".\nIt is small.",06504\nUlm,Ulm is far.,1\n'
EXPECTED = [
    ("Tärn", 'Tärn, a town; "old".\nIt is small.', {"zip": "06504"}),
    ("Ulm", "Ulm is far.", {"zip": "1"}),
]
SEMICOLONS = CLEAN.replace(",", ";").replace("Tärn; a", "Tärn, a")
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\n" + SEMICOLONS,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "title and empty rows": f"Text,,\n,,\n{CLEAN}\n,,\n",
}


def summary(outcome):
    return [(document.title, document.text, document.fields) for document in outcome.documents]


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_rows_read_alike_however_saved(tmp_path, content):
    outcome = read([write(tmp_path / "a.csv", content)])
    assert (summary(outcome), outcome.errors) == (EXPECTED, [])


def test_quotes_in_a_tsv_may_be_text(tmp_path):
    path = write(tmp_path / "a.tsv", 'id\ttext\n1\t"Go," he said.\n2\t"Open\n3\tEnd\n')
    assert read([path]).texts == ['"Go," he said.', '"Open', "End"]


def test_a_single_column_and_a_long_cell(tmp_path):
    text = "Tarn, Ulm. " * 50_000
    assert read([write(tmp_path / "a.csv", f"text\n{text}\n")]).texts == [text]


@pytest.mark.parametrize("row", ["Orm,Orm, a lake,2", "Orm", 'Orm,"cut'])
def test_a_bad_row_is_named_by_its_line(tmp_path, row):
    outcome = read([write(tmp_path / "a.csv", f"{CLEAN}{row}\nEk,Ek is near.,3\n")])
    assert "a.csv, line 5: " in outcome.errors[0]
    assert [document.position for document in outcome.documents] == [2, 4, 6]


def test_a_missing_text_column_is_one_error(tmp_path):
    paths = [
        write(tmp_path / "a.csv", "Report\nname;body\nA;b, c\nD;e\n"),
        write_workbook(tmp_path / "a.xlsx", one=[["Report"], ["name", "body"], ["A", "b"]]),
        tmp_path / "a.parquet",
    ]
    pyarrow.parquet.write_table(pyarrow.table({"name": ["A"], "body": ["b"]}), paths[2])
    errors = read(paths).errors
    assert len(errors) == 3
    assert all("'name', 'body'" in error and "--text-field" in error for error in errors)


def test_a_workbook_of_several_sheets(tmp_path):
    rows = [["text", "year", "day"], ["Tarn.", 1879, datetime.date(1987, 3, 4)]]
    outcome = read([write_workbook(tmp_path / "a.xlsx", about=[["Notes"]], one=rows, two=rows)])
    assert outcome.documents[0].fields == {"year": "1879", "day": "1987-03-04"}
    assert [(d.id, d.position) for d in outcome.documents] == [("", 2), ("two!2", 2)]
    assert [(s.reason, s.error) for s in outcome.skipped] == [("sheet with no text field", "")]


def test_parquet(tmp_path):
    record = {"text": "Tarn.", "n": 3, "entities": [{"start": 0, "end": 4, "label": "TOWN"}]}
    path = tmp_path / "a.parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record] * 300), path)
    last = read([path]).documents[-1]
    assert (last.position, last.fields, last.links[0].type) == (300, {"n": "3"}, "TOWN")
    assert "cut short" in read([write(path, path.read_bytes()[:-9])]).errors[0]
