"""A Dask scheduler and two workers, as separate processes, give exactly the local rows."""

import os
import runpy
from functools import partial
from pathlib import Path

import pytest
from small_inputs import found

import factloom
from factloom.index.building import add_inputs
from factloom.index.cluster import Cluster
from factloom.match.matcher import Matcher
from factloom.progress import silent
from factloom.sources.document import Batch, Document

pytest.importorskip("distributed")

DEMO = Path(factloom.__file__).parent / "demo"


@pytest.fixture(scope="module")
def cluster():
    script = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "local_cluster.py"))
    with script["local_cluster"](2) as started:
        yield started


@pytest.fixture(scope="module")
def indexes(cluster, tmp_path_factory):
    folder, lines = (
        tmp_path_factory.mktemp("both"),
        (DEMO / "sample.jsonl").read_bytes().split(b"\n"),
    )
    files = [folder / f"{n}.jsonl" for n in range(2)]
    for number, file in enumerate(files):
        file.write_bytes(b"\n".join(lines[number::2]))
        remote = factloom.build(folder / "remote", file, scheduler=cluster.address)
    return factloom.build(folder / "local", files), remote


def table(rows):
    assert len(rows)
    return [dict(row) for row in rows]


@pytest.mark.parametrize(
    "query", ['"$x , $y" AND "capital ... $x"', "in $x:year", '"$x:t ... $y" WITH "capital"']
)
def test_queries_give_the_local_rows(indexes, query):
    types = {"t": ["Canada", "France", "Peru"]}
    local, remote = (table(index.query(query, types=types)) for index in indexes)
    assert local == remote


def test_scans_run_on_the_workers(indexes, monkeypatch):
    local, remote = indexes
    expected = table(local.query("capital of $x"))
    monkeypatch.delattr(Matcher, "_extend")  # from this process only
    assert table(remote.query("capital of $x")) == expected


def test_learn_and_extract_give_the_local_rows(cluster, indexes, cli, tmp_path):
    local, remote = indexes
    saved, option = tmp_path / "capital.toml", ("--scheduler", cluster.address)
    expected = cli("learn", local.path, DEMO / "capitals.csv", "--save", saved).stdout
    assert "Lima" in expected
    assert cli("learn", remote.path, DEMO / "capitals.csv", *option).stdout == expected
    assert table(remote.extract(saved)) == table(local.extract(saved))


def test_a_workers_error_reaches_the_user(cluster, cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Tyr"}\n{"text": "We s\n')
    done = cli("index", tmp_path / "index", tmp_path / "a.jsonl", "--scheduler", cluster.address)
    assert done.code == 1 and "a.jsonl, line 2" in done.stderr


def test_killing_a_worker_in_mid_build_loses_nothing(cluster, tmp_path):
    def read(number):
        try:
            (tmp_path / "killed").touch(exist_ok=False)
        except FileExistsError:
            return iter([Document(f"Then Ship{number} sailed.")])
        os._exit(9)

    class Inputs:
        stored_bytes = text_bytes = None

        def batches(self):
            return (Batch(partial(read, number), 1, 10**9) for number in range(6))

    connected = Cluster(cluster.address)
    changes = add_inputs(tmp_path / "index", Inputs(), None, False, silent, connected)
    connected.close()
    assert [worker.poll() for worker in cluster.workers].count(9) == 1 and changes.added == 6
    assert found(factloom.open(tmp_path / "index"), "$x sailed") == {f"Ship{n}" for n in range(6)}
