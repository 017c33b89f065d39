"""Edits: a patch that quotes nothing of the files that it changes, as their licence may demand.

    file src/list.ts
    @@ 12,2              the lines that follow replace two lines, from line 12 on
    +const page = 1;
    delete src/old.ts

Edits have no context, so their line numbers are right only for a base that is pinned by its hash.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.paths import is_editable
from judgefarm.model.text import decode
from judgefarm.model.tree import Tree

NO_LINE_END = "\\"

Edit = tuple[int, int, list[bytes]]


def make_edits(before: Tree, after: Tree) -> bytes:
    changes = Changes.between(before, after)
    lines = [f"delete {path}" for path in changes.deleted]
    for path, content in sorted(changes.written.files.items()):
        lines.append(f"file {path}")
        old, new = _lines(before.files.get(path, b"")), _lines(content)
        for kind, start, end, *added in SequenceMatcher(None, old, new, False).get_opcodes():
            if kind != "equal":
                lines.append(f"@@ {start + 1},{end - start}")
                for line in new[slice(*added)]:
                    lines += _added_line(path, line)
    return "".join(f"{line}\n" for line in lines).encode()


def apply_edits(base: Tree, content: bytes, editable: Sequence[str]) -> Changes:
    edits, deleted = _parse(decode(content))
    if uneditable := [path for path in (*edits, *deleted) if not is_editable(path, editable)]:
        raise PatchRejected(f"{uneditable[0]} is not editable")
    if missing := [path for path in deleted if path not in base.files]:
        raise PatchRejected(f"there is no {missing[0]} to delete")
    written = {}
    for path, file_edits in edits.items():
        lines, limit = _lines(base.files.get(path, b"")), None
        for start, end, added in reversed(file_edits):
            if end > (len(lines) if limit is None else limit):
                raise PatchRejected(
                    f"{path}: line {start + 1} lies past the next edit or the file's end"
                )
            lines[start:end], limit = added, start
        written[path] = b"".join(lines)
    return Changes.between(base, base.changed(Tree(written), deleted))


def _parse(text: str) -> tuple[dict[str, list[Edit]], list[str]]:
    edits: dict[str, list[Edit]] = {}
    deleted = []
    current: list[Edit] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        word, _, rest = line.rstrip().partition(" ")
        if line.startswith("+") and current:
            current[-1][2].append(f"{line[1:]}\n".encode())
        elif word == NO_LINE_END and current and (added := current[-1][2]):
            added[-1] = added[-1].removesuffix(b"\n")
        elif word == "@@" and current is not None and re.fullmatch(r"[1-9]\d{0,8},\d{1,9}", rest):
            first, count = map(int, rest.split(","))
            current.append((first - 1, first - 1 + count, []))
        elif word == "file" and not {"", ".", ".."}.intersection(rest.split("/")):
            current = edits.setdefault(rest, [])
        elif word == "delete" and rest:
            deleted.append(rest)
            current = None
        elif line.strip():
            raise PatchRejected(f"line {number} is none of `file PATH`, `@@ LINE,COUNT`, `+TEXT`")
    return edits, deleted


def _lines(content: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", content)


def _added_line(path: str, line: bytes) -> list[str]:
    try:
        text = line.decode()
    except UnicodeDecodeError:
        raise PatchRejected(f"{path} is not UTF-8 text, and edits hold nothing else") from None
    if text.endswith("\n"):
        return [f"+{text[:-1].removesuffix(chr(13))}"]
    return [f"+{text}", NO_LINE_END]
