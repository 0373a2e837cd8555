"""Zip and tar archives, read as folders."""

import gzip
import io
import tarfile
import zipfile

import pytest
from reading import read, write
from small_inputs import found

import factloom
from factloom.sources import limits

FILES = {
    "news/b.txt": b"We saw Ulm.",
    "news/a.jsonl.gz": gzip.compress(b'{"text": "We saw Tarn."}'),
    "../../Zürich.html": b"<p>We saw Orm.</p>",
    "__MACOSX/news/._b.txt": b"We saw Junk.",
    "news/photo.png": b"\x89PNG",
    "news/more.zip": b"PK",
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, compression=""):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
            else:
                member.size = len(content)
            archive.addfile(member, io.BytesIO(content) if member.size else None)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "packed"),
    [
        ("a.zip", zipped(FILES)),
        ("a.tar", tarred(FILES)),
        ("a.tgz", tarred(FILES, "gz")),
        ("a.tar.bz2", tarred(FILES, "bz2")),
        ("a.TAR.XZ", tarred(FILES, "xz")),
        ("download", zipped(FILES)),
        ("download", tarred(FILES, "gz")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_read_as_a_folder_and_leaves_nothing(tmp_path, monkeypatch, name, packed):
    path = write(tmp_path / "input" / name, packed)
    (scratch := tmp_path / "a" / "scratch").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    for given in (path, path.parent):
        outcome = read([given])
        assert outcome.texts == ["We saw Orm.", "We saw Tarn.", "We saw Ulm."]
        assert outcome.documents[2].file == f"{path}/news/b.txt" and not outcome.errors
        reasons = {skipped.reason for skipped in outcome.skipped}
        assert reasons == {"hidden file", "archive within an archive", "image, sound or video"}
    assert list(scratch.parent.rglob("*")) == [scratch]


def test_indexing_it_again_changes_nothing_and_remove_takes_its_name(build, cli, tmp_path):
    path = write(tmp_path / "a.zip", zipped(FILES))
    index = build([path, {"text": "We saw Pell."}])
    assert "3 unchanged" in cli("index", index.path, path).stderr
    assert cli("remove", index.path, path).code == 0
    assert found(factloom.open(index.path), "saw $x") == {"Pell"}


def test_a_link_is_not_followed(tmp_path):
    outside = write(tmp_path / "outside.txt", "We saw Pell.")
    outcome = read([write(tmp_path / "a.tar", tarred({"a.txt": str(outside)}))])
    assert [skipped.reason for skipped in outcome.skipped] == ["not a regular file"]


@pytest.mark.parametrize(
    "packed",
    [
        zipped(FILES)[:-30],
        zipped(FILES, zipfile.ZIP_STORED).replace(b"Ulm", b"Elm"),
        tarred(FILES)[:515],
        tarred(FILES)[:1024],
        tarred(FILES)[:1100],
        tarred(FILES).replace(b"photo", b"phono"),
        tarred(FILES) * 2,
        tarred(FILES, "gz")[:-3],
        b"",
    ],
    ids=range(9),
)
def test_a_cut_or_damaged_archive_is_named(tmp_path, packed):
    outcome = read([path := write(tmp_path / "a.tar", packed)])
    assert not outcome.documents and outcome.errors[0].startswith(f"{path}: ")
    assert "cut short" in outcome.errors[0]


def test_an_encrypted_archive_is_named(tmp_path):
    packed = bytearray(zipped(FILES))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    assert "encrypted" in read([write(tmp_path / "a.zip", bytes(packed))]).errors[0]


@pytest.mark.parametrize("pack", [zipped, lambda files: tarred(files, "gz")])
@pytest.mark.parametrize("inner", [bytes, gzip.compress])
def test_its_files_share_the_limit_on_decompression(tmp_path, monkeypatch, pack, inner):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 10**6)
    content = inner(b"a" * 300_000)
    for count, is_refused in ((3, False), (4, True)):
        packed = pack({f"{number}.txt": content for number in range(count)})
        errors = read([write(tmp_path / "archive", packed)]).errors
        assert any("over 200 times its size" in error for error in errors) == is_refused
