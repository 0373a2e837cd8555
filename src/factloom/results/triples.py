"""Writes a table as N-Triples: the facts themselves, and a node for each row with its evidence."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import BinaryIO
from urllib.parse import quote

from factloom.index.catalogue import Catalogue
from factloom.mentions import kinds
from factloom.results.rows import OWN_COLUMNS, Row, Rows

_BASE = "urn:factloom:"
_LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
_SCHEMA = "http://www.w3.org/2001/XMLSchema#"
_NEEDS_ESCAPE = re.compile('["\\\\\x00-\x1f\x7f\x85\u2028\u2029]')
_PAGE = 20_000  # rows; a label is written once a page, so that memory stays bounded


def write_triples(rows: Rows, stream: BinaryIO) -> None:
    columns = [_iri("column", name) for name in rows.value_columns]
    numbered = enumerate(rows, 1)
    while page := list(islice(numbered, _PAGE)):
        names = list(dict.fromkeys(name for _, row in page for name in row.names))
        entities = _entities(rows.findings.snapshot.catalogue, names)
        for name, entity in entities.items():
            stream.write(f"{entity} {_LABEL} {_literal(name)} .\n".encode())
        for number, row in page:
            stream.write("".join(_triples(f"_:row{number}", row, columns, entities)).encode())


def _entities(catalogue: Catalogue, names: Sequence[str]) -> dict[str, str]:
    """The address of each name. Numbers and dates get none: they are literals."""
    return {
        name: _iri("entity", name)
        for name, entity in zip(names, catalogue.find(names).tolist(), strict=True)
        if entity < 0 or catalogue.kinds[entity] == kinds.NAME
    }


def _triples(node: str, row: Row, columns: list[str], entities: dict[str, str]) -> Iterator[str]:
    values = [entities.get(name) or _literal(name) for name in row.names]
    if row.kept and not row.inferred and len(values) == 2 and row.names[0] in entities:
        yield f"{values[0]} {columns[1]} {values[1]} .\n"
    for column, value in zip(columns, values, strict=True):
        yield f"{node} {column} {value} .\n"
    for name, own in zip(OWN_COLUMNS, row.cells()[len(values) :], strict=True):
        if own != "":
            yield f"{node} <{_BASE}{name}> {_literal(own)} .\n"


def _iri(kind: str, name: str) -> str:
    return f"<{_BASE}{kind}:{quote(name, safe='')}>"


def _literal(value: str | bool | int | float) -> str:
    if isinstance(value, str):
        return '"' + _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04X}", value) + '"'
    kind = {bool: "boolean", int: "integer", float: "double"}[type(value)]
    return f'"{str(value).lower()}"^^<{_SCHEMA}{kind}>'
