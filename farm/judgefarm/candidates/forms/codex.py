"""Parses the patches that Codex writes, from `*** Begin Patch` to `*** End Patch`."""

import re
from itertools import pairwise

from judgefarm.candidates.diffs import ANY_HUNK, FileDiff, Hunk, PatchRejected
from judgefarm.candidates.forms.loose_diffs import anchors_of
from judgefarm.candidates.paths import inside_workspace

BEGIN = re.compile(r"^([ \t]*)(?:apply_patch +['\"])?\*\*\* Begin Patch[ \t]*$", re.MULTILINE)
END, END_OF_FILE, MOVE = "*** End Patch", "*** End of File", "*** Move to: "
FILE = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")


def codex_diffs(text: str) -> list[FileDiff]:
    """Returns the diffs of all such patches in a text, in order."""
    files = []
    begins = list(BEGIN.finditer(text))
    for begin, stop in zip(begins, [*(each.start() for each in begins[1:]), None], strict=False):
        lines = [line.removeprefix(begin[1]) for line in text[begin.end() : stop].split("\n")]
        if (end := next((n for n, line in enumerate(lines) if line.startswith(END)), None)) is None:
            raise PatchRejected(f"it has no `{END}`, so it seems to have been cut off")
        starts = [n for n, line in enumerate(lines[:end]) if FILE.match(line)]
        if not starts or any(map(str.strip, lines[: starts[0]])):
            raise PatchRejected(
                "`*** Begin Patch` must be followed by a line like `*** Update File: PATH`"
            )
        files += [
            _diff(lines[start], lines[start + 1 : until])
            for start, until in pairwise([*starts, end])
        ]
    return files


def _diff(header: str, body: list[str]) -> FileDiff:
    verb, path = header.split()[1], inside_workspace(header.partition(":")[2].strip())
    while body and not body[-1]:
        body.pop()
    if verb == "Delete":
        return FileDiff(path, None)
    if verb == "Add":
        is_whole = all(line[:1] in ("+", "") for line in body)
        damage = None if is_whole else f"each line of the new file {path} must start with +"
        content = "".join(f"{line[1:]}\n" for line in body).encode()
        return FileDiff(None, path, content=content, damage=damage)
    diff = FileDiff(path, path)
    if body and body[0].startswith(MOVE):
        diff.new = diff.headers["rename to"] = inside_workspace(
            body.pop(0).removeprefix(MOVE).strip()
        )
    for line, following in zip(body, [*body[1:], ""], strict=False):
        # An empty line before the next hunk may be there only for the eye.
        if not line and ANY_HUNK.match(following):
            continue
        last = diff.hunks[-1] if diff.hunks else None
        if ANY_HUNK.match(line) and last and not last.lines:
            last.anchors += anchors_of(line)
        elif ANY_HUNK.match(line):
            diff.hunks.append(Hunk(line[:80], -1, [], anchors_of(line)))
        elif line.rstrip() == END_OF_FILE and last:
            last.ends_file = True
        elif last or line:
            diff.hunks += [] if last else [Hunk("@@", -1, [])]
            diff.hunks[-1].lines.append(line if line.startswith(("+", "-", " ")) else f" {line}")
    if not diff.hunks and diff.old == diff.new:
        diff.damage = f"the update of {path} has no hunk"
    return diff
