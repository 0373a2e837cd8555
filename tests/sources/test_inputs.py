import bz2
import gzip
import itertools
import lzma
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas
import pyarrow
import pytest
from reading import read, write

from factloom.sources import limits
from factloom.sources.document import Document, FieldNames, Link
from factloom.sources.inputs import Inputs

LINES = "".join(f'{{"text": "Tarn has {n} wells."}}\n' for n in range(500)).encode()
PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": partial(pyarrow.compress, codec="zstd", asbytes=True),
}


def test_a_mixed_folder(tmp_path):
    contents = {
        "b/note.TXT": "Second.",
        "a.jsonl": '{"text": "First."}',
        "c": "Third.",
        "d.html": "<p>Fourth.</p>",
        "e.txt.gz": gzip.compress(b"Fifth."),
        ".secret.txt": "No.",
        "empty.txt": "",
        "old.idx/factloom.json": "{}",
        "photo.png": b"\x89PNG",
        "style.css": "p {}",
    }
    for name, content in contents.items():
        write(tmp_path / name, content)
    (tmp_path / "loop").symlink_to(tmp_path)
    outcome = read([str(tmp_path)])
    assert outcome.texts == ["First.", "Second.", "Third.", "Fourth.", "Fifth."]
    assert outcome.documents[1] == Document("Second.", file=str(tmp_path / "b/note.TXT"))
    assert outcome.errors == []
    assert [skipped.reason for skipped in outcome.skipped] == [
        "hidden file",
        "no text",
        "link to a folder already read",
        "factloom index",
        "image, sound or video",
        "unknown format",
    ]


@pytest.mark.parametrize("name", ["a.css", "a.png", "a.zip"])
def test_an_unread_format_is_an_error_when_named(tmp_path, name):
    assert name in read([write(tmp_path / name, "p {}")]).errors[0]


def test_a_linked_file_is_read_by_its_own_name(tmp_path):
    (tmp_path / "a.csv").symlink_to(write(tmp_path / "blob", "id,text\n1,Tarn.\n"))
    assert read([tmp_path / "a.csv"]).texts == ["Tarn."]


def test_an_empty_folder_is_counted(tmp_path):
    assert [skipped.reason for skipped in read([tmp_path]).skipped] == ["empty folder"]


@pytest.mark.parametrize("name", ["gone.jsonl", "my notes.txt", "data/gone", "./a b", "corpus"])
def test_a_missing_path_is_never_text(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    outcome = read([name])
    assert not outcome.documents and outcome.errors[0].startswith(f"{name}: no such file")


def test_a_missing_path_comes_before_any_work(tmp_path):
    inputs = Inputs([write(tmp_path / "a.jsonl", LINES), tmp_path / "gone"], FieldNames())
    assert next(next(inputs.batches()).read()).reason == "missing file"


def test_strings_that_are_text():
    texts = [
        "Tarn is a town.",
        "Hello",
        "Rain and/or snow",
        "塔恩是一个城镇",
        "a\nb.txt",
        "x" * 5000,
    ]
    assert read(texts).texts == texts


def test_python_objects():
    made = Document("Tarn \ud800", links=[Link(0, 4, "Tarn")], fields={"year": 1987})
    outcome = read([made, {"Text": "Ulm.", "url": "u"}, 3, Document("a", links=[Link(0, 5)])])
    assert outcome.documents == [
        Document("Tarn \ufffd", links=(Link(0, 4, "Tarn"),), fields={"year": "1987"}),
        Document("Ulm.", url="u"),
    ]
    assert [error[:8] for error in outcome.errors] == ["input 3:", "input 4:"]


def test_a_generator_is_read_lazily():
    inputs = Inputs(("Tarn is a town. " * 1000 for _ in itertools.count()), FieldNames())
    assert inputs.stored_bytes is None and inputs.text_bytes is None
    assert next(inputs.batches()).text_bytes < 1.1 * limits.BATCH_BYTES


def test_a_data_frame():
    frame = pandas.DataFrame(
        {
            "text": ["notes.txt", "Ulm.", None],
            "year": [1879, None, 1],
            "day": pandas.to_datetime(["1987-03-04", None, None]),
        }
    )
    outcome = read(frame)
    assert outcome.texts == ["notes.txt", "Ulm."]
    assert [d.fields for d in outcome.documents] == [{"year": "1879", "day": "1987-03-04"}, {}]


def test_a_long_text_is_parted_between_paragraphs(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 100)
    text = "A wrapped\nsentence.\n\n" * 50
    outcome = read([write(tmp_path / "a.txt", text)])
    assert "".join(outcome.texts) == text and len(outcome.texts) > 5
    assert all(part.rstrip().endswith(".") for part in outcome.texts)
    assert len({document.position for document in outcome.documents}) == len(outcome.texts)


@pytest.mark.parametrize("suffix", PACKERS)
class TestCompression:
    def test_several_streams(self, tmp_path, suffix):
        path = write(tmp_path / f"a.jsonl.{suffix}", PACKERS[suffix](LINES) * 2)
        assert len(read([path]).documents) == 1000

    @pytest.mark.parametrize("kept", [6, 100, -3])
    def test_a_cut_file_is_named(self, tmp_path, suffix, kept):
        packed = PACKERS[suffix](LINES)
        path = write(tmp_path / f"a.jsonl.{suffix}", packed + packed[:kept])
        (error,) = read([path]).errors
        assert error.startswith(str(path)) and "cut short" in error

    def test_a_bomb_is_refused(self, tmp_path, monkeypatch, suffix):
        monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 1000)
        path = write(tmp_path / f"a.jsonl.{suffix}", PACKERS[suffix](b"\n" * 10**6))
        assert "over 200 times its size" in read([path]).errors[0]


def test_leaving_a_bz2_file_half_read_does_not_abort(tmp_path):
    path = write(tmp_path / "a.jsonl.bz2", bz2.compress(LINES * 10) * 200)
    code = (
        "import sys; from factloom.sources.inputs import FieldNames, Inputs;"
        "batches = Inputs(sys.argv[1], FieldNames()).batches(); next(batches)"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)


class QuietHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/cut.jsonl":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Length", str(2 * len(LINES)))
        self.end_headers()
        return self.wfile.write(LINES)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_reports_progress_and_is_removed(tmp_path, monkeypatch, site):
    size = write(tmp_path / "a.jsonl.gz", gzip.compress(LINES)).stat().st_size
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", os.fspath(scratch))
    url, reports = f"{site}/a.jsonl.gz?v=1", []
    with Inputs([url], FieldNames(), lambda *report: reports.append(report)) as inputs:
        documents = [document for batch in inputs.batches() for document in batch.read()]
    assert (len(documents), documents[0].file, documents[0].url) == (500, url, "")
    assert reports[-1] == (url, size, size)
    assert not any(scratch.iterdir())


def test_a_page_is_known_by_its_address_without_the_password(tmp_path, site):
    write(tmp_path / "tarn/index.html", "<p>Tarn is a town.</p>")
    (page,) = read([site.replace("//", "//ed:secret@") + "/tarn"]).documents
    assert (page.text, page.url) == ("Tarn is a town.", f"{site}/tarn")


@pytest.mark.parametrize(("name", "cause"), [("gone.txt", "404"), ("cut.jsonl", "download failed")])
def test_a_failed_download_is_named(site, name, cause):
    outcome = read([f"{site}/{name}"])
    assert not outcome.documents
    assert outcome.errors[0].startswith(f"{site}/{name}: ") and cause in outcome.errors[0]
