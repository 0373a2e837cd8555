"""Text held in arrays: short strings as they are, and long text in compressed blocks."""

import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from factloom.arrays import Array, Ragged, offsets_of
from factloom.index.damage import naming_damage
from factloom.text.characters import text_of

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BLOCK = 16_384  # code points; small enough to unpack for one sentence of evidence


def ragged_arrays(name: str, offsets: Array, values: Array) -> dict[str, Array]:
    return {f"{name}.offsets": offsets.astype(np.int32), f"{name}.values": values}


def stored_ragged(arrays: Mapping[str, Array], name: str) -> Ragged:
    return Ragged(arrays[f"{name}.offsets"], arrays[f"{name}.values"])


def _byte_arrays(name: str, pieces: Sequence[bytes]) -> dict[str, Array]:
    offsets = offsets_of(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    return ragged_arrays(name, offsets, np.frombuffer(b"".join(pieces), np.uint8))


class Strings:
    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.bytes = stored_ragged(arrays, name)
        self._offsets, self._data = self.bytes.offsets.data, self.bytes.values.data

    @staticmethod
    def arrays(name: str, strings: Sequence[str]) -> dict[str, Array]:
        return _byte_arrays(name, [*map(str.encode, strings, repeat("utf-8"), repeat("replace"))])

    def __len__(self) -> int:
        return len(self.bytes)

    def __getitem__(self, index: int) -> str:
        return str(self._data[self._offsets[index] : self._offsets[index + 1]], "utf-8")


class LongText:
    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._blocks = stored_ragged(arrays, name)
        self._block = lru_cache(maxsize=256)(self._unpack)

    @staticmethod
    def arrays(name: str, characters: Array) -> dict[str, Array]:
        packer, starts = zstd.ZstdCompressor(level=1), range(0, len(characters), _BLOCK)
        blocks = (text_of(characters[at : at + _BLOCK]).encode() for at in starts)
        return _byte_arrays(name, [packer.compress(block, packer.FLUSH_FRAME) for block in blocks])

    @naming_damage
    def read(self, start: int, end: int) -> str:
        first = start // _BLOCK
        blocks = "".join(map(self._block, range(first, (end - 1) // _BLOCK + 1)))
        return blocks[start - first * _BLOCK : end - first * _BLOCK]

    def _unpack(self, block: int) -> str:
        return zstd.decompress(self._blocks[block].data).decode()
