"""Loops over arrays, written once: compiled by Numba for large input, interpreted for small.

Loading Numba costs a process over half a second, far more than interpreting a query's few words.
A kernel must therefore mean the same in both modes: it widens with `int()` before arithmetic,
and masks what may overflow.

A kernel allocates nothing, and fills arrays that it is given. NumPy's large arrays take far fewer
page faults than Numba's, and code that counts no references compiles and runs faster.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from factloom.arrays import Array

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

_WORTH_COMPILING = 150_000  # characters of text
_unregistered_helpers: list[Callable[..., Any]] = []


class kernel(Generic[P, R]):
    """Decorates a loop. `loop.sized(characters)` is the form that suits that much text."""

    def __init__(self, loop: Callable[P, R]) -> None:
        self._loop = loop

    def sized(self, characters: int) -> Callable[P, R]:
        return _compiled(self._loop) if characters >= _WORTH_COMPILING else self._loop


def filled(
    loop: Callable[..., int], inputs: Sequence[Array], most: int, *types: Any
) -> list[Array]:
    """Runs a loop that writes at most so many rows to columns of these types, and counts them."""
    columns = [np.empty(most, dtype) for dtype in types]  # what is never written takes no memory
    count = loop(*inputs, *columns)
    return [column[:count] for column in columns]


def kernel_helper(function: F) -> F:
    """Lets kernels of the same file call `function`. Numba's cache watches only that file."""
    _unregistered_helpers.append(function)
    return function


@cache
def _compiled(loop: Callable[..., Any]) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    while _unregistered_helpers:
        register_jitable(_nrt=False, forceinline=True)(_unregistered_helpers.pop())
    untyped_options: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
    return njit(cache=True, nogil=True, **untyped_options)(loop)
