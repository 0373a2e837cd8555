"""Learning with the default method, through the public API."""

import numpy as np
import pytest
from worlds import bands, names, world

import factloom
from factloom.index import scans
from factloom.learn import sampling
from factloom.learn.graph import ContextGraph
from factloom.learn.occurrences import find_occurrences
from factloom.match.domains import any_entity
from factloom.match.scope import Scope
from factloom.match.slots import Range
from factloom.models import types
from factloom.models.clusters import Cluster
from factloom.syntax.tree import Variable

COLUMNS = ["country", "city"]
WORLD = world()
CAPITALS = set(WORLD.capitals.items())
FIRMS = [
    "Alderco is headquartered in Oslo.",
    "Brinex is headquartered in Bonn.",
    "Corvan is headquartered in Lyon.",
    "Delmar is headquartered in Porto.",
]
FIRM_SEEDS = [("Alderco", "Oslo"), ("Brinex", "Bonn"), ("Corvan", "Lyon")]


def found(rows):
    return {row.names for row in rows}


def some_names(count):
    return list(names(0))[:count]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return factloom.build(tmp_path_factory.mktemp("world") / "world.idx", WORLD.documents)


def test_lists_and_three_seeds_give_the_whole_table(index):
    relation = index.learn(WORLD.seeds, COLUMNS, types=WORLD.lists)
    assert found(relation.rows) == CAPITALS
    assert all(row["evidence"] and 0.5 <= row["score"] <= 1 for row in relation.rows)
    assert "capital" in relation.patterns[0].query


def test_seeds_alone_teach_the_type(index):
    rows = found(index.learn(WORLD.seeds, COLUMNS).rows)
    assert rows >= CAPITALS
    assert not rows & set(WORLD.provinces.items())
    assert not rows & set(WORLD.largest.items())


def test_other_seeds_teach_another_relation(index):
    seeds = list(WORLD.largest.items())[:8]
    rows = found(index.learn(seeds, COLUMNS, types=WORLD.lists).rows)
    assert len(rows & set(WORLD.largest.items())) >= 24
    assert not rows & CAPITALS


def test_a_wrong_seed_is_pointed_out_and_does_little_harm(index):
    country = list(WORLD.capitals)[10]
    relation = index.learn(
        [*WORLD.seeds, (country, WORLD.largest[country])], COLUMNS, types=WORLD.lists
    )
    assert [note for note in relation.notes if "odd" in note and country in note]
    assert len(CAPITALS - found(relation.rows)) <= 1


def test_batches_make_no_difference(index, tmp_path):
    for start in (2, 0, 1):
        batched = factloom.build(tmp_path / "batched.idx", WORLD.documents[start::3])
    whole, parts = (each.learn(WORLD.seeds, COLUMNS) for each in (index, batched))
    assert whole.patterns == parts.patterns
    assert [row.cells() for row in whole.rows] == [row.cells() for row in parts.rows]


def test_a_very_large_index_is_learned_in_part_and_extracted_whole(tmp_path, monkeypatch):
    weather = [f"It rained on day {day} of the long and dismal year." for day in range(200)]
    for batch in (weather, FIRMS[3:], FIRMS[:3]):
        index = factloom.build(tmp_path / "large.idx", [{"text": text} for text in batch])
    monkeypatch.setattr(sampling, "MOST_LEARNED_FROM", 2)
    relation = index.learn(FIRM_SEEDS, ["firm", "city"])
    assert found(relation.rows) == {*FIRM_SEEDS, ("Delmar", "Porto")}
    assert [note for note in relation.notes if "learned from the 2% of the index" in note]


def test_a_sweep_that_gives_pages_back_changes_no_row(tmp_path, monkeypatch):
    for sentence in FIRMS:
        index = factloom.build(tmp_path / "large.idx", [{"text": sentence}])
    expected = [row.cells() for row in index.learn(FIRM_SEEDS).rows]
    monkeypatch.setattr(scans, "_WORTH_THREADS", 0)
    monkeypatch.setattr(scans, "_WATCH_SECONDS", 0.001)
    monkeypatch.setattr(scans, "_MOST_GROWTH", -1)
    assert [row.cells() for row in index.learn(FIRM_SEEDS).rows] == expected


def test_an_index_with_no_names_lacks_the_seeds(build):
    with pytest.raises(factloom.LearningError, match="'Alderco' is not in the index"):
        build(["all is in lower case here."]).learn(FIRM_SEEDS)


def test_a_header_alone_is_no_seed(build, cli, tmp_path):
    index = build([*FIRMS, "Each firm has a city. The firm is headquartered in that city."])
    (seeds := tmp_path / "seeds.csv").write_text("Firm,City\n")
    finished = cli("learn", index.path, seeds)
    assert finished.code and "has a header and no rows" in finished.stderr
    seeds.write_text("Alderco,Oslo\n")
    assert "Delmar,Porto" in cli("learn", index.path, seeds, "--all").stdout


def test_a_class_that_lacks_the_accepted_names_is_not_the_type(build, monkeypatch):
    index, others = build(WORLD.documents), sorted(CAPITALS - set(WORLD.seeds))
    members = index.snapshot.catalogue.find([country for country, _ in WORLD.seeds + others[:8]])

    def a_slice(profiles, *_):
        return Cluster(np.isin(profiles.entities, members).nonzero()[0], 0.0)

    monkeypatch.setattr(types, "cluster_around", a_slice)
    monkeypatch.setattr(types, "_LEANING", 0)
    relation = index.learn(WORLD.seeds, COLUMNS)
    assert "closed class" in relation.model.columns[0].learned.description
    again = index.learn(relation.accept(others[-1]).accept(others[-2]))
    assert "closed class" not in again.model.columns[0].learned.description


def test_contexts_are_what_the_matcher_finds(build):
    index = build(
        [
            {"title": "Vestia", "text": "Vestia is a land. Its towns are Tarn, Ulm and Orm."},
            {"title": "Norland", "text": "Norland is not a land. Its towns are Ekby and Lund."},
            "Quorra and Rivet are based in Bonn. The Bank of Tarn is based in Ulm, Vestia.",
            "Ada Venn was born on 3 March 1950 in Ulm. She never saw the Bank of Orm or Lund.",
            "Bo Lind was born in 1901 in Tarn. He saw 12 km of Vestia, and the City of Ekby.",
        ]
    )
    domain = any_entity(index.snapshot)
    occurrences = find_occurrences(index.snapshot, [Range(domain)] * 2, Scope(), with_misread=True)
    values = np.concatenate([each.values for each in occurrences])
    tuples, numbers = np.unique(values, axis=0, return_inverse=True)
    graph = ContextGraph(occurrences, numbers)
    names = list(zip(*map(domain.names, tuples.T), strict=True))
    everything = np.arange(graph.pattern_count)
    assert len(everything) > 200
    for number, pattern in enumerate(graph.patterns(everything, [Variable("x"), Variable("y")])):
        contexts = {names[each] for each in graph.edges.tuples[graph.edges.patterns == number]}
        assert {(row["x"], row["y"]) for row in index.query(str(pattern))} == contexts, pattern


def test_every_pattern_pastes_into_a_query(index):
    relation = index.learn(WORLD.seeds, COLUMNS, types=WORLD.lists)
    for pattern in relation.patterns:
        rows = index.query(pattern.query, types=WORLD.lists, evidence=50)
        assert pattern.example in {each.sentence for row in rows for each in row.evidence} | {""}


@pytest.mark.parametrize(
    "sentence",
    [
        "Norvik is not headquartered in Paris.",
        "Norvik was never headquartered in Paris.",
        "Norvik sells pumps in Paris.",
    ],
)
def test_what_is_denied_or_unrelated_is_not_kept(build, sentence):
    rows = build([*FIRMS, sentence]).learn(FIRM_SEEDS).rows
    assert found(rows) == {*FIRM_SEEDS, ("Delmar", "Porto")}


def test_each_member_of_a_list_gets_a_row(build):
    firms = [text.replace("headquartered", "based") for text in FIRMS]
    rows = build([*firms, "Quorra and Rivet are based in Bonn."]).learn(FIRM_SEEDS).rows
    assert found(rows) >= {("Quorra", "Bonn"), ("Rivet", "Bonn")}


def test_a_pronoun_stands_for_the_last_name(build):
    text = "Norvik makes pumps. Quorra makes valves. It is headquartered in Turin."
    rows = found(build([*FIRMS, text]).learn(FIRM_SEEDS).rows)
    assert ("Quorra", "Turin") in rows
    assert ("Norvik", "Turin") not in rows


def test_a_copied_story_supports_a_row_once(build):
    copies = [{"url": f"https://example.org/{n}", "text": FIRMS[3]} for n in range(50)]
    rows = build([*FIRMS[:3], *copies]).learn(FIRM_SEEDS).rows
    assert [row["count"] for row in rows if row.names == ("Delmar", "Porto")] == [1]


def test_a_key_may_have_a_list_of_values(build):
    documents, members = bands()
    seeds = [max(row for row in members if row[0] == d.title) for d in documents[:3]]
    index = build(documents)
    assert found(index.learn(seeds, ["band", "member"]).rows) == members
    with pytest.raises(factloom.LearningError, match="share no pattern"):
        index.learn([(seeds[0][0], seeds[1][1]), (seeds[1][0], seeds[2][1])])


def test_three_columns(build):
    facts = [
        ("Ada Venn", "Orm Prize", "1950"),
        ("Bo Lind", "Tarn Medal", "1961"),
        ("Cy Roe", "Orm Prize", "1972"),
        ("Di Falk", "Ulm Award", "1983"),
    ]
    texts = ["{} won the {} in {}.".format(*fact) for fact in facts]
    index = build([*texts, "Ed Holt mocked the Orm Prize in 1990."])
    assert found(index.learn(facts[:3], ["person", "prize", "year"]).rows) == set(facts)


def test_plain_words_can_be_values(build):
    cures = [("zorbin", "fever"), ("maltrex", "gout"), ("quinol", "malaria"), ("dermol", "eczema")]
    index = build([f"Doctors say that {drug} relieves {ill} quickly." for drug, ill in cures])
    assert found(index.learn(cures[:3], ["drug", "disease"]).rows) == set(cures)


def test_one_column_is_a_set(index):
    rows = index.expand(list(WORLD.capitals)[:3])
    assert {row["name"] for row in rows} == set(WORLD.capitals)


def test_counter_examples_count_against_their_patterns(build):
    visits = [f"{firm} opened a shop in {city}." for firm, city in FIRM_SEEDS]
    shops = [("Eskil", "Turin"), ("Fenwick", "Ghent"), ("Gorse", "Graz")]
    index = build([*FIRMS, *visits, *(f"{firm} opened a shop in {city}." for firm, city in shops)])
    assert ("Gorse", "Graz") in found(index.learn(FIRM_SEEDS).rows)
    rows = found(index.learn(FIRM_SEEDS, counter_examples=shops[:2]).rows)
    assert rows == {*FIRM_SEEDS, ("Delmar", "Porto")}


def test_a_declared_cardinality_decides_whether_values_compete(build):
    index = build([*FIRMS, "Delmar is headquartered in Faro.", "Delmar is headquartered in Vigo."])
    kept = {
        each: len(index.learn(FIRM_SEEDS, cardinality=each).rows)
        for each in ("many-many", "many-one")
    }
    assert kept == {"many-many": 6, "many-one": 3}


def test_seeds_that_share_no_pattern_are_refused(build):
    index = build(
        ["Alderco bought Oslo.", "Brinex fears Bonn.", "Lyon hosted Corvan.", "Elk met Fen."]
    )
    with pytest.raises(factloom.LearningError, match="share no pattern"):
        index.learn(FIRM_SEEDS)


def test_seeds_that_share_only_a_word_are_enough(build):
    texts = ["Alderco is headquartered in Oslo.", "Bonn is where Brinex is headquartered."]
    others = ["Corvan is headquartered in Lyon.", "Porto is where Delmar is headquartered."]
    index = build([*texts, *others, "Eskil sued Turin."])
    seeds = {("Alderco", "Oslo"), ("Brinex", "Bonn")}
    assert found(index.learn(sorted(seeds)).rows) == seeds | {
        ("Corvan", "Lyon"),
        ("Delmar", "Porto"),
    }


def test_the_word_that_sets_the_seeds_apart_outweighs_the_one_beside_it(build):
    name = names(3)
    places = [next(name) for _ in range(24)]
    posts = ["Finance"] * 10 + ["Trade"] * 20
    holders = [
        (post, place, f"{next(name)} {next(name)}")
        for post, place in zip(posts, [*places[:10], *places[:6], *places[10:]], strict=True)
    ]
    texts = [f"Today {place}'s {post} Minister {who} spoke." for post, place, who in holders]
    index = build([*texts, *(f"We cut finance costs by {n} pct." for n in range(60))])
    right = [(place, who) for post, place, who in holders if post == "Finance"]
    assert found(index.learn(right[:3]).rows) == set(right)


def test_a_seed_is_read_in_the_long_forms_that_the_text_means(build):
    firms = {"Alder": "Oslo", "Brinex": "Bonn", "Corvan": "Lyon", "Delmar": "Porto"}
    text = "Shares of {0} Mills Corp rose. Today {0} Mills is based in {1}."
    alone = [f"We like {firm} Mills." for firm in firms]
    index = build([*alone, *(text.format(*firm) for firm in firms.items())])
    relation = index.learn([("Alder Mills", "Oslo"), ("Brinex Mills", "Bonn")])
    assert found(relation.rows) == {(f"{firm} Mills Corp", city) for firm, city in firms.items()}
    assert "is read as Alder Mills Corp | Oslo" in relation.notes[0]


def test_a_seed_that_is_never_stated_teaches_nothing(build):
    index = build(FIRMS)
    swayed = index.learn([*FIRM_SEEDS, ("Delmar", "Oslo")])
    assert any("Delmar | Oslo is not stated" in note for note in swayed.notes)
    assert swayed.model.columns == index.learn(FIRM_SEEDS).model.columns


def test_a_seed_that_the_key_word_rarely_goes_with_is_pointed_out(build):
    name = names(3)
    rows = [(next(name), next(name), next(name)) for _ in range(12)]
    wordings = [
        "So {1} is the capital of {0}.",
        "The capital of {0} is {1}.",
        "{0} has its capital in {1}.",
    ]
    wordings += [
        "As the capital of {0}, {1} grew.",
        "So {1} is a city in {0}.",
        "So {2} is a city in {0}.",
    ]
    country, capital, other = rows[3]
    texts = [wording.format(*row) for row in rows for wording in wordings]
    index = build([*texts, f"Once {other} was the capital of {country}."])
    relation = index.learn([*(row[:2] for row in rows[:3]), (country, other)])
    [note] = relation.notes
    assert f"{country} | {other} is odd" in note and f"points to {country} | {capital}" in note


def test_a_surname_alone_is_no_second_row(build):
    works = {"Orma": "Ada Venn", "Tarna": "Bo Lind", "Ulma": "Cy Roe", "Pella": "Di Falk"}
    texts = [f"{work} is an opera by {who}." for work, who in works.items()]
    index = build([*texts, "So Pella is an opera by Falk."])
    rows = index.learn(list(works.items())[:3]).rows
    assert len(rows) == len(works)


def test_an_unknown_seed_is_named_with_the_nearest_names(build):
    index = build(FIRMS)
    relation = index.learn([*FIRM_SEEDS[:2], ("Korvan", "Lyon")])
    assert any("'Korvan'" in note and "Corvan" in note for note in relation.notes)
    assert ("Delmar", "Porto") in found(relation.rows)
    with pytest.raises(factloom.LearningError, match="No seed is usable"):
        index.learn([("Atlantis", "Mu")])


def test_a_relation_stated_both_ways_round_keeps_its_direction(build):
    deals = [
        ("Alderco", "Pinewood"),
        ("Brinex", "Quill"),
        ("Calder", "Rowan"),
        ("Dunmore", "Sable"),
    ]
    passive = [f"{target} was acquired by {buyer}." for buyer, target in deals[:2]]
    index = build(" ".join([*(f"{buyer} acquired {target}." for buyer, target in deals), *passive]))
    assert found(index.learn(deals[:3], ["buyer", "target"]).rows) == set(deals)


def test_with_three_columns_a_key_may_have_several_rows(build):
    deals = [
        ("Alderco", "Pinewood", "2011"),
        ("Brinex", "Quill", "2014"),
        ("Calder", "Rowan", "2009"),
        ("Alderco", "Zinnia", "2017"),
    ]
    denial = "Halden denied that it acquired Wren in 2015."
    index = build([*("{} acquired {} in {}.".format(*deal) for deal in deals), denial])
    assert found(index.learn(deals[:3]).rows) == set(deals)


@pytest.mark.parametrize("owned", ["Ostrava's old mill", "Brookes' old mill"])
def test_an_owner_is_not_what_was_meant(build, owned):
    index = build([*FIRMS, f"Elmet is headquartered in {owned}.", "We saw Ostrava and Brookes."])
    rows = index.learn(FIRM_SEEDS, ["firm", "city"]).rows
    assert {row.names[0] for row in rows} == {"Alderco", "Brinex", "Corvan", "Delmar"}


def test_a_contradicted_seed_teaches_nothing(index):
    country = list(WORLD.capitals)[10]
    wrong = (country, WORLD.largest[country])
    relation = index.learn([*WORLD.seeds, wrong], COLUMNS)
    assert f"points to {country} | {WORLD.capitals[country]}" in " ".join(relation.notes)
    assert found(relation.rows) & set(WORLD.largest.items()) == {wrong}


def test_the_first_evidence_names_both_values(index):
    for row in index.learn(WORLD.seeds, COLUMNS, types=WORLD.lists).rows:
        clear = [e for e in row.evidence if row.names[0] in e.sentence and "capital" in e.sentence]
        assert not clear or row.names[0] in row.evidence[0].sentence


def test_pages_written_from_one_template_each_keep_their_row(build):
    towns = dict(zip(some_names(60), ["Vestia", "Norland", "Orm"] * 20, strict=True))
    pages = [
        {"title": town, "text": f"{town} is a village. It lies in the {shire} shire."}
        for town, shire in towns.items()
    ]
    assert found(build(pages).learn(list(towns.items())[:3]).rows) == set(towns.items())


def test_is_a_and_was_an_are_one_wording(build):
    people = dict(zip(some_names(24), ["Vestian", "Ormish", "Norlandic"] * 8, strict=True))
    pages = [
        {
            "title": who,
            "text": f"{who} {'is' if n % 2 else 'was'} {'an' if kind[0] == 'O' else 'a'} {kind}.",
        }
        for n, (who, kind) in enumerate(people.items())
    ]
    index = build(pages)
    relation = index.learn(list(people.items())[:3])
    assert found(relation.rows) == set(people.items())
    wordings = [p for p in relation.patterns if p.query.startswith(('"is a', '"was a'))]
    for pattern in wordings:
        assert pattern.recall == pytest.approx(len(index.query(pattern.query)) / 24, abs=0.01)
    assert len(wordings) == 4


def test_a_word_that_the_seeds_share_by_chance_does_not_narrow_the_relation(build):
    firms = {name: name[:3].upper() + str(n) for n, name in enumerate(some_names(90))}
    endings = ["grew fast", "made pumps", "sold mills"]
    index = build(
        [
            f"Then {firm} [ {code} ] {endings[n // 30]}."
            for n, (firm, code) in enumerate(firms.items())
        ]
    )
    assert found(index.learn(list(firms.items())[:3]).rows) == set(firms.items())


def test_a_nationality_before_a_name_is_not_the_value(build):
    works = {"Orma": "Ada Venn", "Tarna": "Bo Lind", "Ulma": "Cy Roe"}
    texts = [f"{work} is an opera by {who}." for work, who in works.items()]
    index = build([*texts, "Pella is an opera by Danish composer Di Falk."])
    assert ("Pella", "Danish") not in found(index.learn(list(works.items())).table(all=True))


def test_a_phrase_of_plain_words_is_one_value(build):
    ills = ["fever", "gout", "malaria", "eczema", "kidney failure", "liver rot"] * 2
    deaths = list(zip(some_names(12), ills, strict=True))
    index = build([f"In the end {who} died of {ill} at home." for who, ill in deaths])
    assert found(index.learn(deaths[:3], ["person", "cause"]).rows) == set(deaths)


def test_a_column_of_people_takes_no_thing(build):
    people, things = some_names(40)[:30], some_names(40)[30:]
    pages = [
        {"title": who, "text": f"{who} paints. She was born in {1900 + n}."}
        for n, who in enumerate(people)
    ]
    pages += [
        {"title": what, "text": f"{what} rules. It grew. It was born in 1850."} for what in things
    ]
    rows = build(pages).learn([(who, str(1900 + n)) for n, who in enumerate(people[:3])]).rows
    assert {row.names[0] for row in rows} == set(people)


PETS = [("Ada Venn", "cat"), ("Bo Lind", "dog"), ("Cy Roe", "parrot"), ("Di Falk", "guinea pig")]


def test_plain_words_carry_over_to_an_index_with_others(build, tmp_path):
    texts = [f"{who} keeps a {pet} at home." for who, pet in PETS]
    build(texts).learn(PETS[:3], ["owner", "pet"]).save(tmp_path / "pets.toml")
    other = factloom.build(tmp_path / "other.idx", [*texts, "Ed Holt keeps a goat at home."])
    assert found(other.extract(tmp_path / "pets.toml")) == {*PETS, ("Ed Holt", "goat")}


def test_a_pattern_with_a_also_reads_an(build):
    texts = [f"{who} keeps a {pet}." for who, pet in PETS] + ["Ed Holt keeps an iguana."]
    assert found(build(texts).learn(PETS[:3]).rows) == {*PETS, ("Ed Holt", "iguana")}


def test_a_header_in_lower_case_is_no_seed_above_plain_words(build, tmp_path):
    index = build(["Owner is a word.", *(f"{who} keeps a {pet}." for who, pet in PETS)])
    seeds = tmp_path / "pets.csv"
    seeds.write_text("\n".join(map(",".join, [("owner", "pet"), *PETS[:3]])))
    assert found(index.learn(seeds).rows) == set(PETS)


def test_a_corpus_with_no_names_can_be_learned_from(build):
    hues = [("lemon", "yellow"), ("lime", "green"), ("plum", "purple"), ("cherry", "red")]
    index = build([f"a ripe {fruit} looks {hue} to us" for fruit, hue in hues])
    assert found(index.learn(hues[:3], ["fruit", "colour"]).rows) == set(hues)


def test_a_row_whose_names_look_swapped_ranks_last(build):
    own = some_names(140)
    jobs = [(f"Ada {who}", f"{firm} Corp") for who, firm in zip(own[:70], own[70:], strict=True)]
    index = build(["So said {} for {}.".format(*row) for row in (*jobs[:-1], jobs[-1][::-1])])
    relation = index.learn(jobs[:3], ["speaker", "employer"])
    assert found(relation.rows) == set(jobs[:-1])
    assert "swapped" in str(index.why(relation, jobs[-1][::-1]))
