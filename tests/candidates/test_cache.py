"""The cache of applied patches saves starting git, and never changes a result."""

import pytest

from judgefarm.candidates import patches
from judgefarm.candidates.cache import cached_tree
from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.patches import apply_patch
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree

BASE = Tree({"é": b"one\n"})
EDIT = "--- a/é\n+++ b/é\n@@ -1 +1 @@\n-one\n+two\n".encode()
EDITED = Changes(Tree({"é": b"two\n"}))
DELETION = "--- a/é\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n".encode()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGEFARM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("patch", "changes"), [(EDIT, EDITED), (DELETION, Changes(deleted=("é",)))]
)
def test_git_is_started_only_the_first_time(monkeypatch, patch, changes):
    assert apply_patch(BASE, patch) == changes
    monkeypatch.delattr(patches, "git")
    assert apply_patch(BASE, patch) == changes


def test_a_result_holds_only_for_its_own_base():
    apply_patch(BASE, EDIT)
    with pytest.raises(PatchRejected, match="does not match"):
        apply_patch(Tree({"é": b"other\n"}), EDIT)


def test_keys_that_share_a_file_are_told_apart(cache):
    cached_tree("0" * 64, lambda: BASE)
    assert cached_tree("0" * 63 + "1", Tree) == Tree()
    assert len(list(cache.glob("patches/*"))) == 1


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda entry: entry[:-1], lambda entry: entry[:65] + BASE.to_tar()],
    ids=["empty", "cut", "another tree"],
)
def test_a_damaged_entry_is_replaced(cache, monkeypatch, damage):
    apply_patch(BASE, EDIT)
    (entry,) = cache.glob("patches/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert apply_patch(BASE, EDIT) == EDITED
    monkeypatch.delattr(patches, "git")
    assert apply_patch(BASE, EDIT) == EDITED


def test_a_cache_that_cannot_be_made_stops_nothing(cache):
    cache.touch()
    assert apply_patch(BASE, EDIT) == EDITED


def test_an_entry_that_cannot_be_written_stops_nothing(cache):
    apply_patch(BASE, EDIT)
    (entry,) = cache.glob("patches/*")
    entry.unlink()
    entry.mkdir()
    assert apply_patch(BASE, EDIT) == EDITED
    assert list(cache.glob("patches/*")) == [entry]


def test_a_killed_git_is_not_the_candidates_fault(tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\nkill -9 $$\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match="git was killed"):
        apply_patch(BASE, EDIT)
