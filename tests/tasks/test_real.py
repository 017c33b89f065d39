"""The tasks on real projects hold none of a project's code, and their workspaces no fix."""

import re
import subprocess

import pytest

from judgefarm import Client
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.toolchain.dependencies import install_dependencies
from support import ROOT, Cli

pytestmark = [
    pytest.mark.thorough,
    pytest.mark.timeout(900),
    pytest.mark.parametrize("task", Catalog().select(suite="real"), ids=lambda task: task.id),
]

TELLING = 40


def lines_of(*contents):
    return {line.strip() for content in contents for line in content.splitlines()}


def test_no_telling_line_of_the_project_is_committed(task):
    solved = task.solution().applied_to(task.base)
    own = task.app.source.files
    theirs = [c for tree in (task.base, solved) for p, c in tree.files.items() if p not in own]
    files = [*task.folder.rglob("*"), *task.app.folder.rglob("*")]
    ours = [
        re.sub(rb"(?m)^\+", b"", path.read_bytes())
        for path in files
        if path.is_file() and path.name != "package-lock.json"
    ]
    assert not [line for line in lines_of(*theirs) & lines_of(*ours) if len(line) >= TELLING]


def test_a_workspace_and_its_dependencies_hold_no_fix(task, tmp_path):
    Cli(tmp_path, ROOT).run("checkout", task.id, "work")
    work, modules = tmp_path / "work", install_dependencies(task.configuration)
    objects = ["git", "cat-file", "--batch-all-objects", "--batch"]
    history = subprocess.run(objects, cwd=work, capture_output=True, check=True).stdout
    files = [path for folder in (work, modules) for path in folder.rglob("*") if path.is_file()]

    # A built copy would spell the fix differently, so there must be none at all.
    installed = {re.sub(r".*node_modules/", "", str(path.parent)) for path in files}
    assert not installed & task.app.file.packages.keys()

    fixed = task.solution().written.files
    before = lines_of(*task.base.files.values())
    added = [line for line in lines_of(*fixed.values()) - before if len(line) >= TELLING // 2]
    assert added
    for name, content in [("git", history), *((path, path.read_bytes()) for path in files)]:
        assert not all(line in content for line in added), name
        assert not any(line in content for line in added if len(line) >= TELLING), name


def test_the_apps_regression_checks_hold_on_the_reference(task):
    """One that the base fails too would be skipped for every candidate, and catch nothing."""
    with Client(store=None) as client:
        verdict = client.judge(task.id, make_patch(task.base, task.solved))
    assert {each.status for each in verdict.checkpoints} == {"pass"}
