"""Turns the many forms that an argument may take into the one that the layers below use."""

import os
from collections.abc import Iterable, Mapping, Sequence

from factloom.errors import InputError, QueryError
from factloom.match.lists import Entries
from factloom.match.scope import Scope

type PathLike = str | os.PathLike[str]
type TypeList = PathLike | Iterable[str | Sequence[str]]  # a file, names, or their spellings
type Where = str | Sequence[str]


def lists_from(types: Mapping[str, TypeList] | None) -> dict[str, Entries]:
    return {name: entries_from(given, name) for name, given in (types or {}).items()}


def entries_from(given: TypeList, name: str) -> Entries:
    """A file's first line is a header if it is the list's own name."""
    if isinstance(given, str | os.PathLike):
        from factloom.sources.sheets import read_type_list

        lines = read_type_list(given)
        given = lines[lines[0][0].casefold() == name.casefold() :]
    entries = tuple(
        tuple(map(str, entry)) if isinstance(entry, list | tuple) else (str(entry),)
        for entry in given
    )
    if not entries or not all(entries):
        raise InputError(
            f"The list for {name} is empty, or has an empty entry. Give a name in each."
        )
    return entries


def scope_from(where: Where, tables: bool) -> Scope:
    return Scope((where,) if isinstance(where, str) else tuple(where), tables)


def checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise QueryError(f"The limit is {limit}. Give 0 or more, or none for every row.")
    return limit
