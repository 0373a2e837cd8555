"""Inferred rows, on an invented atlas whose vectors are given, so that no training can sway it."""

import csv
import io
import json

import numpy as np
import pytest

from factloom import Document
from factloom.models.vectors import save_vectors

STEMS = [
    "Al",
    "Bor",
    "Cam",
    "Dor",
    "El",
    "Fen",
    "Gar",
    "Hol",
    "Ist",
    "Jor",
    "Kel",
    "Lum",
    "Mor",
    "Nar",
    "Ost",
    "Pel",
]
ENDINGS = ("ton", "port", "ia", "ex")  # a capital, another city, their country, and its river
UNSTATED = ("Gar", "Nar")
QUERY = '"$city is the capital of $country"'
HIDDEN = {("Garton", "Garia"), ("Narton", "Naria")}


def page(stem):
    text = (
        f"{stem}ia is a country. Its capital, {stem}ton, is old. Ships sail from {stem}port. "
        f"We drove from {stem}ton to {stem}port. Boats use the {stem}ex. "
    )
    if stem not in UNSTATED:
        text += f"So {stem}ton is the capital of {stem}ia. So {stem}ton lies on the {stem}ex."
    if stem == "Nar":
        text += "They abandoned Narton."
    return Document(text + f" The {stem}ex passes {stem}ton.", title=f"{stem}ia")


def give_vectors(index, typical=()):
    """A name's vector is one for its stem plus one for its ending, with a little noise."""
    names = [stem + ending for stem in STEMS for ending in ENDINGS]
    stems, endings = np.divmod(np.arange(len(names)), len(ENDINGS))
    matrix = np.hstack([np.eye(len(STEMS))[stems], np.eye(len(ENDINGS))[endings]])
    matrix += np.random.default_rng(0).normal(0, 0.02, matrix.shape)
    matrix[np.isin(names, typical), : len(STEMS)] /= 2
    save_vectors(index.snapshot, index.snapshot.catalogue.find(names), matrix)


@pytest.fixture
def index(build):
    index = build(map(page, STEMS))
    give_vectors(index)
    return index


def inferred(rows):
    return {row.names for row in rows if row.inferred}


@pytest.mark.parametrize("rank", ["confidence", "l", "all", "r"])
def test_two_variables_are_paired_and_merged_by_score(index, rank):
    plain, rows = index.query(QUERY, rank=rank), index.query(QUERY, rank=rank, infer=True)
    assert not inferred(plain)
    assert inferred(rows) == HIDDEN
    assert [row.names for row in rows if not row.inferred] == [row.names for row in plain]
    scores = [row.score for row in rows]
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] > 0


def test_triples_do_not_assert_an_inferred_row(index, tmp_path):
    rows = index.query(QUERY, infer=True)
    rows.save(path := tmp_path / "rows.nt")
    lines = path.read_text("utf-8").splitlines()
    asserted = [line for line in lines if line.startswith("<") and ":column:" in line]
    assert inferred(rows) and len(asserted) == len(rows) - len(inferred(rows))


def test_one_variable_is_expanded(index):
    give_vectors(index, typical=["Garton", "Garport"])
    rows = inferred(index.query("$city is the capital", infer=True))
    assert ("Garton",) in rows
    assert rows <= {("Garton",), ("Narton",)}


def test_three_variables_are_paired_and_joined(index):
    rows = index.query(f'{QUERY} AND "$city lies on the $river"', infer=True)
    assert inferred(rows) == {("Garton", "Garia", "Garex"), ("Narton", "Naria", "Narex")}


def test_a_title_can_be_all_that_relates_two_names(build):
    def town(stem, country, text):
        return Document(f"{stem}ton is {text}.", title=f"{stem}ton, {country}")

    countries = {stem: f"{STEMS[place % 4]}ia" for place, stem in enumerate(STEMS)}
    towns = [town(s, c, "old" if s in UNSTATED else f"in {c}") for s, c in countries.items()]
    index = build([*towns, Document("Trains run from Alton, Borton, Camton and Dorton to Elia.")])
    types = {"town": [f"{stem}ton" for stem in STEMS], "country": sorted(set(countries.values()))}
    entities = np.arange(len(index.snapshot.catalogue))
    noise = np.random.default_rng(0).normal(size=(len(entities), 50))
    save_vectors(index.snapshot, entities, noise)
    rows = index.query("$town is in $country", types=types, infer=True)
    assert inferred(rows) >= {(f"{stem}ton", countries[stem]) for stem in UNSTATED}


def test_a_value_of_another_kind_is_inferred_only_from_a_list(build):
    facts = ("is a racehorse", "won races", "eats oats", "was sold twice", "has a jockey")
    horses = [Document(f"{stem}ton {fact}.") for stem in UNSTATED for fact in facts]
    index = build([*map(page, STEMS), *horses])
    give_vectors(index)
    assert not inferred(index.query(QUERY, infer=True))
    cities = [f"{stem}ton" for stem in STEMS]
    assert inferred(index.query(QUERY, types={"city": cities}, infer=True)) == HIDDEN


def test_without_lists_a_pair_must_meet_beside_a_word_of_the_query(build):
    def reworded(document):
        text = document.text.replace("Its capital, Narton", "Its market, Narton")
        return Document(text, title=document.title)

    index = build(reworded(page(stem)) for stem in STEMS)
    give_vectors(index)
    assert inferred(index.query(QUERY, infer=True)) == {("Garton", "Garia")}


def test_not_and_types_bind_inferred_rows_too(index):
    rows = index.query(f'{QUERY} AND NOT "abandoned $city"', infer=True)
    assert inferred(rows) == {("Garton", "Garia")}
    countries = [f"{stem}ia" for stem in STEMS if stem != "Gar"]
    rows = index.query(QUERY, types={"country": countries}, infer=True)
    assert inferred(rows) == {("Narton", "Naria")}
    assert not inferred(index.query('"$city:year is the capital of $country"', infer=True))


def test_an_inferred_row_has_no_evidence_and_names_the_rows_it_resembles(index):
    rows = index.query(f'{QUERY} AND "$country is a country"', infer=True)
    found = {row.names for row in rows if not row.inferred}
    assert inferred(rows) == HIDDEN
    for row in rows:
        assert (row.count == 0) == (row.evidence == []) == (row["evidence"] == "") == row.inferred
        assert len(row.resembles) == 3 * row.inferred
        assert set(row.resembles) <= found


def test_every_format_marks_it(index, cli):
    def printed(format):
        return cli("query", index.path, QUERY, "--infer", "--format", format).stdout

    last = list(csv.DictReader(io.StringIO(printed("csv"))))[-1]
    assert (last["inferred"], last["count"], last["evidence"]) == ("true", "0", "")
    assert last["source"].startswith("inferred; resembles (")
    record = json.loads(printed("jsonl").splitlines()[-1])
    assert (record["inferred"], record["evidence"], len(record["resembles"])) == (True, [], 3)
    assert printed("table").count("inferred;") == len(HIDDEN)


def test_why_says_that_a_row_is_inferred(index):
    explanation = index.why_query(QUERY, ["Garton", "Garia"], infer=True)
    assert explanation.found
    assert "inferred" in explanation.reasons[0]
    assert not explanation.evidence


@pytest.mark.parametrize("query", ["abandoned $x", "$x conquered $y"])
def test_too_few_rows_give_a_note(index, query):
    rows = index.query(query, infer=True)
    assert not inferred(rows)
    assert "Nothing was inferred" in rows.notes[-1]
