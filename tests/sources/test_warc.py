import gzip
import pickle
from io import BytesIO

import pytest

from factloom.errors import InputError
from factloom.sources import warc
from factloom.sources.document import Document, Skipped

URL = "https://news.example/ferry"
TEXT = "Паром идёт в Тарн."
PAGE = f"<title>Ferry</title><p>{TEXT}</p>".encode()


def record(kind: str, block: bytes, content_type: str = "application/http") -> bytes:
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{URL}>\r\n"
        f"WARC-Date: 2020-01-02T03:04:05Z\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(body: bytes, *headers: str, status: int = 200, kind: str = "text/html") -> bytes:
    head = "\r\n".join([f"HTTP/1.1 {status} X", f"Content-Type: {kind}", *headers, "", ""])
    return record("response", head.encode() + body)


def read(archive: bytes) -> list[Document | Skipped]:
    batches = warc.read_warc(BytesIO(archive), "crawl.warc")
    return [found for parse, _ in batches for found in pickle.loads(pickle.dumps(parse))()]


@pytest.mark.parametrize(
    "stored",
    [
        response(PAGE),
        response(gzip.compress(PAGE), "Content-Encoding: gzip"),
        response(b"%x\r\n%b\r\n0\r\n\r\n" % (len(PAGE), PAGE), "Transfer-Encoding: chunked"),
        response(PAGE, "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        response(PAGE.decode().encode("koi8-r"), kind="text/html; charset=koi8-r"),
        record("resource", PAGE, "text/html"),
    ],
    ids=["plain", "packed", "chunked", "stored decoded", "charset", "resource"],
)
def test_a_page(stored):
    [page] = read(record("request", b"GET / HTTP/1.1\r\n\r\n") + stored)
    assert (page.text, page.title, page.url, page.position) == (TEXT, "Ferry", URL, 2)
    assert (page.file, page.fields) == ("crawl.warc", {"date": "2020-01-02T03:04:05Z"})


def test_extracted_text():
    [page] = read(record("conversion", b"Past[edit]\nIt sank.[1] Twice.", "text/plain"))
    assert (page.text, page.url, page.lines_are_blocks) == ("Past\nIt sank. Twice.", URL, True)


def test_the_menus_around_extracted_text_are_left_out_and_counted():
    menu, prose = [f"Item {n}" for n in range(9)], "The ferry sails twice a day."
    content = ["Ferry", prose, *menu, prose]
    lines = [content[0], *menu, *content[1:], *menu]
    note, page = read(record("conversion", "\n".join(lines).encode(), "text/plain"))
    assert page.text.splitlines() == content and "menus" in note.reason
    [page] = read(record("conversion", "\n".join(menu).encode(), "text/plain"))
    assert page.text.splitlines() == menu


def test_what_is_no_page_is_skipped_with_a_reason(monkeypatch):
    monkeypatch.setattr(warc, "MAX_PAGE_BYTES", 1000)
    monkeypatch.setattr(warc, "BATCH_BYTES", 100)
    records = [
        (response(PAGE, status=404), "HTTP status 404"),
        (response(b"GIF89a", kind="image/gif"), "not a web page"),
        (response(b""), "empty page"),
        (record("revisit", b""), "revisit of a page"),
        (response(b"a" * 2000), "oversized response"),
        (response(gzip.compress(b"a" * 2000), "Content-Encoding: gzip"), "oversized response"),
        (response(b"\x1f\x8b" + bytes(40), "Content-Encoding: gzip"), "undecodable response"),
    ]
    found = read(b"".join(stored for stored, _ in records))
    assert [skipped.reason for skipped in found] == [reason for _, reason in records]


def test_a_file_cut_inside_any_record_is_refused():
    stored = response(PAGE)
    for length in range(1, len(stored.rstrip())):
        with pytest.raises(InputError, match=r"crawl\.warc is cut short"):
            read(stored + stored[:length])


@pytest.mark.parametrize("damage", [b"Hello\r\n\r\n", b"WARC/1.0\r\nContent-Length: -1\r\n\r\n"])
def test_a_damaged_file_is_refused(damage):
    with pytest.raises(InputError, match=r"crawl\.warc"):
        read(response(PAGE) + damage)
