"""The text layer of a PDF, page by page."""

import re
from contextlib import closing
from itertools import accumulate
from typing import IO

import pypdfium2

from factloom.errors import InputError
from factloom.sources.document import Document
from factloom.sources.failures import encrypted
from factloom.sources.limits import check_document_size

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# PDFium leaves one of these marks where a line ended in a hyphen.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](.?)", re.DOTALL)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_pdf(stream: IO[bytes], file: str) -> Document:
    pages: list[str] = []
    size = 0
    try:
        with pypdfium2.PdfDocument(stream) as pdf:
            for page in pdf:
                with closing(page):
                    pages.append(_tidy(page.get_textpage().get_text_range()))
                size += len(pages[-1])
                check_document_size(size, file)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise encrypted(file) from error
        raise InputError(
            f"{file}: it is cut short, damaged or not a PDF. Download or copy the file again."
        ) from error
    if not any(pages):
        raise InputError(
            f"{file}: it has no text layer, so it is probably a scan. Run OCR on it first."
        )
    starts = [0, *accumulate(map(len, pages[:-1]))]
    return Document("".join(pages), page_starts=starts)


def _tidy(page: str) -> str:
    """A page ends in a single line break, since its last sentence may run on to the next."""
    text = _LINE_END_HYPHEN.sub(_rejoin, page.replace("\r\n", "\n")).translate(_LIGATURES).strip()
    return text and text + "\n"


def _rejoin(hyphen: re.Match[str]) -> str:
    """A typesetter breaks `cap-ital`, but the hyphen of `Austria-Hungary` is the author's."""
    following = hyphen[1]
    return following if following.islower() else f"-{following}"
