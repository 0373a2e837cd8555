import pickle
from io import BytesIO
from xml.sax.saxutils import escape

import pytest

from factloom.errors import InputError
from factloom.sources.document import Document, Skipped
from factloom.sources.mediawiki import dump, read_dump

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>
<base>https://wiki.example/wiki/Start</base><namespaces><namespace key="0"/>
<namespace key="6">Datei</namespace><namespace key="14">Kategorie</namespace>
</namespaces></siteinfo>"""


def page(title: str, text: str, tags: str = "<ns>0</ns>") -> str:
    revision = f"<revision><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title>{tags}{revision}</page>\n"


def export(*pages: str) -> bytes:
    return f"{HEADER}{''.join(pages)}</mediawiki>\n".encode()


def read(xml: bytes) -> list[Document | Skipped]:
    batches = read_dump(BytesIO(xml), "wiki.xml")
    return [found for parse, _ in batches for found in pickle.loads(pickle.dumps(parse))()]


def test_an_article_with_localised_namespaces():
    [found] = read(export(page("Tarn Süd", "[[Datei:T|mini|Bo]]Ein Ort.[[Kategorie:Ort]]")))
    assert (found.text, found.types, found.file) == ("Ein Ort.", ["Ort"], "wiki.xml")
    assert found.url == "https://wiki.example/wiki/Tarn_S%C3%BCd"
    assert found.is_wiki_page and found.lines_are_blocks


@pytest.mark.parametrize(
    "redirect",
    [
        page("Tarn city", "#redirect [[tarn#Top]]"),
        page("Tarn city", "#WEITERLEITUNG [[Tarn]]", "<redirect/>"),
        page("Tarn city", "", '<redirect title="Tarn"/>'),
    ],
)
def test_a_link_meets_a_redirect_further_down(redirect):
    article, found = read(export(page("Ulm", "[[ tarn_city#History|the town]]"), redirect))
    assert (found.title, found.redirect, found.text) == (article.links[0].target, "Tarn", "")


def test_other_pages_are_skipped_with_a_reason():
    pages = page("Talk:A", "a", "<ns>1</ns>"), page("Kategorie:B", "b", ""), page("C", " ")
    assert [skipped.reason for skipped in read(export(*pages))] == [
        "not an article",
        "not an article",
        "empty page",
    ]


def test_the_latest_revision_is_read():
    [found] = read(export(page("A", "New.", "<revision><text>Old.</text></revision>")))
    assert found.text == "New."


@pytest.mark.parametrize("batch_bytes", [3, 100, 10_000])
def test_batches_hold_whole_pages(monkeypatch, batch_bytes):
    monkeypatch.setattr(dump, "BATCH_BYTES", batch_bytes)
    found = read(export(*(page(f"P{n}", f"Über </page> {n}") for n in range(1, 9))))
    assert [(each.title, each.position) for each in found] == [(f"P{n}", n) for n in range(1, 9)]


def test_a_dump_with_no_pages():
    assert read(export()) == []


def test_a_dump_cut_anywhere_is_refused():
    whole = export(page("A", "a"), page("B", "b")).rstrip()
    for length in range(0, len(whole), 7):
        with pytest.raises(InputError, match=r"wiki\.xml is cut short"):
            read(whole[:length])


@pytest.mark.parametrize("broken", [page("A & B", "a"), page("A", "a", "<id>"), "<page>"])
def test_a_malformed_dump_is_refused(broken):
    with pytest.raises(InputError, match=r"wiki\.xml"):
        read(export(page("Sound", "a"), broken))


def test_entities_are_not_expanded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("Secret")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    with pytest.raises(InputError, match="not well-formed"):
        read(doctype + export(page("&e;", "a")))


def test_a_span_bomb_names_its_page():
    bomb = "{|\n" + "|-\n|rowspan=999 colspan=999|a\n" * 100 + "|}"
    skipped, sound = read(export(page("Big", bomb), page("Small", "a")))
    assert skipped.error.startswith("wiki.xml: Big: With the table") and sound.text == "a"
