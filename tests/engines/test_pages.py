"""The page fetcher's manners and guards."""

import gzip
import itertools
import time
from contextlib import closing

import pytest

from factloom.engines import addresses, pages
from factloom.engines.robots import Robots
from factloom.engines.service import Missed


@pytest.fixture
def fetch():
    with closing(pages.PageFetcher()) as fetcher:
        yield fetcher.document


def resolving(monkeypatch, answers):
    def look_up(host, *_, **__):
        return [(0, 0, 0, "", (address, 0)) for address in answers.get(host, [host])]

    monkeypatch.setattr(addresses, "getaddrinfo", look_up)


def test_which_addresses_are_public():
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1"
    wrapped = "fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(addresses.is_public, f"{private} {wrapped}".split()))
    assert all(map(addresses.is_public, ["93.184.215.14", "2606:2800::1", "::ffff:93.184.215.14"]))


def test_a_private_result_is_never_asked_for(private_site, fetch):
    assert fetch(f"{private_site.url}/page/0") == Missed("private address")
    assert private_site.requests == []


def test_a_redirect_passes_the_same_checks(site, fetch, monkeypatch):
    resolving(monkeypatch, {"inner.test": ["127.0.0.1", "127.0.0.2"]})
    site.scripted["/robots.txt"] = [(200, {}, "User-agent: *\nDisallow: /page/1")]
    reasons = {
        f"http://inner.test:{site.server_port}/page/0": "private address",
        "file:///no/such/file": "not a web address",
        "/page/1": "forbidden by robots.txt",
    }
    for target, reason in reasons.items():
        site.scripted["/moved"] = [(302, {"Location": target}, "")]
        assert fetch(f"{site.url}/moved") == Missed(reason)
    assert site.paths("/page") == []
    site.scripted["/moved"] = [(302, {"Location": "/page/0"}, "")]
    assert fetch(f"{site.url}/moved").url == f"{site.url}/page/0"
    site.scripted["/moved"] = [(302, {"Location": "/moved"}, "")] * 9
    assert fetch(f"{site.url}/moved") == Missed("too many redirects")


def test_it_connects_to_the_address_that_it_checked(site, fetch, monkeypatch):
    resolving(monkeypatch, {"localhost": ["127.0.0.1"]})
    asked, send = [], pages.httpx.HTTPTransport.handle_request

    def record(transport, request):
        asked.append((request.url.host, request.extensions["sni_hostname"]))
        return send(transport, request)

    monkeypatch.setattr(pages.httpx.HTTPTransport, "handle_request", record)
    assert "capital city" in fetch(f"http://localhost:{site.server_port}/page/0").text
    assert set(asked) == {("127.0.0.1", "localhost")}
    assert site.requests[-1][2]["Host"] == f"localhost:{site.server_port}"


@pytest.mark.parametrize(
    ("path", "allowed"),
    [("/a", False), ("/a/open", True), ("/b.pdf", False), ("/b.pdf?x", True), ("/other", True)],
)
def test_robots_rules(path, allowed):
    text = "User-agent: *\nDisallow: /\n\nUser-agent: x\nUser-agent: FactLoom # us\nDisallow: /a\n"
    assert Robots(text + "Allow: /a/open\nDisallow: /*.pdf$\nDisallow:").allows(path) == allowed


def test_each_host_is_paced_and_its_robots_read_once(site, fetch, waits):
    site.scripted["/robots.txt"] = [(200, {}, "User-agent: *\nCrawl-delay: 4")]
    site.scripted["/page/1"] = [(429, {"Retry-After": "9"}, "")]
    results = [fetch(f"{site.url}/page/{n}") for n in range(3)]
    assert results[1] == Missed("status 429", may_pass=True)
    assert (waits, site.paths("/robots")) == ([4, 4, 9], ["/robots.txt"])


def test_a_site_whose_robots_fail_is_left_alone(site, fetch):
    site.scripted["/robots.txt"] = [(503, {}, "")]
    assert fetch(f"{site.url}/page/0").may_pass
    assert site.paths("/page") == []


def test_size_and_time_are_capped(site, fetch, monkeypatch):
    packed = gzip.compress(b"a " * pages.MOST_BYTES)
    site.scripted["/packed"] = [(200, {"Content-Encoding": "gzip"}, packed)]
    site.scripted["/endless"] = [(200, {}, itertools.repeat("word " * 20_000))]
    site.scripted["/slow"] = [(200, {}, (time.sleep(0.01) or "a" for _ in itertools.count()))]
    assert fetch(f"{site.url}/packed") == fetch(f"{site.url}/endless") == Missed("too large")
    monkeypatch.setattr(pages, "MOST_SECONDS", 0.2)
    assert fetch(f"{site.url}/slow").may_pass


def test_pages_go_through_the_ordinary_readers(site, fetch):
    site.scripted["/notes.md"] = [(200, {"Content-Type": "text/plain"}, "# Notes\n\nA *big* fox.")]
    site.scripted["/picture"] = [(200, {"Content-Type": "image/png"}, b"\x89PNG\r\n\x1a\n\0\0")]
    assert "A big fox." in fetch(f"{site.url}/notes.md").text
    assert fetch(f"{site.url}/picture") == Missed("unreadable")
    assert fetch(f"{site.url}/absent") == Missed("status 404")
