"""Finding the files behind a path, and the format of each."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from factloom.errors import InputError
from factloom.sources.decoding import without_surrogates
from factloom.sources.document import Skipped
from factloom.sources.failures import bad_file, naming_file
from factloom.sources.formats import Format, format_by_content, format_by_name, suffix_of
from factloom.sources.streams import COMPRESSED_SUFFIXES, StoredFile, open_stored

_INDEX_MARKER = "factloom.json"
_LONGEST_PATH = 1024
_USUAL_COMPRESSION = 4
_TEXT_SHARE = {
    Format.HTML: 0.25,
    Format.PDF: 0.2,
    Format.WARC: 0.2,
    Format.MEDIAWIKI: 0.5,
    Format.PARQUET: 2.0,
    Format.WORKBOOK: 3.0,
}
_REMEDY_IF_NOT_READ = {
    Format.MEDIA: "an image, sound or video holds no text to read. Give a transcript of it.",
    Format.OTHER_ARCHIVE: "only zip and tar archives are opened. Unpack it and give the folder.",
    Format.UNKNOWN: "its format is not one that can be read. Convert it to one of: "
    + ", ".join(kind.value for kind in list(Format)[: list(Format).index(Format.MEDIA)])
    + ". If it is plain text, name it .txt.",
}


class InputFile(NamedTuple):
    stored: StoredFile
    format: Format
    text_bytes: int  # a rough guess


def is_url(text: str) -> bool:
    return re.fullmatch(r"https?://\S+", text, re.IGNORECASE) is not None


def is_path(text: str, is_alone: bool = False) -> bool:
    """Whether a string names a file, even a missing one, rather than being a document's text."""
    if not text.strip() or len(text) > _LONGEST_PATH or "\n" in text:
        return False
    if os.path.lexists(text) or format_by_name(text):
        return True
    if text.isascii() and " " not in text and not text.endswith((".", "!", "?")):
        # Nobody indexes a single word, but one may turn up among many texts.
        return is_alone or bool(suffix_of(text)) or "/" in text or "\\" in text
    return re.match(r"(?:(?:~|\.{0,2})/|[A-Za-z]:\\)\S.*[^.!?]$", text) is not None


def is_hidden(name: str) -> bool:
    """Office leaves a `~$` lock file beside each open document."""
    return name.startswith((".", "~$"))


def files_at(given: str | os.PathLike[str]) -> Iterator[InputFile | Skipped]:
    """The file itself, or everything under a folder in order of name."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises on an unknown `~name`)
    if not os.path.lexists(path):
        name = without_surrogates(os.fspath(given))
        yield Skipped("missing file", name, f"{name}: no such file or folder. Check the path.")
    else:
        # A linked file keeps its own name: download caches link to blobs with no extension.
        is_folder = os.path.isdir(path)  # noqa: PTH112 (pathlib's raises if access is denied)
        path = path.resolve() if is_folder else path.parent.resolve() / path.name
        yield from _visit(path, set(), is_named=True)


def identify(
    file: StoredFile, name: str, *, is_named: bool, media_type: str = ""
) -> InputFile | Skipped:
    """A file that cannot be read is an error only if the user named it outright."""
    kind = format_by_name(name, media_type)
    if kind is None:
        with open_stored(file) as opened:
            if not opened.head:
                return Skipped("no text", file.name)
            kind = format_by_content(opened, name)
    if kind in _REMEDY_IF_NOT_READ:
        error = f"{file.name}: {_REMEDY_IF_NOT_READ[kind]}" if is_named else ""
        return Skipped(kind.value, file.name, error)
    expansion = _USUAL_COMPRESSION if name.lower().endswith(COMPRESSED_SUFFIXES) else 1
    return InputFile(file, kind, round(file.size * expansion * _TEXT_SHARE.get(kind, 1)))


def _visit(path: Path, seen: set[Path], *, is_named: bool) -> Iterator[InputFile | Skipped]:
    name = without_surrogates(str(path))
    try:
        with naming_file(name):
            if path.is_file():
                stored = StoredFile(str(path), name, path.stat().st_size)
                yield identify(stored, path.name, is_named=is_named)
            elif not path.is_dir():
                error = f"{name}: it is not a regular file. Save its contents to a file first."
                yield Skipped("not a regular file", name, error if is_named else "")
            elif (path / _INDEX_MARKER).exists():
                error = f"{name}: it is an index, not input. Give the files that it was built from."
                yield Skipped("factloom index", name, error if is_named else "")
            elif path.resolve() in seen:
                yield Skipped("link to a folder already read", name)
            else:
                seen.add(path.resolve())
                yield from _visit_children(path, seen)
    except InputError as failure:
        yield bad_file(name, failure)


def _visit_children(folder: Path, seen: set[Path]) -> Iterator[InputFile | Skipped]:
    children = sorted(folder.iterdir())
    if not children:
        yield Skipped("empty folder", without_surrogates(str(folder)))
    for child in children:
        if is_hidden(child.name):
            yield Skipped("hidden file", without_surrogates(str(child)))
        else:
            yield from _visit(child, seen, is_named=False)
