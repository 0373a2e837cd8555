"""Whom the server answers, and how much it lets one request cost."""

import socket

import pytest

import factloom
from factloom.server.access import Access
from factloom.server.guard import Limits
from factloom.server.listening import listen
from factloom.server.problems import StoppedError

TOKEN = "a-token-of-some-length"


def test_foreign_hosts_and_origins_are_refused(api):
    own = api.address.rstrip("/")
    for headers in ({}, {"origin": own}, {"host": "localhost:1"}, {"host": "[::1]:1"}):
        assert api.get("index", headers=headers).status_code == 200, headers
    for headers in (
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"host": "[broken"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        assert api.get("index", headers=headers).status_code == 403, headers
    assert api.get(api.address, headers={"host": "other.example"}).status_code == 403


def test_only_loopback_goes_without_a_token():
    assert not any(Access.for_address(own).token for own in ("127.0.0.1", "::1", "localhost"))
    tokens = {Access.for_address(other).token for other in ("0.0.0.0", "::", "", "desk.example")}
    tokens.add(Access.for_address("127.0.0.1", names=["proxy.example"]).token)
    assert len(tokens) == 5 and min(map(len, tokens)) >= 32
    with pytest.raises(factloom.FactloomError, match="16 or more"):
        Access.for_address("0.0.0.0", "short")


def test_a_token_guards_the_whole_api(serving, sample):
    with serving(sample, access=Access.for_address("0.0.0.0", TOKEN, ["desk.example"])) as api:
        known = {"authorization": f"Bearer {TOKEN}"}
        for path, methods in api.get("openapi.json", headers=known).json()["paths"].items():
            for method in methods:
                assert api.request(method, path.removeprefix("/api/")).status_code == 401
        assert api.get("index", headers={"authorization": "Bearer guess"}).status_code == 401
        assert api.get("index", headers=known | {"host": "desk.example"}).status_code == 200
        assert api.get("index", headers=known | {"host": "other.example"}).status_code == 403


def test_no_request_names_a_file(api, tmp_path, capital_file):
    api.learn_capitals()
    outside, names = tmp_path / "outside.toml", tmp_path / "names.txt"
    outside.write_bytes(capital_file.read_bytes())
    names.write_text("Lima\n")
    for name in ("..%2Foutside", "..%5Coutside", str(outside.with_suffix("")).replace("/", "%2F")):
        assert api.get(f"relations/{name}").status_code == 404
    assert api.get(f"{api.address}page/%2e%2e/app.py").status_code == 404
    query = {"query": '"$x is the capital"'}
    assert api.post("query", json=query | {"types": {"x": str(names)}}).status_code == 422
    assert api.ok("POST", "query", query | {"types": {"x": [str(names)]}})["total"] == 0
    why = api.post("query/why", json={"query": str(outside), "names": ["Peru", "Lima"]})
    assert "no variable" in why.json()["error"]
    lesson = {"name": "new", "columns": ["x"], "seeds": [["Peru"]]}
    for change in ({"name": "../new"}, {"seeds": str(names)}, {"types": {"x": str(names)}}):
        assert api.post("relations", json=lesson | change).status_code == 422


def test_a_large_request_is_refused_whether_or_not_it_gives_its_length(serving, sample):
    with serving(sample, limits=Limits(body_bytes=1000)) as api:
        assert api.post("query", content=b" " * 2000).status_code == 413
        assert api.post("query", content=iter([b" " * 600] * 2)).status_code == 413
        assert api.post("query", json={"query": "city of $x"}).status_code == 200


def test_slow_work_is_answered_for_and_then_stopped(serving, sample, gate):
    with serving(sample) as api:
        api.learn_capitals()
    with serving(sample, limits=Limits(seconds=0.3)) as api:
        extraction = gate(api.index, "extract")
        response = api.get("relations/capital/rows")
        assert response.status_code == 503 and "--timeout" in response.json()["error"]
        extraction.opened.set()
        assert extraction.left.wait(60) and isinstance(extraction.error, StoppedError)


@pytest.mark.parametrize(
    ("method", "route", "more"),
    [("query", "query", {}), ("why_query", "query/why", {"names": ["Houston"]})],
)
def test_a_started_query_stops_when_time_is_up(serving, sample, gate, method, route, more):
    with serving(sample, limits=Limits(seconds=0.3)) as api:
        query = gate(api.index, method)
        assert api.post(route, json={"query": "city of $x"} | more).status_code == 503
        query.opened.set()
        assert query.left.wait(60) and isinstance(query.error, StoppedError)


def test_a_body_that_never_comes_is_not_waited_for(serving, sample):
    with (
        serving(sample, limits=Limits(seconds=0.1)) as api,
        socket.create_connection(("127.0.0.1", api.base_url.port), 60) as connection,
    ):
        connection.sendall(b"POST /api/query HTTP/1.1\r\nHost: localhost\r\n")
        connection.sendall(b"Content-Length: 9\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_a_taken_port_names_the_option():
    with listen("127.0.0.1", 0) as taken, pytest.raises(factloom.FactloomError, match="--port"):
        listen("127.0.0.1", taken.getsockname()[1])
