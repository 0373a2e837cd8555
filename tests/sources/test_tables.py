import pytest

from factloom.errors import InputError
from factloom.sources import tables
from factloom.sources.document import Item, Table
from factloom.sources.tables import CellBudget, RawCell, read_span


def make_table(name, rows):
    return tables.make_table(name, rows, CellBudget())


def cell(text: str, **options) -> RawCell:
    return RawCell([Item(text)] if text else [], **options)


def row(*texts: str, is_header: bool = False) -> list[RawCell]:
    return [cell(text, is_header=is_header) for text in texts]


def texts(table: Table) -> list[list[str]]:
    return [["".join(item.text for item in items) for items in cells] for cells in table.rows]


def test_spans_are_copied_out():
    rows = [
        row("Country", "City", "Port"),
        [cell("Vestia", rowspan=2), cell("Tarn"), cell("Orm", rowspan=9)],
        row("Ulm"),
        [cell("Norr"), cell("Kest", colspan=1)],
    ]
    assert texts(make_table("", rows)) == [
        ["Vestia", "Tarn", "Orm"],
        ["Vestia", "Ulm", "Orm"],
        ["Norr", "Kest", "Orm"],
    ]


def test_stacked_headers_are_joined():
    rows = [
        [cell("City", is_header=True, rowspan=2), cell("People", is_header=True, colspan=2)],
        row("1990", "2000", is_header=True),
        row("Tarn", "5", "6"),
    ]
    assert make_table("", rows).headers == ["City", "People 1990", "People 2000"]


def test_titles_sections_and_footers_are_no_rows():
    header = row("City", "Mayor", is_header=True)
    banners = [[cell(text, colspan=99)] for text in ("Mayors", "North", "Source: a census")]
    table = make_table("", [banners[0], header, banners[1], row("Tarn", "Bo"), header, banners[2]])
    assert (table.name, table.headers, texts(table)) == (
        "Mayors",
        ["City", "Mayor"],
        [["Tarn", "Bo"]],
    )


@pytest.mark.parametrize("first", ["1", "2nd", "4 March 1901", "September 3", "1990–91", ""])
def test_the_subject_is_no_rank_or_date(first):
    rows = [row("When", "Who", "Where"), row(first, "Ada Venn", "Tarn")]
    assert make_table("", rows).subject_column == 1


@pytest.mark.parametrize("key", [cell("Mayor", is_header=True), cell("Mayor:")])
def test_keys_and_values_describe_the_page(key):
    table = make_table("", [[key, cell("Bo Lind")], [key, cell("Ed Roe")]])
    assert (table.headers, table.subject_column) == (["Mayor", "Mayor"], None)
    assert texts(table) == [["Bo Lind", "Ed Roe"]]


@pytest.mark.parametrize("rows", [[], [[]], [row("a", "b")], [row("a"), row("b")], [row("", "")]])
def test_layout_is_no_table(rows):
    assert make_table("", rows) is None


def test_a_span_bomb_is_refused():
    with pytest.raises(InputError, match=r"'Big'.*1,000,000 cells"):
        make_table("Big", [[cell("a", rowspan=10**9, colspan=10**9)] * 50] * 50)


def test_each_copy_of_a_long_cell_counts_as_several():
    rows = [[cell("a" * 10**6, rowspan=200), cell("b")], *[row("c")] * 199]
    with pytest.raises(InputError, match="1,000,000 cells"):
        make_table("", rows)


@pytest.mark.parametrize(("written", "span"), [("2", 2), (" 3;", 3), ("0", 1), ("x", 1), (None, 1)])
def test_spans_are_read_as_browsers_do(written, span):
    assert read_span(written) == span
