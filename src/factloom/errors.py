"""The errors that a user can mend. The command line prints these without a traceback."""


class FactloomError(Exception):
    """Its message names the file or value at fault, the cause and the remedy."""


class InputError(FactloomError):
    """A document, seed file or list cannot be read."""


class IndexFileError(FactloomError):
    """An index is missing, damaged, locked or of a newer format."""


class QueryError(FactloomError):
    """A query is malformed, or asks for more than the limits allow."""


class LearningError(FactloomError):
    """The seeds or the relation file give nothing to work from."""


class EngineError(FactloomError):
    """A remote search engine is misnamed, unreachable, or refuses a request."""
