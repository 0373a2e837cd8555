"""Spans that do not overlap, and the constant-time step from a position to its span."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from factloom.arrays import NONE, Array
from factloom.kernels import Record, bit_count, kernel, kernel_helper, read


@dataclass(frozen=True)
class Layer(Record):
    """A table of marks has a word for each 32 positions, with a bit for each in its low half.

    Its high half is the number of the last span that is marked before them.
    """

    starts: Array
    ends: Array
    start_marks: Array
    end_marks: Array  # right after each span; empty where nothing looks for them

    @classmethod
    def of(cls, starts: Array, ends: Array, positions: int, marks_ends: bool = True) -> Self:
        starts, ends = starts.astype(np.int32), ends.astype(np.int32)
        end_marks = _marks(ends, positions) if marks_ends else NONE
        return cls(starts, ends, _marks(starts, positions), end_marks)

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.starts)

    def last_up_to(self, positions: Array) -> Array:
        """The last span that starts at or before each position, or -1."""
        spans = np.array(positions, np.int64)
        _to_last_spans.sized(32 * len(self.start_marks))(self, spans.reshape(-1))
        return spans

    def starting_at(self, positions: Array) -> tuple[Array, Array]:
        """Which of the positions start a span, and those spans."""
        spans = self.last_up_to(positions)
        found = (self.starts[spans] == positions if len(self) else spans >= 0).nonzero()[0]
        return found, spans[found]

    def end_from(self, start: int) -> int:
        """Where the span that starts here ends, or 0 if there is none."""
        marks = self.start_marks
        return read(self.ends, last_marked(marks, start)) if is_marked(marks, start) else 0


def _marks(marked: Array, positions: int) -> Array:
    marks = np.zeros(positions // 32 + 2, np.int64)
    _mark.sized(positions)(marked, marks)
    return marks


@kernel
def _mark(marked: Array, marks: Array) -> None:
    for position in marked:
        marks[position >> 5] = read(marks, position >> 5) | 1 << (int(position) & 31)
    last = -1
    for block in range(len(marks)):
        marks[block], last = marks[block] | last << 32, last + bit_count(marks[block])


@kernel_helper
def is_marked(marks: Array, position: int) -> int:
    return read(marks, position >> 5) >> (position & 31) & 1


@kernel_helper
def last_marked(marks: Array, position: int) -> int:
    """The last span that is marked at or before a position, or -1."""
    block = read(marks, position >> 5)
    return (block >> 32) + bit_count(block & ((2 << (position & 31)) - 1))


@kernel_helper
def is_within(layer: Layer, position: int) -> bool:
    return last_marked(layer.start_marks, position) > last_marked(layer.end_marks, position)


@kernel
def _to_last_spans(layer: Layer, positions: Array) -> None:
    for place in range(len(positions)):
        positions[place] = last_marked(layer.start_marks, int(positions[place]))
