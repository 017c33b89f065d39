"""Keeps conversations, code and this machine's paths out of what is published."""

import re
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from judgefarm.model.record import digest_of

# Only paths under these count as local, since failure reasons also name routes like /api/tasks.
ROOTS = ("home", "Users", "root", "tmp", "var", "private", "mnt", "media", "opt", "srv", "Volumes")
MORE_ROOTS = ("work", "workspace", "workspaces", "data", "scratch", "usr", "nix")
PRIVATE_NAME = re.compile(
    "(^|_)(conversation|transcript|message|prompt|response|completion|content|trajectory|history"
    "|patch|diff|code|command|stdout|stderr|log|report|path|cwd|dir|folder|workspace)s?($|_)",
    re.IGNORECASE,
)
LONGEST_VALUE = 300


def without_paths(text: str) -> str:
    """Replaces the folder of each local path with a short hash, so that paths stay distinct."""

    def shortened(found: re.Match[str]) -> str:
        return f"[{digest_of(found['folder'].encode(errors='replace'))[:6]}]/"

    return _local_path().sub(shortened, text) if "/" in text or "\\" in text else text


def scrubbed(value: Any) -> Any:
    """Returns a JSON value with the local paths shortened, at any depth."""
    if isinstance(value, dict):
        return {without_paths(name): scrubbed(each) for name, each in value.items()}
    if isinstance(value, list):
        return [scrubbed(each) for each in value]
    return without_paths(value) if isinstance(value, str) else value


def looks_private(name: str, value: object) -> bool:
    """Returns whether an unknown field may hold a conversation or code. Numbers never do."""
    return any(
        PRIVATE_NAME.search(path) or "\n" in text or len(text) > LONGEST_VALUE
        for path, text in _texts(name, value)
    )


def _texts(path: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list):
        for each in value:
            yield from _texts(path, each)
    elif isinstance(value, dict):
        for name, each in value.items():
            yield from _texts(f"{path}_{name}", each)


@cache
def _local_path() -> re.Pattern[str]:
    here = (Path.home(), Path.cwd(), Path(tempfile.gettempdir()))
    roots = {*ROOTS, *MORE_ROOTS, *(top for path in here for top in path.parts[1:2])}
    start = rf"(?:file://)?/(?:{'|'.join(map(re.escape, sorted(roots)))})/|~/|[A-Z]:/|[A-Za-z]:\\"
    # A folder's name may hold single spaces, as "Jo Doe" does.
    folder = r"[^\s\\/\"'<>:,;]+(?: [^\s\\/\"'<>:,;]+){0,2}[\\/]+"
    return re.compile(rf"(?<![\w.:/\]-])(?P<folder>(?:{start})[\\/]*(?:{folder})*)")
