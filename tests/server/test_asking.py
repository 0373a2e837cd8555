"""Queries, evidence and documents over HTTP, and the helpers behind the query box."""

import pytest

import factloom
from factloom.api.completion import complete
from factloom.api.starters import starters

CAPITALS = '"$city is the capital of $country"'


def test_pages_add_up_to_the_library_s_answer(api):
    expected = api.index.query(CAPITALS)
    pages = [
        api.ok("POST", "query", {"query": CAPITALS, "offset": offset, "limit": 10})
        for offset in range(0, len(expected) + 10, 10)
    ]
    rows = [row for page in pages for row in page["rows"]]
    assert len(expected) > 20
    assert {page["total"] for page in pages} == {len(expected)}
    assert [(tuple(r["names"]), r["score"], r["evidence"][0]["sentence"]) for r in rows] == [
        (row.names, row.score, row["evidence"]) for row in expected
    ]


def test_evidence_leads_to_its_place_in_the_document(api):
    asked = {"query": '"$x ... $y" OR "$y ... $x"', "row": ["Ottawa", "Canada"], "evidence": 9}
    [row] = api.ok("POST", "query", asked)["rows"]
    assert len(row["evidence"]) == row["count"] > 1
    for quote in row["evidence"]:
        sentence = quote["sentence"]
        marked = {
            span["variable"]: sentence[span["start"] : span["end"]] for span in quote["spans"]
        }
        assert marked == {"x": "Ottawa", "y": "Canada"}
        path = f"documents/{quote['document']}"
        assert api.ok("GET", path, start=quote["start"], length=len(sentence))["text"] == sentence
    assert api.get("documents/0123").status_code == 404


def test_a_syntax_error_has_its_column(api):
    response = api.post("query", json={"query": '"city of $x" AND "open'})
    assert response.status_code == 400
    assert response.json() == {"error": "This quote is never closed.", "column": 18}


def test_types_are_given_as_lists(api):
    types = {"country": ["Peru", ["Dominion of Canada", "Canada"]]}
    rows = api.ok("POST", "query", {"query": CAPITALS, "types": types})["rows"]
    assert sorted(row["names"] for row in rows) == [
        ["Lima", "Peru"],
        ["Ottawa", "Dominion of Canada"],
    ]


def test_why_tells_a_found_row_from_a_missing_one(api):
    found = [
        api.ok("POST", "query/why", {"query": CAPITALS, "names": [city, "Peru"]})["found"]
        for city in ("Lima", "Tokyo")
    ]
    assert found == [True, False]


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "nt"])
def test_an_export_is_the_file_that_the_command_line_writes(api, sample, cli, tmp_path, format):
    path = tmp_path / f"rows.{format}"
    assert cli("query", sample, CAPITALS, "--output", path).code == 0
    response = api.post(f"query/export/{format}", json={"query": CAPITALS})
    assert response.content == path.read_bytes()
    assert response.headers["content-disposition"].startswith("attachment")


def test_completion_finds_every_name_by_any_prefix(sample):
    index = factloom.open(sample)
    catalogue = index.snapshot.catalogue
    names = catalogue.names((catalogue.counts > 0).nonzero()[0])
    for name in names[::7]:
        for prefix in (name[:1], name[:3].lower(), name[:11].upper(), name):
            starting = {other for other in names if other.casefold().startswith(prefix.casefold())}
            assert starting <= {found.name for found in complete(index, prefix, 1000)}


def test_completion_puts_common_names_first_in_any_script(build):
    text = "They saw Tarnby. They saw Tarnow, and Tarnow. They saw Москва. They saw Édessa."
    index = build([text])
    assert complete(index, "tarn") == [("Tarnow", 2), ("Tarnby", 1)]
    assert [complete(index, prefix)[0].name for prefix in ("мос", "éd")] == ["Москва", "Édessa"]
    assert complete(index, " ") == complete(index, "zz") == []


def test_examples_come_from_the_index_and_have_rows(api, build):
    examples = api.ok("GET", "examples")
    assert len({example["shows"] for example in examples}) >= 4
    assert all(len(api.index.query(each["query"])) == each["rows"] > 0 for each in examples)
    other = build(["Alderco supplies pumps to Brinex. Quorra supplies pumps to Rivet."])
    assert starters(other)[0].query == '"$x supplies pumps to $y"'
    assert starters(build(["nothing is named here."])) == []


@pytest.mark.parametrize(
    "text", ["country\tcity\r\nCanada\tOttawa\r\nPeru\tLima", "Canada, Ottawa\nPeru, Lima\n"]
)
def test_pasted_text_is_cut_into_rows(api, text):
    assert api.ok("POST", "seeds", {"text": text}) == {
        "columns": ["country", "city"] if "country" in text else ["x", "y"],
        "seeds": [["Canada", "Ottawa"], ["Peru", "Lima"]],
    }


def test_ragged_pasted_text_is_refused_by_its_line(api):
    error = api.post("seeds", json={"text": "a,b\nc,d\ne,f,g"}).json()["error"]
    assert error.startswith("The pasted text, line 3")
