"""Which names are one entity, and the types that documents give them."""

import csv

import pytest
from small_inputs import found, write_dump

from factloom import Document, Link, QueryError


@pytest.fixture
def wiki(build, tmp_path):
    return lambda pages, *others: build([write_dump(tmp_path / "wiki.xml", pages), *others])


def test_titles_redirects_anchors_and_formats_share_one_identity(wiki, tmp_path):
    page = tmp_path / "trip.html"
    page.write_text("<html><body><p>Last spring we flew to Korva Town with friends.</p></body>")
    index = wiki(
        {
            "Ida Roos": "She sailed to [[ korva_Town#Past|the port]]. We ran to [[Korva|Big Kay]].",
            "Korva": "All roads lead to Korva.",
            "Korva Town": ">Old Korva",
            "Old Korva": ">Korva",
        },
        page,
        {"text": "They walked to Big Kay."},
    )
    assert [(row["x"], row.count) for row in index.query("to $x")] == [("Korva", 5)]
    assert found(index, "$x~ sailed to [Big Kay]") == {"Ida Roos"}


@pytest.mark.parametrize(
    ("italic", "names"),
    [
        ("Out to the Tarn", {"Out to the Tarn"}),
        ("Korva: A Life,", {"Korva: A Life"}),
        ("Pinus vestiana", {"Pinus vestiana"}),
        ("Performed by Ida Roos", {"Performed", "Ida Roos"}),
        ("Korva and all that it holds", {"Korva and all that it holds"}),
        ("Korva as it is now", {"Korva"}),
    ],
)
def test_italics_bound_a_name_in_every_format(wiki, build, tmp_path, italic, names):
    notes, page = tmp_path / "notes.md", tmp_path / "page.html"
    notes.write_text(f"We liked *{italic}* once.")
    page.write_text(f'<div class="mw-parser-output">We liked <i>{italic}</i> once.</div>')
    (web := tmp_path / "web.html").write_text(f"<p>We liked <cite>{italic}</cite> once.</p>")
    others = [build([file]) for file in (notes, page, web)]
    for index in (wiki({"Pell": f"We liked ''{italic}'' once."}), *others):
        rows = list(index.query("liked ... $x"))
        assert {row["x"] for row in rows} == names
        assert rows[0]["evidence"] == f"We liked {italic} once."


@pytest.mark.parametrize(
    ("wikitext", "names"),
    [
        ("* ''Le retour de la mer'' (1931)", {"Le retour de la mer"}),
        ("''A year on the ice'' was her last book.", {"A year on the ice"}),
        ("''Figures taken from the census of Korva''", {"Korva"}),
        ("''Do not sail to Korva'' until the ice melts.", {"Korva"}),
    ],
)
def test_italics_in_sentence_case_are_a_title_only_in_a_titles_place(wiki, wikitext, names):
    assert found(wiki({"Pell": wikitext}), "$x:name") - {"Figures"} == names


def test_a_link_or_a_longer_name_outranks_italics(wiki):
    index = wiki({"Pell": "We saw ''[[Korva (isle)|Korva]] by Night''. I saw HMS ''Tarn Hill''."})
    assert found(index, "saw $x") == {"Korva (isle)", "HMS Tarn Hill"}


def test_redirect_loops_end(wiki):
    index = wiki({"Aa": ">Bb", "Bb": ">Aa", "Cc": ">Cc", "Pell": "We saw [[Aa]]. I saw [[Cc]]."})
    assert len(found(index, "saw $x")) == 2


def test_a_name_linked_once_is_known_through_its_page(wiki):
    index = wiki(
        {
            "Boats": "We like [[Pell (river)|Pell]]. Barges use Pell.",
            "Music": "We like [[Pell (band)|Pell]]. Fans love Pell. I love [[Pell (band)|Pell]].",
            "Radio": "Stations play [[Pell (band)|Pell]].",
        },
        {"text": "Nobody knows Pell."},
    )
    assert found(index, "use $x") == {"Pell (river)"}
    assert found(index, "love $x") == found(index, "knows $x") == {"Pell (band)"}


def test_a_surname_means_the_person_named_in_its_document(build):
    index = build(
        [
            "We met Ida Roos in May. Later Roos sold rope.",
            "We met Karl Roos in June. Later Roos sold tar.",
            {"title": "Una Berg", "text": "Una Marie Berg is a poet. She is tall. Berg sold ink."},
        ]
    )
    for goods, seller in {"rope": "Ida Roos", "tar": "Karl Roos", "ink": "Una Berg"}.items():
        assert found(index, f"$x sold {goods}") == {seller}


def test_a_title_is_a_subject_but_a_headline_is_not(build):
    index = build(
        [
            {"title": "Sund", "text": "Its capital is Korva."},
            {"title": "MARKETS FALL AS RATES RISE", "text": "Its capital is Pell."},
        ]
    )
    assert found(index, '"its capital is $y" ABOUT $x') == {("Korva", "Sund")}


def test_categories_and_infobox_kinds_are_types(wiki):
    index = wiki(
        {
            "Korva": "A port.[[Category:Port towns]]",
            "Lumex": "{{Infobox firm|seat=[[Korva]]}}A maker of rope.",
            "Diary": "We saw [[Korva]]. I saw [[Lumex]].",
        }
    )
    assert found(index, "saw $x:port_towns") == found(index, "saw $x:[Port towns]") == {"Korva"}
    assert found(index, "saw $x:firm") == {"Lumex"}
    with pytest.raises(QueryError, match="--type ship=FILE"):
        index.query("saw $x:ship")


def test_a_taggers_spans_are_mentions_and_its_labels_are_types(build):
    index = build(
        [
            {"text": "we sell pine tar to Lumex.", "entities": [[8, 16, "GOODS"], [20, 25, "ORG"]]},
            Document("we sell rope.", links=[Link(8, 12, type="GOODS")]),
        ]
    )
    assert found(index, "sell $x:goods") == {"pine tar", "rope"}
    assert found(index, "$x:ORG") == {"Lumex"}


@pytest.mark.parametrize("name", ["=sum(A1)", "<script>", "[bold]Pell"])
def test_a_name_that_looks_like_code_stays_text(build, cli, name):
    index = build([Document(f"we saw {name} there.", links=[Link(7, 7 + len(name))])])
    assert found(index, "saw $x there") == {name}
    [_, [cell, *_]] = csv.reader(cli("query", index.path, "saw $x").stdout.splitlines())
    assert cell.endswith(name) and not cell.startswith("=")


def test_an_unknown_entity_is_named_with_the_nearest(build):
    with pytest.raises(QueryError, match=r"\[Korvva\].*nearest names are: Korva"):
        build(["Lumex moved to Korva."]).query("$x moved to [Korvva]")
