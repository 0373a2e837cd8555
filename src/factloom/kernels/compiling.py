"""Compiles a kernel with Numba, to code that needs nothing of Numba to run."""

from collections import namedtuple
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import Any, cast

import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba import extending, from_dtype, njit, types
from numba.core import cgutils
from numba.extending import overload, register_jitable

from factloom.kernels import (
    bit_count,
    helpers,
    member,
    member_shapes,
    prefetch,
    read,
    record_shapes,
    unsigned,
)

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
    for helper in list(helpers):
        _register(helper)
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


@cache
def _register(helper: Callable[..., Any]) -> None:
    register_jitable(**_INLINED)(helper)


@cache
def _type_of(shape: Any) -> Any:
    if shape is None:
        return types.int64
    if isinstance(shape, str):
        name, fields, shapes = record_shapes[shape]
        record = cast(Any, namedtuple)(name, fields)
        record.member_shape = member_shapes.get(shape)
        return types.NamedTuple([_type_of(each) for each in shapes], record)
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


@intrinsic
def _prefetch(_: Any, values: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> None:
        array = context.make_array(values)(context, builder, given[0])
        item = cgutils.get_item_pointer(context, builder, values, array, [given[1]])
        address = builder.bitcast(item, cgutils.voidptr_t)
        options = [cgutils.int32_t(option) for option in (0, 3, 1)]  # to read, to keep, as data
        shape = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *options)])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, *options])

    return types.none(values, types.int64), generate


@intrinsic
def _member_at(_: Any, records: Any, address: Any) -> Any:
    shape = records.instance_class.member_shape

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        words = (_word(builder, given[1], place) for place in count())
        return _values(context, builder, _type_of(shape), record_shapes[shape][2], words)

    return _type_of(shape)(records, types.int64), generate


# Numba compares these signatures with those that they return, annotations too.
@overload(read, jit_options=_INLINED)
def _compiled_read(values, index):  # type: ignore[no-untyped-def]
    def checked(values, index):  # type: ignore[no-untyped-def]
        if np.uint64(index) >= np.uint64(len(values)):
            raise IndexError
        return np.int64(values[np.uint64(index)])

    return checked


@overload(prefetch, jit_options=_INLINED)
def _compiled_prefetch(values, index):  # type: ignore[no-untyped-def]
    return lambda values, index: _prefetch(values, index)


@overload(member, jit_options=_INLINED)
def _compiled_member(records, number):  # type: ignore[no-untyped-def]
    return lambda records, number: _member_at(records, records.address + 8 * records.width * number)


@overload(unsigned, jit_options=_INLINED)
def _compiled_unsigned(index):  # type: ignore[no-untyped-def]
    return lambda index: np.uint64(index)


@overload(bit_count, jit_options=_INLINED)
def _compiled_bit_count(bits):  # type: ignore[no-untyped-def]
    return lambda bits: _population(bits)
