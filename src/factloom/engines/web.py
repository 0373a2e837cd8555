"""Searching the open Web, through SearXNG or Brave. Results are addresses, fetched page by page."""

from collections.abc import Iterator, Sequence

import httpx

from factloom.engines.client import Client, secret
from factloom.engines.pages import PageFetcher
from factloom.engines.service import Missed, ResultPage, Service, quoted_phrases
from factloom.errors import EngineError
from factloom.learn.engine import Keywords
from factloom.sources.document import Document

BRAVE_ADDRESS = "https://api.search.brave.com/res/v1/web/search"
_MOST_PAGES = 10  # Brave's limit, and about where SearXNG's sources run dry
_BRAVE_PAGE, _BRAVE_CHARACTERS, _BRAVE_WORDS = 20, 400, 50


class _WebSearch(Service):
    def __init__(self, name: str, url: httpx.URL, client: Client) -> None:
        self.name, self._url, self._client, self._pages = name, url, client, PageFetcher()

    def close(self) -> None:
        self._client.close()
        self._pages.close()

    def fetch(self, keys: Sequence[str]) -> Iterator[tuple[str, Document | Missed]]:
        return ((url, self._pages.document(url)) for url in keys)


class _SearxClient(Client):
    interval = 1.0
    remedy_if_refused = "Add json to search.formats in the instance's settings.yml."


class SearXNG(_WebSearch):
    def __init__(self, name: str, url: httpx.URL) -> None:
        path = url.path.rstrip("/").removesuffix("/search") + "/search"
        super().__init__(name, url.copy_with(path=path), _SearxClient(name))

    def search(self, keywords: Keywords, start: int) -> ResultPage:
        """A reply does not say if more follow, and is a success even if every source failed."""
        query = {"q": quoted_phrases(keywords), "format": "json", "pageno": start + 1}
        reply = self._client.call(self._url, {**self._url.params, **query})
        keys = [result["url"] for result in reply["results"] if result.get("url")]
        has_more = keys and start + 1 < _MOST_PAGES
        # Some source is nearly always down, so only an empty page is worth asking for again.
        is_partial = not keys and bool(reply.get("unresponsive_engines"))
        return ResultPage(keys, start + 1 if has_more else None, is_partial)


class _BraveClient(Client):
    remedy_if_refused = "Check the key in BRAVE_API_KEY."

    def pause(self, response: httpx.Response) -> float:
        """Its headers list each window of the plan, such as a second and a month."""
        limits, left, resets = (
            [int(n) for n in response.headers.get(name, "").split(",") if n.strip().isdecimal()]
            for name in ("x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset")
        )
        windows = zip(limits, left, resets, strict=False)
        spent = (reset for limit, remaining, reset in windows if limit and not remaining)
        return max([super().pause(response), *spent])


class Brave(_WebSearch):
    def __init__(self, name: str, url: httpx.URL) -> None:
        if not (key := secret("BRAVE_API_KEY")):
            raise EngineError("Brave needs a key. Put it in the environment as BRAVE_API_KEY.")
        super().__init__(name, url, _BraveClient(name, {"X-Subscription-Token": key}))

    def search(self, keywords: Keywords, start: int) -> ResultPage:
        """Its offset counts pages. A reply with no results has no `web` at all."""
        text = quoted_phrases(keywords)
        if len(text) > _BRAVE_CHARACTERS or len(text.split()) > _BRAVE_WORDS:
            return ResultPage([], None)
        query = {"q": text, "count": _BRAVE_PAGE, "offset": start, "spellcheck": "false"}
        reply = self._client.call(self._url, {**self._url.params, **query})
        keys = [result["url"] for result in (reply.get("web") or {}).get("results", [])]
        has_more = reply["query"].get("more_results_available") and start + 1 < _MOST_PAGES
        return ResultPage(keys, start + 1 if has_more else None)
