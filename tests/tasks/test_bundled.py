"""What every bundled task must satisfy without a browser."""

import os
import re
import subprocess
import sys

import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.node import node_environment
from support import ROOT

CATALOG = Catalog()
TASKS = CATALOG.select()


def type_check(app, tree, folder):
    tree.write(folder)
    (folder / "node_modules").symlink_to(install_dependencies(app.configuration))
    done = subprocess.run(
        ["node_modules/.bin/tsc"],
        cwd=folder,
        env=node_environment(),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, f"{folder.name}: {done.stdout}{done.stderr}"


@pytest.mark.parametrize("name", CATALOG.app_names)
def test_the_app_passes_tsc(name, tmp_path):
    type_check(CATALOG.app(name), CATALOG.app(name).source, tmp_path)


@pytest.mark.parametrize(
    "task", [task for task in TASKS if not task.is_qa], ids=lambda task: task.id
)
def test_correct_solutions_pass_tsc(task, tmp_path):
    correct = [name for name, variant in task.file.variants.items() if variant.expect == "pass"]
    for name in (None, *correct):
        type_check(
            task.app, task.solution(name).applied_to(task.base), tmp_path / (name or "reference")
        )


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)
def test_a_task_is_complete(task):
    expectations = [variant.expect for variant in task.file.variants.values()]
    assert expectations.count("fail") >= 3 and expectations.count("pass") >= 2
    solutions = [task.solution(name) for name in (None, *task.file.variants)]
    assert len({solution.written.digest for solution in solutions}) == len(solutions)
    assert all(solution.written.files and not solution.ignored for solution in solutions)
    assert all(task.judge.checkpoints.values())
    assert bool(task.judge.probes) == task.is_qa
    assert not re.search(
        r"sleep\(|testid|className|classList|querySelector(?!All\(.\*.\))",
        task.judge.tree.files["judge.py"].decode(),
    )


def test_judges_and_mock_apis_pass_strict_mypy(tmp_path):
    """They are checked as a slot loads them: each as a package."""
    trees = {f"judge_{task.id}": task.judge.tree for task in TASKS}
    trees |= {
        f"api_{name}": tree for name in CATALOG.app_names if (tree := CATALOG.app(name).mock_api)
    }
    for name, tree in trees.items():
        tree.write(tmp_path / name.replace("-", "_"))
        (tmp_path / name.replace("-", "_") / "__init__.py").touch()
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        f"--cache-dir={ROOT / '.mypy_cache'}",
        *sorted(tmp_path.iterdir()),
    ]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(ROOT / "judges")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout


def test_lock_files_hold_no_download_address():
    locks = [*ROOT.glob("apps/**/package-lock.json"), *ROOT.glob("tests/**/package-lock.json")]
    assert locks and not [lock for lock in locks if '"resolved"' in lock.read_text()]
