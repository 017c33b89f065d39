"""A small app with three pages and two checks of its own, and changes to its one task's solution."""

import shutil
from contextlib import closing
from functools import partial

import pytest

from judgefarm import Client
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree
from support import ROOT, Cli

SHOP = ROOT / "tests/shop-catalog"


@pytest.fixture(scope="session")
def make_change():
    def patch(catalog, *edits, css="", script=""):
        """Returns the solution with changes. An edit is a file in `src`, an old text and a new."""
        task = Catalog([catalog]).task("show-total")
        files = {path: content.decode() for path, content in task.solved.files.items()}
        for name, old, new in edits:
            assert old in files[f"src/{name}"]
            files[f"src/{name}"] = files[f"src/{name}"].replace(old, new)
        files["src/style.css"] += css
        files["src/main.js"] += script
        return make_patch(task.base, Tree({path: text.encode() for path, text in files.items()}))

    return patch


@pytest.fixture(scope="session")
def changed(make_change):
    return partial(make_change, SHOP)


@pytest.fixture(scope="module")
def judge():
    with Client(store=None, catalogs=[SHOP], jobs=1) as client:
        yield lambda patch: client.judge("show-total", patch)


@pytest.fixture
def cli(tmp_path):
    with closing(Cli(tmp_path, shutil.copytree(SHOP, tmp_path / "catalog"))) as cli:
        yield cli
