"""Command apps on the bare machine. Their containers have tests of their own."""

import json
import shutil
from pathlib import Path

import httpx
import pytest

from commands import APP_TOML, TASK, add_command_app, commit_all, servers_that
from pairing import by_arm, experiment, shell_agent
from support import outcomes, wait_until

NO_ENGINE = {"DOCKER_HOST": "unix:///nowhere/docker.sock"}


@pytest.fixture
def cli(cli):
    yield add_command_app(cli)
    cli.close()
    wait_until(lambda: not cli.processes(), 20)


def test_the_bare_machine_is_used_only_when_the_user_says_so(cli):
    refused = cli.run("selftest", TASK, status=3, env=NO_ENGINE).stderr
    assert "need containers" in refused and "--bare" in refused
    cli.run("checkout", TASK, "work")
    assert "--bare" in cli.run("serve", TASK, "work", status=2).stderr


def test_a_build_or_server_that_breaks_fails_with_its_own_message(cli):
    sees_no_secret = "if (process.env.SECRET) process.exit(1);"
    arguments = servers_that(cli, sees_no_secret, "const = 1;", "throw new Error('no database');")
    batch = cli.json(*arguments, "--bare", status=1, env={"SECRET": "1"})
    assert outcomes(batch) == [("pass", None), ("fail", "builds"), ("fail", "builds")]
    good, unbuilt, unserved = (case["verdict"] for case in batch["cases"])
    assert good["environment"]["image"] == "bare"
    assert "SyntaxError" in json.dumps(unbuilt) and "no database" in json.dumps(unserved)
    assert "no database" in next(cli.folder.rglob("serve.log")).read_text()


def test_regression_checks_get_a_server_that_remembers_nothing(cli):
    (cli.catalog / "apps/roster/regressions.py").write_text(
        "from judgefarm_kit import checkpoint\n\n@checkpoint\ndef first_visit(user):\n"
        "    user.open('/')\n    user.see(user.text('Visit 1 1'))\n"
    )
    counting = """import fs from "node:fs";
let visits = 0;
const escape = (text) => (fs.appendFileSync("log", "x"), `${text} Visit ${++visits} ${fs.statSync("log").size}`);"""
    cli.edit("apps/roster/source/src/server.js", 'import escape from "escape-html";', counting)
    reference = cli.json("selftest", TASK, "--bare")["cases"][1]["verdict"]
    assert reference["checkpoints"][-1]["name"] == "regression.first_visit"
    assert reference["checkpoints"][-1]["status"] == "pass"


@pytest.mark.thorough
def test_a_server_that_kills_itself_or_crashes_fails(cli):
    crash = "globalThis.fetch = () => process.exit(1);"
    arguments = servers_that(cli, "process.kill(0, 'SIGKILL');", crash)
    batch = cli.json(*arguments, "--bare", status=1)
    assert outcomes(batch) == [("fail", "builds"), ("fail", "all_counted")]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("manager", "install"),
    [("pnpm", "pnpm install"), ("yarn", "yarn install"), ("yarn@4.19.0", "yarn --no-immutable")],
)
def test_each_package_manager_installs_builds_and_serves(cli, manager, install):
    name = manager.partition("@")[0]
    cli.edit(APP_TOML, '"npm"', f'"{manager}"')
    cli.edit(APP_TOML, "npm install", install)
    cli.edit(APP_TOML, "npm run", f"{name} run")
    assert "2 as expected" in cli.run("selftest", TASK, "--bare").stdout


@pytest.mark.thorough
def test_an_install_that_fails_is_an_error_that_quotes_it(cli):
    cli.edit(APP_TOML, "npm install", "echo no compiler; exit 7")
    output = cli.run("selftest", TASK, "--bare", status=3).stdout
    assert "ended with status 7" in output and "no compiler" in output


@pytest.fixture
def repository(cli):
    """The app's source, moved into a repository whose next commit and working tree differ."""
    folder = Path(shutil.move(cli.catalog / "apps/roster/source", cli.folder / "a repository"))
    (folder / "README").symlink_to("package.json")
    commit = commit_all(folder)
    (folder / "later.txt").touch()
    commit_all(folder)
    cli.edit(APP_TOML, 'source = "source"', f'repository = "{folder}"\ncommit = "{commit}"')
    cli.env["JUDGEFARM_CACHE"] = str(cli.folder / "cache")
    return folder, commit


def test_a_workspace_is_the_commit_with_its_links_and_programs_but_no_history(cli, repository):
    cli.run("checkout", TASK, "work")
    work = cli.folder / "work"
    assert (work / "README").readlink() == Path("package.json")
    assert (work / "bin/build").stat().st_mode & 0o100
    assert not (work / "later.txt").exists()
    assert repository[1] not in "".join(map(str, work.rglob("*"))).replace("/", "")

    shutil.rmtree(repository[0])
    cli.run("checkout", TASK, "from-the-cache")


def test_a_missing_repository_or_commit_is_named(cli, repository):
    folder, commit = repository
    cli.edit(APP_TOML, commit, "1" * 40)
    assert f"has no commit {'1' * 40}" in cli.run("checkout", TASK, "work", status=2).stderr
    shutil.rmtree(folder)
    assert f"{folder} cannot be fetched" in cli.run("checkout", TASK, "work", status=3).stderr
    cli.edit(APP_TOML, "1" * 40, "main")
    assert "whole hash" in cli.run("checkout", TASK, "work", status=2).stderr


@pytest.mark.thorough
def test_a_workspace_is_served_and_what_that_builds_is_no_part_of_it(cli):
    cli.edit(APP_TOML, '["src"]', '["."]')
    cli.run("checkout", TASK, "work", "--reference")
    server = cli.start("serve", TASK, "work", "--bare", "--port", 0)
    url = server.stdout.readline().decode().split()[-1]
    assert "5 members" in httpx.get(url, trust_env=False).text
    assert len(httpx.get(f"{url}api/members", trust_env=False).json()) == 5
    server.kill()

    assert (cli.folder / "work/out").is_dir()
    (cli.folder / "work/package-lock.json").unlink()
    cli.run("new", TASK, "--variant", "same", "work", "--why", "It is the reference.", status=2)


@pytest.mark.thorough
def test_a_pair_runs_on_it(cli):
    solve = "test -d out; sed -i 's/length - 1/length/' src/server.js"
    arms = {name: shell_agent(cli.folder, name, does) for name, does in (("a", solve), ("b", ":"))}
    result = cli.json("pair", experiment(cli.folder, arms, tasks=[TASK]), "--bare", status=1)
    assert by_arm(result, "status") == {"a": ("pass",), "b": ("fail",)}
