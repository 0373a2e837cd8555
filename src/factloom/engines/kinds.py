"""The kinds of service that `--engine KIND=ADDRESS` can name."""

from collections.abc import Callable

import httpx

from factloom.engines.mediawiki import MediaWiki
from factloom.engines.opensearch import OpenSearch
from factloom.engines.service import Service
from factloom.engines.web import BRAVE_ADDRESS, Brave, SearXNG
from factloom.errors import EngineError

_SERVICES: dict[str, Callable[[str, httpx.URL], Service]] = {
    "mediawiki": MediaWiki,
    "opensearch": OpenSearch,
    "elasticsearch": OpenSearch,
    "searxng": SearXNG,
    "brave": Brave,
}


def connect(engine: str) -> Service:
    """Sends nothing yet. No message repeats an address that might hold a password."""
    kind, _, address = engine.partition("=")
    if kind not in _SERVICES:
        raise EngineError(
            f"Write the engine as KIND=ADDRESS, where KIND is one of: {', '.join(_SERVICES)}."
        )
    try:
        url = httpx.URL(address or BRAVE_ADDRESS * (kind == "brave"))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise EngineError(f"Give the engine's whole address, as in {kind}=https://HOST/PATH.")
    if url.userinfo:
        raise EngineError(
            "The engine's address holds a user name or password, which would be saved with the "
            "index. Give it through the environment instead, as the manual on engines says."
        )
    return _SERVICES[kind](f"{kind}={url}", url)
