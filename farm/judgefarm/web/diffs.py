"""Turns a candidate's changes into lines for a page."""

from collections.abc import Iterator

from judgefarm.candidates.diffs import FileDiff, parse
from judgefarm.candidates.patches import make_patch
from judgefarm.model.tree import Tree

MOST_LINES = 3000
LONGEST_LINE = 1000
KINDS = {"+": "added", "-": "removed", "@": "hunk"}

FileLines = tuple[str, list[tuple[str, str]]]
"""A file's title, and the kind and text of each of its lines."""


def diff_lines(before: Tree, after: Tree) -> tuple[list[FileLines], bool]:
    """Returns the diff of each changed file, and whether some lines were left out."""
    files: list[FileLines] = []
    left = MOST_LINES
    for diff in parse(make_patch(before, after)).files if before != after else ():
        if left <= 0:
            return files, True
        lines = list(_lines(diff))
        files.append((_title(diff), lines[:left]))
        left -= len(lines)
    return files, left < 0


def _title(diff: FileDiff) -> str:
    old, new = (path and path.partition("/")[2] for path in (diff.old, diff.new))
    if not old or not new:
        return f"{new} (new)" if new else f"{old} (deleted)"
    return new if old == new else f"{old} → {new}"


def _lines(diff: FileDiff) -> Iterator[tuple[str, str]]:
    if diff.binary:
        yield "hunk", "a binary file"
    for hunk in diff.hunks:
        for line in (hunk.header, *hunk.lines):
            text = f"{line[:LONGEST_LINE]}…" if len(line) > LONGEST_LINE else line
            yield KINDS.get(line[:1], "same"), text.rstrip("\r\n")
