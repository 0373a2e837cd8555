"""Bytes into text."""

import io
import re
from typing import IO

from factloom.errors import InputError

_SURROGATE = re.compile("[\ud800-\udfff]")


def encoding_of(sample: bytes) -> str | None:
    """The name of the sample's encoding, or None if it is not text."""
    if _is_utf8_json(sample):  # loading the detector takes longer than indexing a megabyte
        return "utf-8"
    import chardet

    # A sample of plain ASCII must read as UTF-8, since the rest of its file may not be plain.
    name = chardet.detect(sample, max_bytes=len(sample) or 1, compat_names=False)["encoding"]
    return "utf-8" if name == "ascii" else name


def _is_utf8_json(sample: bytes) -> bool:
    if not sample.startswith(b'{"') or b"\0" in sample or b"\x1b" in sample:
        return False
    try:
        sample.decode()
    except UnicodeDecodeError:
        return False
    return True


def sample_text(sample: bytes) -> str:
    """The start of a file, for a look at its layout. It is empty if the file is not text."""
    encoding = encoding_of(sample)
    return sample.decode(encoding, "replace") if encoding else ""


def decode(data: bytes, file: str) -> str:
    """A whole file's text, with every kind of line end as a line feed."""
    return text_stream(io.BytesIO(data), data, file).read()


def text_stream(stream: IO[bytes], sample: bytes, file: str) -> IO[str]:
    encoding = encoding_of(sample)
    if encoding is None:
        raise InputError(f"{file}: it holds binary data, not text. Check its name and format.")
    return io.TextIOWrapper(stream, encoding)


def without_surrogates(text: str) -> str:
    """Half a surrogate pair cannot be stored. Its stand-in keeps every offset as it was."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
