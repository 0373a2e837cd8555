"""What an index's engines have answered, kept in its folder so that nothing is asked twice."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from xxhash import xxh3_128_hexdigest

JOURNAL = "engines.jsonl"


class Journal:
    """One service's entries. The file only grows, and a line that a crash cut short is ignored."""

    def __init__(self, folder: Path, service: str) -> None:
        self._path, self._service = folder / JOURNAL, service
        self._entries: dict[str, Any] = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError, TypeError):
                digest, value = orjson.loads(line)
                self._entries[digest] = value

    def get(self, *key: object) -> Any:
        return self._entries.get(self._digest(key))

    def put(self, *key: object, value: Any) -> None:
        self._entries[digest := self._digest(key)] = value
        with self._path.open("ab") as file:
            file.write(b"\n" + orjson.dumps([digest, value]))

    def _digest(self, key: object) -> str:
        return xxh3_128_hexdigest(ascii((self._service, key)).encode())
