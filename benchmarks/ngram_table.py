"""The peer for queries: a DuckDB table of 7-grams, sorted by the bigram in columns 1 and 2.

As in TextJoiner, a mention is one token. Words are positive, entities negative, and 0 parts
sentences. Column 0 lets a pattern open with a variable and still use the order. Row groups keep
their default size, as smaller ones make every query slower.
"""

from pathlib import Path
from random import Random

import duckdb
import numpy as np
import pyarrow as pa

from factloom.arrays import Array, numbered, offsets_of, ranges
from factloom.index.snapshot import Snapshot

WIDTH = 7
_LONGEST_DRAWN = 6


class NgramTable:
    def __init__(self, path: Path, snapshot: Snapshot) -> None:
        if not path.exists():
            _create(path, snapshot)
        self._database = duckdb.connect(str(path), read_only=True, config={"threads": 1})
        self._words, self._names = (
            [text for (text,) in self._database.execute(f"FROM {table}").fetchall()]
            for table in ("words", "names")
        )
        self._number_of = {word: number for number, word in enumerate(self._words)}

    def rows(self, query: str, limit: int | None) -> list[tuple[str, ...]]:
        """Answers patterns joined by AND, commonest row first."""
        clauses = [clause.strip('"').split() for clause in query.split(" AND ")]
        variables = dict.fromkeys(t[1:] for clause in clauses for t in clause if t[0] == "$")
        tables = [f"({self._select(c, f'n{n}')}) t{n}" for n, c in enumerate(clauses)]
        tables.sort(key=lambda table: "<>" not in table)  # the clause that connects goes first
        found = self._database.execute(
            f"SELECT {', '.join(variables)} FROM {' NATURAL JOIN '.join(tables)} "
            f"ORDER BY {' * '.join(f'n{n}' for n in range(len(clauses)))} DESC"
            + (f" LIMIT {limit}" if limit else "")
        )
        return [tuple(self._names[~value] for value in row) for row in found.fetchall()]

    def _select(self, tokens: list[str], count: str) -> str:
        placed = list(enumerate(tokens, tokens[0][0] != "$"))
        columns = {token[1:]: f"c{at}" for at, token in placed if token[0] == "$"}
        tests = [
            f"c{at} " + {"$": "< 0", "*": "!= 0"}.get(token[0], f"= {self._number_of.get(token)}")
            for at, token in placed
        ]
        if len(columns) == 2:
            tests.append(" <> ".join(columns.values()))
        selected = ", ".join(f"{column} AS {name}" for name, column in columns.items())
        condition = " AND ".join(tests)
        return f"SELECT {selected}, count(*) {count} FROM grams WHERE {condition} GROUP BY ALL"

    def random_queries(self, count: int, seed: int) -> list[str]:
        """Stretches of the corpus with one or two mentions, and a bigram for the table's order."""
        random, queries = Random(seed), dict[str, None]()
        [(size,)] = self._database.execute("SELECT count(*) FROM grams").fetchall()
        while len(queries) < count:
            [gram] = self._database.execute(
                f"FROM grams WHERE rowid = {random.randrange(size)}"
            ).fetchall()
            stretch = gram[gram[0] >= 0 :][: random.randint(3, _LONGEST_DRAWN)]
            words = [self._words[token] for token in stretch if token >= 0]
            is_plain = all(word.isalpha() or word in (",", "(", ")") for word in words)
            if is_plain and min(gram[1:3]) > 0 and 1 <= len(stretch) - len(words) <= 2:
                variables = iter(("$x", "$y"))
                tokens = (self._words[t] if t >= 0 else next(variables) for t in stretch)
                queries[f'"{" ".join(tokens)}"'] = None
        return list(queries)


def _create(path: Path, snapshot: Snapshot) -> None:
    tokens, words = _collapsed(snapshot)
    size, partial = len(tokens) - WIDTH, path.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    order = (tokens[1 : size + 1].astype(np.int64) << 32) + tokens[2 : size + 2]
    order = order.argsort(kind="stable")
    order = order[tokens[order + 1] != 0]
    tables = {
        "grams": {f"c{at}": tokens[order + at] for at in range(WIDTH)},
        "words": {"text": words},
        "names": {"text": snapshot.catalogue.names(np.arange(len(snapshot.catalogue)))},
    }
    with duckdb.connect(config={"threads": 1}) as database:
        quoted = str(partial).replace("'", "''")
        database.execute(f"ATTACH '{quoted}' AS stored")
        for name, columns in tables.items():
            database.register("source", pa.table(columns))
            database.execute(f"CREATE TABLE stored.{name} AS FROM source")
    partial.replace(path)


def _collapsed(snapshot: Snapshot) -> tuple[Array, list[str]]:
    """The corpus as one run of tokens, and the spelling of each word."""
    segments, parts = snapshot.segments, []
    numbers, examples = numbered(np.concatenate([s.term_hashes for s in segments]))
    spellings = [s.term_strings[term] for s in segments for term in range(len(s.term_hashes))]
    for segment, first in zip(
        segments, offsets_of([len(s.term_hashes) for s in segments]), strict=False
    ):
        tokens = numbers[first + (segment.words[:] >> 2)].astype(np.int32)
        entities = segment.entity_of_key[segment.mention_keys]
        starts, ends = segment.mentions.starts[entities >= 0], segment.mentions.ends[entities >= 0]
        tokens[starts] = ~entities[entities >= 0]
        parts.append(np.delete(tokens, ranges(starts + 1, ends - starts - 1)[1]))
    return np.concatenate(parts), [spellings[example] for example in examples.tolist()]
