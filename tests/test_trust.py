"""An index holds exactly its last commit whatever befalls a writer, and damage is named."""

import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pytest
from small_inputs import files_in, found, write_lines

import factloom
from factloom import IndexFileError
from factloom.index.arrayfile import read_arrays, write_arrays
from factloom.index.manifest import Manifest, new_file_name
from factloom.models.vectors import VECTORS_FILE, save_vectors

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    script = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "trust.py"))
    return script["Trials"](tmp_path_factory.mktemp("trust") / "work", script["SMALL"])


@pytest.fixture
def folder(build):
    return build([{"text": f"Then Ship{n} sailed to Pell in 19{n}."} for n in range(10, 30)]).path


@posix_only
@pytest.mark.parametrize(
    ("while_writing", "by"), [(False, "SIGKILL"), (True, "SIGKILL"), (True, "SIGINT")]
)
def test_a_killed_writer_leaves_one_whole_commit(trials, while_writing, by):
    assert "commit" in trials.kill(Random(4), while_writing=while_writing, by=signal.Signals[by])


@posix_only
def test_a_full_disk_leaves_the_old_commit(trials):
    assert trials.fill_disk(4000) == "old commit"


@pytest.mark.parametrize("stage", ["Indexing", "Resolving names"])
def test_an_interrupt_leaves_the_folder_as_it_was(folder, stage):
    def interrupt(current, done, total):
        if current == stage and (done or total is None):
            raise KeyboardInterrupt

    before = files_in(folder)
    with pytest.raises(KeyboardInterrupt):
        factloom.build(folder, [{"text": "We saw Tyr."}], progress=interrupt)
    assert files_in(folder) == before


def test_the_remains_of_a_first_build_are_cleared(tmp_path):
    def copy_as_if_killed(stage, done, total):
        if stage == "Resolving names":
            shutil.copytree(tmp_path / "first", tmp_path / "remains")

    factloom.build(tmp_path / "first", [{"text": "We saw Vik."}], progress=copy_as_if_killed)
    index = factloom.build(tmp_path / "remains", [{"text": "We saw Tyr."}])
    assert found(index, "saw $x") == {"Tyr"} and len(files_in(index.path)) == 3


def test_a_second_writer_is_refused(folder):
    def documents():
        with pytest.raises(IndexFileError, match="another process"):
            factloom.build(folder, [{"text": "We saw Vik."}])
        yield {"text": "We saw Tyr."}

    assert found(factloom.build(folder, documents()), "saw $x") == {"Tyr"}


def test_readers_never_see_half_a_commit(tmp_path):
    def commit(number):
        documents = [{"url": url, "text": f"On {url} we saw Ship{number}."} for url in "xyz"]
        return factloom.build(tmp_path / "index", documents)

    shared, seen = commit(0), set()
    with ThreadPoolExecutor(1) as pool:
        commits = [pool.submit(commit, number) for number in range(1, 12)]
        while not commits[-1].done():
            for index in (shared, factloom.open(shared.path)):
                index.check()
                [row] = index.query("saw $x")
                seen.add((row.count, row["x"] in row["evidence"]))
    assert all(commit.result().changes.replaced == 3 for commit in commits)
    assert seen == {(3, True)} and found(shared, "saw $x") == {"Ship11"}


def cut(path):
    path.write_bytes(path.read_bytes()[:-9])


def blanked(path):
    path.write_bytes(bytes(path.stat().st_size))


@pytest.mark.parametrize("harm", [cut, blanked, Path.unlink])
@pytest.mark.parametrize("name", ["*.segment", "*.catalogue", "factloom.json"])
def test_a_harmed_file_is_named(folder, cli, tmp_path, name, harm):
    [path] = folder.glob(name)
    harm(path)
    before, source = files_in(folder), write_lines(tmp_path / "a.jsonl", [{"text": "Tyr"}])
    for command, *rest in (["query", "$x"], ["info"], ["check"], ["index", source]):
        done = cli(command, folder, *rest)
        assert done.code == 1 and path.name in done.stderr
        assert files_in(folder) == before


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_flipped_bytes_never_crash_a_commit(folder, tmp_path):
    [name] = (path.name for path in folder.glob("*.segment"))
    intact, random = (folder / name).read_bytes(), Random(0)
    for at in random.sample(range(len(intact)), 100):
        copy, flipped = shutil.copytree(folder, tmp_path / str(at)), bytearray(intact)
        flipped[at] ^= random.randint(1, 255)
        (copy / name).write_bytes(flipped)
        with pytest.raises(IndexFileError, match=name):
            factloom.build(copy, ["Then Tyr sailed to Vik."]).check()


@pytest.mark.parametrize("name", ["*.segment", "*.catalogue", "factloom.json"])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # a flipped count may be negative
def test_flipped_bytes_are_found_by_check_and_never_crash_a_query(folder, name):
    [path] = folder.glob(name)
    intact, random = path.read_bytes(), Random(0)
    for at in [0, len(intact) - 1, *random.sample(range(len(intact)), 150)]:
        path.unlink()  # not written in place, since it may still be mapped
        path.write_bytes(
            intact[:at] + bytes([intact[at] ^ random.randint(1, 255)]) + intact[at + 1 :]
        )
        with pytest.raises(IndexFileError, match=path.name):
            factloom.open(folder).check()
        try:
            index = factloom.open(folder)
            index.info()
            [row.names for row in index.query("$x sailed to $y in $z:year")]
        except IndexFileError as error:
            assert path.name in str(error)


def test_an_index_that_lacks_an_array_is_named(folder, cli):
    manifest = Manifest.read(folder)
    arrays = read_arrays(folder, manifest.segments[0])
    del arrays["words"]
    lacking = write_arrays(folder / new_file_name("segment"), arrays)
    Manifest((lacking, *manifest.segments[1:]), manifest.catalogue).write(folder)
    finished = cli("info", folder)
    assert finished.code and f"{folder} does not hold the arrays" in finished.stderr


def test_a_newer_format_asks_for_an_upgrade(folder, cli):
    (folder / "factloom.json").write_text(json.dumps({"format": 999}))
    done = cli("info", folder)
    assert done.code == 1 and "factloom.json has format 999" in done.stderr
    assert "Upgrade" in done.stderr


@pytest.mark.parametrize("name", ["thesis.txt", "factloom.json"])
def test_a_foreign_folder_or_file_is_never_taken_over(cli, tmp_path, name):
    source, foreign = write_lines(tmp_path / "a.jsonl", [{"text": "Tyr"}]), tmp_path / "mine"
    foreign.mkdir()
    (foreign / name).write_text("{}")
    for target in (foreign, foreign / name):
        for command in ("index", "remove"):
            done = cli(command, target, source)
            assert done.code == 1 and str(target) in done.stderr
    assert [(path.name, path.read_text()) for path in foreign.iterdir()] == [(name, "{}")]


def test_a_users_file_in_an_index_is_kept(folder):
    (folder / "notes.segment").write_text("mine")
    factloom.build(folder, [{"text": "We saw Tyr."}])
    assert (folder / "notes.segment").read_text() == "mine"


def test_a_script_needs_no_main_guard_to_use_many_processes(tmp_path):
    (tmp_path / "script.py").write_text(
        "import factloom\n"
        "print('started')\n"
        "texts = [f'Then Ship{n} sailed. ' + 'rope ' * 2000 for n in range(1200)]\n"
        "index = factloom.build('index', texts, jobs=2)\n"
        "print(index.info().segments > 1, len(index.query('$x sailed')))\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (done.stdout, done.stderr) == ("started\nTrue 1200\n", "")


def test_check_covers_the_vectors(build):
    index = build(["Tarn is the capital of Vestia."])
    save_vectors(index.snapshot, np.arange(2), np.eye(2))
    index.check()
    path = index.path / VECTORS_FILE
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(factloom.IndexFileError, match=VECTORS_FILE):
        index.check()
