"""Fetches the files that an app takes from other hosts, and pins them in its folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

import tomlkit

from judgefarm.catalog.apps import App
from judgefarm.catalog.cdn import (
    FOLDER,
    PINS_FILE,
    Pins,
    essential_addresses,
    is_font,
    read_pins,
    unpinned,
)
from judgefarm.model.app import CdnFile
from judgefarm.model.errors import InputError
from judgefarm.model.record import digest_of
from judgefarm.toolchain.files import write_atomically

if TYPE_CHECKING:
    import httpx

MAX_FILES = 500
MAX_BYTES = 20_000_000
TIMEOUT_S = 30
# A font service chooses its formats by the browser.
USER_AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36"
REFERENCES = {
    "css": re.compile(r"""(?:url\(\s*["']?|@import\s*["'])(?!data:|#)([^"')\s]+)"""),
    "javascript": re.compile(r"""\b(?:from|import)\s*["']((?:\.{0,2}/|https?://)[^"'\s]+)["']"""),
}


@dataclass(frozen=True)
class PinResult:
    pinned: list[str]
    failed: dict[str, str]
    """For each address that could not be fetched, the reason."""
    is_enough: bool
    """Whether all that was asked for, and all that the app's pages need, is pinned or blocked."""


def pin_files(app: App, addresses: Sequence[str], blocked: Sequence[str]) -> PinResult:
    """Pins these addresses, those that the app's pages name, and all that those refer to."""
    for url in (*addresses, *blocked):
        if not re.match(r"https?://\S+$", url):
            raise InputError(f"{url!r} is not an address; write it with https:// or http://.")
    before = read_pins(app.folder)
    pins = Pins(blocked=tuple(dict.fromkeys((*before.blocked, *blocked))), files=dict(before.files))
    wanted = [*addresses, *essential_addresses(app.source, app.file.editable)]
    waiting, failed = [(url, url) for url in wanted], dict[str, str]()
    headers = {"user-agent": USER_AGENT}
    # Importing httpx would slow every other command.
    import httpx

    with httpx.Client(follow_redirects=True, timeout=TIMEOUT_S, headers=headers) as client:
        for url, source in waiting:
            if url in failed or not unpinned([url], pins):
                continue
            try:
                if len(pins.files) >= MAX_FILES:
                    raise ValueError(f"an app can pin at most {MAX_FILES} files")
                content, kind, final = _fetch(client, source)
            except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
                failed[url] = str(error).partition("\n")[0]
                continue
            write_atomically(app.folder / FOLDER / digest_of(content), content)
            pins.files[url] = CdnFile(sha256=digest_of(content), type=kind)
            # The browser will meet no redirect, and so resolves a reference against `url`.
            waiting += ((urljoin(url, r), urljoin(final, r)) for r in _references(content, kind))
    if pins != before:
        table = pins.model_dump(mode="json", exclude_defaults=True)
        write_atomically(app.folder / PINS_FILE, tomlkit.dumps({"format": 1} | table).encode())
    missing = [url for url in wanted if url in failed and (url in addresses or not is_font(url))]
    return PinResult([url for url in pins.files if url not in before.files], failed, not missing)


def _fetch(client: "httpx.Client", url: str) -> tuple[bytes, str, str]:
    """Returns a file's content, its media type, and its address after any redirects."""
    with client.stream("GET", url) as response:
        response.raise_for_status()
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MAX_BYTES:
                raise ValueError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
    kind = response.headers.get("content-type", "application/octet-stream")
    return bytes(content), kind, str(response.url)


def _references(content: bytes, kind: str) -> Iterator[str]:
    for name, pattern in REFERENCES.items():
        if name in kind:
            found = pattern.findall(content.decode(errors="replace"))
            yield from (urldefrag(each).url for each in found)
