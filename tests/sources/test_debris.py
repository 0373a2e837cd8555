"""What another program left in a text when it removed the markup."""

import pytest
from reading import read


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        ("Tarn () is old.", "Tarn    is old."),
        ("Tarn ( ; ), a town.", "Tarn      , a town."),
        ("Ada (; born 1901) left.", "Ada (  born 1901) left."),
        ("Ada (born 1901; ) left.", "Ada (born 1901  ) left."),
        ("Tarn<br />is&nbsp;old", "Tarn      is      old"),
        ("\x1b[1;32mTarn\x1b[0m", "       Tarn    "),
        ("It is.[citation needed] Yes.", "It is.                  Yes."),
        ("It is.[12][a] Yes , [ note 1 ] so.", "It is.        Yes ,            so."),
        ("In [[Tarn|the town]], [[Ulm]].", "In        the town  ,   Ulm  ."),
        ("Old.\n[[Category:Towns]]<poem>", "Old.\n" + " " * 24),
        ("'''Al Bo'''<ref>Roe 1990</ref> sang.", "   Al Bo" + " " * 22 + " sang."),
        (
            "As of 1990[update] some [ who? ] left.",
            "As of 1990" + " " * 8 + " some" + " " * 10 + "left.",
        ),
        ("It fell.:12-14 Tarn (help·info) rose.", "It fell.       Tarn" + " " * 13 + "rose."),
        ("Let x2 {\\displaystyle x^{2}} be.", "Let x2" + " " * 23 + "be."),
        ("So <Tarn Gas Co> said.\n</div>", "So  Tarn Gas Co  said.\n      "),
        ('3||colspan="2"|-||4', "3" + " " * 14 + "-  4"),
        ("Goals\n!Total||35||||0", "Goals\n Total  35    0"),
    ],
)
def test_it_is_blanked_in_place_and_counted(source, stored):
    outcome = read([{"text": source}])
    assert outcome.texts == [stored] and len(outcome.skipped) == 1


def test_code_and_citations_stay():
    texts = [
        "Call f() or () => 1.",
        "Use <b> for <TARN>.",
        "Read a[update] in Map<Key, Value> at a ratio of approx.:3 to one.",
        "Take (1,) and (a, b).",
        "Set a[1] to [[1, 2]] if\nx||y",
        "See [1], [ ] and [sic]. (; ok",
    ]
    outcome = read([{"text": text} for text in texts])
    assert outcome.texts == texts and not outcome.skipped


def test_patterns_match_across_it_at_the_sources_offsets(build):
    source = "Tarn () is old. Then Ada Venn (; born 1901) left."
    [row] = build([{"text": source}]).query("$x ( born $y )")
    spans = row.evidence[0].to_dict()["spans"]
    assert [source[slice(*spans[name])] for name in "xy"] == ["Ada Venn", "1901"]


def test_evidence_shows_single_spaces(build):
    source = "It rained. Old Tarn ( ; ) is in [[Vestia|West Vestia]] now. It is dry."
    [evidence] = build([{"text": source}]).query("$x is in $y")[0].evidence
    assert evidence.sentence == "Old Tarn is in West Vestia now."
    shown = [evidence.sentence[slice(*evidence.spans[name])] for name in "xy"]
    assert shown == ["Old Tarn", "West Vestia"]
    assert (source[: evidence.start], source[evidence.end :]) == ("It rained. ", " It is dry.")
