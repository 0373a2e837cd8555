import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reading import read, write

from factloom.sources.office import COMPOUND_SIGNATURE

MARKDOWN = """---
author: Ed Roe
zip: 06504
---
# Lake *Orm*

**Orm** lies in [Vestia](https://example.org/v) and
feeds the `Ulm`.[^1] ![A boat](boat.png)

```python
print("code")
```
<!-- a remark -->

## Notes

- [x] See [[tarn-city|Tarn]] &amp; more

| Land | Town |
| --- | --- |
| Vestia | **Tarn** |

[^1]: From an atlas.
"""


def cells(table):
    return [[" ".join(item.text for item in cell) for cell in row] for row in table.rows]


def pdf(*pages, trailer=""):
    """A minimal file: PDFium rebuilds the table of offsets that it lacks."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        drawn = "BT /F 12 Tf 14 TL 50 700 Td " + "".join(f"({line})' " for line in lines) + "ET"
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n"


def test_markdown(tmp_path):
    (document,) = read([write(tmp_path / "a.md", MARKDOWN)]).documents
    assert document.text.splitlines() == [
        "Lake Orm",
        "Orm lies in Vestia and feeds the Ulm.",
        "Notes",
        "See Tarn & more",
        "From an atlas.",
    ]
    assert (document.title, document.fields) == ("Lake Orm", {"author": "Ed Roe", "zip": "06504"})
    (table,) = document.tables
    assert (list(table.headers), cells(table)) == (["Land", "Town"], [["Vestia", "Tarn"]])


def test_front_matter(tmp_path):
    path = tmp_path / "a.md"
    assert read([write(path, '+++\nTitle = "Orm"\n+++\n# Other\n')]).documents[0].title == "Orm"
    assert read([write(path, "---\nJust prose.\n\n---\nMore.")]).texts == ["Just prose.\nMore."]
    assert "front matter" in read([write(path, "---\ntitle: a: b\n---\nText.")]).errors[0]


def test_pdf_pages_and_hyphens(tmp_path):
    content = pdf(["Tarn is the cap-", "ital of North-", "Vestia."], [], ["Ulm is far."])
    outcome = read([write(tmp_path / "report", content)])
    (document,) = outcome.documents
    assert document.text == "Tarn is the capital of North-Vestia.\nUlm is far.\n"
    assert list(document.page_starts) == [0, 37, 37]
    assert outcome.skipped[0].where.endswith("page 2") and not outcome.errors


def test_docx(tmp_path):
    source = docx.Document()
    source.add_heading("Vestia", 0)
    paragraph = source.add_paragraph("Its capital is ")._p
    for change in (
        "<w:del {}><w:r><w:delText>Ulm</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>Tarn.</w:t></w:r></w:ins>",
    ):
        paragraph.append(parse_xml(change.format(nsdecls("w"))))
    source.add_heading("Towns", 1)
    grid = source.add_table(3, 2)
    for at, text in enumerate(["Land", "Town", "Vestia", "Tarn", "", "Ulm"]):
        grid.cell(*divmod(at, 2)).text = text
    grid.cell(1, 0).merge(grid.cell(2, 0))
    source.add_table(1, 1).cell(0, 0).text = "A boxed remark."
    source.save(tmp_path / "a.docx")
    (document,) = read([tmp_path / "a.docx"]).documents
    assert document.text == "Vestia\nIts capital is Tarn.\nTowns\nA boxed remark."
    (table,) = document.tables
    assert (document.title, table.name, list(table.headers)) == (
        "Vestia",
        "Towns",
        ["Land", "Town"],
    )
    assert cells(table) == [["Vestia", "Tarn"], ["Vestia", "Ulm"]]


PDF_LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'1' * 64}>/U<{'2' * 64}>>>"
LOCKED_OFFICE_FILE = COMPOUND_SIGNATURE + "EncryptedPackage".encode("utf-16-le")
UNREADABLE = [
    ("scan.pdf", pdf([]), "OCR"),
    ("locked.pdf", pdf(["Tarn"], trailer=PDF_LOCK), "encrypted"),
    ("cut.pdf", pdf(["Tarn"])[:60], "cut short"),
    ("locked.docx", LOCKED_OFFICE_FILE, "encrypted"),
    ("locked.xlsx", LOCKED_OFFICE_FILE, "encrypted"),
    ("cut.docx", b"PK\x03\x04 and no more", "cut short"),
    ("cut.xlsx", b"PK\x03\x04 and no more", "cut short"),
    ("binary.txt", bytes(range(256)), "binary data"),
]


@pytest.mark.parametrize(("name", "content", "cause"), UNREADABLE, ids=[u[0] for u in UNREADABLE])
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name, content, cause):
    path = write(tmp_path / name, content)
    (error,) = read([path]).errors
    assert error.startswith(f"{path}: ") and cause in error
