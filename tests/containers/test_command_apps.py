"""Command apps in their throwaway containers."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from apps import NAME, SHOW, OwnApp
from commands import APP_TOML, TASK, add_command_app, commit_all, servers_that
from judgefarm.dispatch.containers import LABEL
from pairing import by_arm, experiment, shell_agent
from support import ROOT, outcomes, wait_until

pytestmark = pytest.mark.thorough

# It passes only if it finds itself confined.
CONFINED = """
import fs from "node:fs";
import os from "node:os";
const can = (act) => { try { act(); return true; } catch { return false; } };
const scratch = fs.readdirSync("/tmp").filter((name) => fs.statSync(`/tmp/${name}`).uid === 0);
// The server is started again for the regression checks, and finds what it left itself.
const own = `case-${fs.statSync("src/server.js").size}`;
const found = {
  network: Object.keys(os.networkInterfaces()).join() !== "lo",
  root: process.getuid() === 0,
  token: JSON.stringify(process.env).includes("dummy-token"),
  socket: fs.existsSync("/var/run/docker.sock"),
  judge: !scratch.length || scratch.some((name) => can(() => fs.readdirSync(`/tmp/${name}/content`))),
  harness: can(() => fs.writeFileSync("/opt/judgefarm/harness/mine.py", "")),
  leftover: fs.readdirSync("/tmp").some((name) => name.startsWith("case-") && name !== own),
};
if (Object.values(found).includes(true)) throw new Error(JSON.stringify(found));
fs.writeFileSync(`/tmp/${own}`, "");
"""
HANG = "await new Promise(() => setInterval(() => {}, 1000));"


@pytest.fixture
def cases_running(engine):
    def listed():
        return engine.containers.list(all=True, filters={"label": LABEL}, ignore_removed=True)

    others = {each.id for each in listed()}
    yield (running := lambda: [each for each in listed() if each.id not in others])
    wait_until(lambda: not running(), 30)


@pytest.fixture
def cli(stack_that_is_down, cases_running, tmp_path):
    with closing(stack_that_is_down.cli_in(tmp_path)) as cli:
        yield add_command_app(cli)


def test_each_case_is_confined_to_a_container_of_its_own(cli):
    arguments = servers_that(
        cli, CONFINED, f"{CONFINED}// again", "throw new Error('no database');"
    )
    batch = cli.json(*arguments, status=1, env={"JUDGEFARM_TOKEN": "dummy-token"})
    assert outcomes(batch) == [("pass", None), ("pass", None), ("fail", "builds")], batch
    assert "no database" in next(cli.folder.rglob("serve.log")).read_text()


def test_a_container_ends_with_its_command(cli, cases_running):
    judging = cli.start(*servers_that(cli, HANG))
    [container] = wait_until(cases_running, 600)
    assert not container.attrs["Mounts"]
    judging.kill()
    wait_until(lambda: not cases_running())


def test_a_server_that_never_listens_fails_before_the_deadline(cli):
    # The candidate is blamed only if the base starts within a quarter of this.
    cli.edit(APP_TOML, "[commands]", "limits.deadline_seconds = 40\n[commands]")
    batch = cli.json(*servers_that(cli, HANG), status=1)
    assert outcomes(batch) == [("fail", "builds")]
    assert "within 40 s" in batch["cases"][0]["verdict"]["reason"]


def test_a_judge_that_hangs_is_an_error_at_the_deadline(cli):
    cli.edit(APP_TOML, "[commands]", "limits.deadline_seconds = 12\n[commands]")
    cli.edit(f"tasks/{TASK}/judge.py", 'user.open("/")', '__import__("time").sleep(600)')
    [case] = cli.json(*servers_that(cli, ""), status=3)["cases"]
    assert case["verdict"]["fault"] == "deadline"


def test_a_pair_runs_and_is_judged_in_containers(cli):
    solve = "test -d out; sed -i 's/length - 1/length/' src/server.js"
    arms = {name: shell_agent(cli.folder, name, does) for name, does in (("a", solve), ("b", ":"))}
    file = experiment(cli.folder, arms, tasks=[TASK], place="container")
    assert by_arm(cli.json("pair", file, status=1), "status") == {"a": ("pass",), "b": ("fail",)}


def test_only_a_worker_beside_the_engine_serves_them_on_a_farm(cli, stack_that_is_down):
    stack = stack_that_is_down
    stack.up()
    assert "judgefarm worker --containers" in cli.run("selftest", TASK, status=3).stdout
    worker = cli.start("worker", "--containers")
    # Redis restarts to get a port, and `status` exits with 3 meanwhile.
    wait_until(lambda: b"command apps" in cli.start("status").communicate()[0])
    assert "2 as expected" in cli.run("selftest", TASK).stdout
    assert not [m for each in stack.containers() for m in each.attrs["Mounts"] if "sock" in str(m)]
    worker.terminate()
    assert worker.wait() == 0
    cli.run("down")


@pytest.mark.timeout(2400)
def test_the_manuals_walk_takes_a_next_app_to_a_farm(stack_that_is_down, cases_running, tmp_path):
    stack = stack_that_is_down
    commit_all(shutil.copytree(ROOT / "tests/next-shop", tmp_path / "shop"))
    page = (ROOT / "docs/guides/command-app.md").read_text("utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.S))
    # The port is remembered, so the manual's own `up` does not take the usual one.
    stack.up()
    stack.cli.run("down")
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", f"trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{script}"],
        cwd=tmp_path,
        env=stack.cli.env | {"PATH": programs},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout

    verdicts = stack.cli_in(tmp_path).attempts()
    # The farm's slots finish in any order.
    assert {(each["status"], each["first_failed"]) for each in verdicts[-4:]} == {
        ("fail", "quantities_count"),
        ("fail", "own_prices"),
        ("pass", None),
    }, done.stdout
    assert "total reference: fail at own_prices" in done.stdout
    assert "total one-price: pass" in done.stdout
    assert all(each["environment"]["image"].startswith("judgefarm-base:") for each in verdicts)
    assert f"goes to the farm at {stack.url}" in done.stdout


VISITS = """
import http.server, os, psycopg

database = psycopg.connect("dbname=postgres", autocommit=True)
database.execute("create table if not exists visits (path text)")

class Handler(http.server.SimpleHTTPRequestHandler):
    def do_POST(self):
        database.execute("insert into visits values (%s)", [self.path])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"Visit %d" % database.execute("select count(*) from visits").fetchone())

http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


def test_the_manuals_database_starts_fresh_and_specs_run_beside_it(cli):
    manual = (ROOT / "docs/reference/command-apps.md").read_text("utf-8")
    [commands] = re.findall(r"```toml\n(\[commands\]\nsystem_packages.*?)```", manual, re.S)
    files = {
        "server.py": VISITS,
        "requirements.txt": "psycopg[binary]",
        "index.html": '<h1></h1><script type="module">'
        + f'{SHOW}await (await fetch("/", {{ method: "POST" }})).text()</script>',
        "playwright.config.js": "export default {};",
        "visit.spec.js": """import { test, expect } from "@playwright/test";
        test("first", async ({ page }) => { await page.goto("/"); await expect(page.locator("h1")).toHaveText("Visit 1"); });""",
    }
    settings = f'builder = "commands"\neditable = ["."]\n[playwright]\n{commands}'
    OwnApp(
        cli.catalog, files, 'user.open("/")\nuser.see(user.heading("Visit 1"))', settings=settings
    )
    verdict = cli.json("judge", NAME, "-")
    assert verdict["checkpoints"][-1] == {
        "name": "regression.visit:first",
        "status": "pass",
        "expected": None,
        "observed": None,
    }
