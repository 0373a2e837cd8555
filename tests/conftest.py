"""Fixtures that every test may use."""

import itertools
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings

import factloom
import factloom.cli

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking builds indexes for minutes
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=2000, phases=list(Phase)
)
settings.load_profile("quick")


class Finished(NamedTuple):
    code: int
    stdout: str
    stderr: str


@pytest.fixture
def build(tmp_path):
    """`build(documents, **options)` makes a new index each time that it is called."""
    numbers = itertools.count()

    def build(documents, **options):
        return factloom.build(tmp_path / f"built-{next(numbers)}.idx", documents, **options)

    return build


@pytest.fixture
def cli(monkeypatch, capsys):
    """`cli("query", path, text)` runs the command line in this process."""

    def cli(*arguments):
        monkeypatch.setattr(sys, "argv", ["factloom", *map(str, arguments)])
        capsys.readouterr()
        code = 0
        try:
            factloom.cli.main()
        except SystemExit as stop:
            code = stop.code or 0
            if isinstance(code, str):  # as the interpreter treats a message
                print(code, file=sys.stderr)
                code = 1
        return Finished(code, *capsys.readouterr())

    return cli
