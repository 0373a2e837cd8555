"""Checks on the container that Word documents and workbooks share."""

import zipfile
from typing import IO

from factloom.sources.failures import encrypted
from factloom.sources.limits import check_expansion

ZIP_SIGNATURE = b"PK\x03\x04"
COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0"  # of Office's older formats, and of encrypted files
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def check_package(stream: IO[bytes], file: str) -> None:
    """Refuse an encrypted file or a decompression bomb, and leave the stream at its start."""
    if stream.read(4) == COMPOUND_SIGNATURE and _ENCRYPTED_STREAM in stream.read():
        raise encrypted(file)
    try:
        members = zipfile.ZipFile(stream).infolist()
    except zipfile.BadZipFile:
        members = []  # not a zip, which its own reader will accept or explain
    packed = sum(member.compress_size for member in members)
    check_expansion(sum(member.file_size for member in members), packed, file)
    stream.seek(0)
