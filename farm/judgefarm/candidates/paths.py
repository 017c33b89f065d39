"""Finds which workspace file a diff means, and whether a candidate may change it."""

import posixpath
import re
from collections.abc import Collection, Sequence

from judgefarm.candidates.diffs import FileDiff, Patch, PatchRejected
from judgefarm.model.tree import IGNORED_NAMES

# git's usual prefixes, and those of diff.mnemonicPrefix.
PREFIXES = re.compile(r"[abciwo12]/")
MAX_NAME_BYTES = 255
MAX_PATH_LENGTH = 700


def is_editable(path: str, editable: Sequence[str]) -> bool:
    if any(part in IGNORED_NAMES or part.lower() in IGNORED_NAMES for part in path.split("/")):
        return False
    return any(root in (".", path) or path.startswith(f"{root}/") for root in editable)


def localise(patch: Patch, known: Collection[str]) -> tuple[list[str], list[str]]:
    """Rewrites a patch's paths relative to the workspace, which holds the `known` files.

    Returns the paths that only the old side has, and those that only the new side has.
    """
    tops = {path.split("/")[0] for path in known}
    pairs = [_sides(diff) for diff in patch.files]
    roots = next(filter(None, (_roots(*pair, known, tops) for pair in pairs)), None)
    for diff, (old, new) in zip(patch.files, pairs, strict=True):
        moved = next((kind for kind in ("rename", "copy") if f"{kind} to" in diff.headers), None)
        if moved and f"{moved} from" in diff.headers:
            source, target = diff.headers[f"{moved} from"], diff.headers[f"{moved} to"]
            # `git diff --no-index` leaves the two folders' names in these headers.
            if source not in known and roots:
                source = source.removeprefix(roots[0][2:])
                target = target.removeprefix(roots[1][2:])
            diff.old, diff.new = inside_workspace(source), inside_workspace(target)
            continue
        # In `diff file.orig file` and `diff file file.new`, one of the two names is the file's.
        names = [_strip(name, roots, tops) for name in (new, old)]
        path = next((name for name in names if name in known), names[0])
        if all(_has_prefix(name, tops) for name in (old, new)):
            inside_workspace(old[2:])
        path = inside_workspace(path)
        diff.old, diff.new = diff.old and path, diff.new and path

    removed, added = [], []
    for name in patch.only_in:
        path = _strip(name.replace("\\", "/"), roots, tops)
        if roots is None and path.split("/")[0] not in tops:
            path = path.partition("/")[2]
        inside = [each for each in known if each == path or each.startswith(f"{path}/")]
        removed += inside
        added += [] if inside else [path]
    return removed, added


def _sides(diff: FileDiff) -> tuple[str, str]:
    either = diff.headers.get("absent") or diff.paths[0]
    return (diff.old or either).replace("\\", "/"), (diff.new or either).replace("\\", "/")


def _has_prefix(name: str, tops: Collection[str]) -> bool:
    return PREFIXES.match(name) is not None and name[0] not in tops


def _roots(
    old: str, new: str, known: Collection[str], tops: Collection[str]
) -> tuple[str, str] | None:
    """Returns the two folders that were compared, if these names show them."""
    if len(new) > MAX_PATH_LENGTH * 2:
        return None
    parts = new.split("/")
    tails = ["/".join(parts[i:]) for i in range(len(parts))]
    tails = [tail for tail in tails if f"/{old}".endswith(f"/{tail}")]
    # Two names that differ only by git's prefixes are already relative to the workspace.
    if _has_prefix(old, tops) and old[2:] == new[2:]:
        return None
    likely = [tail for tail in tails if tail in known]
    if old != new:
        likely += [tail for tail in tails if tail.split("/")[0] in tops] + tails
    if not likely or (old == new and old != likely[0]):
        return None
    return old.removesuffix(likely[0]), new.removesuffix(likely[0])


def _strip(name: str, roots: tuple[str, str] | None, tops: Collection[str]) -> str:
    # For a new file, `git diff --no-index` puts both of its prefixes before the new folder.
    swapped = [f"{a[0]}{b[1:]}" for a in roots or () for b in roots or () if _has_prefix(a, tops)]
    for root in sorted([*(roots or ()), *swapped], key=len, reverse=True):
        if root and name.startswith(root):
            return name.removeprefix(root)
    return name[2:] if _has_prefix(name, tops) else name.removeprefix("./")


def inside_workspace(path: str) -> str:
    if path.startswith("/") or ".." in path.split("/") or re.match(r"[A-Za-z]:/", path):
        raise PatchRejected(f"the path {path!r} lies outside the workspace")
    return posixpath.normpath(path)


def check_name(path: str) -> str:
    longest_name = max(map(len, path.encode(errors="replace").split(b"/")))
    too_long = len(path) > MAX_PATH_LENGTH or longest_name > MAX_NAME_BYTES
    if too_long or path == "." or re.search(r"[\x00-\x1f\ud800-\udfff]", path):
        raise PatchRejected(f"{path[:80]!r} is not a usable file name")
    return path
