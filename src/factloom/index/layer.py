"""Spans that do not overlap, and the constant-time step from a position to its span."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from factloom.arrays import Array, offsets_of


@dataclass(frozen=True)
class Layer:
    starts: Array
    ends: Array
    start_bits: Array  # one bit a position, set where a span starts
    last_before: Array  # by 64 positions: the last span that starts before them

    @classmethod
    def of(cls, starts: Array, ends: Array, positions: int) -> Self:
        is_start = np.zeros(-(-positions // 64) * 64, bool)
        is_start[starts] = True
        bits = np.packbits(is_start, bitorder="little").view("<u8")
        last_before = offsets_of(np.bitwise_count(bits))[:-1].astype(np.int32) - 1
        return cls(starts.astype(np.int32), ends.astype(np.int32), bits, last_before)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.starts)

    def last_up_to(self, positions: Array) -> Array:
        """The last span that starts at or before each position, or -1."""
        positions = positions.astype(np.int64, copy=False)
        blocks = positions >> 6
        return self._last(blocks, _up_to(self.start_bits.take(blocks), positions))

    def starting_at(self, positions: Array) -> tuple[Array, Array]:
        """Which of the positions start a span, and those spans."""
        positions = positions.astype(np.int64, copy=False)
        blocks = positions >> 6
        bits = _up_to(self.start_bits.take(blocks), positions)
        found = (bits.view(np.int64) < 0).nonzero()[0]
        return found, self._last(blocks.take(found), bits.take(found)) if len(found) else found

    def ending_at(self, positions: Array) -> tuple[Array, Array]:
        """Which of the positions come right after a span, and those spans."""
        spans, overhangs = self.last_opened(positions)
        found = (overhangs == 0).nonzero()[0]
        return found, spans.take(found)

    def last_opened(self, positions: Array) -> tuple[Array, Array]:
        """The last span that starts before each position, and how far beyond that it ends."""
        spans = self.last_up_to(positions - 1)
        return spans, self.ends.take(spans) - positions if len(self) else spans

    def _last(self, blocks: Array, bits: Array) -> Array:
        spans = self.last_before.take(blocks)
        spans += np.bitwise_count(bits)
        return spans.astype(np.int64)


def starting_any(layers: Sequence[Layer], positions: Array) -> Array:
    """Which of the positions start a span in any of the layers."""
    positions = positions.astype(np.int64, copy=False)
    blocks = positions >> 6
    bits = layers[0].start_bits.take(blocks)
    for layer in layers[1:]:
        bits |= layer.start_bits.take(blocks)
    return (_up_to(bits, positions).view(np.int64) < 0).nonzero()[0]


def _up_to(bits: Array, positions: Array) -> Array:
    """Shifts each block in place until its position's bit is the highest, dropping later ones."""
    shifts = ~positions
    shifts &= 63
    bits <<= shifts.view(np.uint64)
    return bits
