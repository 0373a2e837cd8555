"""How much is read at once, and how much is too much."""

import math

from factloom.errors import InputError

BATCH_BYTES = 2_000_000
MAX_DOCUMENT_BYTES = 64_000_000
# Prose packs about 4 to 1, and the page histories of a wiki about 30 to 1.
MAX_EXPANSION = 200


def check_document_size(size: int, where: str) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise InputError(
            f"{where}: one document is over the limit of {MAX_DOCUMENT_BYTES // 10**6} MB. "
            "Split it into smaller documents."
        )


def most_unpacked(packed: int) -> int:
    """Whatever fits in one document may expand at any ratio."""
    return max(MAX_DOCUMENT_BYTES, MAX_EXPANSION * packed)


def check_expansion(unpacked: int, packed: int, where: str, share: float = math.inf) -> None:
    """Stop a decompression bomb. `share` is a file's part of its archive's limit."""
    if unpacked > min(most_unpacked(packed), share):
        raise InputError(
            f"{where}: it unpacks to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it yourself and give the result."
        )
