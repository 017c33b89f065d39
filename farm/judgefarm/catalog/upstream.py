"""Takes a real project's source before a fix, and that fix alone, out of its npm releases."""

import json
import posixpath
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path

from judgefarm.candidates.changes import Changes
from judgefarm.catalog.apps import App
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.task import Upstream
from judgefarm.model.tree import IGNORED_NAMES, Tree
from judgefarm.toolchain.tarballs import fetch_tarball


def source_before(app: App, upstream: Upstream) -> Tree:
    """Returns the project's source before the fix, with the host app's own files laid over it."""
    files: dict[str, bytes] = {}
    for name in app.file.packages:
        files |= _release(app, name, upstream.before).files
    return Tree(files).changed(app.source)


def upstream_fix(app: App, upstream: Upstream, toml: Path) -> Changes:
    before, versions = source_before(app, upstream), f"{upstream.before} and {upstream.after}"
    written = {}
    for path in upstream.fix:
        if path not in (fixed := _source_after(app, upstream, path)).files:
            hint = suggest(path, before.files)
            raise InputError(f"{toml}: `upstream.fix`: {upstream.after} has no {path}. {hint}")
        old, new = before.files.get(path, b""), fixed.files[path]
        ranges = upstream.lines.get(path, ())
        for first, last in ranges:
            if changes_within(old, new, [(first, last)]) == old:
                lines = f"lines {first} to {last} of {path}"
                raise InputError(f"{toml}: `upstream.lines`: {lines} are the same in {versions}.")
        if old == new:
            raise InputError(f"{toml}: `upstream.fix`: {path} is the same in {versions}.")
        written[path] = changes_within(old, new, ranges) if ranges else new
    return Changes(Tree(written))


def changes_within(old: bytes, new: bytes, ranges: Sequence[tuple[int, int]]) -> bytes:
    """Returns `old` with the changes that touch these lines. An addition touches the next line."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = []
    for _, start, end, *replacement in SequenceMatcher(None, before, after, False).get_opcodes():
        is_taken = any(start < last and first <= max(end, start + 1) for first, last in ranges)
        lines += after[slice(*replacement)] if is_taken else before[start:end]
    return b"".join(lines)


def _source_after(app: App, upstream: Upstream, path: str) -> Tree:
    """Returns the source after the fix, of only those packages that may hold this path."""
    files: dict[str, bytes] = {}
    for name, package in app.file.packages.items():
        places = (*package.take.values(), *package.recover.values())
        is_placed = any(f"{path}/".startswith(f"{place}/") for place in places)
        if is_placed or path in _release(app, name, upstream.before).files:
            files |= _release(app, name, upstream.after).files
    return Tree(files)


@lru_cache(maxsize=64)
def _release(app: App, name: str, version: str) -> Tree:
    """Returns the source in one release of a package, by its paths in the workspace."""
    package, release = app.file.packages[name], f"{name}@{version}"
    if version not in package.releases:
        raise InputError(
            f"{app.folder / 'app.toml'}: `packages.{name}.releases` lacks {version!r}. "
            f"`npm view {release} dist.integrity` prints its hash."
        )
    packed = Tree.from_tar(fetch_tarball(release, package.releases[version]))
    # All that npm packs lies in one folder, whose name means nothing.
    shipped = Tree({path.partition("/")[2]: content for path, content in packed.files.items()})
    files: dict[str, bytes] = {}
    for origin, place in package.recover.items():
        maps = {p: c for p, c in shipped.within(origin).files.items() if p.endswith(".map")}
        if not maps:
            raise InputError(f"{release} has no source map in {origin}.")
        for path in sorted(maps):
            folder = posixpath.dirname(posixpath.join(place, origin, path))
            files |= _mapped_sources(maps[path], folder)
    for origin, place in package.take.items():
        if origin in shipped.files:
            files[place] = shipped.files[origin]
        elif taken := shipped.within(origin).under(place).files:
            files |= taken
        else:
            raise InputError(f"{release} has no {origin}.")
    return Tree(files).only(p for p in files if {"", "..", *IGNORED_NAMES}.isdisjoint(p.split("/")))


def _mapped_sources(source_map: bytes, folder: str) -> dict[str, bytes]:
    parsed = json.loads(source_map)
    contents = zip(parsed["sources"], parsed.get("sourcesContent", ()), strict=False)
    return {
        posixpath.normpath(posixpath.join(folder, name)): content.encode(errors="replace")
        for name, content in contents
        # What a bundler makes up itself has a name such as `<define:x>` or `data:…`.
        if content is not None and ":" not in name
    }
