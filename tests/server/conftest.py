"""A real server on a loopback port, over a copy of the demo's sample."""

import shutil
import time
from contextlib import contextmanager
from importlib.resources import files
from threading import Event, Thread

import httpx
import pytest

import factloom
from factloom.server.app import create_app
from factloom.server.listening import listen, page_address, server_for

CAPITALS = {
    "name": "capital",
    "columns": ["country", "city"],
    "seeds": [["Canada", "Ottawa"], ["Japan", "Tokyo"], ["Peru", "Lima"]],
}


class Served(httpx.Client):
    """A client of the API, which also knows the server's index and the address of its page."""

    def __init__(self, address, index):
        super().__init__(base_url=f"{address}api/", trust_env=False, timeout=120)
        self.address, self.index = address, index

    def ok(self, method, path, body=None, **parameters):
        response = self.request(method, path, json=body, params=parameters)
        assert response.is_success, response.text
        return response.json()

    def finished(self, job):
        while job["state"] == "running":
            time.sleep(0.02)
            job = self.ok("GET", f"jobs/{job['id']}")
        return job

    def start_capitals(self, **changes):
        return self.ok("POST", "relations", CAPITALS | changes)

    def learn_capitals(self, **changes):
        job = self.finished(self.start_capitals(**changes))
        assert job["state"] == "done", job

    def rows(self, **parameters):
        return self.ok("GET", "relations/capital/rows", **{"limit": 1000} | parameters)["rows"]

    def decide(self, names, verdict):
        return self.ok("PUT", "relations/capital/rows", {"names": names, "verdict": verdict})


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.idx"
    return factloom.build(path, str(files("factloom") / "demo" / "sample.jsonl")).path


@pytest.fixture
def sample(built_sample, tmp_path):
    """The path of an index that the test may change."""
    return shutil.copytree(built_sample, tmp_path / "sample.idx")


@pytest.fixture
def serving():
    """`with serving(path) as api` runs a server until the block ends."""

    @contextmanager
    def serving(path, port=0, **options):
        index = factloom.open(path)
        server = server_for(create_app(index, **options))
        with listen("127.0.0.1", port) as listener:
            address, thread = page_address(listener), Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                with Served(address, index) as client:
                    yield client
            finally:
                server.should_exit = True
                thread.join()

    return serving


@pytest.fixture
def api(serving, sample):
    with serving(sample) as client:
        yield client


@pytest.fixture
def capital_file(sample):
    return sample.with_name("sample.relations") / "capital.toml"


class Gate:
    """Holds up one method of an index, so that a test can act while it is surely running."""

    def __init__(self, index, method):
        self.reached, self.opened, self.left = Event(), Event(), Event()
        self.error, original = None, getattr(index, method)

        def held(*arguments, **options):
            self.reached.set()
            self.opened.wait(120)
            try:
                return original(*arguments, **options)
            except Exception as error:
                self.error = error
                raise
            finally:
                self.left.set()

        setattr(index, method, held)


@pytest.fixture
def gate():
    return Gate
