"""Parses a unified diff whose hunks' headers are miscounted, or have no numbers at all."""

import re

from judgefarm.candidates.diffs import (
    ANY_HUNK,
    BULLET,
    HUNK,
    FileDiff,
    Hunk,
    Parser,
    Patch,
    PatchRejected,
    lines_of,
)
from judgefarm.model.text import decode_exactly

FENCE = "```"
GIT_HEADER = "diff --git "
# The hash by which git's line `index` names an empty file.
EMPTY_BLOB = "e69de29"
NEXT_PART = (FENCE, "diff -", "Only in ", "Binary files ")
CHANGE_MARKS = ("+", "-")
# What `git format-patch` puts after the last hunk.
SIGNATURE = re.compile(r"-- ?\n\d+\.\d+")


def loose_patch(content: bytes) -> Patch:
    lines = lines_of(content)
    parser = _LooseParser(lines, ends_in_line=not decode_exactly(content).endswith("\n"))
    patch = parser.parse()
    if patch.files and (parser.is_cut or _ends_in_header(patch.files[-1], lines[-1])):
        raise PatchRejected("it ends in the middle of a diff, so it seems to have been cut off")
    return patch


def hunk_lines(lines: list[str]) -> list[str]:
    """Returns the lines that belong to a hunk, each with its mark. The rest are prose.

    Models leave out the space before a line of context. Where changes follow such a line, it is
    taken for context, so that they are never dropped: if it was prose, the hunk does not fit.
    """
    end, has_bullet = len(lines), False
    for at in reversed(range(len(lines))):
        line = lines[at]
        if line.startswith(CHANGE_MARKS) and not BULLET.match(line):
            break
        has_bullet = has_bullet or line.startswith(CHANGE_MARKS)
        is_unmarked = line.strip() and not line.startswith((" ", "\\", *CHANGE_MARKS))
        if is_unmarked and (not has_bullet or (at > 0 and not lines[at - 1].strip())):
            end, has_bullet = at, False
    while end and not lines[end - 1].strip():
        end -= 1
    return [each if each.startswith(("+", "-", " ", "\\ ")) else f" {each}" for each in lines[:end]]


def anchors_of(header: str) -> list[str]:
    """Returns the line that a hunk's header quotes, if it quotes one."""
    text = header[2:].rpartition("@@")[2].strip()
    return [text] if text else []


def _ends_in_header(last: FileDiff, line: str) -> bool:
    is_damaged = last.damage and not line.startswith("+++ ")
    has_body = last.hunks or last.binary or last.content_missing or is_damaged
    needs_none = last.headers.keys() & {"rename to", "copy to", "new mode"} or (
        EMPTY_BLOB in last.headers.get("index", "")
    )
    is_header = line.startswith("--- ") or any(each.startswith(line) for each in (GIT_HEADER, "@@"))
    return (bool(line) and is_header) or not (has_body or needs_none)


class _LooseParser(Parser):
    def __init__(self, lines: list[str], *, ends_in_line: bool) -> None:
        super().__init__(lines)
        self.is_cut = False
        self._ends_in_line = ends_in_line
        self._counted_rightly: list[bool] = []

    def _git_diff(self) -> FileDiff:
        diff = super()._git_diff()
        if not diff.hunks and ANY_HUNK.match(self._peek() or ""):
            self._hunks(diff)
        return diff

    def _hunks(self, diff: FileDiff) -> None:
        while self._peek() == "":
            self._at += 1
        while ANY_HUNK.match(self._peek() or ""):
            header, start = self._take().rstrip(), self._at
            while not self._is_at_next_part():
                self._at += 1
            region = self._lines[start : self._at]
            numbers = HUNK.match(header)
            hunk = Hunk(header[:80], int(numbers[1]) if numbers else -1, hunk_lines(region))
            hunk.anchors = anchors_of(header)
            rest = region[len(hunk.lines) :]
            self._check_end(hunk, numbers, rest)
            diff.hunks.append(hunk)
            if any(map(str.strip, rest)):
                break
        if not diff.hunks:
            raise PatchRejected(f"line {self._at + 1} should start a hunk, like `@@ -1,3 +1,4 @@`")

    def _is_at_next_part(self) -> bool:
        if (line := self._peek()) is None or line.startswith(NEXT_PART) or ANY_HUNK.match(line):
            return True
        return line.startswith("--") and (
            self._looking_at_next_file("@@") or bool(SIGNATURE.match(f"{line}\n{self._peek(1)}"))
        )

    def _check_end(self, hunk: Hunk, numbers: re.Match[str] | None, rest: list[str]) -> None:
        """Notes what speaks for a cut in the hunk. Only its file can settle some of that."""
        blank = next((n for n, line in enumerate(rest) if line.strip()), len(rest))
        lacking = [
            int(numbers[group] or 1) - sum(line[0] in marks for line in hunk.lines)
            for group, marks in ((2, " -"), (4, " +"))
            if numbers
        ]
        is_right = bool(lacking) and 0 <= min(lacking) == max(lacking) <= blank
        if self._peek() is None and blank == len(rest):
            is_in_fence = sum(line.startswith(FENCE) for line in self._lines) % 2 == 1
            ends_in_change = not rest and (not hunk.lines or hunk.lines[-1][0] in CHANGE_MARKS)
            self.is_cut = (
                is_in_fence
                or not hunk.lines
                or (self._ends_in_line and ends_in_change and not is_right)
            )
            if is_right and self._ends_in_line:
                # What looks like a blank line may be the beginning of another.
                hunk.lines += [" "] * lacking[0]
            elif not is_right:
                is_short = bool(lacking) and min(lacking) >= 0 and all(self._counted_rightly)
                hunk.doubt = (
                    "last" if not is_short else "alone short" if self._counted_rightly else "short"
                )
        self._counted_rightly.append(is_right)
