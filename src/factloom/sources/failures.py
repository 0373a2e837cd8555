"""Bad input as values, so that a run can count it and go on."""

from collections.abc import Iterator
from contextlib import contextmanager

from factloom.errors import InputError
from factloom.sources.document import Skipped


def bad_record(where: str, problem: str) -> Skipped:
    return Skipped("bad record", where, f"{where}: {problem}")


def bad_file(file: str, error: InputError) -> Skipped:
    return Skipped("unreadable file", file, str(error))


def encrypted(file: str) -> InputError:
    return InputError(f"{file}: it is encrypted. Save a copy with no password.")


@contextmanager
def naming_file(file: str) -> Iterator[None]:
    """Turn the failures that any file can have into errors that name it."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"{file}: it cannot be read ({cause}). Check the path and its permissions."
        ) from error
    except UnicodeDecodeError as error:
        raise InputError(
            f"{file}: it starts as {error.encoding} text but holds other bytes further on. "
            "Save it as UTF-8."
        ) from error
