import pytest

from factloom.errors import InputError
from factloom.sources.document import Document, Table
from factloom.sources.html import read_html

STORY = "The ferry to Tarn leaves the harbour twice a day and crosses the lake in an hour."


def wiki(content: str, after: str = "") -> Document:
    html = (
        '<title>Tarn - Wiki</title><h1 id="firstHeading">Tarn</h1>'
        f'<div id="mw-content-text">{content}</div>{after}<div id="footer">Privacy</div>'
    )
    return read_html(html.encode(), "/pages/t.html")


def records(table: Table) -> list[dict[str, list[str]]]:
    return [
        {name: [item.text for item in cell] for name, cell in zip(table.headers, row, strict=True)}
        for row in table.rows
    ]


def test_a_skin_marks_a_wiki_page_that_has_no_title():
    html = f'<div id="mw-content-text"><p>{STORY}</p><div class="navbox">Towns: Ulm</div></div>'
    page = read_html(html.encode(), "/pages/Tarn.html")
    assert (page.title, page.text, page.is_wiki_page) == ("Tarn", STORY, True)


def test_boxes_without_a_class_and_help_marks_stay_out():
    icon = '<table width="80%"><tr><td><img src="i.png"><td>'
    page = wiki(
        f'{icon}Please <a title="Wiki:Style" href="/wiki/Wiki:Style">tidy</a> this.</table>'
        '<table align="right"><tr><td>Part of a series on<br>Lakes<tr><td>Orm</table>'
        '<p>Tarn (Taan<span class="t_nihongo_help"><sup>?</sup></span>) is a town.</p>'
        f'{icon}It lies in <a title="Vestia" href="/wiki/Vestia">Vestia</a>.</table>'
    )
    assert page.text == "Tarn (Taan) is a town.\nIt lies in Vestia."


def test_notices_without_a_class_stay_out():
    page = wiki(
        '<dl><dd><i>For the lake, see <a title="Orm" href="/wiki/Orm">Orm</a>.</i></dl>'
        "<p><i>Main article: Old Tarn</i><p>For a view, see the tower. It is tall."
        '<div class="infobox sisterproject">Look up tarn</div>'
        "<table border=1><tr><td>Preceded&nbsp;by<br>Ulm<td>Seat<td>Succeeded by<br>Orm</table>"
        "<p><i>This town article is a stub. Help to expand it.</i>"
    )
    assert (page.text, page.tables) == ("For a view, see the tower. It is tall.", [])


def test_clutter_enters_no_sentence_or_cell():
    page = wiki(
        '<div class="hatnote">For the river, see Kest.</div>'
        '<p>Tarn (<span class="noprint">listen</span>) is\na town.<sup class="reference">[1]</sup>'
        '<sup>[<i>citation needed</i>]</sup><span id="coordinates">1°N</span></p>'
        '<div class="thumb">Mayor Bo Lind</div><figure>A view</figure>'
        '<h2>Wards<span class="mw-editsection">[edit]</span></h2>'
        '<table><tr><th>Ward<th>People<tr><td><span class="sortkey">Orm, Old</span>Old Orm'
        '<td><span style="display: none">0042</span>42</table>'
        '<table class="navbox"><tr><th>Towns<td>Ulm</table>'
        "<h2>External links</h2><ul><li>Town hall</ul>"
    )
    assert page.text == "Tarn is a town.\nWards"
    [table] = page.tables
    assert (table.name, records(table)) == ("Wards", [{"Ward": ["Old Orm"], "People": ["42"]}])


@pytest.mark.parametrize(
    ("attributes", "target"),
    [
        ('href="/wiki/z%C3%BCrich_West#Past"', "Zürich West"),
        ('href="https://en.wiki.example/wiki/AC/DC"', "AC/DC"),
        ('href="./Orm:_A_Life"', "Orm: A Life"),
        ('href="../../articles/o/r/m/Orm_1f2e.html" title="Orm (lake)"', "Orm (lake)"),
        ('href="/w/index.php?title=New_Orm&amp;action=edit" class="new"', "New Orm"),
        ('href="/wiki/File:T.jpg"', None),
        ('href="/wiki/Hilfe:Suche"', None),
        ('href="#Past"', None),
        ('href="https://other.example/wiki/Orm" class="external text"', None),
    ],
)
def test_links(attributes, target):
    page = wiki(f"<p>Zu\u0308rich &amp; <a {attributes}> the <i>town</i></a>.</p>")
    assert page.text == "Zürich & the town."
    found = [(page.text[link.start : link.end], link.target) for link in page.links]
    assert found == ([("the town", target)] if target else [])


def test_an_infobox_and_categories():
    page = wiki(
        '<table class="infobox"><tr><th colspan=2>Tarn<tr><td colspan=2>A view'
        "<tr><th>Area code<td>06504<tr><th>Twins<td><ul><li>Ulm<li>Orm<br>(1990)</ul>"
        "<tr><th colspan=2>Area<tr><th>• Land<td>3 km²"
        "<tr><th colspan=2>Saint<tr><td colspan=2>Kest</table>",
        after='<div id="catlinks"><a>Categories</a>: <a>Towns</a></div>',
    )
    [infobox] = page.tables
    assert records(infobox) == [
        {
            "Area code": ["06504"],
            "Twins": ["Ulm", "Orm (1990)"],
            "Area Land": ["3 km²"],
            "Saint": ["Kest"],
        }
    ]
    assert (page.title, page.types, infobox.subject_column) == ("Tarn", ["Towns"], None)


def test_an_infobox_may_set_a_value_in_a_header_cell():
    rows = "<tr><th>Land<th>Vestia<tr><th>Mayor<td>Bo<tr><th>River<td>Kest"
    [infobox] = wiki(f'<table class="infobox">{rows}</table>').tables
    assert records(infobox) == [{"Land": ["Vestia"], "Mayor": ["Bo"], "River": ["Kest"]}]


def test_bold_labels_make_an_infobox():
    page = wiki("<table><tr><td><b>Mayor</b><td>Bo<tr><td><b>River</b>:<td>Kest</table>")
    assert records(page.tables[0]) == [{"Mayor": ["Bo"], "River": ["Kest"]}]


def test_a_layout_table_gives_up_its_text_and_tables():
    inner = "<table><tr><th>City<th>Mayor<tr><td>Tarn<td>Bo</table>"
    page = wiki(f"<table><tr><td>Left.<td>{inner}<tr><td>Below.<td>Right.</table>")
    assert page.text == "Left.\nBelow.\nRight."
    assert [records(table) for table in page.tables] == [[{"City": ["Tarn"], "Mayor": ["Bo"]}]]


def test_a_large_table_keeps_every_cell():
    [table] = wiki("<table>" + ("<tr>" + "<td>a" * 50) * 701).tables
    assert [len(row) for row in table.rows] == [50] * 700


def test_a_fragment_is_titled_by_its_file():
    page = read_html(b'<p>By <a href="/wiki/Orm" title="Orm">Orm</a>.', "/pages/St._Tarn.html")
    assert (page.title, page.text, page.url, page.is_wiki_page) == ("St. Tarn", "By Orm.", "", True)


def test_a_web_page_keeps_its_main_content():
    html = (
        '<title>Ferries</title><link rel="canonical" href="https://news.example/">'
        '<nav><a href="/">Home</a><table><tr><th>A<th>B<tr><td>c<td>d</table></nav>'
        f'<main><h2>Times</h2><p>{STORY}<sup>[1]</sup> <a href="/wiki/Orm">Orm</a> is next.</p>'
        "<table><tr><th>Port<th>Hour<tr><td>Tarn<td>9</table></main><footer>Legal</footer>"
    )
    page = read_html(html.encode(), "f.html")
    assert (page.title, page.text) == ("Ferries", f"Times\n{STORY} Orm is next.")
    assert [(table.name, records(table)) for table in page.tables] == [
        ("Times", [{"Port": ["Tarn"], "Hour": ["9"]}])
    ]
    assert not (page.links or page.url or page.is_wiki_page)


@pytest.mark.parametrize(
    ("text", "encoding", "declaration"),
    [
        ("Zürich’s café is “open”.", "utf-8-sig", ""),
        ("Zürich’s café is “open”.", "utf-16", ""),
        ("Zürich’s café is “open”.", "utf-16-le", ""),
        ("Zürich’s café is “open”.", "cp1252", ""),
        ("Zürich’s café is “open”.", "cp1252", '<meta charset="iso-8859-1">'),
        ("Zürich’s café is “open”.", "cp1252", '<meta charset="utf-8">'),
        ("Zürich’s café is “open”.", "utf-8", '<meta charset="iso-8859-1">'),
        ("It is open.", "utf-16-le", ""),
        ("Город стоит на озере.", "cp1251", '<meta charset="windows-1251">'),
        ("町は湖のほとりにある。", "shift_jis", '<meta charset="shift_jis">'),
    ],
)
def test_encodings(text, encoding, declaration):
    html = f"<html>{declaration}<p>{STORY}\r\n{text}</p></html>"
    assert read_html(html.encode(encoding), "f.html").text == f"{STORY} {text}"


def test_broken_markup_is_read_as_text():
    assert wiki("<div>" * 20 + "It rises 3&00nbsp;m").text.startswith("It rises 3&00nbsp;m")


@pytest.mark.parametrize(
    "opening", ["<div>", "<table><td></h2>", "<table><tr><td>", "<table><tr><th>a<th>b<tr><td>"]
)
def test_deep_nesting_is_read_up_to_a_limit(opening):
    assert wiki("<p>First.</p>" + opening * 1200).text.startswith("First.")
    with pytest.raises(InputError, match=r"t\.html: Its elements nest"):
        wiki(opening * 100_000)


@pytest.mark.parametrize("piece", ["<math>x</table>", "<i>x</div>", "<note/></x>", "<b>x<hr>"])
def test_too_many_open_elements_of_any_name_are_refused(piece):
    assert wiki("<p>First.</p>" + piece * 1000).text.startswith("First.")
    with pytest.raises(InputError, match=r"t\.html: It leaves [\d,]+ elements open"):
        wiki(piece * 100_000)


@pytest.mark.parametrize(
    "page", ["<p><font size=2>Tarn<br>" * 40_000, "<svg>" + "<path/>" * 10**5], ids=len
)
def test_a_long_page_may_leave_open_what_ends_by_itself(page):
    assert wiki("<p>First.</p>" + page).text.startswith("First.")
