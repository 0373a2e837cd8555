"""Nothing here waits, reads the user's keys, or leaves loopback."""

import pytest
from stand_ins import Site

from factloom.engines import addresses, pacing

_VARIABLES = ("BRAVE_API_KEY", "ELASTICSEARCH_API_KEY", "OPENSEARCH_USER", "MEDIAWIKI_TOKEN")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each pause that would have been made."""
    waits = []
    monkeypatch.setattr(pacing, "sleep", waits.append)
    monkeypatch.setattr(pacing, "monotonic", lambda: 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in _VARIABLES:
        monkeypatch.delenv(name, raising=False)
    return waits


@pytest.fixture
def private_site():
    with Site() as site:
        yield site
        site.shutdown()


@pytest.fixture
def site(private_site, monkeypatch):
    """Its address passes for a public one. The rest of loopback is still private."""
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.1")
    return private_site
