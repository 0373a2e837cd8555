"""Tables of distinct assignments, and the joins between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from factloom.arrays import Array, Groups, lookup, numbered, packed
from factloom.errors import QueryError
from factloom.text.interning import intern

MOST_CELLS = 60_000_000  # rows times their variables and clauses, which bounds memory


@dataclass(frozen=True)
class Table:
    values: dict[str, Array]  # by variable
    origins: dict[int, Array]  # by leaf: which of its assignments each row uses, or -1

    def __len__(self) -> int:
        return len(next(iter(self.values.values())))

    def take(self, rows: Array) -> Self:
        return type(self)(
            {name: column.take(rows) for name, column in self.values.items()},
            {leaf: column.take(rows) for leaf, column in self.origins.items()},
        )


def _shared_keys(left: Table, right: Table) -> Array:
    """A number for each row's shared values: the right's rows, and then the left's."""
    shared = [name for name in left.values if name in right.values]
    columns = [np.concatenate([right.values[name], left.values[name]]) for name in shared]
    return packed(columns) if shared else np.zeros(len(right) + len(left), np.int64)


def inner_join(left: Table, right: Table, size: int) -> Table:
    """`size` is that of the index."""
    numbers, _ = intern(_shared_keys(left, right), size, expected=len(right))
    groups, partners = Groups.of(numbers[: len(right)]), numbers[len(right) :]
    rows = (partners < len(groups)).nonzero()[0]  # the right's keys are numbered first
    partners = partners.take(rows)
    _check_size(
        int(groups.lengths(partners).sum()),
        (left, right),
        "The join would have {}. Add a clause that holds both sides' variables, or narrow a side.",
    )
    owner, right_rows = groups.gather(partners)
    left, right = left.take(rows.take(owner)), right.take(right_rows)
    return Table(left.values | right.values, left.origins | right.origins)


def _check_size(rows: int, parts: Sequence[Table], refusal: str) -> None:
    variables = {name for part in parts for name in part.values}
    most = MOST_CELLS // (len(variables) + sum(len(part.origins) for part in parts))
    if rows > most:
        raise QueryError(refusal.format(f"{rows:,} rows, and the limit for its width is {most:,}"))


def places_in(left: Table, right: Table) -> Array:
    """For each left row, a right row that agrees with it on the shared variables, or -1."""
    right_keys, left_keys = np.split(_shared_keys(left, right), [len(right)])
    order = right_keys.argsort()
    return lookup(right_keys[order], order, left_keys, -1)


def anti_join(left: Table, right: Table) -> Table:
    return left.take((places_in(left, right) < 0).nonzero()[0])


def union(tables: Sequence[Table]) -> Table:
    values = {name: np.concatenate([t.values[name] for t in tables]) for name in tables[0].values}
    rows, examples = numbered(packed(list(values.values())))
    _check_size(len(examples), tables, "The OR would have {}. Use fewer or narrower branches.")
    origins, first = {}, 0
    for table in tables:
        for leaf, column in table.origins.items():
            origins[leaf] = np.full(len(examples), -1, np.int32)
            origins[leaf][rows[first : first + len(table)]] = column
        first += len(table)
    return Table({name: column[examples] for name, column in values.items()}, origins)
