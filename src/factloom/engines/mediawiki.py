"""Any MediaWiki's Action API. Pages come as an XML export, and are read as a dump's are."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any

import httpx

from factloom.engines.client import Client, secret
from factloom.engines.service import Missed, ResultPage, Service, in_batches, quoted_phrases
from factloom.learn.engine import Keywords
from factloom.sources.document import Document
from factloom.sources.mediawiki import read_dump

_PAGE = 100
_PAGES_AN_EXPORT = 50  # the API's limit for a client with no special rights
_DEEPEST = 10_000  # Wikipedia's search refuses a larger offset
_BUSY_CODES = {"maxlag", "ratelimited", "readonly", "cirrussearch-too-busy-error"}
_REMEDY = "If the wiki is private, put an OAuth access token in MEDIAWIKI_TOKEN."


class _WikiClient(Client):
    interval = 0.2
    remedy_if_refused = f"Wikipedia wants your e-mail address in FACTLOOM_CONTACT. {_REMEDY}"

    def is_busy(self, response: httpx.Response) -> bool:
        """The API reports its errors with the status 200, and names them in a header."""
        code = response.headers.get("mediawiki-api-error")
        return super().is_busy(response) or code in _BUSY_CODES


class MediaWiki(Service):
    def __init__(self, name: str, url: httpx.URL) -> None:
        self.name, self._url, token = name, url, secret("MEDIAWIKI_TOKEN")
        self._client = _WikiClient(name, {"Authorization": f"Bearer {token}"} if token else {})

    def close(self) -> None:
        self._client.close()

    def search(self, keywords: Keywords, start: int) -> ResultPage:
        reply = self._query(
            list="search",
            srsearch=quoted_phrases(keywords),
            srwhat="text",
            srnamespace=0,
            srprop="",
            srinfo="",
            srlimit=_PAGE,
            sroffset=start,
        )
        following = reply.get("continue", {}).get("sroffset", _DEEPEST)
        return ResultPage(
            [str(hit["pageid"]) for hit in reply["query"]["search"]],
            following if following + _PAGE <= _DEEPEST else None,
            is_partial="search" in reply.get("warnings", {}),  # as when the search timed out
        )

    def fetch(self, keys: Sequence[str]) -> Iterator[tuple[str, Document | Missed]]:
        for batch in in_batches(keys, _PAGES_AN_EXPORT):
            export = self._query(pageids="|".join(batch), export=1)["query"]["export"]
            pieces = read_dump(BytesIO(export.encode()), self.name)
            pages = {p.id: p for read, _ in pieces for p in read() if isinstance(p, Document)}
            yield from ((key, pages.get(key) or Missed("deleted or empty")) for key in batch)

    def _query(self, **parameters: Any) -> Any:
        usual = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
        reply = self._client.call(self._url, usual | parameters)
        if error := reply.get("error"):
            raise self._client.error(f"it answered {error['code']}: {error['info']} {_REMEDY}")
        return reply
