"""Filters on the fields of documents."""

import pytest
from small_inputs import found

from factloom import QueryError

FIELDS = {
    "Korva": {"date": "26-FEB-1987 15:01:01.79", "words": 900, "desk": "Metals"},
    "Pell": {"date": "1987-06-19T08:00:00Z", "words": "1,200", "desk": "Grain and metals"},
    "Sund": {"date": "June 2, 1987", "words": "unknown", "desk": "May 5"},
    "Tyr": {"Date": "25/12/1988", "words": 80.5},
    "Vik": {"date": "undated"},
    "Aby": {},
}


def stories(fields):
    return [{"text": f"We saw {name}.", "id": name, **own} for name, own in fields.items()]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("date>=1987-06", "Pell Sund Tyr"),
        ("date>1987-06", "Tyr"),
        ("date<=1987-06", "Korva Pell Sund"),
        ("date = 1987", "Korva Pell Sund"),
        ("date=2 June 1987", "Sund"),
        ("date<'Jun 1987'", "Korva"),
        ("date=19/06/1987", "Pell"),
        ("date=19.06.1987", "Pell"),
        ("date>=1987/06", "Pell Sund Tyr"),
        ("date!=1987", "Tyr Vik"),
        ("words>100", "Korva Pell"),
        ("words<1000", "Korva Tyr"),
        ("words=unknown", "Sund"),
        ("desk=metals", "Korva"),
        ("desk=may 5", "Sund"),
        ("desk~METAL", "Korva Pell"),
        ("id=aby", "Aby"),
        (["date>=1987-06", "words>100"], "Pell"),
    ],
)
def test_conditions(build, where, expected):
    assert found(build(stories(FIELDS)), "saw $x", where=where) == set(expected.split())


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("date", "is no condition"),
        ("date>=", "is no condition"),
        ("date=>1987", "is no condition"),
        ("day=1987", "The fields are: Date, date, desk, words"),
        ("date>=1987-13", "no date"),
    ],
)
def test_bad_conditions(build, cli, where, message):
    index = build(stories(FIELDS))
    for query in ("saw $x", "absent $x"):
        done = cli("query", index.path, query, "--where", where)
        assert done.code == 1 and message in done.stderr


def test_a_date_that_reads_two_ways_is_refused(build):
    index = build(stories({"Korva": {"date": "01/02/2024"}}))
    with pytest.raises(QueryError, match="day or the month first"):
        index.query("saw $x", where="date>=2024-02")


def test_fields_are_shown_with_the_evidence(build):
    [row] = build(stories(FIELDS)).query("saw $x", where="desk=metals")
    assert "desk: Metals" in row["source"]
