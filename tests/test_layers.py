"""The one-way imports that ARCHITECTURE.md describes, and the docs' cover of the command line."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from factloom.cli.commands import COMMANDS

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src" / "factloom"
LAYERS = re.findall(r"^\| `(\w+)` \|", (ROOT / "ARCHITECTURE.md").read_text(), re.MULTILINE)


def test_every_package_has_its_place():
    assert sorted(LAYERS) == sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))


@pytest.mark.parametrize("layer", LAYERS)
def test_a_package_imports_only_from_those_above_it(layer):
    later = set(LAYERS[LAYERS.index(layer) + 1 :])
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("factloom."):
                assert node.module.split(".")[1] not in later, f"{path} imports {node.module}"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_option_is_in_the_reference(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "200")
    reference = (ROOT / "docs" / "commands.md").read_text()
    assert f"`{command}" in reference
    for option in set(re.findall(r"│ (--[\w-]+)", cli(command, "--help").stdout)):
        assert f"`{option}" in reference


def test_a_query_loads_no_slow_library(build):
    index = build(["Tarn is the capital of Vestia."])
    script = (
        "import sys; from factloom.cli import run; run(sys.argv[1:]); "
        "sys.exit(str(set(sys.modules) & {'numba', 'pyarrow', 'scipy', 'gensim', 'fastapi'} or ''))"
    )
    command = [sys.executable, "-c", script, "query", index.path, "capital of $x"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert "Vestia" in finished.stdout
    assert finished.stderr.strip() == ""


def test_the_demo_indexes_joins_and_learns(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    finished = cli("demo")
    assert finished.code == 0
    assert re.search(r"^Houston +Texas ", finished.stdout, re.MULTILINE)
    assert len(re.findall(r"^\$ factloom ", finished.stdout, re.MULTILINE)) == 4
    assert re.search(r"12 of [4-6]\d rows", finished.stdout)
