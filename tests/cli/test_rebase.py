import shlex
import shutil

import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree
from judgefarm.toolchain.git import git
from support import TASK

MAIN = "apps/sketch/src/main.js"
AUTHOR = ("-c", "user.name=Test", "-c", "user.email=test@example.com")


@pytest.fixture(autouse=True)
def committed(cli):
    git(cli.folder, "init", "--quiet")
    git(cli.folder, "add", "--all")
    git(cli.folder, *AUTHOR, "commit", "--quiet", "--message=Before")


def scripts(cli, path="src/main.js"):
    """That file in the base, the reference and the variant."""
    task = Catalog([cli.catalog]).task(TASK)
    solved = (task.solution(name).applied_to(task.base) for name in (None, "fixed-zone"))
    return [tree.files[path].decode() for tree in (task.base, *solved)]


def test_patches_follow_a_change_beside_them_and_a_move(cli):
    before = scripts(cli)
    cli.edit(MAIN, "Marked at", "Placed at")
    (cli.catalog / MAIN).rename(cli.catalog / "apps/sketch/src/start.js")
    assert "3 patches: 2 carried, 1 unchanged" in cli.run("rebase").stdout
    assert scripts(cli, "src/start.js") == [
        each.replace("Marked at", "Placed at") for each in before
    ]

    carried = Tree.read(cli.task)
    assert "3 patches: 3 unchanged" in cli.run("rebase").stdout
    assert Tree.read(cli.task) == carried


@pytest.mark.thorough
def test_a_conflict_is_named_and_can_be_settled(cli):
    patches = Tree.read(cli.task)
    cli.edit(MAIN, "const [x, y] =", "let [x, y] =")
    output = cli.run("rebase", status=1).stdout
    assert "seed.patch: both change src/main.js" in output
    assert "3 patches: 1 conflict, 2 waiting" in output
    assert Tree.read(cli.task) == patches

    settled = (cli.catalog / MAIN).read_text()
    for text in (settled.replace("offset", "client"), settled):
        command = shlex.split(output.partition("then: judgefarm ")[2].splitlines()[0])
        script = cli.folder / command[3] / "src/main.js"
        assert "<<<<<<<" in script.read_text()
        script.write_text(text)
        cli.run("rebase", status=1)
        assert script.read_text() == text
        cli.run(*command)
        output = cli.run("rebase", status=int(text != settled)).stdout
    assert all("let [x, y] =" in each for each in scripts(cli))


def test_a_copy_of_the_old_app_serves_where_there_is_no_history(cli):
    shutil.rmtree(cli.folder / ".git")
    shutil.copytree(cli.catalog / "apps", cli.folder / "old/apps")
    cli.edit(MAIN, "Marked at", "Placed at")
    assert "neither a folder nor a git revision" in cli.run("rebase", status=2).stderr
    assert "2 carried" in cli.run("rebase", "--from", "old").stdout
    assert all("Placed at" in each for each in scripts(cli))
    assert "3 unchanged" in cli.run("rebase", "--from", "old").stdout


def test_a_patch_that_the_app_now_holds_is_a_conflict(cli):
    cli.edit(MAIN, "event.offsetX, event.offsetY", "event.clientX, event.clientY")
    assert "seed.patch: the app now holds all of it" in cli.run("rebase", status=1).stdout


def test_it_writes_only_to_the_last_catalog(cli):
    assert "is not in" in cli.run("rebase", "double-submit", status=2).stderr
