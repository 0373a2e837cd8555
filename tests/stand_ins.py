"""Loopback stand-ins for SearXNG, Brave and the pages that they find, and a corpus to serve."""

import json
import re
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

KEY = "not-a-real-key"
_NAMES = ["Ald", "Bir", "Ced", "Dam", "Elm", "Fir", "Gor", "Haz"]
CAPITALS = [(f"{name}land", f"{name}ton") for name in _NAMES]
ARTICLES = {
    country: f"{country} is a country. The capital city of {country} is {city}. "
    f"Ships sail from {name}port in {country} daily."
    for name, (country, city) in zip(_NAMES, CAPITALS, strict=True)
} | {f"Recipe {n}": f"Stir the soup for {n} minutes." for n in range(12)}
TYPES = {
    "country": [country for country, _ in CAPITALS],
    "city": [name + ending for name in _NAMES for ending in ("ton", "port")],
}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, url = self.server, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        site.requests.append((url.path, query, self.headers))
        scripted = site.scripted.get(url.path)
        status, headers, body = scripted.pop(0) if scripted else site.answer(url.path, query, self)
        if isinstance(body, dict):
            body = json.dumps(body)
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for block in [body] if isinstance(body, str | bytes) else body:
                self.wfile.write(block.encode() if isinstance(block, str) else block)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`scripted` has replies, by path, that are each given once before the usual answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.scripted = [], {}
        self.pages = {f"/page/{n}": each for n, each in enumerate(ARTICLES.items())}
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def paths(self, prefix=""):
        return [path for path, _, _ in self.requests if path.startswith(prefix)]

    def answer(self, path, query, request):
        if path in self.pages:
            return 200, {}, "<html><title>{}</title><p>{}</p></html>".format(*self.pages[path])
        if path == "/search":
            if query.get("format") != "json":
                return 403, {}, "Forbidden"
            results = self._results(query)[(int(query["pageno"]) - 1) * 5 :][:5]
            return 200, {}, {"query": query["q"], "results": results, "unresponsive_engines": []}
        if path == "/res/v1/web/search":
            return self._brave(query, request.headers["X-Subscription-Token"])
        return 404, {}, "Not found"

    def _brave(self, query, key):
        count, page, found = int(query["count"]), int(query["offset"]), self._results(query)
        if key != KEY or count > 20 or page > 9:
            return 422, {}, {"type": "ErrorResponse", "error": {"detail": f"Invalid: {key}"}}
        reply = {"query": {"more_results_available": len(found) > (page + 1) * count}}
        if results := found[page * count :][:count]:
            reply["web"] = {"results": results}
        limits = {"Limit": "1, 2000", "Remaining": "0, 1000", "Reset": "1, 99999"}
        return 200, {f"X-RateLimit-{name}": value for name, value in limits.items()}, reply

    def _results(self, query):
        phrases = re.findall('"([^"]*)"', query["q"].lower())
        return [
            {"url": self.url + path, "title": title}
            for path, (title, text) in self.pages.items()
            if all(phrase in text.lower() for phrase in phrases)
        ]
