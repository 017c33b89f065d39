"""Loads a stored tree as a Python package that is named after its hash."""

import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from uuid import uuid4

from judgefarm.model.specs import SUITE
from judgefarm.model.tree import Tree
from judgefarm.store.content import Content

PREFIX = "judgefarm_tree_"


def load_stored(content: Content, digest: str, scratch: Path) -> ModuleType:
    """Returns a stored tree as a package, which is read and loaded only the first time."""
    return sys.modules.get(_name(digest)) or load_package(content.tree(digest), scratch)


def load_package(tree: Tree, scratch: Path) -> ModuleType:
    name = _name(tree.digest)
    if name in sys.modules:
        return sys.modules[name]
    folder = scratch / name
    tree.write(folder)
    spec = ModuleSpec(name, None, is_package=True)
    if "__init__.py" in tree.files:
        spec = importlib.util.spec_from_file_location(name, folder / "__init__.py") or spec
    spec.submodule_search_locations = [str(folder)]
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        if "__init__.py" in tree.files and spec.loader:
            spec.loader.exec_module(package)
    except BaseException:
        _forget(tree)
        raise
    return package


@contextmanager
def loaded_apart(tree: Tree, scratch: Path) -> Iterator[ModuleType]:
    """Loads a copy of a package for the block, which shares no globals or files with another."""
    own = tree.changed(Tree({".copy": uuid4().bytes}))
    try:
        yield load_package(own, scratch)
    finally:
        _forget(own)


def load_judge(tree: Tree, scratch: Path) -> ModuleType:
    """Loads a judge afresh, so that none of its globals carries over from case to case."""
    tree = tree.only(path for path in tree.files if not path.startswith(f"{SUITE}/"))
    _forget(tree)
    return importlib.import_module(f"{load_package(tree, scratch).__name__}.judge")


def _forget(tree: Tree) -> None:
    for name in [
        name for name in list(sys.modules) if name.partition(".")[0] == _name(tree.digest)
    ]:
        del sys.modules[name]


def is_loaded(file: str) -> bool:
    """Whether a file belongs to a judge or a mock API."""
    return f"/{PREFIX}" in file


def _name(digest: str) -> str:
    return f"{PREFIX}{digest[:24]}"
