"""Finds the file diffs in a patch, whichever tool made it and whatever surrounds it.

git applies them later. It takes only clean input, and cannot leave out one file or say which
hunk failed, so the patch is taken apart here.
"""

import codecs
import re
from dataclasses import dataclass, field
from typing import Literal

from judgefarm.model.errors import JudgefarmError
from judgefarm.model.text import COLOUR, decode_exactly

HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@", re.ASCII)
ANY_HUNK = re.compile(r"@@(?: |$)")
BULLET = re.compile(r"[-+] \S")
# After an empty line: a list's item, a rule, or an option of a command.
PROSE = re.compile(rf"{BULLET.pattern}|--|\+\+\+|->")
COMBINED = re.compile(r"diff --(?:cc|combined) (.+)")
QUOTED = r'"(?:[^"\\]|\\.)*"'
EXTENDED = re.compile(
    r"(old mode|new mode|new file mode|deleted file mode|index|(?:dis)?similarity index"
    r"|rename from|rename to|copy from|copy to) (.*)"
)
BINARY_NOTE = re.compile(r"(?:Binary f|F)iles (.+) and (.+) differ")
BINARY_LINE = re.compile(r"(?:literal|delta) [0-9]{1,15}|[A-Za-z][!-~]{5,65}|")
ONLY_IN = re.compile(r"Only in (.+?): (.+)")
EPOCH = re.compile(r"1970-01-01|1969-12-31|Jan +1 .*1970|Dec 31 .*1969")
FIRST_HEADER = re.compile(r"^([ \t]*)(?:diff -.*|--- \S.*\n[ \t]*\+\+\+ \S.*)$", re.MULTILINE)
HEADER_STARTS = ("diff --", "--- ", "@@", "Binary files ", "Files ", "Only in ")
# Headers are matched on this much of a line, which bounds the time of the patterns above.
MAX_HEADER_LENGTH = 5000


class PatchRejected(JudgefarmError):
    """The candidate cannot be applied. The message says why."""


@dataclass
class Hunk:
    header: str
    old_start: int
    """Its first line in the old file, or -1 if the header does not say."""
    lines: list[str]
    anchors: list[str] = field(default_factory=list)
    """Lines that it comes after, such as the first of its function."""
    ends_file: bool = False
    may_be_in_line: bool = False
    """Whether what it replaces may begin or end within a line."""
    doubt: Literal["last", "short", "alone short"] | None = None
    """Why it may have been cut off: the text ends in it; it also has fewer lines than its header
    says; or other hunks have been counted rightly too."""


@dataclass
class FileDiff:
    """One file's change. `old` is None for a new file, and `new` for a deleted one."""

    old: str | None
    new: str | None
    hunks: list[Hunk] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    binary: list[str] = field(default_factory=list)
    content: bytes | None = None
    """The whole of the new file, if that is given in place of hunks."""
    content_missing: bool = False
    damage: str | None = None
    """Why the diff cannot be applied. That matters only if its file is editable."""

    @property
    def size(self) -> int:
        parts = (self.binary, *(hunk.lines for hunk in self.hunks))
        return len(self.content or b"") + sum(len(each) + sum(map(len, each)) for each in parts)

    @property
    def paths(self) -> list[str]:
        return [path for path in dict.fromkeys((self.old, self.new)) if path is not None]


@dataclass
class Patch:
    files: list[FileDiff]
    only_in: list[str]
    """The paths that `diff -r` found on one side and, without -N, did not print."""


def parse(content: bytes) -> Patch:
    return Parser(lines_of(content)).parse()


def lines_of(content: bytes) -> list[str]:
    """Returns a patch's lines, without the colours, line ends or indent that saving it added."""
    text = decode_exactly(content)
    # No line of a diff starts with an escape code, unless the diff was coloured.
    if re.search(r"^\x1b\[", text, re.MULTILINE):
        text = COLOUR.sub("", text)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    first = FIRST_HEADER.search(text)
    lines = text.removesuffix("\n").split("\n")
    # A carriage return on a header line was added in saving; one on a hunk's line may be content.
    if first and first[0].endswith("\r"):
        lines = [line.removesuffix("\r") for line in lines]
    if first and (indent := first[1]):
        lines = [line.removeprefix(indent) if line.strip() else "" for line in lines]
    return lines


def _unquote(text: str) -> str:
    """Returns a file name without git's quoting."""
    if re.fullmatch(r'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*"', text):
        raw = codecs.escape_decode(text[1:-1].encode(errors="surrogateescape"))[0]
        return raw.decode(errors="surrogateescape")
    return text


def _header_name(line: str) -> str | None:
    """Returns the path of a `---` or `+++` line, or None if it stands for no file."""
    name = re.split(r"\t|(?<! ) +(?=\d{4}-\d\d-\d\d \d\d:)", line[4:].rstrip())[0]
    return None if name in ("/dev/null", "nul", "NUL") else _unquote(name)


def _git_names(rest: str) -> tuple[str, str]:
    if quoted := re.fullmatch(rf"({QUOTED}|\S+) ({QUOTED}|\S+)", rest):
        return _unquote(quoted[1]), _unquote(quoted[2])
    # With spaces in them, the two names are equally long unless a rename header follows.
    return rest[: len(rest) // 2], rest[len(rest) // 2 + 1 :]


class Parser:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._at = 0

    def _peek(self, ahead: int = 0) -> str | None:
        index = self._at + ahead
        return self._lines[index][:MAX_HEADER_LENGTH] if index < len(self._lines) else None

    def _looking_at(self, *starts: str) -> bool:
        return all((self._peek(i) or "").startswith(start) for i, start in enumerate(starts))

    def _take(self) -> str:
        self._at += 1
        return self._lines[self._at - 1][:MAX_HEADER_LENGTH]

    def _next_header(self) -> str | None:
        """Skips prose, of which there may be millions of lines, and returns the next header."""
        lines = self._lines
        headers = (at for at in range(self._at, len(lines)) if lines[at].startswith(HEADER_STARTS))
        self._at = next(headers, len(lines))
        return self._peek()

    def parse(self) -> Patch:
        patch = Patch([], [])
        while (line := self._next_header()) is not None:
            if line.startswith("diff --git "):
                patch.files.append(self._git_diff())
            elif line.startswith("--- ") and self._looking_at("--- ", "+++ "):
                patch.files.append(self._unified(FileDiff(None, None)))
            elif combined := COMBINED.fullmatch(line):
                path = _unquote(combined[1].rstrip())
                damage = f"line {self._at + 1} starts the combined diff of a merge"
                patch.files.append(FileDiff(path, path, damage=damage))
                self._take()
            elif HUNK.match(line) or (patch.files and ANY_HUNK.match(line)):
                # It may be meant for an editable file, even if the diff before it is ignored.
                problem = f"the hunk at line {self._at + 1} follows no file header"
                raise PatchRejected((patch.files and patch.files[-1].damage) or problem)
            else:
                if line.endswith(" differ") and (note := BINARY_NOTE.fullmatch(line)):
                    patch.files.append(FileDiff(note[1], note[2], content_missing=True))
                elif only := ONLY_IN.fullmatch(line):
                    patch.only_in.append(f"{only[1].rstrip('/')}/{only[2]}")
                self._take()
        return patch

    def _git_diff(self) -> FileDiff:
        diff = FileDiff(*_git_names(self._take().removeprefix("diff --git ").rstrip()))
        first_line = self._at
        while header := EXTENDED.fullmatch((self._peek() or "").rstrip()):
            diff.headers[header[1]] = _unquote(header[2])
            self._take()
        if "new file mode" in diff.headers:
            diff.old = None
        if "deleted file mode" in diff.headers:
            diff.new = None
        if not diff.paths:
            raise PatchRejected(f"the file at line {first_line} is both new and deleted")
        if self._looking_at("--- ", "+++ "):
            return self._unified(diff)
        if self._looking_at("GIT binary patch"):
            diff.binary.append(self._take())
            while (line := self._peek()) is not None and BINARY_LINE.fullmatch(line):
                if diff.binary[-1] == "" and not line.startswith(("literal", "delta")):
                    break
                diff.binary.append(self._take())
        elif BINARY_NOTE.fullmatch(self._peek() or ""):
            diff.content_missing = True
            self._take()
        return diff

    def _unified(self, diff: FileDiff) -> FileDiff:
        minus, plus = self._take(), self._take()
        diff.old, diff.new = _header_name(minus), _header_name(plus)
        if not diff.paths:
            raise PatchRejected(f"line {self._at} names no file")
        try:
            self._hunks(diff)
        except PatchRejected as refusal:
            diff.damage = str(refusal)
            self._skip_hunks()
            return diff
        # `diff -N` shows a missing file as an empty one from 1970.
        if diff.old and diff.hunks[0].header.startswith("@@ -0,0 ") and EPOCH.search(minus):
            diff.headers["absent"], diff.old = diff.old, None
        if diff.new and " +0,0 " in diff.hunks[0].header and EPOCH.search(plus):
            diff.headers["absent"], diff.new = diff.new, None
        return diff

    def _hunks(self, diff: FileDiff) -> None:
        while True:
            ahead = next(i for i in range(len(self._lines) + 1) if self._peek(i) != "")
            if not (numbers := HUNK.match(self._peek(ahead) or "")):
                break
            self._at += ahead
            diff.hunks.append(self._hunk(numbers))
        if not diff.hunks or ANY_HUNK.match(self._peek(ahead) or ""):
            raise PatchRejected(
                f"line {self._at + ahead + 1} should start a hunk, like `@@ -1,3 +1,4 @@`"
            )

    def _skip_hunks(self) -> None:
        while (line := self._peek()) is not None and line.rstrip()[:1] in " +-@\\":
            if line.startswith("--- ") and self._looking_at("--- ", "+++ "):
                break
            self._at += 1

    def _hunk(self, numbers: re.Match[str]) -> Hunk:
        self._take()
        where = f"the hunk at line {self._at} ({numbers[0]})"
        hunk = Hunk(numbers[0], int(numbers[1]), [])
        old, new = int(numbers[2] or 1), int(numbers[4] or 1)
        lines = self._lines
        while self._at < len(lines):
            line = lines[self._at]
            if (mark := line[:1]) not in (" ", "+", "-", "\\"):
                if line.strip():
                    break
                mark, line = " ", f" {line}"
            if old <= 0 and new <= 0 and not line.startswith("\\ "):
                break
            if line.startswith("--- ") and self._looking_at_next_file():
                break
            old -= mark in " -"
            new -= mark in " +"
            hunk.lines.append(line)
            self._at += 1
        if old > 0 or new > 0:
            # Trimming a patch's trailing white space takes its last, blank context lines.
            if old != new or old > 3:
                raise PatchRejected(f"{where} has fewer lines than its header says")
            hunk.lines += [" "] * old
        elif old < 0 or new < 0 or self._hunk_continues():
            raise PatchRejected(f"{where} has more lines than its header says")
        return hunk

    def _looking_at_next_file(self, hunk_start: str = "@@ -") -> bool:
        """Returns whether a file header follows, which a short hunk would take for two lines."""
        if not self._looking_at("--- ", "+++ ", hunk_start):
            return False
        old, new = (_header_name(self._peek(ahead) or "") for ahead in (0, 1))
        return not old or not new or old.rpartition("/")[2] == new.rpartition("/")[2]

    def _hunk_continues(self) -> bool:
        """Returns whether changed lines follow, which must not be dropped silently."""
        ahead, has_gap = 0, False
        while (context := self._peek(ahead)) is not None and context[:1] in ("", " "):
            ahead, has_gap = ahead + 1, has_gap or not context
        line, following = self._peek(ahead) or "", self._peek(ahead + 1) or ""
        is_header = line.startswith("--- ") and following.startswith("+++ ")
        is_prose = line.rstrip() in ("--", "---") or (has_gap and PROSE.match(line))
        return line.startswith(("+", "-")) and not is_header and not is_prose
