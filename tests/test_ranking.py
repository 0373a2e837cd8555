"""The n-gram model and each score, on a corpus small enough to work out on paper."""

from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest

from factloom import Document, Link, QueryError
from factloom.match.domains import any_entity
from factloom.match.scope import Scope
from factloom.models.ngrams import NgramModel
from factloom.results.cutoff import best_expected_f1, kept_rows, largest_gap, two_classes
from factloom.syntax.parser import parse

# 40 tokens. Tarn has 5 mentions, Ulm 3, Orm 1, Vestia 4 and Norland 1.
SENTENCES = [
    "the city of Tarn",
    "old city of Tarn",
    "the city of Ulm",
    "the town of Ulm",
    "the city of Orm",
    "see Tarn in Vestia",
    "see Tarn in Vestia",
    "see Tarn in Norland",
    "see Ulm in Vestia",
    "we all like Vestia",
]
TOKENS = 40
JOIN = '"city of $x" AND "$x in $y"'


@pytest.fixture
def index(build):
    return build([{"id": n, "text": sentence} for n, sentence in enumerate(SENTENCES)])


def scores(index, query, rank, **options):
    return {row.names: row.score for row in index.query(query, rank=rank, **options)}


def s(count, *mentions):
    return count / TOKENS / np.prod([each / TOKENS for each in mentions])


def close(expected):
    return pytest.approx(expected, rel=1e-5)


def test_s_l_uses_the_clause_with_most_variables_and_counts_copies(index):
    expected = {
        ("Tarn", "Vestia"): s(2, 5, 4),
        ("Tarn", "Norland"): s(1, 5, 1),
        ("Ulm", "Vestia"): s(1, 3, 4),
    }
    assert scores(index, JOIN, "l") == close(expected)
    assert scores(index, '"$x in $y" AND "city of $x"', "S_L") == close(expected)


def test_s_all_multiplies_the_clauses(index):
    assert scores(index, JOIN, "all") == close(
        {
            ("Tarn", "Vestia"): s(2, 5) * s(2, 5, 4),
            ("Tarn", "Norland"): s(2, 5) * s(1, 5, 1),
            ("Ulm", "Vestia"): s(1, 3) * s(1, 3, 4),
        }
    )


def test_s_r_multiplies_ranks_counted_from_the_worst(index):
    # "city of $x" gives 0.4, 0.4 and 0.33; "$x in $y" gives 8, 4 and 3.3.
    assert scores(index, JOIN, "r") == {
        ("Tarn", "Norland"): 2 * 3,
        ("Tarn", "Vestia"): 2 * 2,
        ("Ulm", "Vestia"): 1 * 1,
    }


def test_a_clause_sums_its_branches_and_a_wildcard_its_fillers(index):
    expected = {("Tarn",): s(2, 5), ("Ulm",): s(1, 3) + s(1, 3), ("Orm",): s(1, 1)}
    assert scores(index, '"city of $x" OR "town of $x"', "all") == close(expected)
    assert scores(index, '"* of $x"', "all") == close(expected)


def test_not_only_filters(index):
    assert scores(index, '"city of $x" AND NOT "town of $x"', "all") == close(
        {("Tarn",): s(2, 5), ("Orm",): s(1, 1)}
    )


def test_confidence_weighs_distinct_sentences_against_noise(index):
    def belief(sentences, rarest):
        return sentences / (sentences + 0.3 + (rarest / 400) ** 0.5)

    assert scores(index, JOIN, "confidence") == close(
        {
            ("Tarn", "Vestia"): (belief(2, 5) * belief(1, 4)) ** 0.5,
            ("Tarn", "Norland"): (belief(2, 5) * belief(1, 1)) ** 0.5,
            ("Ulm", "Vestia"): (belief(1, 3) * belief(1, 3)) ** 0.5,
        }
    )


def test_an_unseen_row_backs_off_to_shorter_ngrams(index):
    domain = any_entity(index.snapshot)
    model = NgramModel(index.snapshot, {"x": domain, "y": domain}, Scope())
    rows = {"x": domain.find(["Ulm", "Orm"]), "y": domain.find(["Norland", "Vestia"])}
    assert np.exp(model.of_unseen(parse('"$x in $y"'), rows)) == close(
        [
            3 / 40 * (1 / 3) * (0.4 * 1 / 4),  # Ulm, then "Ulm in", then only "in Norland"
            1 / 40 * (0.4 * 4 / 40) * (0.4 * 3 / 4),  # even "Orm in" never occurs
        ]
    )


def test_an_unseen_row_is_less_likely_than_one_seen_once(index):
    domain = any_entity(index.snapshot)
    model = NgramModel(index.snapshot, {"x": domain}, Scope())
    for pattern in ('"town of $x"', '"zzz ... $x"', '"like" ABOUT $x'):
        unseen = np.exp(model.of_unseen(parse(pattern), {"x": domain.find(["Tarn"])}))
        assert 0 < unseen[0] < 1 / TOKENS


@pytest.mark.parametrize(
    ("query", "clean", "doubtful"),
    [
        ("$x , $y", "We met in Zell, Zorn.", "We met in Abel, Acre and Ulm."),
        ("made by $x", "It was made by Zell.", "It was made by Abel steel workers."),
        ("made by $x", "It was made by Zell.", "It was made by Abel's son."),
        ("$x is big", "So Zell is big.", "The port of Abel is big."),
        ("$x is a hero", "So Zell is a hero.", "So Abel is a hero film."),
        ("$x is ... big", "So Zell is big.", "So Abel is next to something big."),
        ("made by $x", "It was made by Zell.", "It was made by 1950. We know Zell."),
    ],
)
def test_a_doubtful_match_ranks_below_a_clean_one(build, query, clean, doubtful):
    rows = build([{"text": doubtful}, {"text": clean}]).query(query)
    assert len(rows) > 1
    assert rows[0].names[0] == "Zell"
    assert rows[0].score > rows[1].score


def test_about_trusts_a_sentence_that_speaks_of_the_subject(build):
    documents = [
        {"title": "Abel", "text": "Abel is a town. A neighbour has a port."},
        {"title": "Zell", "text": "Zell is a town. It has a port."},
    ]
    assert [row["x"] for row in build(documents).query('"has a port" ABOUT $x')] == ["Zell", "Abel"]


def test_about_trusts_a_sentence_less_the_further_it_has_run(build):
    aside = "a town that lies a long way up the river from a much larger one, which"
    documents = [
        {"title": "Abel", "text": f"Abel is {aside} has a port."},
        {"title": "Zell", "text": "Zell is a town that has a port."},
    ]
    assert [row["x"] for row in build(documents).query('"has a port" ABOUT $x')] == ["Zell", "Abel"]


PEOPLE = [f"{first} {last}" for first in ("Ida", "Una") for last in ("Holt", "Marsh", "Venn")]


@pytest.mark.parametrize(
    ("odd", "page"),
    [
        ("Abel", "He is old."),  # one word
        ("Abel Works", "It is old."),  # no person
        ("Abel Cole", "He is old." + "".join(f" We met Abel Cole {n} times." for n in range(40))),
    ],
)
def test_a_value_unlike_its_column_ranks_last_unless_a_list_vouches_for_it(build, odd, page):
    pages = dict.fromkeys(PEOPLE, "She is old.") | {odd: page}
    index = build(
        {"title": name, "text": f"So Tarn was built by {name}. {text}"}
        for name, text in pages.items()
    )
    plain, listed = (
        scores(index, "$town was built by $x", "confidence", types=types)
        for types in (None, {"x": list(pages)})
    )
    assert min(plain, key=plain.get) == ("Tarn", odd)
    assert plain["Tarn", odd] < 0.97 * listed["Tarn", odd]


@pytest.mark.parametrize(
    ("one", "other", "is_repeat"),
    [
        ("Tarn Airport", "Tarn International Airport", True),
        ("Brinex", "Brinex Corp", True),
        ("Ada Venn", "Venn", True),
        ("Ada Venn", "Ida Venn", False),
        ("Vestia", "West Vestia", False),
        ("Orm Quest", "Orm Quest II", False),
    ],
)
def test_a_row_that_repeats_a_better_one_under_another_name_is_lowered(
    build, one, other, is_repeat
):
    sentences = [f"So Zell likes {one}.", f"Yes, Zell likes {one}.", f"So Zell likes {other}."]
    index = build({"text": each} for each in [*sentences, f"So Ulm likes {other}."])
    found = scores(index, "$x likes $y", "confidence")
    assert (found["Zell", other] < 0.6 * found["Ulm", other]) == is_repeat


def test_a_limit_is_filled_though_the_best_rows_are_repeats(build):
    names = [f"Ada {'Vera ' * n}Venn" for n in range(6)]
    texts = [f"{opening} Zell likes {name}." for name in names for opening in ("So", "Yes,")]
    texts += [f"So Or{a}{b}m likes Ida Holt." for a, b in product(ascii_lowercase, "aeioulnr")]
    index = build({"text": text} for text in texts)
    best, every = index.query("$x likes $y", limit=3), index.query("$x likes $y")
    assert [row.cells() for row in best] == [row.cells() for row in every[:3]]
    assert [row["x"] for row in best].count("Zell") == 1


def test_a_name_that_is_guessed_ranks_below_one_that_is_sure(build):
    def linked(name, target):
        return Document(f"We like {name}.", links=[Link(8, 8 + len(name), target)])

    plain = Document("We saw the city of Abel. We saw the city of Zell.")
    rows = build([linked("Abel", "Abel Cup"), linked("Zell", "Zell"), plain]).query("city of $x")
    assert [row["x"] for row in rows] == ["Zell", "Abel Cup"]


def test_a_famous_name_needs_more_matches(build):
    text = "We saw the city of Abel. We saw the city of Zell. "
    text += " ".join(f"We left Abel {n} times." for n in range(50))
    assert [row["x"] for row in build([{"text": text}]).query("city of $x")] == ["Zell", "Abel"]


def test_an_unknown_ranking_is_refused_with_the_choices(index):
    with pytest.raises(QueryError, match="confidence, l, all, r"):
        index.query(JOIN, rank="best")


def test_the_gap_rule_cuts_at_one_outlier_and_auto_between_the_classes():
    ranked = np.array([100, 12, 11, 10, 9, 1.2, 1.1, 1, 0.9, 0.8])
    assert kept_rows(ranked, "gap", two_classes).sum() == 1
    assert kept_rows(ranked, "auto", two_classes).sum() == 5


def test_auto_drops_a_weak_tail_but_keeps_a_table_that_is_all_sound():
    assert kept_rows(np.array([0.99, 0.8, 0.7, 0.6]), "auto", best_expected_f1).all()
    assert kept_rows(np.array([0.99, 0.8, 0.7, 0.05, 0.02]), "auto", best_expected_f1).sum() == 3


@pytest.mark.parametrize("rule", [largest_gap, two_classes, best_expected_f1])
@pytest.mark.parametrize("size", [0, 1, 4])
def test_equal_scores_are_all_kept(rule, size):
    assert kept_rows(np.full(size, 0.3), "auto", rule).sum() == size


def test_the_command_line_ranks_and_cuts(index, cli):
    lines = cli("query", index.path, JOIN, "--rank", "l", "--cutoff", "gap").stdout.splitlines()
    assert [line.split(",")[:3] for line in lines[1:]] == [["Tarn", "Norland", "8.0"]]
