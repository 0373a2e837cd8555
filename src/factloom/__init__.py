"""Turn a pile of text into a table of facts, with evidence for every row.

index = factloom.build("wiki.idx", ["simplewiki.jsonl"])
rows = index.query('"$city is the capital of $country"', limit=20)
relation = index.learn([("Canada", "Ottawa"), ("China", "Beijing")], ["country", "city"])
"""

from factloom.api.engine import Engine
from factloom.api.index import Index, build, open
from factloom.api.relation import Relation
from factloom.errors import (
    EngineError,
    FactloomError,
    IndexFileError,
    InputError,
    LearningError,
    QueryError,
)
from factloom.results.evidence import Evidence
from factloom.results.rows import Row, Rows
from factloom.sources.document import Document, Link

__all__ = [
    "Document",
    "Engine",
    "EngineError",
    "Evidence",
    "FactloomError",
    "Index",
    "IndexFileError",
    "InputError",
    "LearningError",
    "Link",
    "QueryError",
    "Relation",
    "Row",
    "Rows",
    "build",
    "open",
]
