"""Every relative link in the Markdown files leads to a file, and to a heading if it names one."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

from support import ROOT

PATTERNS = ("*.md", "docs/**/*.md", "examples/*/*.md", "apps/*/*.md", "apps/*/source/*.md")
PAGES = sorted(page for pattern in (*PATTERNS, "tasks/**/*.md") for page in ROOT.glob(pattern))


@cache
def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors(page):
    """Yields the ids that GitHub gives to the page's headings."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def links(page):
    """Yields the file and the anchor of each relative link."""
    for address in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page))):
        parts = urlsplit(address)
        if not parts.scheme:
            file = (page.parent / unquote(parts.path)).resolve() if parts.path else page
            yield file, parts.fragment


def test_every_relative_link_resolves():
    broken = [
        f"{page.relative_to(ROOT)}: {file}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_lists_every_page_of_the_manual():
    index = (ROOT / "docs/README.md").resolve()
    listed = {file for file, _ in links(index)}
    assert set(index.parent.rglob("*.md")) - listed == {index}
