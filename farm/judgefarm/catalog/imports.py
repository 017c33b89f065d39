"""Finds the files that some scripts import, without running them."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from judgefarm.model.tree import Tree

IMPORT = re.compile(
    rb"""(?:\bfrom|\bimport|\brequire|\bconfig:|@plugin|@config|"extends":)"""
    rb"""\s*\(?\s*["'`](\.[^"'`\n]{0,500})["'`]"""
)
SUFFIXES = ("", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx", ".json")


def with_imports(tree: Tree, paths: Iterable[str]) -> set[str]:
    """Returns those of these paths that exist, and all that they import by a relative path."""
    found: set[str] = set()
    waiting = [path for path in paths if path in tree.files]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += imports_of(tree, path)
    return found


def imports_of(tree: Tree, path: str) -> Iterator[str]:
    for specifier in IMPORT.findall(tree.files[path]):
        relative = posixpath.join(posixpath.dirname(path), specifier.decode(errors="replace"))
        target = posixpath.normpath(relative)
        # TypeScript names a module by the file that it would be compiled to.
        stems = (target, re.sub(r"\.([cm]?)js$", r".\1ts", target), f"{target}/index")
        yield from (stem + each for stem in stems for each in SUFFIXES if stem + each in tree.files)
