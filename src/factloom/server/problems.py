"""The errors that have a status of their own in HTTP."""

from factloom.errors import FactloomError


class NotFoundError(FactloomError):
    """A request names a relation, a job or a document that does not exist."""


class ConflictError(FactloomError):
    """A request would overwrite a relation, or must wait for other work."""


class StoppedError(FactloomError):
    """Raised inside work whose result nobody wants any more."""


def described(error: Exception) -> str:
    if isinstance(error, FactloomError):
        return str(error)
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror or error}. Check the path, its rights and free space."
    if isinstance(error, MemoryError):
        return "The server ran out of memory. Narrow the query, or give more telling examples."
    return "This is a fault in factloom. Please report it, with what the server printed."
