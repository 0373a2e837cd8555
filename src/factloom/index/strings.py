"""Text held in arrays: short strings as they are, and long text in compressed blocks."""

from collections.abc import Mapping, Sequence
from compression import zstd
from functools import cached_property, lru_cache
from itertools import repeat

import numpy as np

from factloom.arrays import Array, Ragged, offsets_of
from factloom.index.damage import naming_damage
from factloom.text.characters import text_of

_BLOCK = 4096  # code points; small enough to unpack for one document's record
_SAMPLES, _SAMPLE = 128, 256  # stretches of a text, and their bytes, that all its blocks may cite


def ragged_arrays(name: str, offsets: Array, values: Array) -> dict[str, Array]:
    return {f"{name}.offsets": offsets.astype(np.int32), f"{name}.values": values}


def stored_ragged(arrays: Mapping[str, Array], name: str) -> Ragged:
    return Ragged(arrays[f"{name}.offsets"], arrays[f"{name}.values"])


def byte_arrays(name: str, pieces: Sequence[bytes]) -> dict[str, Array]:
    offsets = offsets_of(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    return ragged_arrays(name, offsets, np.frombuffer(b"".join(pieces), np.uint8))


class Strings:
    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.bytes = stored_ragged(arrays, name)
        self._offsets, self._data = self.bytes.offsets.data, self.bytes.values.data

    @staticmethod
    def arrays(name: str, strings: Sequence[str]) -> dict[str, Array]:
        return byte_arrays(name, [*map(str.encode, strings, repeat("utf-8"), repeat("replace"))])

    def __len__(self) -> int:
        return len(self.bytes)

    def __getitem__(self, index: int) -> str:
        return str(self._data[self._offsets[index] : self._offsets[index + 1]], "utf-8")


class LongText:
    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._blocks, self._samples = stored_ragged(arrays, name), arrays[f"{name}.samples"]
        self._block = lru_cache(maxsize=1024)(self._unpack)

    @staticmethod
    def arrays(name: str, characters: Array) -> dict[str, Array]:
        starts = range(0, len(characters), _BLOCK)
        blocks = [text_of(characters[at : at + _BLOCK]).encode() for at in starts]
        chosen = blocks[:: max(len(blocks) // _SAMPLES, 8)]
        samples = np.frombuffer(b"".join(block[:_SAMPLE] for block in chosen).ljust(8), np.uint8)
        packer = zstd.ZstdCompressor(level=1, zstd_dict=_dictionary(samples).as_digested_dict)
        packed = [packer.compress(block, packer.FLUSH_FRAME) for block in blocks]
        return byte_arrays(name, packed) | {f"{name}.samples": samples}

    @naming_damage
    def read(self, start: int, end: int) -> str:
        first = start // _BLOCK
        blocks = "".join(map(self._block, range(first, (end - 1) // _BLOCK + 1)))
        return blocks[start - first * _BLOCK : end - first * _BLOCK]

    def _unpack(self, block: int) -> str:
        unpacker = zstd.ZstdDecompressor(self._dictionary)
        packed = unpacker.decompress(self._blocks[block].data, 4 * _BLOCK + 1)
        if not unpacker.eof:
            raise ValueError("A block of text is cut, or longer than any that is written.")
        return packed.decode()

    @cached_property
    def _dictionary(self) -> zstd.ZstdDict:
        return _dictionary(self._samples)


def _dictionary(samples: Array) -> zstd.ZstdDict:
    return zstd.ZstdDict(samples.tobytes(), is_raw=True)
