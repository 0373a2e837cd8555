import pytest

from factloom.sources.document import Document, Item, Table
from factloom.sources.mediawiki.site import Site
from factloom.sources.mediawiki.wikitext import read_wikitext


def read(wikitext: str) -> Document:
    return read_wikitext(wikitext, "Tarn", Site())


def links(holder: Document | Item) -> list[tuple[str, str]]:
    return [(holder.text[link.start : link.end], link.target) for link in holder.links]


def records(table: Table) -> list[dict[str, list[str]]]:
    return [
        {name: [item.text for item in cell] for name, cell in zip(table.headers, row, strict=True)}
        for row in table.rows
    ]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        (
            "[[Lake Orm]] is {{convert|12|km|mi}} long and has {{formatnum:4200}} islets.",
            "Lake Orm is 12 km long and has 4200 islets.",
        ),
        (
            "'''Ada Venn''' ({{birth date|1901|3|4}}) was a physicist.",
            "Ada Venn (4 March 1901) was a physicist.",
        ),
        ("It rises 3&00nbsp;m", "It rises 3&00nbsp;m"),
        ("<div>" * 20 + "It rises 3&nbsp;m.", "It rises 3 m."),
        ("{{convert|3|to|5|m|ft}}, {{cvt|5|ft|11|in|m}}", "3 to 5 m, 5 ft 11 in"),
        ("{{As of|2001|05}}, {{nowrap|{{lang|de|am See}}}}", "As of May 2001, am See"),
        ("Orm ({{IPAc-en|o|m}}; {{respell|ORM}}) is a lake.", "Orm is a lake."),
        ("Ada ({{IPA|de|a}}; born 1901) swam.", "Ada (born 1901) swam."),
        ("Ada (German: {{IPA-de|a}}, born 1901) swam.", "Ada (born 1901) swam."),
        ("It is deep {{citation needed|date=May}}.{{sfn|Roe|1990}} Yes.", "It is deep. Yes."),
        ("Press the {{unheard of|red}} key.", "Press the red key."),
        ("== Lakes ==\n{{unheard of|Orm}}\nDeep.", "Lakes\nDeep."),
        ("One\nline.\n\nTwo.\n* a\n*# b\nThree.", "One line.\nTwo.\na\nb\nThree."),
        ("A<!-- {{ -->b<ref name=x/> <nowiki>[[c]]</nowiki>", "Ab [[c]]"),
        ("See [http://orm.example the lake].[http://x.example]", "See the lake."),
        ("Let <math>\\alpha = 2</math>.", "Let α = 2."),
        ("{{convert|2|Moilbbl/d}}, A {{eqm}} B", "2 million barrels per day, A ⇌ B"),
        ("So <math>E_0 = m c^2 10^{-3}</math>.", "So E₀ = m c² 10⁻³."),
        ("''Orm''{{'s}} shore __NOTOC__", "Orm's shore"),
        ("A.\n==References==\n* Roe\n===Books===\n* Venn\n==Legacy==\nB.", "A.\nLegacy\nB."),
        ("{|\n|\n* Tarn\n|\n* Ulm\n|}", "Tarn\nUlm"),
        ("An open {{brace and [[link stay.", "An open brace and link stay."),
    ],
)
def test_prose(wikitext, text):
    assert read(wikitext).text == text


@pytest.mark.parametrize("attributes", ["align=right", 'style="float: right"'])
def test_an_infobox_written_as_a_table_is_no_prose(attributes):
    page = read(
        f"{{| {attributes}\n|colspan=2|\n{{|\n|[[File:Flag.svg]]\n|}}\n"
        "|-\n|| Mayor || Bo Lind\n|-\n| Motto ||\n|-\n| Area || 12 km²\n|}\nTarn is a town."
    )
    assert page.text == "Tarn is a town."
    [table] = page.tables
    assert table.subject_column is None
    assert records(table) == [{"Mayor": ["Bo Lind"], "Area": ["12 km²"]}]


def test_a_country_code_shows_its_country():
    page = read("{{POR}}, {{PRT}}, {{GEO}} and {{XYZ}}")
    assert page.text == "Portugal, Portugal, Georgia and XYZ"
    assert links(page)[1:] == [("Portugal", "Portugal"), ("Georgia", "Georgia (country)")]


def test_a_floating_table_with_column_headers_is_no_infobox():
    page = read("{| align=right\n!Ward!!People\n|-\n|Orm||42\n|-\n|Ulm||7\n|}")
    assert records(page.tables[0])[0] == {"Ward": ["Orm"], "People": ["42"]}


def test_captions_and_references_stay_out():
    page = read(
        "[[Tarn]][[File:T.jpg|thumb|90px|Mayor [[Bo Lind]]]] is the capital of [[Vestia]]."
        "<ref>Ed Roe, Atlas</ref>"
    )
    assert page.text == "Tarn is the capital of Vestia."
    assert links(page) == [("Tarn", "Tarn"), ("Vestia", "Vestia")]


def test_a_link_hides_no_words():
    page = read("Tarn is the [[Capital city|capital]] of [[Vestia]].")
    assert page.text == "Tarn is the capital of Vestia."
    assert links(page) == [("capital", "Capital city"), ("Vestia", "Vestia")]


def test_targets_are_titles_of_articles():
    page = read(
        "[[ tarn_city#History|the town]] [[Zu\u0308rich]] [[pump]]s [[Orm: A Life]] [[#Top|up]] "
        "[[wikt:lake|lake]] [[:Category:Lakes|lakes]][[de:Tarn]][[Category:Towns|T]]"
    )
    assert page.text == "the town Zürich pumps Orm: A Life up lake lakes"
    assert links(page) == [
        ("the town", "Tarn city"),
        ("Zürich", "Zürich"),
        ("pumps", "Pump"),
        ("Orm: A Life", "Orm: A Life"),
    ]
    assert page.types == ["Towns"]


def test_a_row_span_beside_a_flag():
    page = read(
        '==Cities==\n{| class="wikitable"\n! Country !! City\n|-\n'
        '| rowspan="2" | {{flag|Vestia}} || [[Tarn]]\n|-\n| [[Ulm]]\n|}\nAfter.'
    )
    [table] = page.tables
    assert records(table) == [
        {"Country": ["Vestia"], "City": ["Tarn"]},
        {"Country": ["Vestia"], "City": ["Ulm"]},
    ]
    assert links(table.rows[1][0][0]) == [("Vestia", "Vestia")]
    assert (table.name, table.subject_column, page.text) == ("Cities", 0, "Cities\nAfter.")


def test_a_table_that_templates_open_and_close():
    page = read("{{prizes}}\n|-\n| 1990 || [[Orm]] || rowspan=1 {{won}}\n{{end}}\nAfter.")
    [table] = page.tables
    assert [cell[0].text for cell in table.rows[0]] == ["1990", "Orm", "Won"]
    assert page.text == "After."


def test_a_table_in_html():
    page = read("<table><tr><th>City</th><th>Mayor</th></tr><tr><td>Tarn<td>Bo</table>")
    assert records(page.tables[0]) == [{"City": ["Tarn"], "Mayor": ["Bo"]}]


def test_a_large_table_keeps_every_cell():
    rows = ("|-\n|" + "||".join(f"r{r}c{c}" for c in range(50)) for r in range(701))
    [table] = read("{|\n" + "\n".join(rows) + "\n|}").tables
    assert [len(row) for row in table.rows] == [50] * 700
    assert table.rows[-1][-1] == [Item("r700c49")]


def test_open_emphasis_stays_in_its_field():
    page = read("{{Infobox firm|motto=''Go far|hq=[[Tarn]]}}\n''Brinex'' makes pumps.")
    [infobox] = page.tables
    assert records(infobox) == [{"motto": ["Go far"], "hq": ["Tarn"]}]
    assert (page.text, page.types, infobox.subject_column) == (
        "Brinex makes pumps.",
        ["firm"],
        None,
    )


@pytest.mark.parametrize(
    "value",
    [
        "{{plainlist|\n* [[Ada]]\n* Bo\n}}",
        "{{flatlist|* [[Ada]]\n* Bo}}",
        "{{hlist|[[Ada]]|Bo}}",
        "{{ubl|class=x|[[Ada]]|Bo}}",
        "[[Ada]],<br />Bo",
        "\n* [[Ada]]\n* Bo",
    ],
)
def test_one_value_for_each_item(value):
    [infobox] = read(f"{{{{Infobox band|members={value}}}}}").tables
    assert records(infobox) == [{"members": ["Ada", "Bo"]}]
    assert links(infobox.rows[0][0][0]) == [("Ada", "Ada")]


def test_field_names_become_words():
    page = read(
        "{{Infobox town|area_code=06504|leaderName2=Bo|area_km2=3|image=T.jpg|caption=A view"
        "|label1=Saint|data1=Orm|empty=}}"
    )
    assert records(page.tables[0]) == [
        {"area code": ["06504"], "leader name": ["Bo"], "area km2": ["3"], "Saint": ["Orm"]}
    ]


def test_an_infobox_in_another_language():
    page = read("{{Ort\n|Land=Vestia\n|Kreis=Orm\n|Vorwahl=07\n|Fluss=Kest\n}}\nTarn liegt hoch.")
    assert records(page.tables[0])[0]["vorwahl"] == ["07"]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("{{nowrap|a", "}}"), ("[[a|", "]]"), ("<ref>", ""), ("\n{|\n|", "\n|}"), ("[//a ", "")],
)
def test_deep_nesting_is_read(opening, closing):
    assert read("First.\n\n" + opening * 10_000 + closing * 10_000).text.startswith("First.")
