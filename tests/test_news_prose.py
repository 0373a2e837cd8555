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
        ("Then San/Bar Corp hired Jo Kim.", "$x hired $y", ("San/Bar Corp", "Jo Kim")),
        ("Then Tarn Gas and Light Co cut it.", "$x cut it", ("Tarn Gas and Light Co",)),
        ("Then Tarn Inc and Light Co cut it.", "then $x and", ("Tarn Inc",)),
        ("Roe's Investors Service cut it.", "$x cut it", ("Roe's Investors Service",)),
        ("Then Sund's Dravo Steel cut it.", "$x cut it", ("Dravo Steel",)),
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


def test_a_web_pages_bullet_list_is_content_and_its_menu_is_not(build, tmp_path):
    (tmp_path / "page.html").write_text(
        "<html><head><title>News</title></head><body>"
        "<ul><li><a href='/a'>Menu is based in Bar</a></li></ul><p>Calder is based in Leeds.</p>"
        "<ul><li>Jolt is based in Cork.</li><li>Kemp is based in Gent.</li></ul></body></html>"
    )
    rows = build([tmp_path / "page.html"]).query("$x is based in $y")
    assert {row["x"] for row in rows} == {"Calder", "Jolt", "Kemp"}
