"""Sentences, names, values and lists in text that has no links."""

import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_inputs import found

import factloom
from factloom import Document
from factloom.index import encoding

MATCHES = [
    ("Rain fell. In Korva, snow is rare.", "$x , snow", {"Korva"}),
    ("In Korva, snow is rare.", "$x", {"Korva"}),
    ("We saw ports such as Korva, Pell and Sund.", "ports such as $x", {"Korva", "Pell", "Sund"}),
    ("We saw ports such as Korva, Pell, or Sund.", "ports such as $x", {"Korva", "Pell", "Sund"}),
    ("Lumex and Dravo are based in Pell.", "$x are based in Pell", {"Lumex", "Dravo"}),
    ("She lives in Korva, Sund.", "lives in $x", {"Korva"}),
    ("Lumex is not based in Pell.", "$x is ... in $y", set()),
    ("Lumex isn’t based in Pell.", "$x ... based in $y", set()),
    ("Lumex is not based in Pell.", "$x is not ... in $y", {("Lumex", "Pell")}),
    ("We met Lumex. It is in Pell.", "$x ... in $y", set()),
    ("We saw the City of Korva.", "city of $x", {"Korva"}),
    ("We saw the City of Korva.", "saw the $x", {"City of Korva"}),
    ("We met Ida Roos of Lumex Corp there.", "$x", {"Ida Roos", "Lumex Corp"}),
    ("We met Ida Roos of Korva there.", "$x", {"Ida Roos", "Korva"}),
    ("We saw the Tower of Korva.", "$x", {"Tower of Korva"}),
    ("We met Admiral Ida Roos there.", "$x there", {"Ida Roos"}),
    ('We met Ida "Red" Roos and Olav the Great.', "$x", {'Ida "Red" Roos', "Olav the Great"}),
    ('She sang "Down by the Harbour" twice.', "$x", {"Down by the Harbour"}),
    ('She said: "It\'s late, so I\'m off." "However, this is Korva."', "$x", {"Korva"}),
    ("We took Route 9 to the KX-40.", "$x", {"Route 9", "KX-40"}),
    ("We told the Board of Roads and Rivers.", "$x", {"Board of Roads and Rivers"}),
    ("We told the Board of Roads and Ida Roos.", "$x", {"Board of Roads", "Ida Roos"}),
    ("We read Venn v. Lind to Rep. Ida Roos.", "$x", {"Venn v. Lind", "Ida Roos"}),
    ("We read Venn vs. Lind in Sonata No. 5.", "$x", {"Venn vs. Lind", "Sonata No. 5"}),
    ("We beat the Korva Owls of the Sund League.", "$x", {"Korva Owls", "Sund League"}),
    ("She won the Sund Player of the Year.", "won the $x", {"Sund Player of the Year"}),
    ("We met Karl Berg, Jr. there.", "met $x there", {"Karl Berg, Jr."}),
    ("We met Karl Berg, Jr. there. We left Berg.", "left $x", {"Karl Berg, Jr."}),
    ("We walked down St. Olav's Road.", "$x", {"St. Olav's Road"}),
    ("We heard Secretary of State Ida Roos speak.", "$x speak", {"Ida Roos"}),
    ("We gave Korva 9 goats.", "$x", {"Korva", "9"}),
    ("We use helium (He) here.", "helium ( $x )", {"He"}),
    ("We saw Korva's harbour.", "$x's harbour", {"Korva"}),
    ("We met Ida Roos today.", "met * today ABOUT $x", set()),
    ("The code is 00731 here.", "is $x", {"00731"}),
    ("It has 7,000 goats and 2.5 lakes.", "$x", {"7,000", "2.5"}),
    ("It has 7,000 goats.", "$x , $y", set()),
    ("It lost $4.1 mln in all.", "lost $x in", {"$4.1 mln"}),
    ("It paid $5 to Lumex.", "paid $5 to $x", {"Lumex"}),
    ("It runs 31 km north.", "runs $x:number north", {"31 km"}),
    ("It runs 31 km north.", "runs $x km", {"31"}),
    ("It fell to 4 °C then.", "to $x then", {"4 °C"}),
    ("It sank on 9 June 1931 there.", "on $x:year", {"1931"}),
    ("It sank on 9 June 1931 there.", "on $x:date there", {"9 June 1931"}),
    ("It sank on 9 June 1931 there.", "on $x:number", set()),
    ("It sank on June 9, 1931 there.", "on $x , 1931", {"June 9"}),
    ("We met Olav II of Sund and Ida of Pell.", "$x", {"Olav II of Sund", "Ida of Pell"}),
    ("We met Olav II of Sund there.", "met $x of", {"Olav II"}),
    ("We met the Governor of Sund there.", "governor of $x", {"Sund"}),
    ("We met the Mayor of Isle of Pell-Sund.", "mayor of $x", {"Isle of Pell-Sund"}),
    ("We met the Mayor of Pell. We left Pell.", "left $x", {"Pell"}),
    ("We met the Mayor of Pell.", "$x of $y", {("Mayor", "Pell")}),
    ("We met King Olav there.", "king $x", {"Olav"}),
    ("We met King Olav there.", "met $x", {"King Olav"}),
    ("We saw Pell County and the Danish Navy.", '"$x county" OR "$x navy"', {"Pell", "Danish"}),
    ("We saw the Korva-Pell line.", "the $x - Pell", {"Korva"}),
    ("We use the Roos effect and X-ray film.", "$x", {"Roos effect", "X-ray"}),
    ("They speak the Sundic language.", "$x language", {"Sundic"}),
    ("We felt the Senate momentum here.", "$x", {"Senate"}),
    ("Then the Lumex 9 rocket met KX 40.", "$x", {"Lumex 9", "KX 40"}),
    ("They beat Korva 3-1 there.", "beat $x", {"Korva"}),
    ("We sued the Roads and Rivers Board.", "$x", {"Roads and Rivers Board"}),
    ("We left the Miners' Union to join Lumex.com.", "$x", {"Miners' Union", "Lumex.com"}),
    ("We met Ida Roos & Karl Berg.", "$x", {"Ida Roos", "Karl Berg"}),
]


@pytest.mark.parametrize(("text", "query", "expected"), MATCHES)
def test_matches(build, text, query, expected):
    assert found(build([{"text": text}]), query) == expected


@pytest.mark.parametrize(
    "sentences",
    [
        ["The wall was raised by Olav V.", "It guards Korva."],
        ["Dr. K. L. Roos left the U.S. Navy in St. Pell."],
        ["He left the U.S.", "Then he came to Korva."],
        ['She said "Go home."', "Nobody went."],
        ["They sang Korva (feat. Ida Roos) and Pell feat. Karl Berg twice."],
        ["It reached No. 5 there."],
        ["Roos did not.", "12 others did."],
        ["It was a rare feat.", "Roos did it."],
        ["Roos et al. found it, as Berg et al. (1990) did."],
        ["It was found by Roos et al.", "Berg lost it."],
        ["It costs 3.5 crowns at example.org today."],
    ],
)
def test_sentence_counts(build, sentences):
    assert build([{"text": " ".join(sentences)}]).info().sentences == len(sentences)


def test_a_decomposed_initial_stays_in_its_name(build):
    [row] = build([unicodedata.normalize("NFD", "We met É. Zolá there.")]).query("met $x")
    assert row.names == ("É. Zolá",)


def test_decomposed_accents_match_either_way(build):
    index = build([unicodedata.normalize("NFD", "Å wall was raised by Olav V. It guards Köln.")])
    assert found(index, "raised by $x") == {"Olav V"}
    for form in ("NFC", "NFD"):
        query = unicodedata.normalize(form, "$x:name~ guards [Köln] OR guards $x")
        assert "Köln" in found(index, query)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_patterns_cross_hard_wraps(build, line_end):
    towns = [f"Old Korv{letter} Harbour" for letter in "abcdefghijklmnop"]
    paragraph = " ".join(f"The ferry now sails daily to {town} from Pell." for town in towns)
    index = build([{"text": line_end.join(textwrap.wrap(paragraph, 72))}])
    assert found(index, "the ferry now sails daily to $x from Pell") == set(towns)


def test_a_short_line_goes_on_where_indents_open_paragraphs(build):
    text = (
        "Notes from the harbour\n"
        "    Harbour master Ilse\n"
        "Varnok said that the ferry would sail again when the ice had gone from\n"
        "the sound.\n"
        "    Nobody in Pell believed her.\n"
    )
    index = build([{"text": text}])
    assert found(index, "master $x said") == {"Ilse Varnok"}
    assert not index.query("the harbour harbour master $x")


def test_a_hyphen_joins_a_given_name_but_not_an_adjective(build):
    phrases = "Han Ji-min", "New Pell-based Acme", "Korva-bound ships", "Lake Venn-crossing boats"
    index = build([f"They met {phrase} there." for phrase in phrases])
    assert found(index, "met $x") == {"Han Ji-min", "New Pell", "Korva", "Lake Venn"}


def test_hyphens_join_no_name_across_two_lines(build):
    index = build([Document("We saw Korva-\n-Pell there.", lines_are_blocks=True)])
    assert found(index, "saw $x") == {"Korva"}


def test_spellings_of_a_value_are_equal(build):
    dates = ["9 June 1931", "June 9, 1931", "1931-06-09", "9th of June 1931"]
    texts = [f"It sank on {date} there." for date in dates] + ["We had 7,000.", "I had 7000."]
    index = build(texts)
    assert [row.count for row in index.query("sank on $x there")] == [4]
    assert [row.count for row in index.query("had $x")] == [2]


def test_copies_support_a_row_once(build):
    copies = [{"url": f"copy:{n}", "text": "Lumex moved to Pell."} for n in range(50)]
    index = build([*copies, {"text": "Last year Lumex moved to Pell."}])
    assert [row.count for row in index.query("$x moved to $y")] == [2]


@pytest.mark.parametrize(
    ("text", "query", "name"),
    [
        ("😀 यह सच है। भारत की राजधानी दिल्ली है।", "की राजधानी $x", "दिल्ली"),
        ("😀 Это так. Он живёт в Москве давно.", "ЖИВЁТ в $x", "Москве"),
        ("😀 Schön. Die Straße führt nach Köln.", "strasse führt nach $x", "Köln"),
        ("😀 你好。中国的首都是北京。", "首都是 $x", "北京"),
        (unicodedata.normalize("NFD", "Är på ö. We saw Köln."), "saw $x", "Köln"),
    ],
)
def test_offsets_in_any_script(build, text, query, name):
    index = build([{"text": "An earlier page."}, {"text": text}])
    [row] = index.query(query, types={"x": [name]})
    [evidence] = row.evidence
    stored = index.document(evidence.document_id).text
    assert evidence.start > 0 and stored[evidence.start : evidence.end] == evidence.sentence
    assert unicodedata.normalize("NFC", text[slice(*evidence.to_dict()["spans"]["x"])]) == name


def test_the_longest_listed_name_wins_far_into_a_sentence(build):
    index = build([{"text": "word " * 500 + "then Old Pell Bank is based in Sund."}])
    types = {"x": ["Old Pell", "Old Pell Bank"]}
    assert found(index, "$x is based in $y", types=types) == {("Old Pell Bank", "Sund")}
    assert found(index, "then $x", types=types) == {"Old Pell Bank"}


@pytest.mark.parametrize(
    ("text", "entries", "expected"),
    [
        ("We use In and we use in haste.", ["In"], {"In"}),
        ("We use Lumex here.", ["lumex"], {"lumex"}),
        ("We use tin here.", ["Tin"], {"Tin"}),
        ("We use Lumex here.", [["Lumex Group", "Lumex"]], {"Lumex Group"}),
        ("We use Korva, Sund here.", ["Korva, Sund"], {"Korva, Sund"}),
        ("We use Korva Bridge here.", ["Korva"], set()),
        ("We use tin, zinc and lead.", ["tin", "zinc", "lead"], {"tin", "zinc", "lead"}),
        ("We use 1879 here.", [1879], {"1879"}),
        ("We use Lumex here.", ["?", "absent"], set()),
    ],
)
def test_type_lists(build, text, entries, expected):
    assert found(build([{"text": text}]), "use $x", types={"x": entries}) == expected


def test_a_list_file_keeps_names_whole(build, cli, tmp_path):
    index = build(["She lives in Old Pell.", "He lives in Korva, Sund."])
    (tmp_path / "towns.txt").write_text("Old Pell\nKorva, Sund\n")
    done = cli("query", index.path, "lives in $x:town", "--type", f"town={tmp_path}/towns.txt")
    assert "Old Pell" in done.stdout.split("\n", 1)[1] and len(done.stdout.splitlines()) == 3
    assert found(index, "in $x", types={"x": tmp_path / "towns.txt"}) == {"Old Pell", "Korva, Sund"}


def test_an_empty_join_names_the_clause_that_emptied_it(build, cli):
    index = build(["Lumex moved to Pell.", "Dravo sells rope.", "Kemp sells rope."])
    done = cli("query", index.path, '"$x moved to $y" AND "$x sells rope"')
    assert done.code == 0 and len(done.stdout.splitlines()) == 1
    assert '"$x sells rope" emptied' in done.stderr


SPELLINGS = [
    "Tarn",
    "TARN",
    "tArN",
    "É",
    "ßa",
    "İ",
    "'S",
    "’s",
    "語",
    "1,000",
    ".",
    "U.S.",
    "😀",
    "e\u0301",
]
GAPS = [" ", " ", "  ", "\t", "\u00a0", "\n\n", "\u200b", "\x00"]


@given(st.lists(st.lists(st.sampled_from(SPELLINGS + GAPS)).map("".join), min_size=1, max_size=6))
def test_every_text_is_read_back_exactly_across_batches_and_merges(build, monkeypatch, texts):
    monkeypatch.setattr(encoding, "_BATCH", 20)
    documents = [
        factloom.Document(text, url=f"at:{number}", types=["Page"], lines_are_blocks=True)
        for number, text in enumerate(["Gone  now.", *texts])
    ]
    index = build(documents)
    for removed in (0, 1):
        [segment] = index.snapshot.segments
        stored = [index.document(f"{number:016x}").text for number in segment.document_ids]
        assert stored == [document.text for document in documents[removed:]]
        if not removed:
            index.remove("at:0")
