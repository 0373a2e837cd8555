"""The manifest names the files of one commit. Replacing it is the only change that readers see."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from xxhash import xxh3_64_hexdigest

from factloom.errors import IndexFileError
from factloom.files import replacing
from factloom.index.arrayfile import REBUILD, StoredFile

FORMAT_VERSION = 1
MANIFEST = "factloom.json"
LOCK = "factloom.lock"
# Marks a first build, so that its remains differ from an index that has lost its manifest.
FIRST_BUILD = f".{MANIFEST}.first.partial"
_OWN_FILE = re.compile(r"[0-9a-f]{32}\.(segment|catalogue|receipt)|\.factloom\.json\.\w+\.partial")


def new_file_name(kind: str) -> str:
    return f"{os.urandom(16).hex()}.{kind}"


def is_own_file(name: str) -> bool:
    return _OWN_FILE.fullmatch(name) is not None


@dataclass(frozen=True)
class Manifest:
    segments: tuple[StoredFile, ...]
    catalogue: StoredFile

    @property
    def files(self) -> tuple[StoredFile, ...]:
        return (*self.segments, self.catalogue)

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        if not path.is_file():
            cause = f"is not a factloom index: it has no {MANIFEST}"
            cause = cause if folder.exists() else "does not exist"
            raise IndexFileError(f"{folder} {cause}. Make one with: factloom index INDEX INPUT...")
        try:
            text = path.read_bytes().decode()
            content = json.loads(text)
            if content["format"] > FORMAT_VERSION:
                raise IndexFileError(
                    f"{path} has format {content['format']}, and this factloom reads up to "
                    f"{FORMAT_VERSION}. Upgrade factloom."
                )
            segments = tuple(StoredFile(*segment) for segment in content["segments"])
            manifest = cls(segments, StoredFile(*content["catalogue"]))
            is_intact = text == manifest.text() and all(is_own_file(f.name) for f in manifest.files)
        except ValueError, KeyError, TypeError:
            is_intact = False
        if not is_intact:
            raise IndexFileError(f"{path} is damaged. {REBUILD}")
        return manifest

    def write(self, folder: Path) -> None:
        with replacing(folder / MANIFEST) as file:
            file.write(self.text().encode())

    def text(self) -> str:
        content = {"format": FORMAT_VERSION, "segments": self.segments, "catalogue": self.catalogue}
        return json.dumps(content | {"checksum": xxh3_64_hexdigest(json.dumps(content).encode())})
