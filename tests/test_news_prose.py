"""Names and amounts as newspapers write them."""

import pytest


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("On Monday Alderco hired Jo Kim.", "$x hired $y", ("Alderco", "Jo Kim")),
        ("In March Brinex hired Al Roe.", "$x hired $y", ("Brinex", "Al Roe")),
        ("Dunmore hired Sam Fox Tuesday.", "$x hired $y", ("Dunmore", "Sam Fox")),
        ("Then the Sunday Herald hired May Lind.", "$x hired $y", ("Sunday Herald", "May Lind")),
        ("Then Heck's Inc hired Jo Kim.", "$x hired $y", ("Heck's Inc", "Jo Kim")),
        ("Dunmore Inc. is based in Rome.", "$x is based in $y", ("Dunmore Inc.", "Rome")),
        ("Fenwick plc is based in Cork.", "$x is based in $y", ("Fenwick plc", "Cork")),
        ("Alderco reported -12% growth.", "$x growth", ("-12%",)),
        ("The rate was -3.5 in May.", "rate was $x:number", ("-3.5",)),
        ("They won 3-2 in May.", "$x in may", ("2",)),
        ("Elmco paid £40m last year.", "$x paid $y", ("Elmco", "£40m")),
        ("Hemo paid US$3 million last year.", "$x paid $y", ("Hemo", "US$3 million")),
    ],
)
def test_a_mention_has_its_own_bounds(build, text, query, expected):
    assert [row.names for row in build([{"text": text}]).query(query)] == [expected]
