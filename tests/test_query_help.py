"""Help in writing queries: plans, explanations, marked-up sentences, suggestions and limits."""

import pytest

from factloom import Document, Link, QueryError
from factloom.query import joins, planner
from factloom.query.marked import unmarked

CAPITALS = {
    "Tarn": "Vestia",
    "Ulm": "Norland",
    "Orm": "Ostia",
    "Bexley": "Pelia",
    "Corin": "Lumia",
}
QUERY = '"$city is the capital of $country"'


@pytest.fixture
def index(build):
    documents = [
        Document(
            f"{country} is a country. So {city} is the capital of {country}. "
            f"The government of {country} sits in {city}.",
            title=country,
        )
        for city, country in CAPITALS.items()
    ]
    others = (
        "So Milan is the capital of Fashion. The government of Garia sits in Garton. "
        "They abandoned Ulm. We know that Garia is a country."
    )
    return build([*documents, Document(others, fields={"kind": "notes"})])


def test_explain_shows_each_clause_its_rows_and_which_emptied_the_join(index, cli):
    query = f'{QUERY} AND ("abandoned $city" OR "left $city") AND "of $country sits near"'
    assert "matches nothing" in cli("query", index.path, query).stderr
    query = f'{QUERY} AND ("abandoned $city" OR "left $city") AND NOT "sits in $city"'
    finished = cli("query", index.path, query, "--explain")
    header, *steps, emptied = finished.stderr.splitlines()
    assert header.split() == ["rows", "joined", "ms", "step"]
    assert [(step[:23].split(), step[34:]) for step in steps] == [
        (["1"], '  "abandoned $city"'),
        (["0"], '  "left $city"'),
        (["1", "1"], "any of the above"),
        (["1", "1"], f"{QUERY}, given $city"),
        (["1", "0"], 'NOT "sits in $city", given $city'),
    ]
    assert emptied.startswith('The clause NOT "sits in $city" emptied the join')
    assert (finished.code, len(finished.stdout.splitlines())) == (0, 1)


def test_notes_tell_of_a_product_and_of_variables_that_must_differ(index):
    assert "share no variable" in index.query('"abandoned $x" AND "$y is a country"').notes[0]
    assert "must differ" in index.query('"abandoned $x" AND "abandoned $y"').notes[-1]


def test_why_gives_a_found_rows_standing_and_evidence(index):
    explanation = index.why_query(f'{QUERY} AND "$country is a country"', ["tarn", "Vestia"])
    assert explanation.found
    assert explanation.verdict.startswith("(Tarn | Vestia) is row ")
    assert explanation.reasons == [f"{QUERY}: 1 sentence", '"$country is a country": 1 sentence']
    assert explanation.evidence[0].sentence == "So Tarn is the capital of Vestia."
    assert "below the cut-off" in index.why_query(QUERY, ["Tarn", "Vestia"], cutoff=2).verdict


@pytest.mark.parametrize(
    ("query", "values", "options", "cause"),
    [
        (QUERY, ["Garton", "Garia"], {}, f"does not match {QUERY}"),
        (f'{QUERY} AND "$country is a country"', ["Milan", "Fashion"], {}, 'h "$country is a'),
        (f'{QUERY} AND NOT "abandoned $city"', ["Ulm", "Norland"], {}, 'by NOT "abandoned'),
        ('"in $x" AND "abandoned $y"', ["Ulm", "Ulm"], {}, "different entities"),
        (QUERY, ["Tarn", "Vestiaa"], {}, "nearest names are: Vestia"),
        (QUERY, ["Tarn", "Vestia"], {"types": {"city": ["Ulm"]}}, "not of the type of $city"),
        (QUERY, ["Tarn", "Vestia"], {"where": "kind=notes"}, "outside the scope"),
    ],
)
def test_why_names_what_lost_a_row(index, query, values, options, cause):
    explanation = index.why_query(query, values, **options)
    assert not explanation.found
    assert cause in str(explanation)


def test_why_shows_the_nearest_sentences_and_checks_the_number_of_values(index):
    nearest = index.why_query(QUERY, ["Garton", "Garia"]).evidence
    assert [each.sentence for each in nearest] == ["The government of Garia sits in Garton."]
    with pytest.raises(QueryError, match=r"\$city, \$country"):
        index.why_query(QUERY, ["Tarn"])


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("{city: Lima} is in {country: Peru}.", '"$city:city is in $country:country"'),
        ("{city: Lima} faces {city: Cusco}", '"$city:city faces $city2:city"'),
        ("{rock band: Yes} AND * came", '"$rock_band:rock_band and \\* came"'),
        ('"of {city: Lima}" AND "$city ... $y"', '"of $city:city" AND "$city ... $y"'),
        ("$x {wow}", "$x {wow}"),
    ],
)
def test_a_marked_up_sentence_becomes_a_query(text, query):
    assert unmarked(text).query == query


def test_a_mark_needs_an_example():
    with pytest.raises(QueryError, match="no example"):
        unmarked("{city: } is big")


def test_a_marked_type_comes_from_a_list_a_label_or_is_built_in(build):
    text = "So Brinex opened in Tarn in 1950. So Ada opened in Tarn in 1951."
    index = build([Document(text, links=[Link(3, 9, "", "firm")])])
    rows = index.query(
        "{firm: Brinex} opened in {city: Ulm} in {year: 1900}", types={"city": ["Tarn"]}
    )
    assert [row.names for row in rows] == [("Brinex", "Tarn", "1950")]
    assert rows.notes[0] == 'Read as the query: "$firm:firm opened in $city:city in $year:year"'


def test_a_marked_type_with_no_list_is_guessed_from_its_example(index):
    rows = index.query("{city: Tarn} is the capital of {country: Vestia}")
    assert dict(row.names for row in rows) == CAPITALS
    assert "--type country=FILE" in rows.notes[-1]


def test_suggestions_are_new_patterns_that_find_new_rows(index, cli):
    suggested = [pattern.query for pattern in index.suggest(QUERY)]
    assert QUERY not in suggested
    widened = index.query(" OR ".join([QUERY, *suggested]))
    assert ("Garton", "Garia") in [row.names for row in widened]
    assert suggested[0] in cli("query", index.path, QUERY, "--suggest").stderr
    assert index.suggest("$x conquered $y") == []


def test_a_saved_relation_is_a_clause(index, cli, tmp_path):
    relation = index.learn(list(CAPITALS.items())[:3], columns=["seat", "state"])
    relation.save(tmp_path / "capital.toml")
    query = '@capital($a, $b) AND "abandoned $a"'
    (row,) = index.query(query, relations={"capital": relation}, types={"b": ["Norland"]})
    assert row.names == ("Ulm", "Norland")
    best = row.evidence[0]
    assert best.sentence[slice(*best.spans["a"])] == "Ulm"
    option = f"capital={tmp_path / 'capital.toml'}"
    assert "Ulm,Norland" in cli("query", index.path, query, "--relation", option).stdout
    assert not index.query("@capital($a, $a)", relations={"capital": relation})
    with pytest.raises(QueryError, match="seat, state"):
        index.query("@capital($a)", relations={"capital": relation})


def test_an_unknown_relation_names_the_option(index):
    with pytest.raises(QueryError, match="--relation capital=FILE"):
        index.query('"nothing like $a" AND @capital($a, $b)')


@pytest.mark.parametrize(
    ("module", "limit", "query", "refusal"),
    [
        (joins, "MOST_CELLS", '"of $x" AND "in $y" AND "so $z"', "The join would have"),
        (joins, "MOST_CELLS", " OR ".join(['"of $x"'] * 20), "The OR would have"),
        (planner, "MOST_ROWS_HANDLED", " AND ".join(['"of $x"'] * 20), "rows between them"),
    ],
    ids=["product", "branches", "clauses"],
)
def test_a_query_past_a_limit_is_refused(index, monkeypatch, module, limit, query, refusal):
    assert index.query(query)
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(QueryError, match=refusal):
        index.query(query)
