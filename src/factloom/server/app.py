"""Puts the web application together: the API, its errors, the page and the guard."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

import factloom
from factloom.server.access import Access
from factloom.server.asking import Asking
from factloom.server.guard import Guard, Limits, problem
from factloom.server.outputs import Problem
from factloom.server.problems import ConflictError, NotFoundError, described
from factloom.server.routes import asking_routes, teaching_routes
from factloom.server.shelf import Shelf, default_folder
from factloom.server.teaching import Teaching
from factloom.syntax.parser import QuerySyntaxError

_PAGE = Path(__file__).with_name("page")
_THREADS = 8  # each may hold a large join in memory
_STATUSES: dict[type[Exception], int] = {
    NotFoundError: 404,
    ConflictError: 409,
    factloom.IndexFileError: 503,
    factloom.FactloomError: 400,
    OSError: 503,
    MemoryError: 503,
}
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request cannot be met as it stands."},
    503: {"model": Problem, "description": "Out of time or memory, or a file is unusable."},
}


def create_app(
    index: factloom.Index,
    relations: Path | None = None,
    access: Access | None = None,
    limits: Limits | None = None,
) -> FastAPI:
    """`relations` is the folder of relation files."""
    app = FastAPI(
        title="factloom",
        summary="Tables of facts from one index, with evidence for every row.",
        version=version("factloom"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two pages load their scripts from the network
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    shelf = Shelf(relations or default_folder(index.path))
    for routes in asking_routes(Asking(index, shelf)), teaching_routes(Teaching(index, shelf)):
        app.include_router(routes, prefix="/api", responses=_PROBLEMS)
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app.mount("/page", StaticFiles(directory=_PAGE))
    app.add_route("/", lambda _: FileResponse(_PAGE / "index.html"), include_in_schema=False)
    for kind in (*_STATUSES, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _as_problem)
    app.add_middleware(Guard, access or Access(), limits or Limits())
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    current_default_thread_limiter().total_tokens = _THREADS
    yield


async def _as_problem(request: Request, error: Exception) -> Response:
    if isinstance(error, QuerySyntaxError):
        return problem(400, error.problem, error.column)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:])) or "The request"
        return problem(422, f"{field}: {first['msg']}.".encode(errors="replace").decode())
    if isinstance(error, HTTPException):
        response = problem(error.status_code, f"{error.detail}. See /api/openapi.json.")
        response.headers.update(error.headers or {})
        return response
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return problem(status, described(error))
