"""PRDualRank: the paper's running example, its two algorithms, and relations that it saves."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

import factloom
from factloom.learn.columns import column_domains, known_tuples
from factloom.learn.dual.list_pages import list_pages
from factloom.learn.dual.pattern_search import extraction_graph, rank_patterns
from factloom.learn.dual.search_patterns import as_keywords
from factloom.learn.dual.tuples import Sample
from factloom.learn.dual.walks import Walks
from factloom.learn.engine import LocalEngine
from factloom.learn.graph import Edges
from factloom.learn.relation import Column, RelationModel
from factloom.match.scope import Scope
from factloom.progress import silent

METHODS = ("dual-ext", "dual-sch", "dual-combine")

# Figure 2: each snippet, and the documents that hold it.
SNIPPETS = {
    "Paris is the capital city of France.": (1, 3, 4, 5),
    "Paris is the largest city of France.": (1,),
    "Ottawa is the national capital city of Canada.": (2, 3),
    "Toronto is the largest city of Canada.": (4, 6),
}
T1_TO_T3 = (("Paris", "France"), ("Ottawa", "Canada"), ("Toronto", "Canada"))
P1_TO_P4 = (
    '"$city is the national capital ... of $country"',
    '"$city is the ... capital city of $country"',
    '"$city is the largest city of $country"',
    '"$city is the ... city of $country"',
)
T2 = np.array([1])

# Each country has a capital, and a port that is mentioned in other words.
PLACES = [
    ("Alder", "Arvo", "Amble"),
    ("Birch", "Belna", "Brine"),
    ("Cedar", "Corvo", "Cove"),
    ("Damson", "Delna", "Dock"),
    ("Elm", "Esker", "Eddy"),
    ("Fir", "Farro", "Ferry"),
]
CAPITALS = [(country, capital) for country, capital, _ in PLACES]
COLUMNS = ["country", "city"]
TYPES = {"country": [p[0] for p in PLACES], "city": [city for p in PLACES for city in p[1:]]}


def documents_of(places):
    for country, capital, port in places:
        yield f"We know that {capital} is the capital city of {country}. Parliament meets there."
        yield f"The seat of government of {country} is {capital} today."
        yield f"Ships sail from {port} in {country} daily."
        yield f"Trains run from {capital} in {country} daily."


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return factloom.build(tmp_path_factory.mktemp("dual") / "i.idx", list(documents_of(PLACES)))


@pytest.fixture(scope="module")
def relation(index):
    return index.learn(CAPITALS[:2], COLUMNS, types=TYPES, method="dual-combine")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The contexts of t1 to t3 with p1 to p4, as the learner's own graph has them."""
    texts = [" ".join(s for s, ds in SNIPPETS.items() if d in ds) for d in range(1, 7)]
    index = factloom.build(tmp_path_factory.mktemp("example") / "i.idx", texts)
    names = [tuple((row[n],) for row in T1_TO_T3) for n in (0, 1)]
    model = RelationModel((Column("city", names[0]), Column("country", names[1])))
    domains = column_domains(index.snapshot, model)
    sample = Sample.of(domains, known_tuples(domains, T1_TO_T3), Scope())
    queries, edges = extraction_graph(sample, np.arange(3), model.typed_variables, 5)
    given = np.array([P1_TO_P4.index(q) if q in P1_TO_P4 else -1 for q in queries])[edges.patterns]
    return Edges(given[given >= 0], edges.tuples[given >= 0], edges.weights[given >= 0])


def test_the_running_example_has_the_papers_contexts(example):
    assert {(f"t{t + 1}", f"p{p + 1}"): w for p, t, w in zip(*example, strict=True)} == {
        ("t1", "p2"): 4,
        ("t1", "p3"): 1,
        ("t1", "p4"): 5,
        ("t2", "p1"): 2,
        ("t2", "p2"): 2,
        ("t2", "p4"): 2,
        ("t3", "p3"): 2,
        ("t3", "p4"): 2,
    }


def test_one_step_from_t2(example):
    walks, seed = Walks(example, 3, 4), np.array([0.0, 1.0, 0.0])
    assert walks.pattern_recall(seed) == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3])
    assert walks.pattern_precision(seed) == pytest.approx([1, 2 / 6, 0, 2 / 9])


def test_without_a_leak_the_walks_forget_the_seed(example):
    walks = Walks(example, 3, 4)
    assert walks.quest_p(T2, 0) == pytest.approx([1, 1, 1, 1])
    assert walks.quest_r(T2, 0) == pytest.approx(np.array([2, 6, 3, 9]) / 20)


def test_with_a_leak_the_walks_solve_their_equations(example):
    weights, walks = np.zeros((3, 4)), Walks(example, 3, 4)
    weights[example.tuples, example.patterns] = example.weights
    by_tuple, by_pattern = weights / weights.sum(1, keepdims=True), weights / weights.sum(0)
    seed = np.array([0.0, 1.0, 0.0])
    step = 0.85 * by_tuple @ by_pattern.T
    precision = np.linalg.solve(np.eye(3) - step * (1 - seed)[:, None], seed)
    recall = np.linalg.solve(np.eye(3) - step.T, 0.15 * seed)
    assert walks.quest_p(T2, 0.15) == pytest.approx(precision @ by_pattern)
    assert walks.quest_r(T2, 0.15) == pytest.approx(recall @ by_tuple)
    assert walks.quest_p(T2, 0.15).argsort().tolist() == [2, 3, 1, 0]


def test_the_local_engine_needs_every_phrase_and_ranks_by_bm25(build):
    texts = [
        "A red fox met a hen and a cat.",
        "A red fox met a hen and a hen.",
        "A red fox met a hen, after a long and weary walk over the hills.",
        "A fox met a red hen.",
    ]
    index = build(texts)

    def search(query, depth):
        [ids] = LocalEngine(index.snapshot, Scope()).search([query], depth)
        return [texts.index(index.document(f"{each:016x}").text) for each in ids]

    assert search(("Red fox", "hen"), 10) == [1, 0, 2]
    assert search(("red fox", "hen"), 1) == [1]
    assert search(("red fox", "wolf"), 10) == []


def test_pattern_search_asks_the_queries_of_figure_9(index, relation):
    asked = []

    class Listening(LocalEngine):
        def search(self, queries, depth):
            asked.append((sorted(queries), depth))
            return super().search(queries, depth)

    draft = replace(relation.model, settings={"k_seed": 7})
    rank_patterns(Listening(index.snapshot, Scope()), draft, Scope(), silent)
    assert asked == [
        (CAPITALS[:2], 7),
        ([("Alder",), ("Arvo",), ("Belna",), ("Birch",)], 7),
        ([("Alder", "Amble"), ("Birch", "Brine")], 7),
    ]


@pytest.mark.parametrize("types", [TYPES, None], ids=["listed", "seeds only"])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_ranks_capitals_first(index, method, types):
    rows = index.learn(CAPITALS[:2], COLUMNS, types=types, method=method).table(all=True)
    names = [row.names for row in rows]
    if method == "dual-sch" and not types:  # a row and its mirror image have the same documents
        names = [row for row in names if row[0] in TYPES["country"]]
    assert sorted(names[:6]) == CAPITALS
    assert all(row.evidence for row in rows)


def test_the_filters_and_limits_hold(index, relation):
    assert min(p.precision for p in relation.patterns) >= 0.5
    assert min(len(" ".join(as_keywords(p.query)).split()) for p in relation.search_patterns) == 2
    assert max(len(as_keywords(p.query)) for p in relation.search_patterns) == 2

    def learned(**settings):
        return index.learn(relation, settings=settings)

    precise = learned(k_ext="3", k_width="2", rank_by="precision")
    wide = learned(k_ext=3, rank_by="recall")
    assert (len(precise.patterns), len(precise.search_patterns)) == (3, 2)
    assert precise.patterns[0].precision > wide.patterns[0].precision
    assert precise.patterns[0].recall < wide.patterns[0].recall
    assert len(learned(k_width=1, k_depth=1).table(all=True)) <= 3
    assert max(len(p.query.split()) for p in learned(l_max=2).patterns) <= 5


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("k_ext=0", "whole number"),
        ("k_depth=many", "whole number"),
        ("leak=1", "from 0"),
        ("leak=nan", "from 0"),
        ("rank_by=luck", "precision, recall"),
        ("k_dept=3", "k_depth"),
    ],
)
def test_a_bad_setting_is_named(index, cli, tmp_path, setting, message):
    (seeds := tmp_path / "seeds.csv").write_text("country,city\nAlder,Arvo\n")
    done = cli("learn", index.path, seeds, "--method", "dual-ext", "--set", setting)
    assert done.code and message in done.stderr


def test_seeds_that_teach_nothing_are_refused(index):
    with pytest.raises(factloom.LearningError, match="nothing to learn from"):
        index.learn([("Alder", "Farro")], COLUMNS, types=TYPES, method="dual-ext")
    with pytest.raises(factloom.LearningError, match="two columns"):
        index.learn(["Alder"], ["country"], method="dual-ext")


def test_a_saved_relation_gives_the_same_rows(index, relation, tmp_path):
    relation.save(path := tmp_path / "capital.toml")
    assert factloom.Relation.load(path).model.settings["k_depth"] == 700
    again, first = index.extract(path, all=True), relation.table(all=True)
    assert [(r.names, r.score) for r in again] == [(r.names, r.score) for r in first]
    joined = index.query("@capital($a, $b)", relations={"capital": path})
    assert sorted(row.names for row in joined) == sorted(row.names for row in relation.rows)


def test_a_relation_runs_where_its_seeds_are_absent(index, build):
    relation = index.learn(CAPITALS[:2], COLUMNS, method="dual-ext")
    other = build(list(documents_of([("Gum", "Gorse", "Gull")])))
    assert other.extract(relation)[0].names == ("Gum", "Gorse")
    assert len(build(["Nothing here is of use."]).extract(relation)) == 0


def test_patterns_paste_into_a_query(index, relation, cli, tmp_path):
    relation.save(path := tmp_path / "capital.toml")
    [pattern], [phrases] = (
        [row["pattern"] for row in csv.DictReader(io.StringIO(done.stdout))]
        for done in (cli("patterns", path, "--limit", 1, *more) for more in ((), ("--search",)))
    )
    assert len(index.query(pattern)) >= len(PLACES)
    assert len(index.query(f'"$x ... $y" {phrases}')) >= len(PLACES)


def test_why_gives_the_score_or_the_step_that_lost_the_row(index, relation):
    found = index.why(relation, CAPITALS[3])
    assert found.found and found.evidence
    assert "By extraction patterns" in str(found) and "By search patterns" in str(found)
    assert "no sentence" in index.why(relation, ["Alder", "Farro"]).verdict
    assert "not in the list" in index.why(relation, ["Alder", "Oslo"]).verdict
    narrow = index.learn(relation, settings={"k_width": 1, "rank_by": "precision"})
    assert "no search pattern" in index.why(narrow, ["Elm", "Eddy"]).verdict


def test_decisions_fix_a_rows_score(index, relation):
    decided = relation.reject(CAPITALS[4]).accept(("Elm", "Eddy"))
    for rows in (index.extract(decided, all=True), index.learn(decided).table(all=True)):
        scores = {row.names: row.score for row in rows}
        assert (scores[CAPITALS[4]], scores["Elm", "Eddy"]) == (0, 1)


def test_a_page_with_over_a_tenth_of_the_truth_is_a_list(build, relation):
    listing = " ".join(f"In {country} see {city}." for country, city in CAPITALS[:2])
    index = build([listing, "In Elm see Esker.", "In Fir see Ferry. In Elm see Eddy."])
    truth = CAPITALS + [(f"Land{n}", f"Town{n}") for n in range(4)]
    [page] = list_pages(column_domains(index.snapshot, relation.model), truth)
    assert index.document(f"{page:016x}").text == listing
