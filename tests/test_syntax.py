"""The query grammar: its errors, its printing, and queries that are meant to hurt."""

from random import Random

import pytest

from factloom import QueryError
from factloom.syntax.parser import DEEPEST_NESTING, LONGEST_PATTERN, MOST_CLAUSES, parse


@pytest.mark.parametrize(
    ("marked", "problem"),
    [
        ('^"saw $x', "never closed"),
        ('"saw $x" AND ^', "Expected a pattern"),
        ('"saw $x" ^"met $x"', "Expected AND or OR"),
        ('"saw $x" ^and "met $x"', "Expected AND or OR"),
        ('"a $x" AND "b $x" ^OR "c $x"', "parentheses"),
        ('"a $x" OR ^"b $y"', "same variables"),
        ('"a $x" AND ^NOT "b $y"', "no clause beside it binds"),
        ('^NOT "a $x"', "no clause beside it binds"),
        ('^("a $x"', "never closed"),
        ('"a $x"^)', "closes nothing"),
        ('"a ^[Pell $x"', "never closed"),
        ('"a $x:year b ^$x:date"', "already has the type"),
        ('"a $x" ABOUT ^Pell', "ABOUT needs"),
        ('"a $x" WITH ^"b $y"', "plain words"),
        ("@near($x, ^[Pell])", "variables only"),
        ("saw $x ^\\", "backslash"),
        ("^", "Expected a pattern"),
    ],
)
def test_an_error_points_at_its_column(marked, problem):
    column = marked.index("^")
    with pytest.raises(QueryError, match=f"Column {column + 1}: .*{problem}") as raised:
        parse(marked.replace("^", ""))
    assert str(raised.value).splitlines()[-1] == " " * (2 + column) + "^"


def test_a_variable_eaten_by_the_shell(build, cli):
    done = cli("query", build(["We saw Pell."]).path, "saw ")
    assert done.code == 1 and "single quotes" in done.stderr and "?x" in done.stderr


def test_quotes_and_the_sigil_are_a_matter_of_taste():
    assert parse("town of ?x AND ?x (a port)") == parse('“Town of $x” AND "$x ( a port )"')


@pytest.mark.parametrize(
    "words", ["S.ß", "ß.A", "\\)\u0301", "\xad'sé", "U.S.ẞ.", "\\]\u0301", "\\$y \\* \\\\"]
)
def test_a_query_prints_back_to_its_tree(words):
    tree = parse(f"$x {words}")
    assert parse(str(tree)) == tree


def test_hostile_queries_are_answered_or_refused(build):
    random = Random(0)
    names = [f"Port{number}" for number in range(5000)]
    index = build([f"See the {' the '.join(random.sample(names, 20))}." for _ in range(600)])
    assert len(index.query("see" + " ... the" * 10 + " $x")) > 1000
    for query, remedy in {
        " ... ".join(f"$v{n}" for n in range(11)): "fewer gaps",
        '"the $x" AND "the $y"': "both sides' variables",
        '"* * *" ABOUT $x': "Add a word",
    }.items():
        with pytest.raises(QueryError, match=remedy):
            index.query(query)


@pytest.mark.parametrize(
    ("query_of", "limit"),
    [
        (lambda n: '("a $x" AND ' * n + '"b $x"' + ")" * n, DEEPEST_NESTING),
        (lambda n: " OR ".join(['"a $x"', *(f'"w{i} $x"' for i in range(1, n))]), MOST_CLAUSES),
        (lambda n: "$x" + " a" * (n - 1), LONGEST_PATTERN),
    ],
)
def test_limits_from_both_sides(build, query_of, limit):
    index = build([{"text": "See b Pell or a Pell" + " a" * LONGEST_PATTERN}])
    assert [row["x"] for row in index.query(query_of(limit))] == ["Pell"]
    for size in (limit + 1, 100 * limit):
        with pytest.raises(QueryError, match="than"):
            index.query(query_of(size))
