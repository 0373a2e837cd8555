"""The title of a page that states none."""

import re
from urllib.parse import unquote

_EXTENSIONS = re.compile(r"\.[sx]?html?(?:\.\w{2,4})?$", re.IGNORECASE)


def title_from_name(file_or_url: str) -> str:
    name = re.split(r"[/\\]", file_or_url.rstrip("/"))[-1]
    return unquote(_EXTENSIONS.sub("", name)).replace("_", " ")
