"""A site's robots.txt (RFC 9309). The standard library's reader ignores wildcards."""

import re
from contextlib import suppress
from urllib.parse import unquote

from factloom.engines.pacing import USER_AGENT


class Robots:
    def __init__(self, text: str) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        agents: list[str] = []
        follows_rule = False
        for line in text.lstrip("\ufeff").splitlines():
            field, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
            if (field := field.lower()) == "user-agent":
                agent = value.partition("/")[0].lower()
                agents, follows_rule = [agent] if follows_rule else [*agents, agent], False
                groups.setdefault(agent, [])
            elif field in ("allow", "disallow", "crawl-delay"):
                follows_rule = True
                for agent in {USER_AGENT, "*"}.intersection(agents):
                    groups[agent].append((field, value))
        self.delay, self._rules = 0.0, []
        for field, value in groups.get(USER_AGENT, groups.get("*", [])):
            if field == "crawl-delay":
                with suppress(ValueError):
                    self.delay = max(self.delay, float(value))
            elif value:
                self._rules.append((value, field == "allow"))

    def allows(self, path: str) -> bool:
        """The longest rule that matches decides, and on a tie it is the one that allows."""
        matching = ((len(rule), allows) for rule, allows in self._rules if _matches(rule, path))
        return max(matching, default=(0, True))[1]


def _matches(rule: str, path: str) -> bool:
    """Piece by piece, since a regular expression with many stars can take for ever."""
    first, *pieces = map(unquote, re.split(r"\*+", rule.removesuffix("$")))
    path, at = unquote(path), len(first)
    if not path.startswith(first):
        return False
    for piece in pieces:
        if (at := path.find(piece, at)) < 0:
            return False
        at += len(piece)
    return not rule.endswith("$") or (path.endswith(pieces[-1]) if pieces else path == first)
