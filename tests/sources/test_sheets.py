import subprocess
import sys

import openpyxl
import pytest
from reading import write, write_workbook

from factloom.errors import InputError
from factloom.sources.sheets import read_seeds, read_type_list

CLEAN = "land,town\nVestia,Tärn\nNorland,Zürich\n"
ROWS = [("land", "town"), ("Vestia", "Tärn"), ("Norland", "Zürich")]
SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Towns\n" + CLEAN,
    "padded title": "Towns,\n,\n" + CLEAN,
    "title with commas": "Towns, by land, 1990\n\n" + CLEAN.replace(",", ";"),
    "title block": "Towns\nAuthor:,Ed Roe\n\n" + CLEAN,
    "comments": "# from the atlas, page 4\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n") + ",\n",
    "gap under the header": CLEAN.replace("\n", "\n\n", 1),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces after quotes": CLEAN.replace("Vestia", ' "Vestia" '),
    "fenced": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_seeds_read_alike_however_saved(tmp_path, content):
    assert read_seeds(write(tmp_path / "s.csv", content)).rows == ROWS


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("Tarn;oslo", None, [("Tarn", "oslo")]),
        ("a,b,c\nTarn,06504,1.50\n", None, [("a", "b", "c"), ("Tarn", "06504", "1.50")]),
        ("Tarn, Vestia;1\nUlm, Orm;2\n", None, [("Tarn, Vestia", "1"), ("Ulm, Orm", "2")]),
        ('"Old Bo" Lind,Tarn\n', None, [('"Old Bo" Lind', "Tarn")]),
        ("New Tarn\nUlm, Orm\n", None, [("New Tarn",), ("Ulm, Orm",)]),
        ("Tarn, Vestia\nUlm, Orm\n", ["town"], [("Tarn, Vestia",), ("Ulm, Orm",)]),
        (
            "Town,note,Land\nTarn,,Vestia\n",
            ["land", "town"],
            [("Land", "Town"), ("Vestia", "Tarn")],
        ),
    ],
)
def test_columns(tmp_path, content, columns, rows):
    assert read_seeds(write(tmp_path / "s.csv", content), columns).rows == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "Orm\n", "line 4: 'Orm' has 1 value"),
        (CLEAN + "Orm,\n", "line 4: 'Orm' has 1 value"),
        (CLEAN + "Orm,Ulm, East\n", "line 4: .* Put quotes"),
        (CLEAN + '"Orm,Ulm\nA,B\n', "line 4: a quote is opened"),
        ("town\nTarn, Vestia\nUlm, Orm\n", "line 2: .* part of a name"),
        (" \n,\n", "it is empty"),
        (bytes(range(256)), "binary data"),
        (b"PK\x03\x04 and no more", "cut short"),
    ],
)
def test_bad_seeds_are_explained(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"s\.csv.*{message}"):
        read_seeds(write(tmp_path / "s.csv", content))


def test_missing_file_and_wrong_width(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv.*No such file"):
        read_seeds(tmp_path / "gone.csv")
    with pytest.raises(InputError, match=r"2 column.* 1 are named"):
        read_seeds(write(tmp_path / "s.csv", CLEAN), ["river"])


def test_what_is_left_out_is_noted(tmp_path):
    path = write_workbook(tmp_path / "s.xlsx", cover=[["x"]], one=[["Towns"], [], *ROWS])
    sheet = read_seeds(path)
    assert sheet.rows == ROWS
    assert "left out 'cover'" in sheet.notes[0] and "row 1: left out 'Towns'" in sheet.notes[1]


def test_workbook_numbers_read_as_shown(tmp_path):
    path = write_workbook(tmp_path / "s.xlsx", one=[[], [None, 1879, "06504", 6504, 2.5]])
    workbook = openpyxl.load_workbook(path)
    workbook["one"]["D2"].number_format = "00000"
    workbook.save(path)
    assert read_seeds(path).rows == [("1879", "06504", "06504", "2.5")]


@pytest.mark.parametrize(
    ("name", "content", "entities"),
    [
        ("l.tsv", "Tarn\tTarn City\t\n\nUlm, Orm\n", [["Tarn", "Tarn City"], ["Ulm, Orm"]]),
        ("l.csv", "Ulm, Orm\nTarn, Vestia\n", [["Ulm, Orm"], ["Tarn, Vestia"]]),
        ("l.csv", 'Tarn,Tarn City\n"Ulm, Orm",\n', [["Tarn", "Tarn City"], ["Ulm, Orm"]]),
        ("l.txt", "Tarn;Tarn City\nUlm, Orm\n", [["Tarn", "Tarn City"], ["Ulm, Orm"]]),
        ("l.txt", "10,000 Lakes\nTarn\n", [["10,000 Lakes"], ["Tarn"]]),
        ("l.txt", '"Old Bo" Lind\n"Tarn\nUlm\n', [['"Old Bo" Lind'], ['"Tarn'], ["Ulm"]]),
    ],
)
def test_type_lists(tmp_path, name, content, entities):
    assert read_type_list(write(tmp_path / name, content)) == entities


def test_importing_loads_no_format_library():
    code = "import sys, factloom.sources.sheets, factloom.sources.inputs; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"chardet", "docx", "httpx", "openpyxl", "pyarrow", "pypdfium2", "python_calamine"}
    assert not heavy & set(loaded.stdout.split())
