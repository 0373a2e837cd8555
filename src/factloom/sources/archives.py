"""Unpacking a zip or tar archive, whose files are then read as a folder's are."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Self

from factloom.errors import InputError
from factloom.sources import limits
from factloom.sources.decoding import without_surrogates
from factloom.sources.document import Skipped
from factloom.sources.failures import bad_file, encrypted
from factloom.sources.files import InputFile, identify, is_hidden
from factloom.sources.formats import Format, is_tar
from factloom.sources.streams import HEAD_BYTES, OpenFile, StoredFile, open_stored, seekable

_Member = tuple[str, IO[bytes] | None]  # its name and, if it is a regular file, its bytes
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError)
_ENCRYPTED = 1  # a flag of a zip member
_LINK_MODE = 0o12  # in the top bits of a zip member's attributes


def files_in(archive: StoredFile, new_path: Callable[[], Path]) -> list[InputFile | Skipped]:
    """In order of name. They are written to `new_path()`, so no member's name is ever a path."""
    try:
        stored, skipped = _unpack(archive, new_path)
    except InputError as error:
        return [bad_file(archive.name, error)]
    if not stored and not skipped:
        return [Skipped("empty archive", archive.name)]
    # Members that are compressed again share the archive's limit.
    allowance = limits.most_unpacked(archive.size) / max(1, sum(file.size for file in stored))
    stored.sort(key=lambda file: file.name.split("/"))
    files = (_identify(file._replace(most_unpacked=allowance * file.size)) for file in stored)
    return [*skipped, *files]


def _identify(file: StoredFile) -> InputFile | Skipped:
    try:
        found = identify(file, file.name, is_named=False)
    except InputError as error:
        return bad_file(file.name, error)
    is_nested = isinstance(found, InputFile) and found.format is Format.ARCHIVE
    return Skipped("archive within an archive", file.name) if is_nested else found


def _unpack(
    archive: StoredFile, new_path: Callable[[], Path]
) -> tuple[list[StoredFile], list[Skipped]]:
    stored, skipped, total = [], [], 0
    with open_stored(archive) as opened:
        is_zip = opened.head.startswith(b"PK") and not is_tar(opened.head)
        try:
            for member, content in (_zip_members if is_zip else _tar_members)(opened):
                parts = [part for part in member.split("/") if part not in ("", ".", "..")]
                name = without_surrogates("/".join([archive.name, *parts]))
                if content is None:
                    skipped.append(Skipped("not a regular file", name))
                elif any(map(is_hidden, parts)):
                    skipped.append(Skipped("hidden file", name))
                else:
                    path = new_path()
                    size = _save(content, path, archive, total)
                    stored.append(StoredFile(str(path), name, size))
                    total += size
        except NotImplementedError as error:
            raise InputError(
                f"{archive.name}: it is packed in a way that cannot be read ({error}). "
                "Unpack it and give the folder."
            ) from error
        except _DAMAGE as error:
            raise InputError(
                f"{archive.name}: it is cut short, damaged or no zip or tar archive ({error}). "
                "Download or copy the file again."
            ) from error
    return stored, skipped


def _save(content: IO[bytes], path: Path, archive: StoredFile, already: int) -> int:
    size = 0
    with content, path.open("wb", buffering=0) as file:
        while block := content.read(HEAD_BYTES):
            size += len(block)
            limits.check_expansion(already + size, archive.size, archive.name)
            try:
                while block:
                    block = block[file.write(block) :]
            except OSError as error:
                raise InputError(
                    f"{archive.name}: it cannot be unpacked to {path.parent} ({error.strerror}). "
                    "Set TMPDIR to a folder with more room."
                ) from error
    return size


def _zip_members(file: OpenFile) -> Iterator[_Member]:
    with zipfile.ZipFile(seekable(file)) as archive:
        for member in archive.infolist():
            if member.flag_bits & _ENCRYPTED:
                raise encrypted(file.stored.name)
            if not member.filename.endswith(("/", "\\")):
                is_link = member.external_attr >> 28 == _LINK_MODE
                yield member.filename.replace("\\", "/"), None if is_link else archive.open(member)


class _StrictHeader(tarfile.TarInfo):
    """The library takes a cut or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None


def _tar_members(file: OpenFile) -> Iterator[_Member]:
    with tarfile.open(fileobj=file.stream, mode="r|", tarinfo=_StrictHeader) as archive:
        for member in archive:
            if not member.isdir():
                yield member.name, archive.extractfile(member) if member.isfile() else None
        # Reading on checks a compressed stream's checksum, and finds a second archive.
        while block := archive.fileobj.read(HEAD_BYTES):
            if block.strip(b"\0"):
                raise tarfile.ReadError("there is more after its end")
