"""Workbooks, N-Triples and notebook tables, each read back by an independent parser."""

import subprocess
import sys

import openpyxl
import pytest
from python_calamine import CalamineWorkbook
from selectolax.lexbor import LexborHTMLParser

import factloom
from factloom.results import workbook

ODD_NAMES = ["=cmd()", "#N/A", "@Home", "<b>Ulm</b>", 'Q "R" \\ S', "A_x0041_B", "Zürich 😀"]
QUERY = '"we saw $name with $value"'


@pytest.fixture
def index(build):
    return build(
        factloom.Document(
            f"We saw {name} with 06504 \x01 for $5 or $6.",
            url=f"javascript:alert({number})",
            links=[factloom.Link(7, 7 + len(name))],
        )
        for number, name in enumerate(ODD_NAMES)
    )


@pytest.fixture
def rows(index):
    rows = index.query(QUERY)
    assert sorted(row.names for row in rows) == [(name, "06504") for name in sorted(ODD_NAMES)]
    return rows


def test_a_workbook_keeps_text_as_text_and_figures_as_figures(rows, tmp_path):
    rows.save(path := tmp_path / "rows.xlsx")
    book = CalamineWorkbook.from_path(path)
    read = book.get_sheet_by_name("Rows", load_merged_cells=False).to_python()
    assert read == [rows.columns, *(list(row.cells()) for row in rows)]
    for line in openpyxl.load_workbook(path).active.iter_rows(min_row=2):
        assert "".join(cell.data_type for cell in line) == "ssnbnbss"
        assert not any(cell.hyperlink for cell in line)


def test_a_long_table_goes_on_to_further_sheets(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    rows.save(path := tmp_path / "rows.xlsx")
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
    assert [len(lines) - 1 for lines in sheets] == [3, 3, 1]
    assert {lines[0] for lines in sheets} == {tuple(rows.columns)}


def test_a_workbook_goes_down_a_pipe_even_with_no_rows(index, tmp_path):
    command = [
        sys.executable,
        "-m",
        "factloom",
        "query",
        index.path,
        "none of $x",
        "--format",
        "xlsx",
    ]
    (path := tmp_path / "piped.xlsx").write_bytes(subprocess.check_output(command))
    assert [line[0] for line in openpyxl.load_workbook(path).active.values] == ["x"]


def test_triples_answer_sparql(rows, tmp_path):
    pyoxigraph = pytest.importorskip("pyoxigraph")
    rows.save(path := tmp_path / "rows.nt")
    store = pyoxigraph.Store()
    store.load(path=path)
    found = store.query("""
        SELECT ?label ?value ?score ?sentence WHERE {
          ?entity <http://www.w3.org/2000/01/rdf-schema#label> ?label ;
                  <urn:factloom:column:value> ?value .
          ?row <urn:factloom:column:name> ?entity ; <urn:factloom:kept> true ;
               <urn:factloom:score> ?score ; <urn:factloom:evidence> ?sentence .
          FILTER (?score > 0 && isLiteral(?value))
        }""")
    assert sorted((a.value, b.value, float(c.value), d.value) for a, b, c, d in found) == sorted(
        (*row.names, row.score, row["evidence"]) for row in rows
    )


def test_a_row_below_the_cutoff_is_described_but_not_asserted(index, tmp_path):
    index.query(QUERY, cutoff=2, all=True).save(path := tmp_path / "rows.nt")
    lines = [line for line in path.read_text("utf-8").splitlines() if ":column:value>" in line]
    assert len(lines) == len(ODD_NAMES) and all(line.startswith("_:") for line in lines)


def test_a_notebook_marks_the_names_and_runs_nothing(rows):
    page = LexborHTMLParser(rows._repr_html_())
    for row, line in zip(rows, page.css("tbody tr"), strict=True):
        assert tuple(mark.text() for mark in line.css("mark")) == row.names
        assert line.css("td")[-1].text() == f"{row['evidence']} {row.source}"
    assert not page.css("a, mark *")
    assert page.css_first("p").text() == "7 rows"


def test_a_query_imports_neither_the_server_nor_the_writers_libraries(index):
    script = (
        "import sys; from factloom.cli import run; run(sys.argv[1:]);"
        "sys.exit(sorted({'fastapi', 'pydantic', 'mcp', 'openpyxl'} & set(sys.modules)) or 0)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, "query", index.path, QUERY], capture_output=True
    )
    assert run.returncode == 0, run.stderr
