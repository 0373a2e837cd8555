"""Other people's clients: schemathesis against the API, and the official MCP client."""

import re
import signal
import subprocess
import sys
from pathlib import Path
from threading import Event

import anyio
import httpx
import pytest
from mcp import Client, StdioServerParameters

import factloom
from factloom.progress import stopping_point
from factloom.server.assistant import GRAMMAR, create_assistant


def test_schemathesis_finds_no_server_error_and_no_broken_promise(api, tmp_path):
    pytest.importorskip("schemathesis")
    api.learn_capitals()
    # Without a real name, requests about a relation would get no further than a 404.
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.name" = "capital"\n')
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.base_url}openapi.json"]
    command += ["--checks", checks, "--phases", "examples,fuzzing", "--max-examples", "6"]
    command += ["--generation-deterministic", "--suppress-health-check", "all"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"[1-9]\d+ passed", run.stdout), run.stdout
    assert api.rows(), "the relation did not survive"


def test_every_route_is_documented(api):
    page = (Path(__file__).parents[2] / "docs" / "http-and-mcp.md").read_text("utf-8")
    paths = api.ok("GET", "openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert routes == set(re.findall(r"`([A-Z]+ /api/\S+)`", page))


def test_the_official_mcp_client_queries_cites_learns_and_judges(sample, capital_file):
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "factloom", "mcp", str(sample)]
    )
    stages = []

    async def on_progress(done, total, message):
        stages.append(message)

    async def converse():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments, progress_callback=on_progress)
                assert not result.is_error, result.content
                return result.structured_content

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert "ABOUT $x" in tools["query"].description
            assert (await call("describe_index"))["index"]["documents"] > 100
            assert (await call("find_names", prefix="otta"))["result"][0]["name"] == "Ottawa"
            query = '"$x is the capital of [Peru]"'
            [row] = (await call("query", query=query))["rows"]
            [quote] = row["evidence"]
            passage = await call("read_document", document=quote["document"], start=quote["start"])
            assert row["names"] == ["Lima"] and passage["text"].startswith(quote["sentence"])
            assert not (await call("why", query=query, names=["Tokyo"]))["found"]
            mistake = await client.call_tool("query", {"query": '"open $x'})
            assert mistake.is_error and "never closed" in mistake.content[0].text

            seeds = [["Canada", "Ottawa"], ["Japan", "Tokyo"], ["Peru", "Lima"]]
            learned = await call("learn", name="capital", columns=["country", "city"], seeds=seeds)
            assert learned["table"]["total"] > len(seeds) and learned["patterns"] and stages
            assert (await call("relation_rows", name="capital", containing="Lima"))["total"] == 1
            verdict = {"names": ["Peru", "Lima"], "verdict": "rejected"}
            await call("judge", name="capital", rows=[verdict])
            assert (await call("relation_rows", name="capital", containing="Lima"))["total"] == 0

    anyio.run(converse)
    assert factloom.Relation.load(capital_file).model.rejected == (("Peru", "Lima"),)


def test_every_query_that_the_assistant_is_taught_has_rows(sample):
    queries, index = re.findall(r"=> (.+)", GRAMMAR), factloom.open(sample)
    assert len(queries) >= 4 and all(map(index.query, queries))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_demo_serves_its_relation_on_loopback_and_stops_cleanly():
    command = [sys.executable, "-m", "factloom", "demo", "--serve", "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a runner may ignore it
    ) as demo:
        try:
            address = next(line for line in demo.stderr if "http://" in line).split()[-1]
            assert address.startswith("http://127.0.0.1:")
            contents = httpx.get(f"{address}api/index", trust_env=False, timeout=60).json()
        finally:
            demo.send_signal(signal.SIGINT)
        assert "Traceback" not in demo.stderr.read()
    assert (demo.returncode, contents["relations"]) == (0, ["capital"])


def test_a_cancelled_mcp_query_stops(sample, monkeypatch):
    started, stopped = Event(), Event()

    def endless(*arguments, **options):
        started.set()
        try:
            for _ in range(1000):
                stopping_point()
                stopped.wait(0.01)
        except Exception:
            stopped.set()
            raise

    async def give_up():
        async with Client(create_assistant(factloom.open(sample))) as client:
            async with anyio.create_task_group() as calls:
                calls.start_soon(client.call_tool, "query", {"query": "city of $x"})
                await anyio.to_thread.run_sync(started.wait, 10)
                calls.cancel_scope.cancel()
            assert await anyio.to_thread.run_sync(stopped.wait, 5)

    monkeypatch.setattr(factloom.Index, "query", endless)
    anyio.run(give_up)
