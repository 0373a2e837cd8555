"""Runs every example in docs/queries.md, in order, in one folder.

A fenced block with a file name is saved. In a console block, the lines after a command are how its
output starts, each line up to where it is cut; those that open with # are on standard error.
"""

import re
import shlex
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[1] / "docs" / "queries.md").read_text("utf-8")
BLOCKS = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)


def rounded(output):
    return re.sub(r"(?<=,)0\.\d{4,}", lambda score: f"{float(score[0]):.3f}", output)


def untimed(line):
    return re.sub(r" +\d+\.\d  ", " ", line)


def check_command(cli, command, lines):
    program, *arguments = shlex.split(command)
    finished = cli(*arguments)
    assert (program, finished.code) == ("factloom", 0), finished.stderr
    notes = [untimed(line[2:]) for line in lines if line.startswith("# ")]
    assert set(notes) <= set(map(untimed, finished.stderr.splitlines())), command
    shown = [line for line in lines if not line.startswith("# ")]
    printed = rounded(finished.stdout).splitlines()
    if shown and arguments[0] == "query":  # every row is shown, though not every column
        assert len(printed) == len(shown), (command, printed)
    starts = [whole[: len(line)] for whole, line in zip(printed, shown, strict=False)]
    assert starts == shown, (command, printed)


def test_every_example_gives_what_the_manual_shows(cli, tmp_path, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.chdir(tmp_path)
    assert 2 * len(BLOCKS) == MANUAL.count("```")
    for language, file, text in BLOCKS:
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "python":
            exec(text, {})
        else:
            assert language == "console"
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, *lines = example.splitlines()
                check_command(cli, command, lines)
