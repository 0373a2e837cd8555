"""An index in OpenSearch or Elasticsearch, which share the calls that are used here."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from typing import Any
from urllib.parse import quote

import httpx

from factloom.engines.client import Client, secret
from factloom.engines.service import Missed, ResultPage, Service, in_batches
from factloom.errors import EngineError
from factloom.learn.engine import Keywords
from factloom.sources.document import Document, FieldNames
from factloom.sources.objects import read_object

_PAGE = 100
_DEEPEST = 10_000  # the default of index.max_result_window
_PARTS = ("text", "title", "url")


class _ClusterClient(Client):
    remedy_if_refused = "Set OPENSEARCH_USER and OPENSEARCH_PASSWORD, or ELASTICSEARCH_API_KEY."


class OpenSearch(Service):
    def __init__(self, name: str, url: httpx.URL) -> None:
        """The address ends in the index, and perhaps its fields: /news?text=body&title=head."""
        root, _, index = url.path.rstrip("/").rpartition("/")
        if not index or set(url.params) - set(_PARTS):
            raise EngineError(
                f"{name}: end the address with the index's name, and then, if its fields have "
                "other names, with ?text=FIELD&title=FIELD&url=FIELD."
            )
        self.name, self._fields = name, FieldNames(**url.params)
        self._root, self._index = str(url.copy_with(path=root, query=None)).rstrip("/"), index
        self._client = _ClusterClient(name, _authorization())
        self._has_text_field = False

    def close(self) -> None:
        self._client.close()

    def search(self, keywords: Keywords, start: int) -> ResultPage:
        fields = [self._fields.text, self._fields.title]
        clauses = [
            {"multi_match": {"query": phrase, "type": "phrase", "fields": fields, "tie_breaker": 1}}
            for phrase in keywords
        ]
        reply = self._search({"bool": {"must": clauses}}, start, _PAGE)
        keys = [f"{hit['_index']}/{hit['_id']}" for hit in reply["hits"]["hits"]]
        if not keys:
            self._check_text_field()
        has_more = len(keys) == _PAGE and start + 2 * _PAGE <= _DEEPEST
        is_partial = reply["timed_out"] or reply["_shards"]["failed"] > 0
        return ResultPage(keys, start + _PAGE if has_more else None, is_partial)

    def fetch(self, keys: Sequence[str]) -> Iterator[tuple[str, Document | Missed]]:
        for batch in in_batches(keys, _PAGE):
            wanted = [
                {"_index": index, "_id": id_, "_source": astuple(self._fields)[: len(_PARTS)]}
                for index, _, id_ in (key.partition("/") for key in batch)
            ]
            reply = self._client.call(httpx.URL(f"{self._root}/_mget"), body={"docs": wanted})
            yield from zip(batch, map(self._document, reply["docs"]), strict=True)

    def _search(self, query: dict[str, Any], start: int, size: int) -> Any:
        body = {"query": query, "from": start, "size": size, "_source": False}
        # One preference keeps a query's pages on the same replicas, whose ties fall alike.
        url, options = f"{self._root}/{self._index}/_search", {"preference": "factloom"}
        return self._client.call(httpx.URL(url), options, body | {"track_total_hits": False})

    def _check_text_field(self) -> None:
        """A search of a field that does not exist succeeds, and finds nothing."""
        if not self._has_text_field:
            reply = self._search({"exists": {"field": self._fields.text}}, 0, 1)
            if not reply["hits"]["hits"]:
                raise self._client.error(
                    f"no document has the field {self._fields.text!r}. "
                    "Name the field that holds the text by ending the address with ?text=FIELD."
                )
            self._has_text_field = True

    def _document(self, found: dict[str, Any]) -> Document | Missed:
        if "error" in found:
            return Missed("on a shard that failed", may_pass=True)
        names = zip(_PARTS, astuple(self._fields), strict=False)
        record = {part: _field(found.get("_source", {}), name) for part, name in names}
        document = read_object(record, 0, FieldNames())
        if not isinstance(document, Document):
            return Missed("deleted or empty")
        address = f"{self._root}/{found['_index']}/_doc/{quote(found['_id'], safe='')}"
        return replace(document, url=document.url or address)


def _field(source: Any, name: str) -> str:
    """A dotted name may be one key, or a path through objects. Any field may hold a list."""
    if isinstance(source, list):
        return "\n".join(filter(None, (_field(item, name) for item in source)))
    if not name:
        return source if isinstance(source, str) else ""
    if not isinstance(source, dict):
        return ""
    first, _, rest = (name, "", "") if name in source else name.partition(".")
    return _field(source.get(first), rest)


def _authorization() -> dict[str, str]:
    if key := secret("ELASTICSEARCH_API_KEY"):
        return {"Authorization": f"ApiKey {key}"}
    if user := secret("OPENSEARCH_USER"):
        pair = f"{user}:{secret('OPENSEARCH_PASSWORD')}"
        return {"Authorization": f"Basic {b64encode(pair.encode()).decode()}"}
    return {}
