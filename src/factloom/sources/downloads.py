"""Fetching a URL into a file."""

from collections.abc import Callable
from pathlib import Path

import httpx

from factloom.errors import InputError
from factloom.sources.document import Skipped
from factloom.sources.failures import naming_file
from factloom.sources.files import InputFile, identify
from factloom.sources.limits import check_expansion
from factloom.sources.streams import StoredFile

_TIMEOUT_SECONDS = 60


def download(
    url: str, path: Path, on_progress: Callable[[str, int, int | None], None] | None
) -> InputFile | Skipped:
    """`on_progress` is told the address, the bytes received and the bytes expected."""
    name = url
    try:
        # A password in the address is sent, but never stored or shown.
        name = str(httpx.URL(url).copy_with(userinfo=b"", fragment=None))
        with naming_file(name):
            response = _save(url, name, path, on_progress)
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        stored = StoredFile(str(path), name, path.stat().st_size)
        return identify(stored, response.url.path, is_named=True, media_type=media_type)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        message = (
            f"{name}: the download failed ({str(error) or type(error).__name__}). "
            "Check the address and the connection, then try again."
        )
    except InputError as error:
        message = str(error)
    return Skipped("failed download", name, message)


def _save(
    url: str, name: str, path: Path, on_progress: Callable[[str, int, int | None], None] | None
) -> httpx.Response:
    request = httpx.stream(
        "GET",
        url,
        headers={"User-Agent": "factloom"},
        follow_redirects=True,
        timeout=_TIMEOUT_SECONDS,
    )
    with request as response, path.open("wb") as file:
        if not response.is_success:
            raise InputError(
                f"{name}: the server answered {response.status_code} {response.reason_phrase}. "
                "Check the address, or download the file yourself and give its path."
            )
        length = response.headers.get("content-length", "")
        for block in response.iter_bytes():
            file.write(block)
            received = response.num_bytes_downloaded
            check_expansion(file.tell(), received, name)
            if on_progress:
                on_progress(name, received, int(length) if length.isdecimal() else None)
    return response
