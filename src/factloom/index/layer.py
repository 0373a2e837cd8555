"""Spans that do not overlap, and the constant-time step from a position to its span."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from factloom.arrays import Array, offsets_of
from factloom.kernels import Record, bit_count, checked_kernel, kernel_helper


@dataclass(frozen=True)
class Layer(Record):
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
        return cls(starts.astype(np.int32), ends.astype(np.int32), bits.view("<i8"), last_before)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> Self:
        a, b, c, d = (arrays[f"{name}.{field.name}"] for field in fields(cls))
        return cls(a, b, c.view("<i8"), d)

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.starts)

    def last_up_to(self, positions: Array) -> Array:
        """The last span that starts at or before each position, or -1."""
        spans = np.array(positions, np.int64)
        _to_last_spans.sized(64 * len(self.start_bits))(self, spans.reshape(-1))
        return spans

    def starting_at(self, positions: Array) -> tuple[Array, Array]:
        """Which of the positions start a span, and those spans."""
        spans = self.last_up_to(positions)
        found = (self.starts[spans] == positions if len(self) else spans >= 0).nonzero()[0]
        return found, spans[found]


@kernel_helper
def starts_span(start_bits: Array, position: int) -> int:
    return int(start_bits[position >> 6]) >> (position & 63) & 1


@kernel_helper
def last_span(layer: Layer, position: int) -> int:
    """The last span that starts at or before a position, or -1."""
    bits = int(layer.start_bits[position >> 6]) & ((2 << (position & 63)) - 1)
    return int(layer.last_before[position >> 6]) + bit_count(bits)


@checked_kernel
def _to_last_spans(layer: Layer, positions: Array) -> None:
    for place in range(len(positions)):
        positions[place] = last_span(layer, int(positions[place]))
