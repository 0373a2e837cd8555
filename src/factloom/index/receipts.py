"""Lets an interrupted build resume. A receipt says which finished file holds some documents.

It is named by a hash of those documents, so one for input that has since changed is never found.
No manifest names a receipt, and readers never see one.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_128

from factloom.arrays import Array
from factloom.errors import IndexFileError
from factloom.index.arrayfile import StoredFile, verify
from factloom.index.manifest import FORMAT_VERSION, is_own_file


def receipt_path(folder: Path, columns: Sequence[Array]) -> Path:
    digest = xxh3_128(b"".join(column.tobytes() for column in columns), FORMAT_VERSION)
    return folder / f"{digest.hexdigest()}.receipt"


def write_receipt(path: Path, segment: StoredFile) -> None:
    path.write_text(json.dumps(segment))


def finished_segment(receipt: Path) -> StoredFile | None:
    """The receipt's segment, if it is there and intact."""
    with suppress(OSError, IndexFileError):
        if segment := _named_in(receipt):
            verify(receipt.parent, segment)
            return segment
    return None


def resumable_files(folder: Path) -> set[str]:
    receipts = (path for path in folder.glob("*.receipt") if is_own_file(path.name))
    return {n for path in receipts if (own := _named_in(path)) for n in (path.name, own.name)}


def _named_in(receipt: Path) -> StoredFile | None:
    try:
        segment = StoredFile(*json.loads(receipt.read_bytes()))
        return segment if is_own_file(segment.name) else None
    except OSError, ValueError, TypeError:  # absent, or cut short by the interruption
        return None
