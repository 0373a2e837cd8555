"""Compiles a kernel with Numba, to code that needs nothing of Numba to run."""

from collections import namedtuple
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, cast

import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba import extending, from_dtype, njit, types
from numba.extending import overload, register_jitable

from factloom.kernels import bit_count, read, record_shapes, unregistered_helpers

# Its own stubs count the typing context as an argument.
intrinsic = cast(Callable[[Callable[..., Any]], Callable[..., Any]], extending.intrinsic)
_WORD = ir.IntType(64)
# Fields of NumPy's PyArrayObject, in words from the object's start. They are part of its C API.
_DATA, _SHAPE, _STRIDES = (object.__basicsize__ // 8 + field for field in (0, 2, 3))
_INLINED: Any = {"_nrt": False, "forceinline": True}
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
}


def compiled_module(loop: Callable[..., Any], shapes: tuple[Any, ...], name: str) -> Any:
    """An LLVM module whose function `name` runs the loop on the arguments at an address."""
    while unregistered_helpers:
        register_jitable(**_INLINED)(unregistered_helpers.pop())
    argument_types = types.Tuple([_type_of(shape) for shape in shapes])
    jitted = njit(forceinline=True, **_OPTIONS)(loop)
    jitted.compile(tuple(argument_types))
    result = types.none if jitted.nopython_signatures[0].return_type == types.none else types.int64

    @intrinsic
    def arguments_at(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
            words = (_word(builder, given[0], place) for place in count())
            return _values(context, builder, argument_types, shapes, words)

        return argument_types(types.int64), generate

    entry: Any = njit(result(types.int64), **_OPTIONS)(
        lambda address: jitted(*arguments_at(address))
    )
    [(signature, compiled)] = entry.overloads.items()
    module = llvm.parse_assembly(entry.inspect_llvm(signature))
    module.get_function(compiled.fndesc.mangled_name).name = name
    declared = [function.name for function in module.functions if function.is_declaration]
    if foreign := [called for called in declared if not called.startswith("llvm.")]:
        raise TypeError(f"The kernel {loop.__name__} needs {', '.join(foreign)} at run time.")
    return module


def _type_of(shape: Any) -> Any:
    if shape is None:
        return types.int64
    if isinstance(shape, str):
        name, fields, shapes = record_shapes[shape]
        return types.NamedTuple([_type_of(each) for each in shapes], namedtuple(name, fields))
    dtype, dimensions, is_dense = shape
    return types.Array(from_dtype(dtype), dimensions, "C" if is_dense and dimensions == 1 else "A")


def _word(builder: Any, address: Any, place: int) -> Any:
    words = builder.inttoptr(address, _WORD.as_pointer())
    return builder.load(builder.gep(words, [_WORD(place)]))


def _values(context: Any, builder: Any, kinds: Any, shapes: Any, words: Iterator[Any]) -> Any:
    members = []
    for kind, shape in zip(kinds, shapes, strict=True):
        if isinstance(shape, str):
            members.append(_values(context, builder, kind, record_shapes[shape][2], words))
        elif shape is None:
            members.append(next(words))
        else:
            members.append(_array(context, builder, kind, shape, next(words)))
    return context.make_tuple(builder, kinds, members)


def _array(context: Any, builder: Any, kind: Any, shape: Any, address: Any) -> Any:
    (dtype, dimensions, is_dense), array = shape, context.make_array(kind)(context, builder)
    data, *tables = (_word(builder, address, field) for field in (_DATA, _SHAPE, _STRIDES))
    sizes, strides = ([_word(builder, at, axis) for axis in range(dimensions)] for at in tables)
    if is_dense:
        strides[-1] = _WORD(dtype.itemsize)
    context.populate_array(
        array,
        data=builder.inttoptr(data, array.data.type),
        shape=sizes,
        strides=strides,
        itemsize=dtype.itemsize,
        meminfo=None,
    )
    return array._getvalue()


@intrinsic
def _population(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, given: builder.ctpop(given[0])


# Numba compares these signatures with those that they return, annotations too.
@overload(read, jit_options=_INLINED)
def _compiled_read(values, index):  # type: ignore[no-untyped-def]
    def checked(values, index):  # type: ignore[no-untyped-def]
        if np.uint64(index) >= np.uint64(len(values)):
            raise IndexError
        return np.int64(values[np.uint64(index)])

    return checked


@overload(bit_count, jit_options=_INLINED)
def _compiled_bit_count(bits):  # type: ignore[no-untyped-def]
    return lambda bits: _population(bits)
