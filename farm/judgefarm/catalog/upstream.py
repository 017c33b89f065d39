"""A real project's source before a fix, and that fix alone out of the release which has it."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from judgefarm.candidates.changes import Changes
from judgefarm.catalog.apps import App
from judgefarm.catalog.releases import source_of
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.task import Upstream
from judgefarm.model.tree import Tree


def source_before(app: App, upstream: Upstream) -> Tree:
    """The host's own files take the place of the project's."""
    files: dict[str, bytes] = {}
    for name in app.file.packages:
        files |= _release(app, name, upstream.before).files
    return Tree(files).changed(app.source)


def upstream_fix(app: App, upstream: Upstream, toml: Path) -> Changes:
    before = source_before(app, upstream)
    written = {}
    for path in upstream.fix:
        if path not in (fixed := _after(app, upstream, path)).files:
            hint = suggest(path, before.files)
            raise InputError(f"{toml}: `upstream.fix`: {upstream.after} has no {path}. {hint}")
        old, new = before.files.get(path, b""), fixed.files[path]
        for first, last in upstream.lines.get(path, ()):
            if changes_within(old, new, [(first, last)]) == old:
                raise InputError(
                    f"{toml}: `upstream.lines`: lines {first} to {last} of {path} are the same in "
                    f"{upstream.before} and {upstream.after}."
                )
        if old == new:
            raise InputError(
                f"{toml}: `upstream.fix`: {path} is the same in {upstream.before} and "
                f"{upstream.after}."
            )
        ranges = upstream.lines.get(path)
        written[path] = changes_within(old, new, ranges) if ranges else new
    return Changes(Tree(written))


def changes_within(old: bytes, new: bytes, ranges: Sequence[tuple[int, int]]) -> bytes:
    """`old` with the changes that touch these of its lines. An addition touches the next."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = []
    for _, start, end, *replacement in SequenceMatcher(None, before, after, False).get_opcodes():
        is_taken = any(start < last and first <= max(end, start + 1) for first, last in ranges)
        lines += after[slice(*replacement)] if is_taken else before[start:end]
    return b"".join(lines)


def _after(app: App, upstream: Upstream, path: str) -> Tree:
    """Of the later release, only the packages that may hold this path are fetched."""
    files: dict[str, bytes] = {}
    for name, package in app.file.packages.items():
        places = (*package.take.values(), *package.recover.values())
        is_placed = any(f"{path}/".startswith(f"{place}/") for place in places)
        if is_placed or path in _release(app, name, upstream.before).files:
            files |= _release(app, name, upstream.after).files
    return Tree(files)


def _release(app: App, name: str, version: str) -> Tree:
    package = app.file.packages[name]
    if version not in package.releases:
        raise InputError(
            f"{app.folder / 'app.toml'}: `packages.{name}.releases` lacks {version!r}. "
            f"`npm view {name}@{version} dist.integrity` prints its hash."
        )
    return source_of(name, package, version)
