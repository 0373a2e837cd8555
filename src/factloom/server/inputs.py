"""What a client may send. No field is ever taken for the name of a file."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from factloom.query.ranking import DEFAULT_RANK
from factloom.syntax.parser import LONGEST_QUERY

MOST_ROWS, MOST_EVIDENCE = 1000, 100  # in one response, and for one row

Name = Annotated[str, Field(min_length=1, max_length=1000)]
Names = Annotated[list[Name], Field(min_length=1, max_length=64)]
QueryText = Annotated[str, Field(max_length=LONGEST_QUERY)]
RelationName = Annotated[
    str, Field(pattern=r"^\w[\w-]*$", max_length=48, description="Letters, digits, _ and -.")
]
TypeLists = Annotated[
    dict[Name, list[Name | Names]],
    Field(description="For each type or column: its names, or each entity's spellings."),
]
Decision = Literal["accepted", "rejected", "undecided"]


class _Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Question(_Input):
    query: QueryText = Field(examples=['"$city is the capital of $country"'])
    types: TypeLists = {}
    rank: Name = Field(default=DEFAULT_RANK, description="confidence, l, all or r.")
    infer: bool = False
    cutoff: Literal["none", "auto", "gap"] | float = "none"
    where: list[Name] = Field(default=[], description="Tests of documents' fields: date>=1987-06.")
    tables: bool = Field(default=True, description="Whether tables and infoboxes are read.")


class Window(_Input):
    """Which rows of a table to send."""

    offset: int = Field(default=0, ge=0, le=10**9)
    limit: int = Field(default=20, ge=0, le=MOST_ROWS)
    evidence: int = Field(default=1, ge=0, le=MOST_EVIDENCE, description="Sentences for each row.")
    row: Names | None = Field(default=None, description="Only the row with these names.")


class QueryWindow(Question, Window):
    pass


class RelationWindow(Window):
    part: Literal["kept", "below", "decided", "all", "doubtful"] = Field(
        default="kept", description="doubtful gives the rows most worth judging, in that order."
    )
    containing: str = Field(
        default="", max_length=1000, description="Text in one of a row's names."
    )


class Why(_Input):
    query: QueryText
    names: Names


class Pasted(_Input):
    text: str = Field(max_length=1_000_000, examples=["Canada,Ottawa\nPeru,Lima"])


class Lesson(_Input):
    """A new relation."""

    name: RelationName
    columns: Names = Field(examples=[["country", "city"]])
    seeds: list[Names] = Field(examples=[[["Canada", "Ottawa"], ["Peru", "Lima"]]])
    types: TypeLists = {}


class RowDecision(_Input):
    names: Names
    verdict: Decision


class PatternDecision(_Input):
    query: QueryText
    verdict: Decision


class Merge(_Input):
    names: list[Name] = Field(min_length=2, description="The first is the one to show.")
    merged: bool = Field(default=True, description="False parts them again.")


class Cutoff(_Input):
    cutoff: float = Field(ge=0, le=1)


class Draw(_Input):
    size: int = Field(default=30, ge=1, le=MOST_ROWS)
    seed: int | None = Field(default=None, ge=0, description="The same seed draws the same rows.")
