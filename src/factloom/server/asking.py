"""Reading the index, in the shapes that HTTP and MCP clients receive."""

import factloom
from factloom.api.completion import complete
from factloom.api.starters import starters
from factloom.match.domains import BUILT_IN_TYPES
from factloom.results.formats import WRITERS
from factloom.results.picking import picked, row_numbers
from factloom.server import inputs, outputs
from factloom.server.problems import NotFoundError
from factloom.server.shelf import Shelf

_TYPES_LISTED = 200


class Asking:
    def __init__(self, index: factloom.Index, shelf: Shelf) -> None:
        self.index, self._shelf = index, shelf

    def contents(self) -> outputs.Contents:
        info = self.index.snapshot.cached("info", self.index.info)
        return outputs.Contents(
            name=self.index.snapshot.folder.resolve().name,
            documents=info.documents,
            tokens=info.tokens,
            entities=info.entities,
            fields=info.fields,
            types=[*filter(None, BUILT_IN_TYPES), *info.types][:_TYPES_LISTED],
            formats=list(WRITERS),
            relations=list(self._shelf.files()),
        )

    def examples(self) -> list[outputs.Example]:
        return [outputs.Example(**starter._asdict()) for starter in starters(self.index)]

    def names(self, prefix: str, limit: int) -> list[outputs.KnownName]:
        return [outputs.KnownName(**name._asdict()) for name in complete(self.index, prefix, limit)]

    def rows(self, question: inputs.Question, limit: int | None = None) -> factloom.Rows:
        return self.index.query(
            question.query,
            types=question.types,
            relations=self._shelf.files() if "@" in question.query else None,
            rank=question.rank,
            infer=question.infer,
            cutoff=question.cutoff,
            where=question.where,
            tables=question.tables,
            limit=limit,
        )

    def table(self, asked: inputs.QueryWindow) -> outputs.Table:
        rows = self.rows(asked, None if asked.row else max(asked.offset + asked.limit, 1))
        if asked.row:
            rows = picked(rows, row_numbers(rows.findings, [asked.row]))
        return outputs.Table.of(within(rows, asked), rows.total, asked.evidence)

    def why(self, asked: inputs.Why) -> outputs.Reasons:
        # Not `Index.why`, which would take a query that ends in .toml for a file.
        why = self.index.why_query(asked.query, asked.names, relations=self._shelf.files())
        return outputs.Reasons.of(why)

    def passage(self, id: str, start: int, length: int) -> outputs.Passage:
        try:
            document = self.index.document(id)
        except factloom.QueryError as error:
            raise NotFoundError(f"{error} It may have been removed; ask again.") from error
        return outputs.Passage(
            title=document.title,
            url=document.url,
            fields=dict(document.fields),
            text=document.text[start : start + length],
            start=start,
            length=len(document.text),
        )


def within(rows: factloom.Rows, window: inputs.Window) -> factloom.Rows:
    numbers = rows.order[window.offset : window.offset + window.limit]
    return picked(rows, numbers, max(window.evidence, 1))
