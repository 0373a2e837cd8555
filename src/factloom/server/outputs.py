"""What a client receives. Offsets count code points."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field

import factloom
from factloom.api.review import Verdict
from factloom.results.audit import Estimate
from factloom.results.explanation import Explanation
from factloom.server.inputs import Decision


class Problem(BaseModel):
    error: str = Field(description="The cause and the remedy.")
    column: int | None = Field(None, description="Where a query went wrong, from 1.")


class Span(BaseModel):
    variable: str
    start: int = Field(description="In the sentence.")
    end: int


class Quote(BaseModel):
    sentence: str
    spans: list[Span]
    pattern: str
    document: str = Field(description="The id by which to fetch the whole document.")
    start: int = Field(description="Of the sentence, in the document's text.")
    end: int
    title: str
    source: str

    @classmethod
    def of(cls, evidence: factloom.Evidence) -> Self:
        spans = sorted(evidence.spans.items(), key=lambda span: span[1])
        return cls(
            sentence=evidence.sentence,
            spans=[Span(variable=name, start=start, end=end) for name, (start, end) in spans],
            pattern=evidence.pattern,
            document=evidence.document_id,
            start=evidence.start,
            end=evidence.end,
            title=evidence.document.title,
            source=evidence.source,
        )


class Row(BaseModel):
    names: Sequence[str]
    score: float
    kept: bool
    count: int = Field(description="The distinct sentences behind the row.")
    inferred: bool
    verdict: Verdict
    evidence: list[Quote]


class Table(BaseModel):
    columns: list[str]
    variables: list[str] = Field(description="The columns, as patterns and spans name them.")
    total: int = Field(description="Rows before the offset and the limit.")
    rows: list[Row]
    notes: list[str]

    @classmethod
    def of(
        cls, rows: factloom.Rows, total: int, evidence: int, verdicts: Sequence[Verdict] = ()
    ) -> Self:
        listed = [
            Row(
                names=row.names,
                score=row.score,
                kept=row.kept,
                count=row.count,
                inferred=row.inferred,
                verdict=verdicts[place] if verdicts else "undecided",
                evidence=list(map(Quote.of, row.evidence)) if evidence else [],
            )
            for place, row in enumerate(rows)
        ]
        columns, variables = rows.value_columns, list(rows.findings.domains)
        return cls(columns=columns, variables=variables, total=total, rows=listed, notes=rows.notes)


class Reasons(BaseModel):
    found: bool
    verdict: str
    reasons: list[str]
    evidence: list[Quote]

    @classmethod
    def of(cls, why: Explanation) -> Self:
        quotes = list(map(Quote.of, why.evidence))
        return cls(found=why.found, verdict=why.verdict, reasons=why.reasons, evidence=quotes)


class Passage(BaseModel):
    title: str
    url: str
    fields: dict[str, str]
    text: str
    start: int = Field(description="Of `text`, in the whole document.")
    length: int = Field(description="Of the whole document.")


class Contents(BaseModel):
    name: str
    documents: int
    tokens: int
    entities: int
    fields: list[str]
    types: list[str] = Field(description="The built-in types, then the commonest labels.")
    formats: list[str] = Field(description="For export.")
    relations: list[str]


class Example(BaseModel):
    query: str
    shows: str
    rows: int


class KnownName(BaseModel):
    name: str
    mentions: int


class Seeds(BaseModel):
    columns: list[str]
    seeds: Sequence[Sequence[str]]


class Pattern(BaseModel):
    query: str
    precision: float
    recall: float
    example: str
    verdict: Decision


class Standing(BaseModel):
    """The size of a relation's table."""

    kept: int
    below: int
    decided: int
    histogram: list[int] = Field(description="Undecided rows by score, in steps from 0 to 1.")
    pending: int = Field(description="Verdicts on rows since the table was made.")
    notes: list[str]


class Relation(BaseModel):
    name: str
    file: str
    columns: list[str]
    variables: list[str]
    seeds: Sequence[Sequence[str]]
    accepted: Sequence[Sequence[str]]
    rejected: Sequence[Sequence[str]]
    merged: Sequence[Sequence[str]]
    cutoff: float
    patterns: list[Pattern] = Field(description="Best first, by F.")
    standing: Standing | None = Field(description="Null until its rows are extracted afresh.")


class Audit(BaseModel):
    sample: Table
    kept: int = Field(description="The size of the table at the draw.")
    estimate: Estimate | None = Field(description="With an exact 95% interval.")


class Job(BaseModel):
    id: str
    relation: str
    kind: Literal["learn", "extract"]
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    stage: str = "Waiting for other work"
    done: float = 0
    total: float | None = None
    error: str = ""
