"""`export harbor`, and its verifier. tests/containers runs them under Harbor itself."""

import json
import shutil
import subprocess
import tomllib

import pytest

from judgefarm.model.tree import Tree
from judgefarm.reports.harbor.verifier import verify
from support import JUDGE, ROOT, TASK

EXPORT = ("export", "harbor", TASK, "--out", "out")


def verified(cli, name, solve):
    exported, workspace, logs = (
        cli.folder / "out" / TASK,
        cli.folder / name,
        cli.folder / f"{name}-logs",
    )
    Tree.from_tar((exported / "environment/base.tar").read_bytes()).write(workspace)
    solve(workspace)
    logs.mkdir()
    verdict = verify(exported / "tests/case", workspace, logs)
    assert json.loads((logs / "verdict.json").read_text())["status"] == verdict.status
    assert all(path.parent == logs and path.is_file() for path in verdict.evidence.values())
    return (
        json.loads((logs / "reward.json").read_text()) if (logs / "reward.json").exists() else None
    )


def test_the_verifier_needs_no_catalog_and_rewards_only_a_pass(cli):
    cli.run(*EXPORT)
    shutil.rmtree(cli.catalog)
    patch = cli.folder / "out" / TASK / "solution/reference.patch"
    solved = verified(
        cli, "solved", lambda at: subprocess.check_call(["git", "apply", patch], cwd=at)
    )
    assert solved == {"reward": 1}

    def without_heading(workspace):
        subprocess.check_call(["git", "apply", patch], cwd=workspace)
        page = workspace / "index.html"
        page.write_text(page.read_text().replace("<h1>Sketch</h1>", ""))

    assert verified(cli, "regressed", without_heading) == {"reward": 0}
    assert "regression.page_texts" in (cli.folder / "regressed-logs/verdict.json").read_text()
    assert verified(cli, "idle", lambda _: None) == {"reward": 0}
    assert verified(cli, "removed", shutil.rmtree) == {"reward": 0}
    emptied = verified(cli, "emptied", lambda at: (shutil.rmtree(at), at.mkdir()))
    assert emptied == {"reward": 0}
    assert verified(cli, "linked", lambda at: (at / "src/x.js").symlink_to(patch)) == {"reward": 0}


def test_an_error_leaves_no_reward(cli):
    cli.edit(JUDGE, '    user.open("/")', "    raise KeyError")
    cli.run(*EXPORT)
    assert verified(cli, "idle", lambda _: None) is None


def test_only_the_last_round_holds_the_judge_and_the_answer(cli):
    (cli.task / "ticket.md").rename(cli.task / "ticket-1.md")
    (cli.task / "ticket-2.md").write_text("And then this.")
    title = 'Quotes " and \\ and \x7f and 😀'
    cli.edit(
        f"tasks/{TASK}/task.toml",
        '"Marks land beside the pointer"',
        r'"Quotes \" and \\ and \u007f and 😀"',
    )
    cli.run(*EXPORT, "--base-image", "mirror/debian:13")
    files = Tree.read(cli.folder / "out" / TASK).files
    telling = [
        name for name, content in files.items() if b"offsetX" in content or b"mark_under" in content
    ]
    assert {"/".join(name.split("/")[:3]) for name in telling} == {
        "steps/round-2/solution",
        "steps/round-2/tests",
    }
    assert not [name for name in files if name.startswith("tests/")]
    assert files["environment/Dockerfile"].startswith(b"FROM mirror/debian:13\n")
    assert files["steps/round-2/instruction.md"].startswith(b"And then this.")
    settings = tomllib.loads(files["task.toml"].decode())
    assert [step["verifier"]["environment_mode"] for step in settings["steps"]] == [
        "shared",
        "separate",
    ]
    assert settings["metadata"]["title"] == title

    cli.run(*EXPORT[:-1], "single", "--single-step")
    files = Tree.read(cli.folder / "single" / TASK).files
    assert "steps" not in tomllib.loads(files["task.toml"].decode()) and "tests/test.sh" in files
    assert files["instruction.md"].startswith(b"This task has 2 parts.")
    assert b"# Part 2\n\nAnd then this." in files["instruction.md"]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (EXPORT[:3], "needs --out DIR"),
        (EXPORT, "exists. Remove it"),
        ((*EXPORT, "--images", "tasks:v1"), "without a tag"),
        (("export", "tasks", "--single-step"), "go with `export harbor`"),
        (
            (
                "export",
                "harbor",
                "count-members",
                "-o",
                "out",
                "--catalog",
                ROOT / "tests/command-catalog",
            ),
            "on a command app",
        ),
    ],
)
def test_what_cannot_be_exported_is_refused_before_anything_is_written(cli, arguments, problem):
    Tree({f"{TASK}/task.toml": b"mine"}).write(cli.folder / "out")
    assert problem in cli.run(*arguments, status=2).stderr
    assert Tree.read(cli.folder / "out").files == {f"{TASK}/task.toml": b"mine"}
