"""Reading inputs as the index builder does, and writing the files to read."""

import pickle
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl

from factloom.sources.document import Document, FieldNames, Skipped
from factloom.sources.inputs import Inputs


class Outcome(NamedTuple):
    documents: list[Document]
    skipped: list[Skipped]

    @property
    def texts(self) -> list[str]:
        return [document.text for document in self.documents]

    @property
    def errors(self) -> list[str]:
        return [skipped.error for skipped in self.skipped if skipped.error]


def read(inputs: Any, **field_names: str) -> Outcome:
    """Every batch goes through pickle, as it does on its way to a worker."""
    with Inputs(inputs, FieldNames(**field_names)) as opened:
        batches = [pickle.loads(pickle.dumps(batch)) for batch in opened.batches()]
        assert opened.stored_bytes in (None, sum(batch.stored_bytes for batch in batches))
        results = [result for batch in batches for result in batch.read()]
    return Outcome(
        [result for result in results if isinstance(result, Document)],
        [result for result in results if isinstance(result, Skipped)],
    )


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_workbook(path: Path, **sheets: list[list[Any]]) -> Path:
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path
