"""Reads a site's folder, and the conditions that can be put on it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from judgefarm.catalog.judges import SITE_JUDGE, read_judge
from judgefarm.catalog.toml import read_toml
from judgefarm.model.errors import InputError
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.task import NAME_PATTERN
from judgefarm.model.text import decode_exactly, read_text
from judgefarm.model.tree import Tree
from judgefarm.model.trial import SiteFile

SCRIPT = "_condition.js"
TAG = f'<script src="/{SCRIPT}" charset="utf-8"></script>'.encode()
# Anything but these before the doctype would put the page into quirks mode.
OPENING = re.compile(
    rb"(\xef\xbb\xbf)?(\s|<!--.*?-->|<\?.*?>)*(<!doctype[^>]*>)?", re.IGNORECASE | re.DOTALL
)


class SiteFolder:
    def __init__(self, folder: Path) -> None:
        if not re.fullmatch(NAME_PATTERN, folder.name):
            raise InputError(f"{folder}: a site's name has only letters, digits, `.`, `_` and `-`.")
        self.name, self.folder = folder.name, folder
        self.file = read_toml(folder / "site.toml", SiteFile)
        self.goal = self.file.goal.strip()
        self.judge = read_judge(folder, folder, SITE_JUDGE)
        self.pages = self._tree("pages", "index.html")
        self.mock_api = self._tree(named, "__init__.py") if (named := self.file.mock_api) else None

    @cached_property
    def version(self) -> str:
        """A short hash of all that a driver meets or is measured by."""
        trees = (self.pages, self.judge.tree, self.mock_api)
        return digest_of(canonical([self.goal, *(each and each.digest for each in trees)]))[:12]

    @property
    def solution(self) -> bytes | None:
        path = self.folder / "solution.py"
        return read_text(path).encode() if path.exists() else None

    def _tree(self, name: str, needed: str) -> Tree:
        if not (self.folder / name / needed).is_file():
            raise InputError(f"The site {self.folder} has no {name}/{needed}.")
        return Tree.read(self.folder / name)


@dataclass(frozen=True)
class Condition:
    name: str
    script: bytes

    @property
    def version(self) -> str:
        return digest_of(self.script)[:12]

    @property
    def summary(self) -> str:
        """The script's first line, if that is a comment."""
        found = re.match(rb"//(.*)", self.script)
        return found[1].decode().strip() if found else "" if self.script else "The site as it is."

    def apply_to(self, pages: Tree) -> Tree:
        """Returns the pages with the script added to each, ahead of the page's own scripts."""
        if not self.script:
            return pages
        documents = (path for path in pages.files if path.lower().endswith((".html", ".htm")))
        tagged = {path: _with_tag(pages.files[path]) for path in documents}
        return pages.changed(Tree(tagged | {SCRIPT: self.script}))


def _with_tag(page: bytes) -> bytes:
    if page.startswith((b"\xff\xfe", b"\xfe\xff")):
        page = decode_exactly(page).encode("utf-8-sig")
    return OPENING.sub(lambda opening: opening[0] + TAG, page, count=1)
