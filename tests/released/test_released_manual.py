"""The programs and files in the manual of the format-1 release still work, as they were printed.

A test adds only what the manual leaves to its reader: a placeholder's value, a file that an example
names, or an edit that the text describes.
"""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import judgefarm
import judgefarm_kit
from judgefarm.model.app import AppFile
from judgefarm.model.task import TaskFile
from support import ROOT, TASK, outcomes, run, write_rows
from trialling import ONE_CELL, SAVE

MANUAL = tomllib.loads((Path(__file__).parent / "format-1/manual.toml").read_text("utf-8"))
DOUBLE_SUBMIT = ROOT / "tasks/double-submit"
SAVE_IN_NODE = """
const row = { name: "Night Owl", zone: "Lisbon", digest: false, frost: true, offers: false };
if (process.argv[3] !== process.env.CDP || process.argv[4] !== process.env.GOAL) process.exit(1);
await fetch(`${process.env.URL}api/saves`, { method: "POST", body: JSON.stringify(row) });
"""


def shell(cli, *blocks, status=0):
    """Runs the blocks as one script, which stops at the first command that fails."""
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", "\n".join(blocks)],
        cwd=cli.folder,
        env=cli.env | {"PATH": programs},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == status, f"{done.stdout}\n{done.stderr}"
    return done.stdout


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def add_the_manuals_app(catalog):
    """Adds Team Tasks under the manual's `app.toml`, without the regression checks of today."""
    app = catalog / "apps/team-tasks"
    for name in ("source", "helpers"):
        shutil.copytree(ROOT / "apps/team-tasks" / name, app / name)
    shutil.copytree(ROOT / "apps/mock-api", catalog / "apps/mock-api")
    write(app, {"app.toml": MANUAL["tasks-and-apps"]["app"]})


@pytest.mark.thorough
def test_the_readme_judges_a_workspace(cli):
    checkout, judge = (
        re.search(r"^\$ (judgefarm .*)", MANUAL["readme"][name], re.M)[1]
        for name in ("checkout", "judge")
    )
    variant = DOUBLE_SUBMIT / "variants/stuck-after-failure.patch"
    edits = (
        f"git -C ../fix apply '{DOUBLE_SUBMIT}/reference.patch'; git -C ../fix apply '{variant}'"
    )
    printed = shell(cli, "mkdir clone; cd clone", checkout, edits, judge, status=1)
    checkpoints = MANUAL["readme"]["judge"].split("\n\n")[0].partition("\n")[2]
    assert checkpoints in printed
    assert 'expected   button "Add" to be enabled' in printed


@pytest.mark.parametrize(
    "every_task",
    [False, pytest.param(True, marks=[pytest.mark.thorough, pytest.mark.timeout(1800)])],
)
def test_the_python_program_and_the_predictions_file(cli, every_task, monkeypatch, capsys):
    cli.run("checkout", "double-submit", "my-fix")
    if not every_task:
        one = [task for task in judgefarm.tasks(suite="quick") if task.id == "double-submit"]
        monkeypatch.setattr(judgefarm, "tasks", lambda: one)
    monkeypatch.chdir(cli.folder)
    names = {}
    exec(MANUAL["commands"]["client"], names)
    assert capsys.readouterr().out == "fail 0.0 saved_once\n"
    assert {verdict.status for verdict in names["verdicts"]} == {"fail"}

    write(cli.folder, {"predictions.jsonl": MANUAL["grading"]["row"].replace("diff --git …", "")})
    assert "my-model: 0 of 1 passed" in shell(cli, MANUAL["grading"]["judge"], status=1)


def test_the_sample_task_app_and_judge(cli):
    add_the_manuals_app(cli.catalog)
    task = shutil.copytree(DOUBLE_SUBMIT, cli.catalog / "tasks/from-the-manual")
    for variant in list(task.glob("variants/*")):
        if variant.stem != "debounce-only":
            variant.unlink()
    write(task, {"task.toml": MANUAL["tasks-and-apps"]["task"], "judge.py": MANUAL["kit"]["judge"]})
    assert outcomes(cli.json("selftest", task.name)) == [("fail", "saved_once"), ("pass", None)]


def test_the_sample_judge_of_a_qa_report():
    names = dict(vars(judgefarm_kit))
    exec(MANUAL["kit"]["qa_judge"], names)
    names["names_the_defect"](judgefarm_kit.Report("Where: Save\nWhat: It does nothing."))
    with pytest.raises(judgefarm_kit.Unmet, match="one on Save"):
        names["names_the_defect"](judgefarm_kit.Report("Where: Delete\nWhat: It does nothing."))


@pytest.mark.thorough
def test_the_guide_to_writing_a_task(cli):
    guide, task = MANUAL["writing-tasks"], "mine/tasks/short-search"
    add_the_manuals_app(cli.folder / "mine")
    write(cli.folder, {"judge.py": guide["judge"]})
    page = "work/src/tasks/TasksPage.tsx"
    printed = shell(
        cli,
        guide["start"],
        f"sed -i 's/filters.search.trim()/&.slice(0, 3)/' {page}",
        guide["record"],
        f"cp judge.py {task}",
        f'sed -i \'s/"feature"/"bug"/; s/notice_shown/whole_search_counts/\' {task}/task.toml',
        guide["selftest"],
        f"sed -i 's/visibleTasks(.*)/&.filter((task) => task.title.includes(search))/' {page}",
        guide["audit"],
    )
    assert "fail at whole_search_counts" in printed
    assert "fail at any_letter_case" in printed


def test_the_tables_for_mutants_and_real_projects():
    task = tomllib.loads(MANUAL["tasks-and-apps"]["task"])
    tables = tomllib.loads(MANUAL["mutation"]["set_aside"] + MANUAL["real-projects"]["upstream"])
    assert TaskFile.model_validate(task | tables).upstream.after == "5.15.2"

    app = tomllib.loads(MANUAL["tasks-and-apps"]["app"])
    packages = MANUAL["real-projects"]["packages"].replace(
        "…", base64.b64encode(bytes(64)).decode()
    )
    assert list(AppFile.model_validate(app | tomllib.loads(packages)).packages) == ["ra-core"]


def test_the_guide_to_a_command_app_has_not_changed():
    """tests/containers runs today's guide on Docker, and so runs the released one too."""
    guide = (ROOT / "docs/guides/command-app.md").read_text("utf-8")
    assert re.findall(r"```sh\n(.*?)```", guide, re.S) == list(MANUAL["command-apps"].values())


def test_a_function_and_a_command_as_drivers(cli):
    drivers = MANUAL["drivers"]
    files = {
        "function.toml": drivers["function"],
        "agent.py": f"{SAVE}\ndef drive(url):\n    save(url)\n",
        "command.toml": drivers["command"],
        "agent.mjs": SAVE_IN_NODE,
    }
    write(cli.folder, files)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", cli.folder / "venv"], check=True)
    cli.env["OPENAI_API_KEY"] = "sk-dummy-0123456789abcdefghij"
    report = cli.json("trial", "run", "function.toml", "command.toml", *ONE_CELL, "--repeat", 1)
    assert [row["status"] for row in report["rows"]] == ["pass", "pass"]


@pytest.mark.thorough
@pytest.mark.timeout(900)
def test_a_replay_as_a_driver(cli):
    """The example presses Save without changing the form, so it meets only the first checkpoint."""
    write(cli.folder, {"replay.toml": MANUAL["drivers"]["replay"]})
    (row,) = cli.json("trial", "run", "replay.toml", *ONE_CELL, "--repeat", 1, status=1)["rows"]
    assert (row["first_failed"], row["mishap"]) == ("name_changed", None)


def test_the_experiment_files(cli):
    arms = f"""format = 1
tasks = ["{TASK}"]
baseline = "a"
arms = {{ a = {{ tool = "none" }}, b = {{ tool = "playwright" }} }}
"""
    files = {
        "release.toml": MANUAL["pairs"]["experiment"],
        "command.toml": arms + MANUAL["experiments"]["agent"],
    }
    named = ("dist/cli.js", "package.json", "package-lock.json", "my_agent.py")
    write(cli.folder, files | dict.fromkeys(named, ""))
    # The later lines of this block install a package that does not exist, and call a paid model.
    dry_run = MANUAL["pairs"]["commands"].splitlines()[0]
    assert "30 of 30 pairs to run" in shell(cli, dry_run)
    assert list(cli.json("pair", "command.toml", "--dry-run")["arms"]) == ["a", "b"]


def test_importing_exporting_and_reporting(cli):
    rows = [run(f"task-{n}", arm, 10 + n) for n in range(3) for arm in ("new", "old")]
    write_rows(cli.folder / "runs.jsonl", rows)
    shell(cli, MANUAL["exports"]["commands"], MANUAL["reports"]["commands"])
    assert json.loads((cli.folder / "report.json").read_text())["baseline"] == "old"

    cli.env |= {"HF_HOME": str(cli.folder / "hub"), "HF_HUB_OFFLINE": "1"}
    write(cli.folder, {"load.py": f"import datasets\nprint(len({MANUAL['exports']['load']}))"})
    assert shell(cli, "python load.py") == "6\n"
