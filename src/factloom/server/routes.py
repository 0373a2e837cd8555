"""The HTTP API. Each route is a line or two over `Asking` and `Teaching`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Query, Response

from factloom.api.pasting import read_pasted
from factloom.progress import stopping_point
from factloom.results.formats import WRITERS
from factloom.server import auditing, inputs, outputs
from factloom.server.asking import Asking
from factloom.server.downloads import FILE_RESPONSE, download
from factloom.server.guard import while_wanted
from factloom.server.teaching import Teaching

_LONGEST_PASSAGE = 1_000_000

if TYPE_CHECKING:
    Format = str
else:
    Format = StrEnum("Format", list(WRITERS))


def asking_routes(asking: Asking) -> APIRouter:
    routes = APIRouter(tags=["Ask"])

    @routes.get("/index")
    def contents() -> outputs.Contents:
        """What the index holds, and the names of the saved relations."""
        return asking.contents()

    @routes.get("/examples")
    def examples() -> list[outputs.Example]:
        """Queries that have rows in this index."""
        return asking.examples()

    @routes.get("/names")
    def names(
        prefix: Annotated[str, Query(max_length=1000)],
        limit: Annotated[int, Query(ge=1, le=100)] = 8,
    ) -> list[outputs.KnownName]:
        """The commonest entities whose names start so."""
        return asking.names(prefix, limit)

    @routes.post("/query")
    def query(asked: inputs.QueryWindow) -> outputs.Table:
        """A query's rows, best first."""
        stopping_point()  # a typist may have moved on while this waited its turn
        return asking.table(asked)

    @routes.post("/query/why")
    def why(asked: inputs.Why) -> outputs.Reasons:
        """Where a row stands in a query's answer, or the step that lost it."""
        return asking.why(asked)

    @routes.post("/query/export/{format}", response_class=Response, responses=FILE_RESPONSE)
    def export_query(format: Format, question: inputs.Question) -> Response:
        """Every row of a query, as a file."""
        return download(asking.rows(question), "rows", format, while_wanted)

    @routes.get("/documents/{id}")
    def document(
        id: str,
        start: Annotated[int, Query(ge=0)] = 0,
        length: Annotated[int, Query(ge=0, le=_LONGEST_PASSAGE)] = _LONGEST_PASSAGE,
    ) -> outputs.Passage:
        """The document that a piece of evidence comes from, or a part of it."""
        return asking.passage(id, start, length)

    return routes


def teaching_routes(teaching: Teaching) -> APIRouter:
    routes, index = APIRouter(tags=["Teach"]), teaching.index

    @routes.post("/seeds")
    def read_seeds(pasted: inputs.Pasted) -> outputs.Seeds:
        """Cuts pasted text into columns and example rows."""
        seeds, columns = read_pasted(index, pasted.text)
        return outputs.Seeds(columns=columns, seeds=seeds)

    @routes.post("/relations", status_code=202)
    def learn(lesson: inputs.Lesson) -> outputs.Job:
        """Starts to learn a new relation. It is saved when the job is done."""
        return teaching.learn(lesson)

    @routes.get("/relations/{name}")
    def relation(name: str) -> outputs.Relation:
        """A relation's patterns and decisions."""
        return teaching.describe(name)

    @routes.post("/relations/{name}/learn", status_code=202)
    def learn_again(name: str) -> outputs.Job:
        """Starts to learn again, from the seeds and the decisions."""
        return teaching.learn_again(name)

    @routes.post("/relations/{name}/extract", status_code=202)
    def extract(name: str) -> outputs.Job:
        """Starts to find the rows afresh, with no time limit."""
        return teaching.extract(name)

    @routes.get("/relations/{name}/rows")
    def rows(name: str, asked: Annotated[inputs.RelationWindow, Query()]) -> outputs.Table:
        """A part of the table. It is extracted first if need be."""
        return teaching.table(name, asked, while_wanted)

    @routes.put("/relations/{name}/rows")
    def decide_row(name: str, decision: inputs.RowDecision) -> outputs.Relation:
        """Accepts or rejects a row, or takes the verdict back."""
        teaching.decide_row(name, decision)
        return teaching.describe(name)

    @routes.put("/relations/{name}/patterns")
    def decide_pattern(name: str, decision: inputs.PatternDecision) -> outputs.Relation:
        """The same for a pattern. Accepting a new one adds it."""
        teaching.decide_pattern(name, decision)
        return teaching.describe(name)

    @routes.put("/relations/{name}/merged")
    def merge(name: str, asked: inputs.Merge) -> outputs.Relation:
        """Makes names one entity, or parts them."""
        teaching.merge(name, asked)
        return teaching.describe(name)

    @routes.put("/relations/{name}/cutoff")
    def move_cutoff(name: str, asked: inputs.Cutoff) -> outputs.Relation:
        """Sets the least score of a kept row."""
        teaching.move_cutoff(name, asked.cutoff)
        return teaching.describe(name)

    @routes.post("/relations/{name}/audit")
    def draw_sample(name: str, asked: inputs.Draw) -> outputs.Audit | None:
        """Starts an audit, with a new random sample of the kept rows."""
        auditing.draw(teaching, name, asked, while_wanted)
        return auditing.current(teaching, name, while_wanted)

    @routes.get("/relations/{name}/audit")
    def audit(name: str) -> outputs.Audit | None:
        """The sample and the precision so far; null if the table has changed since the draw."""
        return auditing.current(teaching, name, while_wanted)

    @routes.get(
        "/relations/{name}/export/{format}", response_class=Response, responses=FILE_RESPONSE
    )
    def export_relation(name: str, format: Format, all: bool = False) -> Response:
        """The file that `factloom extract` would write."""
        table = index.extract(teaching.shelf.load(name), all=all, progress=while_wanted)
        return download(table, name, format, while_wanted)

    # These need no thread, and so answer even while every thread is busy.
    @routes.get("/jobs")
    async def jobs() -> list[outputs.Job]:
        """Running and recent jobs."""
        return teaching.jobs.all()

    @routes.get("/jobs/{id}")
    async def job(id: str) -> outputs.Job:
        """A job's progress."""
        return teaching.jobs.get(id)

    @routes.delete("/jobs/{id}")
    async def cancel(id: str) -> outputs.Job:
        """Cancels a job. It then saves nothing."""
        return teaching.jobs.cancel(id)

    return routes
