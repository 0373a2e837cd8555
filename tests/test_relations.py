"""Relation files, and the commands that learn, reuse and explain them."""

import csv
import io
import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from worlds import world

import factloom

WORLD, OTHER = world(0), world(1)
COUNTRY, CAPITAL = list(WORLD.capitals.items())[5]


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("relations")
    index = factloom.build(folder / "world.idx", WORLD.documents)
    factloom.build(folder / "other.idx", OTHER.documents)
    index.learn(WORLD.seeds, ["country", "city"]).save(folder / "capital.toml")
    return folder


def test_a_saved_relation_gives_the_rows_that_it_was_learned_with(folder):
    index = factloom.open(folder / "world.idx")
    learned = index.learn(WORLD.seeds, ["country", "city"]).table(all=True)
    extracted = index.extract(folder / "capital.toml", all=True)
    assert [row.cells() for row in extracted] == [row.cells() for row in learned]


def test_so_does_one_learned_from_varied_prose(build, tmp_path):
    index = build([files("factloom") / "demo" / "sample.jsonl"])
    for seeds in (
        [("Canada", "Ottawa"), ("Japan", "Tokyo"), ("Peru", "Lima")],
        [("Utah", "Salt Lake City"), ("Oregon", "Salem")],
    ):
        relation = index.learn(seeds, ["place", "city"])
        relation.save(tmp_path / "saved.toml")
        both = relation.table(all=True), index.extract(tmp_path / "saved.toml", all=True)
        learned, extracted = ([(row.names, row.score) for row in rows] for rows in both)
        assert extracted == learned


def test_it_runs_on_an_index_that_holds_none_of_its_seeds(cli, folder):
    rows = table(cli("extract", folder / "other.idx", folder / "capital.toml").stdout)
    assert {(row["country"], row["city"]) for row in rows} == set(OTHER.capitals.items())


@pytest.mark.parametrize(
    ("header", "separator", "case", "columns"),
    [
        ("country,city\n", ",", str, ["country", "city"]),
        ("Country;Capital City\n", ";", str, ["Country", "Capital City"]),
        ("", ";", str.lower, ["x", "y"]),
        ("", "\t", str.upper, ["x", "y"]),
    ],
)
def test_seed_files_as_people_type_them(cli, folder, tmp_path, header, separator, case, columns):
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(header + "".join(case(separator.join(row)) + "\n" for row in WORLD.seeds))
    rows = table(cli("learn", folder / "world.idx", seeds).stdout)
    assert list(rows[0])[:2] == columns
    assert {tuple(row.values())[:2] for row in rows if row["score"] == "1.0"} == set(WORLD.seeds)


def test_a_pattern_written_by_hand_is_enough(folder, tmp_path):
    path = tmp_path / "port.toml"
    query = '"$port is a port in $land" AND "$port is a city"'
    path.write_text(f"columns = ['land', 'port']\n[[patterns]]\nquery = '{query}'\n")
    rows = factloom.open(folder / "world.idx").extract(path)
    assert len(rows) > 15
    assert {row.names for row in rows} <= set(WORLD.largest.items())


def test_decisions_survive_saving_and_are_honoured(cli, folder, tmp_path):
    wrong = COUNTRY, WORLD.largest[COUNTRY]
    relation = factloom.Relation.load(folder / "capital.toml")
    relation.reject((COUNTRY, CAPITAL)).accept(wrong).save(tmp_path / "decided.toml")
    for command in ("extract", "learn"):
        rows = table(cli(command, folder / "world.idx", tmp_path / "decided.toml").stdout)
        assert [row["city"] for row in rows if row["country"] == COUNTRY] == [wrong[1]]


def test_saving_never_loses_decisions(cli, folder, tmp_path):
    decided, seeds = tmp_path / "decided.toml", tmp_path / "seeds.csv"
    factloom.Relation.load(folder / "capital.toml").accept((COUNTRY, CAPITAL)).save(decided)
    seeds.write_text("".join(f"{a},{b}\n" for a, b in WORLD.seeds))
    before = decided.read_text()
    finished = cli("learn", folder / "world.idx", seeds, "--save", decided)
    assert (finished.code, decided.read_text()) == (1, before)
    assert "holds decisions" in finished.stderr


def test_merged_names_are_one_entity(folder):
    relation = factloom.Relation.load(folder / "capital.toml").merge(
        WORLD.largest[COUNTRY], CAPITAL
    )
    rows = factloom.open(folder / "world.idx").extract(relation)
    assert [row["city"] for row in rows if row["country"] == COUNTRY] == [WORLD.largest[COUNTRY]]


def test_extract_fills_in_the_users_own_list(cli, folder, tmp_path):
    province, seat = next(iter(WORLD.provinces.items()))
    (tmp_path / "names.txt").write_text(f"{COUNTRY}\n{province}\nAtlantis\n")
    finished = cli(
        "extract", folder / "world.idx", folder / "capital.toml", "--for", tmp_path / "names.txt"
    )
    kept = {
        (row["country"], row["city"]) for row in table(finished.stdout) if row["kept"] == "true"
    }
    assert kept == {(COUNTRY, CAPITAL), (province, seat)}
    assert "No answer for 1: Atlantis." in finished.stderr


def test_patterns_are_listed_with_their_figures(cli, folder):
    rows = table(cli("patterns", folder / "capital.toml", "--by", "precision").stdout)
    precisions = [float(row["precision"]) for row in rows]
    assert precisions == sorted(precisions, reverse=True)
    assert "capital" in rows[0]["pattern"]
    assert "capital" in rows[0]["example"]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ((COUNTRY, CAPITAL), "Pattern, precision"),
        ((COUNTRY, WORLD.largest[COUNTRY]), "below the cut-off"),
        ((COUNTRY, WORLD.seeds[0][1]), "no sentence holds its names together"),
        ((COUNTRY, CAPITAL + "n"), f"The nearest names are: {CAPITAL}"),
        (next(iter(WORLD.provinces.items())), "type"),
    ],
)
def test_why_names_the_step(cli, folder, row, expected):
    assert expected in cli("why", folder / "world.idx", folder / "capital.toml", *row).stdout


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("columns = [", "not a relation file"),
        pytest.param(f"cutoff = {'9' * 5000}", "not a relation file", id="long integer"),
        ("format = 99\ncolumns = ['x']", "Upgrade factloom"),
        ("columns = ['x']\npattern = []", "'pattern' in the file means nothing"),
        ("columns = ['x', 'y']\n[[patterns]]\nquery = 'city of $x'", "does not bind $y"),
        ("columns = ['x']\n[[patterns]]\nquery = '\"city of $x'", "never closed"),
        ("columns = ['x']\n[[patterns]]\nquery = 'of $x'\nprecision = 80", "from 0 to 1"),
        ("columns = ['x', 'y']\nseeds = [['Tarn']]", "list of 2 names"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(cli, folder, tmp_path, content, expected):
    (tmp_path / "bad.toml").write_text(content)
    finished = cli("extract", folder / "world.idx", tmp_path / "bad.toml")
    assert finished.code == 1
    assert "bad.toml" in finished.stderr
    assert expected in finished.stderr


@given(name=st.text(min_size=1))
def test_any_name_survives_the_file(folder, tmp_path, name):
    relation = factloom.Relation.load(folder / "capital.toml").accept((name, CAPITAL))
    relation.save(tmp_path / "named.toml")
    assert factloom.Relation.load(tmp_path / "named.toml").model == relation.model


@given(
    line=st.integers(2, 60), value=st.sampled_from(["7", "[]", "[[1]]", "{}", "'x'", "nan", "true"])
)
def test_an_edited_file_loads_or_is_refused(folder, tmp_path, line, value):
    lines = (folder / "capital.toml").read_text().splitlines()
    lines[line] = f"{lines[line].partition('=')[0]}= {value}"
    (tmp_path / "edited.toml").write_text("\n".join(lines))
    try:
        loaded = factloom.Relation.load(tmp_path / "edited.toml")
    except factloom.LearningError as error:
        assert "edited.toml" in str(error)
    else:
        assert loaded.columns == tomllib.loads("\n".join(lines))["columns"]


def test_learning_again_keeps_a_pattern_added_by_hand(cli, folder, tmp_path):
    path, query = tmp_path / "edited.toml", '"$city is the seat of $country"'
    path.write_text((folder / "capital.toml").read_text() + f"[[patterns]]\nquery = '{query}'\n")
    for _ in range(2):
        assert cli("learn", folder / "world.idx", path, "--save", path).code == 0
    assert query in [pattern.query for pattern in factloom.Relation.load(path).patterns]


def test_output_never_replaces_an_input(cli, folder, tmp_path):
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(content := "".join(f"{a},{b}\n" for a, b in WORLD.seeds))
    assert cli("learn", folder / "world.idx", seeds, "-o", seeds).code == 1
    assert seeds.read_text() == content
