"""Reads example rows that were pasted from a spreadsheet or typed, as a seed file would be read."""

from pathlib import Path
from tempfile import TemporaryDirectory

from factloom.api.examples import Names, read_examples
from factloom.api.index import Index
from factloom.errors import FactloomError, InputError


def read_pasted(index: Index, text: str) -> tuple[list[Names], list[str]]:
    """The rows, and the columns' names: the header's, if the text has one."""
    with TemporaryDirectory(prefix="factloom-") as folder:
        path = Path(folder, "pasted")
        path.write_text(text, "utf-8-sig")  # the mark leaves no encoding or format to guess
        try:
            return read_examples(index.snapshot, path, None, (), [])
        except FactloomError as error:
            raise InputError(str(error).replace(str(path), "The pasted text")) from error
