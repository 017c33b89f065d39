"""Reads a mapping from paths to the files' new texts. It is handed on, and stored, as JSON."""

import json
import re
from collections.abc import Mapping
from typing import Any

from judgefarm.candidates.diffs import FileDiff, PatchRejected
from judgefarm.candidates.paths import inside_workspace
from judgefarm.model.tree import Tree

OPENING = re.compile(r'(?:\A\s*|^```(?:json)?\n)(?=\{\s*(?:\}\s*\Z|"))', re.MULTILINE)


def mapping_as_json(files: Mapping[Any, object]) -> bytes:
    """Returns the JSON of paths with texts, bytes or None. Any other value is refused later."""

    def text(value: object) -> object:
        if isinstance(value, bytes):
            return value.decode(errors="surrogateescape")
        return value if value is None or isinstance(value, str) else False

    return json.dumps({str(path): text(value) for path, value in files.items()}).encode()


def mapping_diffs(text: str, base: Tree) -> list[FileDiff] | None:
    """Returns a diff for each file, or None unless the text holds a JSON object."""
    if not (opening := OPENING.search(text)):
        return None
    # Another form may quote an object, such as a part of `package.json`.
    if "\n<<<<<" in text or "*** Begin Patch\n" in text or "\n+++ " in text:
        return None
    try:
        pairs, _ = json.JSONDecoder(object_pairs_hook=list, strict=False).raw_decode(
            text, opening.end()
        )
    except (ValueError, RecursionError) as error:
        raise PatchRejected(f"its JSON is damaged, or was cut off: {error}") from error
    files: dict[str, FileDiff] = {}
    for name, value in pairs:
        if (path := inside_workspace(name.replace("\\", "/"))) in files:
            raise PatchRejected(f"it has two texts for {path[:200]}")
        files[path] = _diff(path, value, base)
    if files and not any(path in base.files or {".", "/"} & set(path) for path in files):
        raise PatchRejected("it is a JSON object, but its keys are no paths of files")
    return list(files.values())


def _diff(path: str, value: object, base: Tree) -> FileDiff:
    if value is None:
        return FileDiff(path, None)
    old = path if path in base.files else None
    if not isinstance(value, str):
        return FileDiff(old, path, damage=f"{path[:200]} needs a text, or null to delete it")
    try:
        return FileDiff(old, path, content=value.encode(errors="surrogateescape"))
    except UnicodeEncodeError:
        return FileDiff(old, path, damage=f"the text of {path[:200]} has half a surrogate pair")
