"""What a dump's header says about its wiki."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote

ARTICLE, MEDIA, FILE, CATEGORY = 0, -2, 6, 14
# Every wiki takes the English names as well as its own.
_ENGLISH_NAMESPACES = {
    "media": MEDIA,
    "special": -1,
    "talk": 1,
    "user": 2,
    "user talk": 3,
    "project": 4,
    "wikipedia": 4,
    "wp": 4,
    "file": FILE,
    "image": FILE,
    "template": 10,
    "help": 12,
    "category": CATEGORY,
    "portal": 100,
}


@dataclass(frozen=True, slots=True)
class Site:
    main_page_url: str = ""
    namespaces: Mapping[str, int] = field(default_factory=dict)  # by lower-case name

    def namespace_of(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        if not colon:
            return ARTICLE
        name = prefix.replace("_", " ").strip().lower()
        return self.namespaces.get(name) or _ENGLISH_NAMESPACES.get(name, ARTICLE)

    def url_of(self, title: str) -> str:
        if not self.main_page_url:
            return ""
        # The main page's own title may hold a slash, so known prefixes are tried first.
        for separator in ("title=", "/wiki/", "/index.php/", "/"):
            start, found, _ = self.main_page_url.rpartition(separator)
            if found:
                return start + found + quote(title.replace(" ", "_"), safe=";@$!*(),/~:")
        return ""
