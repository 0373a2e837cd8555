import json
import pickle
import re

import pytest
from reading import read, write

from factloom.sources import limits, streams
from factloom.sources.document import Document, FieldNames, Link
from factloom.sources.inputs import Inputs

RECORDS = [{"title": f"T{n}", "text": f"Zürich has {n} bridges."} for n in range(1, 31)]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
SAVED_AS = {
    "clean": LINES,
    "no last line end": LINES.rstrip(),
    "windows": LINES.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": LINES.replace("\n", "\r"),
    "byte order mark": LINES.encode("utf-8-sig"),
    "utf-16": LINES.encode("utf-16"),
    "upper case fields": LINES.replace('"text"', '"TEXT"'),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
}


def read_record(tmp_path, record, **fields):
    return read([write(tmp_path / "a.jsonl", json.dumps(record))], **fields)


@pytest.mark.parametrize("name", ["a.jsonl", "A.JSON", "part_00"])
@pytest.mark.parametrize("batch_bytes", [7, 200, 10**6])
@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_records_read_alike_however_saved(tmp_path, monkeypatch, content, batch_bytes, name):
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
    path = write(tmp_path / name, content)
    expected = [Document(**r, file=str(path), position=n) for n, r in enumerate(RECORDS, 1)]
    assert read([path]) == (expected, [])


def test_a_plain_file_travels_as_byte_ranges(tmp_path):
    path = write(tmp_path / "a.jsonl", LINES * 200)
    (batch,) = Inputs([path], FieldNames()).batches()
    assert len(pickle.dumps(batch)) < 1000


def test_a_character_cut_by_the_sample_is_still_utf8(tmp_path):
    text = "a" * (streams.HEAD_BYTES - len('{"text": "') - 1) + "é"
    assert read([write(tmp_path / "a.jsonl", f'{{"text": "{text}"}}')]).texts == [text]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("17", "not a record"),
        ('{"body": "x", "n": 1}', "the fields are 'body', 'n'. Name the one .* --text-field"),
        ('{"text": {"en": "x"}}', "which is not text"),
        ('{"text": "abc", "entities": [[1, 9, "X"]]}', "no span of the text's 3 characters"),
        ('{"text": "abc", "entities": [{"start": "a"}]}', "no whole-number start"),
        ("[" * 1_000_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_the_rest_is_read(tmp_path, monkeypatch, line, message):
    monkeypatch.setattr(limits, "BATCH_BYTES", 100)
    path = write(tmp_path / "a.jsonl", f"{LINES}\n{line}\n{LINES}")
    outcome = read([path])
    (error,) = outcome.errors
    assert error.startswith(f"{path}, line 32: ") and re.search(message, error)
    assert len(outcome.documents) == 60


def test_a_cut_array_is_named(tmp_path):
    outcome = read([write(tmp_path / "a.json", json.dumps(RECORDS, indent=1)[:-20])])
    assert "a.json, line 118: " in outcome.errors[0]
    assert len(outcome.documents) == 29


def test_fields_and_spans(tmp_path):
    record = {
        "Body": "Tarn is in Vestia.",
        "ID": 7,
        "year": 1987.0,
        "draft": False,
        "editor": None,
        "score": float("nan"),
        "tags": ["a"],
        "entities": [{"start": 11, "end": 17, "type": "LAND", "target": "V"}, [0, 4, "TOWN"]],
    }
    (document,) = read_record(tmp_path, record, text="body").documents
    assert (document.id, document.fields) == ("7", {"year": "1987", "draft": "false"})
    assert list(document.links) == [Link(0, 4, "", "TOWN"), Link(11, 17, "V", "LAND")]


def test_lone_surrogates_keep_their_place(tmp_path):
    (document,) = read_record(tmp_path, {"text": "a\ud800b", "by": "\udc00"}).documents
    assert (document.text, document.fields) == ("a\ufffdb", {"by": "\ufffd"})


def test_an_empty_text_is_counted_but_no_error(tmp_path):
    (skipped,) = read_record(tmp_path, {"text": None}).skipped
    assert (skipped.reason, skipped.error) == ("no text", "")


def test_an_oversized_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 10)
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 100)
    assert "line 1: one document is over" in read_record(tmp_path, {"text": "a" * 200}).errors[0]
