"""Keeps each kernel's machine code on disk, and loads it without Numba.

Numba's own cache costs a process about 0.6 s, twice a whole query. LLVM alone loads in 0.04 s.
"""

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from inspect import isfunction, ismodule
from pathlib import Path
from threading import Lock
from typing import Any

import llvmlite
from llvmlite import binding as llvm
from xxhash import xxh3_64_hexdigest

from factloom.files import replacing
from factloom.kernels import helpers

_ENTRY = "entry"
_USER_CACHE = Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "factloom")  # noqa: PTH111
# Numba's calling convention: where to put the result, where to put an error, and the argument.
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_engines: list[Any] = []  # each owns the memory of its code
_lock = Lock()


def entry_point(
    loop: Callable[..., Any], shapes: tuple[Any, ...]
) -> Callable[[int, int, int], int]:
    with _lock:
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(_code(loop, shapes)))
        engine.finalize_object()
        _engines.append(engine)
        return _Entry(engine.get_function_address(_ENTRY))


def is_stored(loop: Callable[..., Any]) -> bool:
    """Whether it has been compiled, for any arguments."""
    return any(any(stem.parent.glob(f"{stem.name}.*.o")) for stem in _stems(loop))


def _stems(loop: Callable[..., Any]) -> tuple[Path, Path]:
    name = f"{loop.__module__}.{loop.__name__}.{_sources(loop.__module__)}"
    beside = Path(cache_from_source(loop.__code__.co_filename)).with_name(name)
    return beside, _USER_CACHE / name  # the package may be read-only


def _code(loop: Callable[..., Any], shapes: tuple[Any, ...]) -> bytes:
    digest = xxh3_64_hexdigest(repr((_host(), shapes)).encode())
    paths = [stem.with_name(f"{stem.name}.{digest}.o") for stem in _stems(loop)]
    for path in paths:
        with suppress(OSError):
            return path.read_bytes()

    from factloom.kernels.compiling import compiled_module

    code = _machine().emit_object(compiled_module(loop, shapes, _ENTRY))
    for path in paths:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(code)
            break
    return code


@cache
def _sources(name: str) -> str:
    """A digest of all that a module's kernels can depend on: it, and what it imports from us."""
    members = vars(sys.modules[name])
    numbers = sorted((n, value) for n, value in members.items() if isinstance(value, int))
    modules = [sys.modules[name], *filter(ismodule, members.values())]
    files = {str(m.__file__) for m in modules if m.__name__.startswith("factloom.")}
    files |= set(map(str, Path(__file__).parent.glob("*.py")))
    helped = {m.__module__ for m in members.values() if isfunction(m) and m in helpers} - {name}
    described = repr([numbers, *map(_sources, sorted(helped))]).encode()
    return xxh3_64_hexdigest(b"".join([described, *(Path(f).read_bytes() for f in sorted(files))]))


@cache
def _host() -> tuple[str, str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features, llvmlite.__version__


def _machine() -> Any:
    triple, cpu, features, _ = _host()
    return llvm.Target.from_triple(triple).create_target_machine(cpu, features, opt=3, jit=True)
