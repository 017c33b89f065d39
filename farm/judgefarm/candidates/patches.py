"""Applies a patch to a tree, wholly or not at all."""

import re
import tempfile
import zlib
from base64 import b85decode
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path

from judgefarm.candidates import diffs
from judgefarm.candidates.cache import cached_tree
from judgefarm.candidates.changes import Changes, check_size
from judgefarm.candidates.diffs import FileDiff, Hunk, Patch, PatchRejected
from judgefarm.candidates.paths import check_name, is_editable, localise
from judgefarm.model.errors import SetupError
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.tree import Tree
from judgefarm.toolchain.git import GitError, git

LINK_MODES = ("120000", "160000")
ONLY_PLAIN_FILES = "a candidate holds only plain files"


def apply_patch(base: Tree, content: bytes, editable: Sequence[str] = (".",)) -> Changes:
    """Returns what the patch changes among the editable paths, or raises `PatchRejected`."""
    patch = diffs.parse(content)
    if not patch.files and not patch.only_in and content.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        check_size(len(content))
        if b"@\0@\0" in content and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise PatchRejected("it is UTF-16 without a byte-order mark; save it as UTF-8")
        raise PatchRejected("it holds no unified diff; make one with `git diff` or `diff -ruN`")
    return changes_of(patch, base, editable, apply_with_git, localise(patch, base.files))


def changes_of(
    patch: Patch,
    base: Tree,
    editable: Sequence[str],
    apply: Callable[[Tree, list[FileDiff]], Tree],
    only_named: tuple[list[str], list[str]] = ([], []),
) -> Changes:
    """Applies a patch's diffs of editable files. `only_named` is what `localise` has returned."""
    removed, added = only_named
    ignored = [path for path in (*added, *removed) if not is_editable(path, editable)]
    lacking = [path for path in added if is_editable(path, editable)]
    ignored += [f"{path} (the diff lacks its content: use diff -N)" for path in lacking]
    removed = [path for path in removed if is_editable(path, editable)]
    kept: list[FileDiff] = []
    for diff in patch.files:
        outside = [path for path in diff.paths if not is_editable(path, editable)]
        modes = [text for name, text in diff.headers.items() if name.endswith(("mode", "index"))]
        if outside == diff.paths:
            ignored += outside
        elif diff.damage:
            raise PatchRejected(diff.damage)
        elif any(mode.endswith(LINK_MODES) for mode in modes):
            raise PatchRejected(f"{diff.paths[-1]} is a link, and {ONLY_PLAIN_FILES}")
        elif diff.content_missing and diff.new is None:
            removed += diff.paths
        elif diff.content_missing:
            ignored.append(f"{diff.new} (the diff lacks its content: use git diff --binary)")
        else:
            # A file may move into or out of the editable paths; only the editable end counts.
            kept.append(diff)
            ignored += [path for path in outside if path == diff.new or "rename to" in diff.headers]

    check_size(sum(diff.size for diff in kept))
    check_size(_unpacked_size(kept, base))
    touched = {check_name(path) for diff in kept for path in diff.paths}
    result = apply(base.only(touched), kept)
    allowed = [path for path in touched if is_editable(path, editable)]
    after = base.changed(result.only(allowed), deleted=[*allowed, *removed])
    parents = {path.rpartition("/")[0] + "/" for path in after.files}
    folders = {path[: slash.start()] for path in parents for slash in re.finditer("/", path)}
    if clash := folders.intersection(after.files):
        raise PatchRejected(f"{min(clash)} would be both a file and a folder")
    return Changes.between(base, after, ignored)


def make_patch(before: Tree, after: Tree) -> bytes:
    changes = Changes.between(before, after)
    paths = [*changes.written.files, *changes.deleted]
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch)
        git(repository, "init", "--quiet", "--bare", "objects")
        trees = []
        for side, tree in (("old", before), ("new", after)):
            tree.only(paths).write(repository / side)
            location = ("--git-dir=../objects", "--work-tree=.")
            git(repository / side, *location, "add", "--all", "--force")
            trees.append(git(repository / side, *location, "write-tree").decode().strip())
        return git(repository / "objects", "diff", "--binary", "--find-renames", *trees)


def _unpacked_size(kept: list[FileDiff], base: Tree) -> int:
    """Returns the size that copies and binary parts add: a few bytes can stand for gigabytes."""
    sizes: dict[str | None, int] = {}
    added = 0
    for diff in kept:
        old = sizes.get(diff.old, len(base.files.get(diff.old or "", b"")))
        sizes[diff.new] = _binary_size(diff.binary) if diff.binary else old + diff.size
        if diff.binary or "copy to" in diff.headers:
            added += sizes[diff.new]
    return added


def _binary_size(lines: list[str]) -> int:
    """Returns the size of the file that a binary patch makes. git refuses a malformed one."""
    kind, _, stated = "".join(lines[1:2]).partition(" ")
    if kind not in ("literal", "delta") or not stated:
        return 0
    if kind == "literal":
        return int(stated)
    try:
        packed = b"".join(b85decode(line[1:]) for line in takewhile(bool, lines[2:50]))
        head = zlib.decompressobj().decompress(packed, 20)
        # A delta begins with the old size and the new, at seven bits a byte, the lowest first.
        _, new = re.findall(rb"[\x80-\xff]*[\x00-\x7f]", head)[:2]
    except (ValueError, zlib.error) as error:
        raise PatchRejected("a binary part of the patch is damaged") from error
    return max(int(stated), sum((byte & 0x7F) << 7 * index for index, byte in enumerate(new)))


def apply_with_git(before: Tree, kept: list[FileDiff]) -> Tree:
    """Returns what git makes of the diffs. The cache's key is all that git is given."""
    if not (parts := [text for diff in kept if (text := _render(diff, before))]):
        return before
    # git checks all parts against the files as they were, which suits one commit. In a series,
    # a later part may rename or delete what an earlier one changed, so they go one by one.
    paths = [path for diff in kept for path in diff.paths]
    if len(set(paths)) == len(paths):
        parts = [b"".join(parts)]
    command = ["apply", "--whitespace=nowarn"]
    # git takes a hunk with no context for one at the end of its file, unless it is told.
    if all(line[0] != " " for diff in kept for hunk in diff.hunks for line in hunk.lines):
        command.append("--unidiff-zero")

    def run_git() -> Tree:
        with tempfile.TemporaryDirectory() as scratch:
            before.write(Path(scratch))
            for part in parts:
                git(Path(scratch), *command, stdin=part)
            return Tree.read(Path(scratch))

    key = digest_of(canonical([before.digest, command, *map(digest_of, parts)]))
    try:
        return cached_tree(key, run_git)
    except GitError as error:
        # git always says why it refuses a patch, so silence is not the candidate's fault.
        if not str(error):
            raise SetupError("git was killed while it applied a patch. Try again.") from error
        raise PatchRejected(_explain(str(error), kept, before)) from error


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _render(diff: FileDiff, before: Tree) -> bytes:
    """Returns one file's diff as git would write it, or nothing if only its mode changes."""
    old, new = diff.old, diff.new
    if old and new and old not in before.files and diff.hunks and diff.hunks[0].old_start == 0:
        old = None
    a, b = _quoted(f"a/{old or new}"), _quoted(f"b/{new or old}")
    lines = [f"diff --git {a} {b}"]
    if old is None:
        lines.append("new file mode 100644")
    elif new is None:
        lines.append("deleted file mode 100644")
    elif old != new:
        verb = "copy" if "copy to" in diff.headers else "rename"
        lines += [f"{verb} from {_quoted(old)}", f"{verb} to {_quoted(new)}"]
    elif not diff.hunks and not diff.binary:
        return b""
    if diff.binary:
        lines += [f"index {diff.headers.get('index', '').partition(' ')[0]}", *diff.binary, ""]
    elif diff.hunks:
        lines += [f"--- {a if old else '/dev/null'}", f"+++ {b if new else '/dev/null'}"]
        lines += _fitted(diff.hunks, before.files.get(old or ""))
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")


def _fitted(hunks: list[Hunk], original: bytes | None) -> list[str]:
    """Returns the hunks' lines, with the line ends and encoding of the file that they change."""
    ending = None
    if original and b"\r\n" not in original:
        ending = ""
    elif original and original.count(b"\r\n") == original.count(b"\n"):
        ending = "\r"
    is_unicode = original is None or original.decode(errors="ignore").encode() == original
    lines = []
    for hunk in hunks:
        lines.append(hunk.header)
        for line, following in zip(hunk.lines, [*hunk.lines[1:], ""], strict=True):
            text = line
            if ending is not None and "\\" not in (line[0], following[:1]):
                text = line.removesuffix("\r") + ending
            if is_unicode and re.search("[\udc80-\udcff]", text):
                text = text.encode(errors="surrogateescape").decode("cp1252", errors="replace")
            lines.append(text)
    return lines


def _explain(message: str, kept: list[FileDiff], before: Tree) -> str:
    if failed := re.search(r"patch failed: (.+):(\d+)", message):
        path, start = failed[1], int(failed[2])
        hunks = [hunk for diff in kept if path in diff.paths for hunk in diff.hunks]
        for number, hunk in enumerate(hunks, 1):
            if hunk.old_start == start:
                applied = _is_applied(hunk, before.files.get(path, b""))
                cause = "is already applied" if applied else "does not match the file"
                return f"{path}: hunk {number} ({hunk.header}) {cause}"
    first = message.partition("\n")[0].removeprefix("error: ")
    first = first.replace("No such file or directory", "there is no such file in the base")
    return first.replace("in working directory", "in the base")


def _is_applied(hunk: Hunk, original: bytes) -> bool:
    result = "".join(f"\n{line[1:]}" for line in hunk.lines if line[0] in " +").replace("\r", "")
    text = original.decode(errors="replace").replace("\r", "")
    return bool(result) and f"{result}\n" in f"\n{text}\n"
