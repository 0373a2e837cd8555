"""Wikitext, HTML, tables and PDF pages, from the file to the rows."""

import pytest
from small_inputs import found, write_dump

PORTS = """{| class="wikitable"
|+ Ports
! Land !! Port
|-
| rowspan="2" | {{flag|Sund}} || [[Korva]]
|-
| [[Pell]]
|}"""
PICTURED = "[[Korva]][[File:K.png|thumb|80px|Judge [[Ida Roos]]]] is the seat of [[Sund]]."
BORN = "'''Una Berg''' ({{birth date|1911|6|9}}) was a poet."
SLANTED = "{{Infobox firm|slogan=''Hold fast|seat=[[Korva]]}}\n''Lumex'' spins rope."


@pytest.fixture
def article(build, tmp_path):
    return lambda text: build([write_dump(tmp_path / "wiki.xml", {"Una Berg": text})])


@pytest.mark.parametrize(
    ("wikitext", "query", "expected"),
    [
        (
            "[[Pell]] is {{convert|31|km|mi}} wide and has {{formatnum:7300}} reefs.",
            "is $x ... wide and has $y reefs",
            {("31 km", "7300")},
        ),
        (BORN, '"$x ( $y:year ) was"', {("Una Berg", "1911")}),
        (BORN, '"( $y:date ) was" ABOUT $x', {("9 June 1911", "Una Berg")}),
        (f"{PICTURED}<ref>Karl Moe, Maps</ref>", "$x is the seat of $y", {("Korva", "Sund")}),
        (f"{PICTURED}<ref>Karl Moe, Maps</ref>", "$x", {"Korva", "Sund"}),
        ("Korva is the [[County seat|seat]] of [[Sund]].", "$x is the seat of Sund", {"Korva"}),
        (SLANTED, "$x seat $y", {("Una Berg", "Korva")}),
        (SLANTED, "$x spins rope .", {"Lumex"}),
        ("It sinks 2&00nbsp;m near " + "<div>" * 20 + "Old Pell.", "$x:name", {"Old Pell"}),
    ],
)
def test_wikitext(article, wikitext, query, expected):
    assert found(article(wikitext), query) == expected


@pytest.mark.parametrize(
    "value",
    [
        "{{plainlist|\n* [[Korva]]\n* Pell\n}}",
        "{{flatlist|\n* [[Korva]]\n* Pell\n}}",
        "{{hlist|[[Korva]]|Pell}}",
        "{{ubl|[[Korva]]|Pell}}",
        "[[Korva]]<br>Pell",
    ],
)
def test_an_infobox_field_has_a_value_for_each_item(article, value):
    index = article(f"{{{{Infobox person|home={value}}}}}")
    assert found(index, "[Una Berg] home $x") == {"Korva", "Pell"}


def test_a_spanning_cell_serves_each_of_its_rows(article):
    index = article(PORTS)
    assert found(index, '"$x port $y" OR "$y land $x"') == {("Sund", "Korva"), ("Sund", "Pell")}


def test_evidence_names_the_table_row_and_header(article, cli):
    rows = "".join(f"|-\n| [[{a}]] || [[{b}]]\n" for a, b in [("Sund", "Korva"), ("Tyr", "Pell")])
    index = article(f"Our Vik seat Aby is old.\n{{|\n|+ Lands\n! Land !! Seat\n{rows}|}}")
    [row] = index.query("$x seat [Pell]")
    assert vars(row.evidence[0].cell) == {"table": "Lands", "row": 2, "header": "Seat"}
    assert "table Lands, row 2, Seat" in row["source"]
    assert found(index, "seat $y") == {"Korva", "Pell", "Aby"}
    printed = cli("query", index.path, "seat $y", "--no-tables").stdout
    assert "Aby" in printed and "Korva" not in printed


def test_every_cell_of_a_large_table_is_indexed(article):
    header = "! Port !! " + " !! ".join(f"h{column}" for column in range(1, 50))
    rows = (
        f"|-\n| [[Port{row}]] || " + " || ".join(f"{row}{column:02}" for column in range(1, 50))
        for row in range(1, 701)
    )
    index = article("{|\n" + "\n".join([header, *rows]) + "\n|}")
    assert index.query('"$x:name * $y:number"', limit=1).total == 700 * 49
    assert found(index, "[Port700] h49 $y") == {"70049"}


def test_the_furniture_of_a_saved_page_yields_nothing(build, tmp_path):
    (tmp_path / "Korva.html").write_text(
        """<title>Korva</title><body class="mediawiki"><h1 id="firstHeading">Korva</h1>
        <div id="mw-content-text"><div class="mw-parser-output">
        <h2>the past<span class="mw-editsection">[<a href="/w/e">Edit</a>]</span></h2>
        <p>Korva<sup class="reference"><a href="#n">[4]</a></sup> lies in
        <span class="sortkey" style="display:none">Zed</span><a href="/wiki/Sund">Sund</a>.</p>
        <table class="navbox"><tr><th>Ports</th><td><a href="/wiki/Pell">Pell</a></td></tr></table>
        </div></div></body>"""
    )
    index = build([tmp_path / "Korva.html"])
    assert found(index, "$x lies in $y") == {("Korva", "Sund")}
    assert found(index, "$x") == {"Korva", "Sund"}


def test_evidence_names_the_page_of_a_pdf(build, tmp_path):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 2/Kids[3 0 R 5 0 R]>>"]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
    for town in ("Korva", "Pell"):
        drawn = f"BT /F 12 Tf 50 700 Td (We sailed to {town}.) Tj ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R/Resources{font}>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    (tmp_path / "log.pdf").write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n")
    rows = build([tmp_path / "log.pdf"]).query("sailed to $x")
    assert {row["x"]: row.evidence[0].page for row in rows} == {"Korva": 1, "Pell": 2}
    assert "page 2" in rows[1]["source"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Dover<sup>4</sup>", "Dover"),
        (
            "<b>Ulm</b><sup>a, 12</sup> and Pell,<sup>†</sup> in 1931<sup>2</sup>",
            "Ulm and Pell, in 1931",
        ),
        ("9 km<sup>2</sup> or 4 miles<sup>2</sup>", "9 km2 or 4 miles2"),
        ("10<sup>6</sup> or 10<sup>&minus;3</sup>", "10⁶ or 10⁻³"),
        ("the 1<sup>st</sup> CO<sub>2</sub> tank", "the 1st CO2 tank"),
        ("M<sup>c</sup>Roos and sin<sup>2</sup>", "McRoos and sin2"),
    ],
)
def test_only_a_footnotes_superscript_is_dropped(article, build, tmp_path, written, shown):
    (page := tmp_path / "page.html").write_text(f"<p>Ida saw {written} there.</p>", "utf-8")
    for index in (article(f"Ida saw {written} there."), build([page])):
        assert index.query("$x saw")[0]["evidence"] == f"Ida saw {shown} there."


def test_a_footnotes_mark_after_a_link_is_dropped(article):
    assert found(article("We saw [[Pell]]{{sup|4}} there."), "saw $x there") == {"Pell"}
