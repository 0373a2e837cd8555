"""The relation file: TOML that a person can read and edit."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from factloom.errors import LearningError, QueryError
from factloom.files import replacing
from factloom.learn.relation import MOST_COLUMNS, Column, Names, RankedPattern, RelationModel
from factloom.models.types import LearnedType
from factloom.syntax.parser import parse
from factloom.syntax.tree import bound_names

FORMAT_VERSION = 1
LARGEST_FILE = 64 << 20
_ROW_LISTS = ("seeds", "accepted", "rejected")
_NUMBER = (int, float)
_INTRODUCTION = """# A relation learned by factloom. Run it with: factloom extract INDEX THIS_FILE
# You may edit it. A pattern that you add needs only its query."""


def write_relation(model: RelationModel, path: Path) -> None:
    with replacing(path) as file:
        file.write("\n".join([*_lines(model), ""]).encode())


def _lines(model: RelationModel) -> Iterator[str]:
    yield _INTRODUCTION
    yield from _pairs(format=FORMAT_VERSION, columns=model.headers, key=model.headers[model.key])
    yield from _pairs(method=model.method, cardinality=model.cardinality, cutoff=model.cutoff)
    for name in (*_ROW_LISTS, "same", "accepted_patterns", "rejected_patterns"):
        yield _long_list(name, getattr(model, name))
    for table in ("patterns", "search_patterns"):
        for pattern in getattr(model, table):
            yield f"\n[[{table}]]"
            yield from _pairs(**vars(pattern))
    for table in ("settings", "association"):
        if getattr(model, table):
            yield f"\n[{table}]"
            yield from _pairs(**getattr(model, table))
    for column in model.columns:
        yield f"\n[column.{_key(column.name)}]"
        yield from _pairs(type=column.type, uniqueness=column.uniqueness, grows=column.grows)
        if column.entries:
            yield _long_list("list", [entry if entry[1:] else entry[0] for entry in column.entries])
        if learned := column.learned:
            yield f"\n[column.{_key(column.name)}.learned]"
            yield from _pairs(
                description=learned.description,
                bias=learned.bias,
                typical=learned.typical,
                strict=learned.strict,
                defined_by=learned.defined_by,
                of_people=learned.of_people,
            )
            yield f"\n[column.{_key(column.name)}.learned.weights]"
            yield from _pairs(**learned.weights)


def _pairs(**values: Any) -> Iterator[str]:
    return (
        f"{_key(name)} = {_value(v)}" for name, v in values.items() if v != "" and v is not False
    )


def _long_list(name: str, items: Sequence[Any]) -> str:
    return (
        f"{name} = [" + "".join(f"\n  {_value(item)}," for item in items) + "\n" * bool(items) + "]"
    )


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _value(name)


def _value(value: Any) -> str:
    """JSON's scalars are TOML's too. A query reads better as a literal string, with no escapes."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    return orjson.dumps(value).decode().replace("\x7f", "\\u007f")


def read_relation(path: Path) -> RelationModel:
    if path.stat().st_size > LARGEST_FILE:
        raise LearningError(
            f"{path} is over {LARGEST_FILE >> 20} MB, too large for a relation file."
        )
    try:
        return _model(_Table(tomllib.loads(path.read_text("utf-8-sig")), "the file"))
    except (ValueError, RecursionError) as error:  # an integer too long to read is one too
        raise LearningError(
            f"{path} is not a relation file in TOML and UTF-8: {error}. Mend it, or learn it again."
        ) from error
    except (LearningError, QueryError) as error:
        raise LearningError(f"{path}: {error}") from error


class _Table:
    """Reads a TOML table's entries by type, and objects to any that nobody reads."""

    def __init__(self, content: Any, where: str) -> None:
        if not isinstance(content, dict):
            raise LearningError(f"{where} must be a table of names and values.")
        self.entries, self._where = content, where

    def take(self, name: str, kind: Any, default: Any = None) -> Any:
        value = self.entries.pop(name, default)
        if not isinstance(value, kind) or (kind is _NUMBER and not abs(value) < 1e6):
            wanted = {str: "text", list: "a list", dict: "a table", bool: "true or false"}
            raise LearningError(
                f"{name!r} in {self._where} must be {wanted.get(kind, 'a number')}."
            )
        return value

    def share(self, name: str, default: float) -> float:
        if not 0 <= (value := self.take(name, _NUMBER, default)) <= 1:
            raise LearningError(f"{name!r} in {self._where} is {value}. Give a number from 0 to 1.")
        return float(value)

    def numbers(self, name: str) -> dict[str, float]:
        table = _Table(self.take(name, dict, {}), name)
        return {key: float(table.take(key, _NUMBER)) for key in list(table.entries)}

    def rows(self, name: str, width: int | None = None) -> tuple[Names, ...]:
        rows = [row if isinstance(row, list) else [row] for row in self.take(name, list, [])]
        for row in rows:
            if (
                not row
                or len(row) != (width or len(row))
                or not all(isinstance(c, str | int) and c != "" for c in row)
            ):
                raise LearningError(f"{row} in {name!r} must be a list of {width or 'some'} names.")
        return tuple(tuple(map(str, row)) for row in rows)

    def finish(self) -> None:
        if self.entries:
            raise LearningError(
                f"{min(self.entries)!r} in {self._where} means nothing. "
                "Check its spelling and place."
            )


def _model(file: _Table) -> RelationModel:
    if (version := file.take("format", _NUMBER, FORMAT_VERSION)) > FORMAT_VERSION:
        raise LearningError(
            f"it has format {version}, and this factloom reads up to {FORMAT_VERSION}. "
            "Upgrade factloom."
        )
    headers = [name for (name,) in file.rows("columns", 1)]
    key = file.take("key", str, headers[0] if headers else "")
    if key not in headers or len(set(headers)) < len(headers) or len(headers) > MOST_COLUMNS:
        raise LearningError(
            f"'columns' must name 1 to {MOST_COLUMNS} different columns, and 'key' one of them."
        )
    described = _Table(file.take("column", dict, {}), "[column]")
    columns = tuple(
        _column(name, _Table(described.take(name, dict, {}), f"[column.{name}]"))
        for name in headers
    )
    described.finish()
    model = RelationModel(columns, key=headers.index(key))
    model = replace(
        model,
        **{name: file.rows(name, len(headers)) for name in _ROW_LISTS},  # type: ignore[arg-type]
        patterns=tuple(map(_pattern, file.take("patterns", list, []))),
        search_patterns=tuple(map(_pattern, file.take("search_patterns", list, []))),
        method=file.take("method", str, "") or model.method,
        cardinality=file.take("cardinality", str, ""),
        cutoff=file.share("cutoff", model.cutoff),
        association=file.numbers("association"),
        settings=file.take("settings", dict, {}),
        same=file.rows("same"),
        accepted_patterns=tuple(query for (query,) in file.rows("accepted_patterns", 1)),
        rejected_patterns=tuple(query for (query,) in file.rows("rejected_patterns", 1)),
    )
    file.finish()
    check_patterns(model)
    return model


def check_patterns(model: RelationModel) -> None:
    for pattern in model.active_patterns:
        if unbound := set(model.variables) - set(bound_names(parse(pattern.query))):
            raise LearningError(
                f"the pattern {pattern.query} does not bind ${min(unbound)}. Add it."
            )


def _pattern(content: Any) -> RankedPattern:
    table = _Table(content, "a pattern")
    plain = RankedPattern(table.take("query", str))
    figures = table.share("precision", plain.precision), table.share("recall", plain.recall)
    pattern = RankedPattern(
        plain.query, *figures, table.take("example", str, ""), table.take("lists", bool, False)
    )
    table.finish()
    return pattern


def _column(name: str, table: _Table) -> Column:
    learned = None
    if content := table.take("learned", dict, {}):
        inner = _Table(content, f"the learned type of {name}")
        figures = float(inner.take("bias", _NUMBER)), max(inner.share("typical", 1), 1e-3)
        learned = LearnedType(
            inner.take("description", str, ""),
            *figures,
            inner.numbers("weights"),
            inner.take("strict", bool, False),
            inner.take("defined_by", str, ""),
            inner.take("of_people", bool, False),
        )
        inner.finish()
    entries, type_name = table.rows("list"), table.take("type", str, "")
    uniqueness, grows = table.share("uniqueness", 0), table.take("grows", bool, False)
    column = Column(name, entries, type_name, learned, uniqueness, grows)
    table.finish()
    return column
