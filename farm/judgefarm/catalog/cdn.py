"""Reads the files that an app takes from other hosts, which are kept and pinned in its folder."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from pydantic import Field

from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.toml import read_toml
from judgefarm.model.app import CdnFile, cdn_key
from judgefarm.model.errors import InputError
from judgefarm.model.record import Record, digest_of
from judgefarm.model.text import read_bytes
from judgefarm.model.tree import Tree

PINS_FILE, FOLDER = "cdn.toml", "cdn"
REMOTE = re.compile(r"(https?:)?//\w", re.IGNORECASE)
STYLE_IMPORT = re.compile(r"""@import\s*(?:url\()?\s*["']?((?:https?:)?//[^"')\s]+)""")
ESSENTIAL = "link[rel~=stylesheet i][href], script[src]:not([async])"
# Without these, a page falls back on another font and works as before.
FONT_HOSTS = ("fonts.googleapis.com", "fonts.bunny.net", "use.typekit.net")


class Pins(Record):
    """What `cdn.toml` holds."""

    format: Literal[1] = 1
    blocked: tuple[str, ...] = ()
    """Addresses that the app is judged without."""
    files: dict[Annotated[str, Field(pattern=r"^https?://\S")], CdnFile] = {}


def read_pins(app_folder: Path) -> Pins:
    path = app_folder / PINS_FILE
    return read_toml(path, Pins) if path.exists() else Pins()


def pinned_contents(app_folder: Path, pins: Pins) -> Tree:
    """Returns the pinned files under their hashes, having checked each."""
    files = {}
    for url, pin in pins.files.items():
        files[pin.sha256] = read_bytes(path := app_folder / FOLDER / pin.sha256)
        if digest_of(files[pin.sha256]) != pin.sha256:
            raise InputError(f"{path}, the copy of {url}, has changed since it was pinned.")
    return Tree(files)


def essential_addresses(source: Tree, editable: Sequence[str]) -> list[str]:
    """Returns the style sheets and scripts that the app's pages load from other hosts."""
    own = (path for path in source.files if path == "index.html" or is_editable(path, editable))
    found = (url for path in own for url in _addresses_in(path, source.files[path]))
    return list(dict.fromkeys(f"https:{url}" if url[0] == "/" else url for url in found))


def unpinned(addresses: Sequence[str], pins: Pins) -> list[str]:
    known = set(map(cdn_key, (*pins.files, *pins.blocked)))
    return [url for url in addresses if cdn_key(url) not in known]


def is_font(url: str) -> bool:
    return urlsplit(url).hostname in FONT_HOSTS


def _addresses_in(path: str, content: bytes) -> Iterator[str]:
    if not path.endswith((".html", ".css", ".scss", ".less")) or b"//" not in content:
        return
    text = content.decode(errors="replace")
    yield from STYLE_IMPORT.findall(re.sub(r"/\*(?:[^*]|\*(?!/)){0,5000}+\*/", "", text))
    if path.endswith(".html"):
        tags = BeautifulSoup(text, "html.parser").select(ESSENTIAL)
        yield from filter(REMOTE.match, (str(t.get("href") or t.get("src")).strip() for t in tags))
