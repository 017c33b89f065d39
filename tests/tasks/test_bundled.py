"""What every bundled task must satisfy without a browser."""

import os
import re
import subprocess
import sys
from zlib import crc32

import pytest

from judgefarm.authoring.mutation.mutants import mutants_of, stale_names
from judgefarm.catalog.catalog import Catalog
from judgefarm.reports.rendering.task_list import task_list
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.node import node_environment
from support import ROOT


def thorough(condition):
    return [pytest.mark.thorough] * bool(condition)


CATALOG = Catalog()
TASKS = CATALOG.select()
JUDGES = {task.id: task.judge.tree for task in TASKS} | {
    f"checks-{task.app.name}": task.app.regressions.tree for task in TASKS
}
# They fetch a project's source.
EACH_TASK = [pytest.param(task, id=task.id, marks=thorough(task.file.upstream)) for task in TASKS]
FIVE_RUNS = {"long", "interaction"}
# Figures are published under these names, so the members are pinned by number and checksum.
SUITES = {
    "team-tasks": (51, 2119591338),
    "classic": (20, 3034705980),
    "extended": (24, 702161951),
    "interaction": (7, 2106758257),
    "quick": (10, 990160783),
    "real": (9, 2517231583),
    "roombook": (12, 2615015488),
    "all-60": (60, 2201627206),
}


def type_check(app, tree, folder):
    tree.write(folder)
    (folder / "node_modules").symlink_to(install_dependencies(app.configuration))
    done = subprocess.run(
        ["node_modules/.bin/vue-tsc" if "src/App.vue" in tree.files else "node_modules/.bin/tsc"],
        cwd=folder,
        env=node_environment(),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, f"{folder.name}: {done.stdout}{done.stderr}"


@pytest.mark.parametrize("name", ["team-tasks", "roombook"])
def test_the_app_passes_tsc(name, tmp_path):
    type_check(CATALOG.app(name), CATALOG.app(name).source, tmp_path)


@pytest.mark.parametrize(
    ("task", "name"),
    [
        pytest.param(
            task, name, id=f"{task.id} {name}", marks=thorough(name or not task.app.is_default)
        )
        for task in TASKS
        for name in (None, *(name for name, each in task.file.variants.items() if not each.at))
        if not task.is_qa
    ],
)
def test_correct_solutions_pass_tsc(task, name, tmp_path):
    solved = task.solution(name).applied_to(task.base)
    # Most bugs' references lead back to the app itself.
    if solved != task.app.source:
        type_check(task.app, solved, tmp_path)
    assert solved != task.base


@pytest.mark.parametrize("task", EACH_TASK)
def test_a_task_is_complete(task):
    variants = task.file.variants.values()
    expectations = [variant.expect for variant in variants]
    assert expectations.count("fail") >= 3
    assert expectations.count("pass") >= (1 if task.file.upstream else 2)
    from_ticket = sum(variant.from_ticket and variant.expect == "pass" for variant in variants)
    assert from_ticket >= (5 if task.is_qa else 0 if task.file.upstream else 1)
    solutions = [task.solution(name) for name in (None, *task.file.variants)]
    # Somebody who fixes a small bug from the ticket alone may well arrive at the reference.
    designed = [name for name, each in task.file.variants.items() if not each.from_ticket]
    assert (
        len({task.solution(name).written.digest for name in (None, *designed)}) == len(designed) + 1
    )
    assert all(solution.written.files and not solution.ignored for solution in solutions)
    assert all(task.judge.checkpoints.values())
    assert bool(task.judge.probes) == task.is_qa
    assert task.file.runs_per_side == (5 if {task.file.part, task.file.group} & FIVE_RUNS else 3)
    assert not re.search(r"\w\.(tsx?|vue|css|html)\b|\bsrc/", " ".join(task.rounds))


@pytest.mark.parametrize("name", JUDGES)
def test_a_judge_neither_sleeps_nor_knows_the_markup(name):
    code = b"\n".join(
        content for path, content in JUDGES[name].files.items() if path.endswith((".py", ".js"))
    ).decode()
    assert not re.search(
        r"sleep\(|(import|from) time\b|test-?id|className|classList|ElementById|ElementsByClass",
        code,
        re.I,
    )
    selectors = re.findall(r"(?:querySelector(?:All)?|closest|matches)\(\s*(['\"`])(.*?)\1", code)
    assert not [
        selector for _, selector in selectors if re.search(r"[.#][a-z]|class|data-", selector)
    ]


def test_the_suites_keep_their_members():
    def members(suite):
        return sorted(task.id for task in CATALOG.select(suite=suite))

    for part in ("classic", "extended", "interaction", "real", "roombook"):
        assert {CATALOG.task(id).file.part for id in members(part)} == {part}
    found = {name: (len(members(name)), crc32(" ".join(members(name)).encode())) for name in SUITES}
    assert found == SUITES


def test_the_page_on_the_tasks_is_current():
    assert (ROOT / "docs/reference/task-list.md").read_text("utf-8") == f"{task_list(TASKS)}\n", (
        "Run `make docs`."
    )


def test_judges_and_mock_apis_pass_strict_mypy(tmp_path):
    """They are checked as a slot loads them: each as a package."""
    trees = {f"judge_{name}": tree for name, tree in JUDGES.items()}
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
    locks += ROOT.glob("apps/*/source/pnpm-lock.yaml")
    assert locks and not [
        lock for lock in locks if re.search('"resolved"|tarball:', lock.read_text())
    ]


@pytest.mark.parametrize("task", [t for t in TASKS if t.file.set_aside], ids=lambda task: task.id)
def test_every_mutant_that_is_set_aside_exists(task):
    assert stale_names(task, mutants_of(task)) == []
