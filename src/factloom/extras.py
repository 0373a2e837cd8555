"""Imports a library that only some features need."""

from importlib import import_module
from types import ModuleType

from factloom.errors import FactloomError


def require(module: str, install: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise FactloomError(
            f"This needs {module}. In the factloom folder, run: {install}"
        ) from error
