"""Applies hunks by their text, each only where it fits in exactly one place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile

from judgefarm.candidates.changes import check_size
from judgefarm.candidates.diffs import HUNK, FileDiff, Hunk, PatchRejected
from judgefarm.candidates.patches import apply_with_git
from judgefarm.model.tree import Tree

USUAL_CONTEXT = 3
MOST_PLACES = 100
MOST_ANCHORS = 5
# Each hunk is looked for in the whole of its file.
MOST_BYTES_SEARCHED = 200_000_000


def apply_by_text(before: Tree, diffs: list[FileDiff]) -> Tree:
    files, searched = dict(before.files), 0
    for diff in diffs:
        old, new = diff.old, diff.new
        if old and new and old not in files and diff.hunks and not any(map(_old_lines, diff.hunks)):
            old = None
        if old and old not in files:
            raise PatchRejected(f"{old}: there is no such file in the base")
        if new and new != old and files.get(new):
            raise PatchRejected(f"{new} already exists; to change it, quote the lines to replace")
        content = files[old] if old else b""
        if (searched := searched + len(content) * len(diff.hunks)) > MOST_BYTES_SEARCHED:
            raise PatchRejected("it has too many hunks for files of this size; use `git diff`")
        if diff.binary:
            content = apply_with_git(Tree(files).only(diff.paths), [diff]).files.get(new or "", b"")
        elif diff.content is not None:
            content = diff.content
        elif diff.hunks:
            content = _File(diff.paths[0], content).changed(diff.hunks)
        check_size(len(content))
        if old and "copy to" not in diff.headers:
            del files[old]
        if new:
            files[new] = content
    return Tree(files)


@dataclass
class _File:
    path: str
    content: bytes

    def __post_init__(self) -> None:
        text = self.content.decode(errors="surrogateescape")
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._ending = "\r" if 0 < text.count("\n") == text.count("\r\n") else ""
        self._ends_in_line = not text.endswith("\n") and bool(text)
        self._lines = text.removeprefix(self._mark).removesuffix("\n").split("\n") if text else []
        self._exact = [line.removesuffix("\r") for line in self._lines]

    def changed(self, hunks: Sequence[Hunk]) -> bytes:
        if not any(line[0] in "+-" for hunk in hunks for line in hunk.lines):
            raise PatchRejected(f"{self.path}: none of its hunks adds or removes a line")
        places = [self._places(hunk) for hunk in hunks]
        if not places[0] and hunks[0].may_be_in_line:
            return self._changed_in_line(hunks[0])
        lines, at = [], 0
        for start, hunk in self._placed(hunks, places):
            self._check_is_whole(hunk, start)
            lines += self._lines[at:start]
            at = start
            for line in hunk.lines:
                if line[0] == " ":
                    lines.append(self._lines[at])
                elif line[0] == "+":
                    lines.append(line[1:].removesuffix("\r") + self._ending)
                at += line[0] in " -"
        lines += self._lines[at:]
        text = "\n".join(lines)
        ends_in_line = self._ends_in_line_after(hunks)
        text = text.removesuffix(self._ending) if ends_in_line or not lines else f"{text}\n"
        return (self._mark + text.removeprefix(self._mark)).encode(errors="surrogateescape")

    def _ends_in_line_after(self, hunks: Sequence[Hunk]) -> bool:
        """Returns whether the new file lacks its last line end. By default, the old one decides."""
        sides = {a[0] for hunk in hunks for a, b in pairwise(hunk.lines) if b[0] == "\\"}
        return sides != {"-"} if sides else self._ends_in_line

    def _places(self, hunk: Hunk) -> list[int]:
        """Returns the lines at which a hunk could start."""
        old, size = _old_lines(hunk), len(self._lines)
        if not old:
            if hunk.ends_file or not size:
                return [size]
            is_after_line = 0 <= hunk.old_start <= size and f"-{hunk.old_start},0 " in hunk.header
            if not is_after_line:
                raise PatchRejected(
                    f"{self._name(hunk)} has no context, which would say where it goes"
                )
            return [hunk.old_start]
        stated = size - len(old) if hunk.ends_file else hunk.old_start - 1
        if stated >= 0 and self._exact[stated : stated + len(old)] == old:
            return [stated]
        found = list(islice(_starts(self._exact, old), MOST_PLACES + 1))
        if not found:
            trimmed = ([line.rstrip() for line in lines] for lines in (self._exact, old))
            found = list(islice(_starts(next(trimmed), next(trimmed)), MOST_PLACES + 1))
        if len(found) > MOST_PLACES:
            raise PatchRejected(f"{self._name(hunk)} fits in over {MOST_PLACES} places")
        return self._under_anchors(found, hunk.anchors) if len(found) > 1 else found

    def _under_anchors(self, places: list[int], anchors: Sequence[str]) -> list[int]:
        """Keeps the places in the block that each anchor begins, or else those after it."""
        start, end = 0, len(self._exact)
        for anchor in anchors[:MOST_ANCHORS]:
            named = [n for n in range(start, end) if self._exact[n].strip() == anchor]
            named = named or [
                n for n in range(start, end) if self._exact[n].lstrip().startswith(anchor)
            ]
            if len(named) != 1:
                break
            start, depth = named[0], _indent(self._exact[named[0]])
            closing = (
                n
                for n in range(start + 1, end)
                if self._exact[n].strip() and _indent(self._exact[n]) <= depth
            )
            after, block_end = [each for each in places if each >= start], next(closing, end)
            inside = [each for each in after if each < block_end]
            places, end = inside or after or places, block_end if inside else end
        return places

    def _placed(self, hunks: Sequence[Hunk], places: Sequence[list[int]]) -> list[tuple[int, Hunk]]:
        """Returns the one way in which the hunks fit. Their order may settle what text cannot."""
        for hunk, own in zip(hunks, places, strict=True):
            if not own:
                raise PatchRejected(f"{self._name(hunk)} does not match the file")
        earliest = _in_order(places, [len(_old_lines(hunk)) for hunk in hunks])
        mirrored = [
            [-start - len(_old_lines(hunk)) for start in own[::-1]]
            for hunk, own in zip(hunks, places, strict=True)
        ]
        latest = _in_order(mirrored[::-1], [len(_old_lines(hunk)) for hunk in hunks[::-1]])[::-1]
        placed = []
        for number, (hunk, own) in enumerate(zip(hunks, places, strict=True)):
            is_settled = earliest and earliest[number] == -latest[number] - len(_old_lines(hunk))
            if len(own) > 1 and not is_settled:
                lines = " and ".join(str(start + 1) for start in own[:2])
                raise PatchRejected(
                    f"{self._name(hunk)} fits in {len(own)} places, such as lines {lines}"
                )
            placed.append((earliest[number] if is_settled else own[0], hunk))
        placed.sort(key=lambda each: each[0])
        return self._without_shared_context(placed)

    def _without_shared_context(self, placed: list[tuple[int, Hunk]]) -> list[tuple[int, Hunk]]:
        """Lets neighbours quote the same context, but not lines that either of them changes."""
        kept = placed[:1]
        for start, hunk in placed[1:]:
            before_start, before = kept[-1]
            shared = max(0, before_start + len(_old_lines(before)) - start)
            if shared > min(_context(before.lines[::-1]), _context(hunk.lines)):
                raise PatchRejected(f"{self._name(hunk)} overlaps another")
            kept.append((start + shared, replace(hunk, lines=hunk.lines[shared:])))
        return kept

    def _check_is_whole(self, hunk: Hunk, start: int) -> None:
        """Refuses a text's last hunk if it ends as only a hunk that was cut off would."""
        if not hunk.doubt:
            return
        rest = self._exact[start + len(_old_lines(hunk)) :]
        before, after = _context(hunk.lines), _context(hunk.lines[::-1])
        # Blank lines of context are lost where a text is trimmed.
        blank = len(list(takewhile(lambda line: not line.strip(), rest)))
        is_at_end = blank == len(rest)
        if hunk.doubt == "last":
            is_cut = before >= USUAL_CONTEXT and not after + blank and not is_at_end
        elif is_at_end:
            stated = HUNK.match(hunk.header)
            is_possible = stated and int(stated[2] or 1) <= len(self._lines) - start
            is_cut = bool(is_possible) and (not after or hunk.doubt == "alone short")
        else:
            is_cut = hunk.doubt == "alone short" or not after <= USUAL_CONTEXT <= after + blank
        if is_cut:
            raise PatchRejected(
                f"{self._name(hunk)} ends too early, so it seems to have been cut off"
            )

    def _changed_in_line(self, hunk: Hunk) -> bytes:
        old, new = (
            f"{self._ending}\n".join(line[1:] for line in hunk.lines if line[0] == mark).encode()
            for mark in "-+"
        )
        first = self.content.find(old)
        if first < 0:
            raise PatchRejected(f"{self._name(hunk)} does not match the file")
        if first != self.content.rfind(old):
            raise PatchRejected(f"{self._name(hunk)} fits in several places")
        return self.content.replace(old, new)

    def _name(self, hunk: Hunk) -> str:
        if hunk.may_be_in_line:
            return f"{self.path}: {hunk.header}"
        first = next((line[1:].strip() for line in hunk.lines if line[1:].strip()), "")
        return f"{self.path}: the hunk `{hunk.header}` that begins with {first[:60]!r}"


def _old_lines(hunk: Hunk) -> list[str]:
    lines = [line[1:].removesuffix("\r") for line in hunk.lines if line[0] in " -"]
    return [lines[0].removeprefix("\ufeff"), *lines[1:]] if lines else []


def _context(lines: Sequence[str]) -> int:
    """Returns how many lines of context come before the first change."""
    return sum(line[0] == " " for line in takewhile(lambda line: line[0] in " \\", lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _starts(lines: Sequence[str], wanted: Sequence[str]) -> Iterator[int]:
    text, part = ("\n".join(["", *each, ""]) for each in (lines, wanted))
    line, at, found = 0, 0, text.find(part)
    while found >= 0:
        yield (line := line + text.count("\n", at, found))
        at, found = found, text.find(part, found + 1)


def _in_order(places: Sequence[list[int]], sizes: Sequence[int]) -> list[int]:
    """Returns each hunk's first place after the hunk before it, or nothing if one has none."""
    chosen: list[int] = []
    for number, own in enumerate(places):
        later = (each for each in own if not chosen or each >= chosen[-1] + sizes[number - 1])
        if (start := next(later, None)) is None:
            return []
        chosen.append(start)
    return chosen
