"""Loops over arrays, written once: compiled by Numba for large input, interpreted for small.

Compiling takes seconds, if only once for each installation, and small input should not wait for it.
A kernel must therefore mean the same in both modes: it widens with `int()` before arithmetic,
and masks what may overflow.

A kernel takes arrays, integers, a `Record` or `Records`, and returns an integer or nothing. It
allocates nothing, and fills arrays that it is given. Compiled code checks only the indexes that are
given to `read`.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from time import thread_time
from typing import Any

import numpy as np

from factloom.arrays import Array

WORTH_COMPILING = 150_000  # characters of text, or positions of an index
_PATIENCE = 0.25  # seconds that a process may spend interpreting one kernel
NOT_FOR_KERNELS = {"for kernels": False}  # the metadata of such a field of a record
always_compiled = ContextVar("always_compiled", default=False)
_layout = attrgetter("dtype", "ndim", "flags.c_contiguous")
_loops: list[Callable[..., Any]] = []
helpers: set[Callable[..., Any]] = set()


class kernel[**P, R]:
    """Decorates a loop. `loop.sized(size)` is the form that suits a text or index so large."""

    def __init__(self, loop: Callable[P, R]) -> None:
        self._loop, self._seconds = loop, 0.0
        _loops.append(loop)
        self._entries: dict[Hashable, Callable[[int, int, int], int]] = {}

    def sized(self, size: int) -> Callable[P, R]:
        is_worth = self._entries or size >= WORTH_COMPILING or self._seconds > _PATIENCE
        return self._compiled if is_worth or always_compiled.get() else self._interpreted

    def _interpreted(self, *arguments: Any, **_: Any) -> Any:
        started = thread_time()
        result = self._loop(*arguments)  # type: ignore[call-arg]
        self._seconds += thread_time() - started
        return result

    def _compiled(self, *arguments: Any, **_: Any) -> Any:
        shapes, words = _described(arguments, [0, 0])
        if (entry := self._entries.get(shapes)) is None:
            from factloom.kernels.loading import entry_point

            entry = self._entries[shapes] = entry_point(self._loop, shapes)
        frame = array("q", words)  # the result, the error, and then the arguments
        address = frame.buffer_info()[0]
        if entry(address, address + 8, address + 16) > 0:
            raise IndexError(f"{self._loop.__name__} reached outside an array")
        return frame[0]


def are_stored(*packages: str) -> bool:
    """Whether the kernels imported from these packages have all been compiled before."""
    from factloom.kernels.loading import is_stored

    return all(is_stored(loop) for loop in _loops if loop.__module__.startswith(packages))


class Record:
    """The base of a frozen dataclass that kernels can take whole, and read the fields of."""

    @cached_property
    def description(self) -> tuple[str, list[int]]:
        own = (field.name for field in fields(self) if field.metadata != NOT_FOR_KERNELS)  # type: ignore[arg-type]
        named = {name: getattr(self, name) for name in own}
        shapes, words = _described(named.values(), [])
        # Any of its arrays may be a column of a table, and one machine code serves them all.
        shapes = tuple((*own[:2], False) if type(own) is tuple else own for own in shapes)
        key = repr((type(self).__name__, tuple(named), shapes))  # a string keeps its hash
        record_shapes[key] = type(self).__name__, tuple(named), shapes
        return key, words

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "description"}


class Records[R](Record):
    """Records of one shape, so that one call serves many segments. Kernels use `member`."""

    def __init__(self, members: Sequence[R]) -> None:
        self.members = members
        described = [_described([each], []) for each in members]
        if len({shapes for shapes, _ in described}) > 1:
            raise IndexError("The segments' arrays are not of one type.")
        self._words = array("q", [word for _, words in described for word in words])
        key = repr(("Records", [shapes for shapes, _ in described[:1]]))
        record_shapes[key] = "Records", ("address", "width"), (None, None)
        member_shapes[key] = described[0][0][0] if members else ""
        width = len(self._words) // max(len(members), 1)
        self.description = key, [self._words.buffer_info()[0], width]


record_shapes: dict[str, tuple[str, tuple[str, ...], tuple[Any, ...]]] = {}
member_shapes: dict[str, str] = {}


def _described(values: Iterable[Any], words: list[int]) -> tuple[tuple[Any, ...], list[int]]:
    """What the machine code depends on, and what it reads: each integer, each array's address."""
    shapes: list[Any] = []
    for value in values:
        if type(value) is np.ndarray:
            shape = _layout(value)
            # Only the last axis need be dense, as it is in some columns of a table.
            shapes.append(shape if shape[2] else (*shape[:2], value.strides[-1] == value.itemsize))
            words.append(id(value))
        elif type(value) is int or not isinstance(value, Record):
            shapes.append(None)
            words.append(value)
        else:
            key, own = value.description
            shapes.append(key)
            words += own
    return tuple(shapes), words


def filled(
    loop: Callable[..., int], inputs: Sequence[Array], most: int, *types: Any
) -> list[Array]:
    """Runs a loop that writes at most so many rows to columns of these types, and counts them."""
    columns = [np.empty(most, dtype) for dtype in types]  # what is never written takes no memory
    count = loop(*inputs, *columns)
    return [column[:count] for column in columns]


def kernel_helper[F: Callable[..., Any]](function: F) -> F:
    """Lets kernels call `function`."""
    helpers.add(function)
    return function


def read(values: Array, index: Any) -> int:
    """For an index that comes from stored arrays, which may be damaged or a stranger's."""
    if index < 0:
        raise IndexError(index)
    return int(values[index])


def prefetch(values: Array, index: Any) -> None:
    """Asks the processor for a value that will soon be read. Any index is safe."""


def unsigned(index: Any) -> int:
    """Spares a hot loop the test for an index that counts from the end. Do no arithmetic on it."""
    return int(index)


def member[R](records: Records[R], number: Any) -> R:
    return records.members[number]


def bit_count(bits: Any) -> int:
    """One instruction in a compiled kernel."""
    return int(bits).bit_count()
