"""Applies the plainest of patches without starting git, which costs more than all else in a case
that the store can answer. Whatever needs any judgement is left to git.
"""

from judgefarm.candidates.diffs import HUNK, FileDiff, Hunk
from judgefarm.model.tree import Tree


def apply_exactly(before: Tree, diffs: list[FileDiff]) -> Tree | None:
    """None unless each diff edits or adds a file of its own, just where its hunks say."""
    files: dict[str, bytes] = {}
    for diff in diffs:
        path, original = diff.new, before.files.get(diff.new or "")
        if not path or path in files or not diff.hunks or "/." in f"/{path}":
            return None
        if diff.old != (None if original is None else path):
            return None
        if (content := _edited(original or b"", diff.hunks)) is None:
            return None
        files[path] = content
    return before.changed(Tree(files))


def _edited(original: bytes, hunks: list[Hunk]) -> bytes | None:
    *old, unended = original.decode(errors="surrogateescape").split("\n")
    if unended or b"\r" in original:
        return None
    new: list[str] = []
    done = 0
    for hunk in hunks:
        numbers = HUNK.match(hunk.header)
        assert numbers
        start = hunk.old_start - 1 if old else hunk.old_start
        expected = [line[1:] for line in hunk.lines if line[0] in " -"]
        end = start + len(expected)
        if not hunk.lines or start < done or old[start:end] != expected:
            return None
        # git takes a hunk with no context below it for one at the end of its file.
        if (hunk.lines[-1][0] != " " and end != len(old)) or (old and not expected):
            return None
        new += old[done:start]
        if int(numbers[3]) - 1 != len(new) or all(line[0] == " " for line in hunk.lines):
            return None
        new += [line[1:] for line in hunk.lines if line[0] in " +"]
        done = end
    if any(line[0] == "\\" or "\r" in line for hunk in hunks for line in hunk.lines):
        return None
    try:
        return "".join(f"{line}\n" for line in [*new, *old[done:]]).encode()
    except UnicodeEncodeError:
        return None
