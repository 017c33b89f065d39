import os
import pty
import shutil
import zipfile
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from support import REFERENCE, TASK, solution


def test_selftest_of_a_users_app_and_then_from_the_store(cli):
    first = cli.json("selftest", TASK)
    assert list(first) == ["batch", "ok", "cases"]
    seed, reference = first["cases"]
    assert {
        "task",
        "candidate",
        "expected",
        "as_expected",
        "attempts",
        "unstable",
        "verdict",
    } <= set(seed)
    assert (seed["expected"], seed["verdict"]["first_failed"], seed["verdict"]["score"]) == (
        "fail",
        "mark_under_pointer",
        0,
    )
    assert (reference["verdict"]["status"], reference["verdict"]["score"]) == ("pass", 1)
    assert [c["status"] for c in seed["verdict"]["checkpoints"]] == [
        "pass",
        "pass",
        "pass",
        "fail",
        *["skipped"] * 7,
    ]

    again = cli.run("selftest", TASK)
    assert "2 cases: 2 as expected" in again.stdout and "2 from the store" in again.stdout
    assert f"[2/2] {TASK} reference: pass" in again.stderr
    assert "\x1b" not in again.stdout + again.stderr
    assert [case["attempts"] for case in cli.json("selftest", TASK, "--repeat", "2")["cases"]] == [
        2,
        2,
    ]


def test_a_failure_says_what_was_expected_and_where_the_evidence_lies(cli):
    patch = solution(
        "console.log('\\x1b[2J[red]hello'); fetch('/data.json');",
        {"src/time.js": "export const timeOfDay = () => '[b]noon';"},
    )
    out = cli.run("judge", TASK, "-", stdin=patch, status=1).stdout
    assert "fail at local_time (score 0.00" in out
    fields = dict(line.split(maxsplit=1) for line in out.split("\n\n")[1].splitlines()[1:])
    assert fields["expected"] == "the status: to contain '19:00'"
    assert fields["observed"] == "'Marked at [b]noon — thanks'"
    assert (cli.folder / fields["screenshot"]).read_bytes().startswith(b"\x89PNG")
    assert "[red]hello" in (cli.folder / fields["console"]).read_text()
    assert (
        "GET http://app.localhost/data.json -> 200" in (cli.folder / fields["requests"]).read_text()
    )


def test_the_same_name_with_another_patch_is_judged_anew(cli):
    patch = cli.folder / "fix.patch"
    patch.write_bytes(REFERENCE.read_bytes())
    first = cli.json("judge", TASK, patch)
    patch.write_bytes(REFERENCE.read_text().replace("\n", "\r\n").encode("utf-16"))
    same = cli.json("judge", TASK, patch)
    assert (same["key"], same["cached"]) == (first["key"], True)
    patch.write_bytes(b"")
    assert not cli.json("judge", TASK, patch, status=1)["cached"]


def test_a_patch_that_adds_an_image_passes(cli):
    patch = solution(
        "import logo from './logo.png'; new Image().src = logo;", {"src/logo.png": "\0PNG"}
    )
    assert b"GIT binary patch" in patch
    assert cli.json("judge", TASK, "-", stdin=patch)["status"] == "pass"


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (b"x" * 20_000_001, "limit of 20 MB"),
        (b"--- /dev/null\n+++ b/../x\n@@ -0,0 +1 @@\n+x\n", "outside the workspace"),
    ],
    ids=["too large", "outside"],
)
def test_a_refused_candidate_fails_without_a_browser(cli, patch, cause):
    (cli.folder / "fix.patch").write_bytes(patch)
    verdict = cli.json("judge", TASK, "fix.patch", env={"CHROME_PATH": "/nowhere"}, status=1)
    assert verdict["first_failed"] == "applies" and cause in verdict["reason"]


def test_a_variant_that_fails_elsewhere_is_not_as_expected(cli):
    cli.edit(f"tasks/{TASK}/task.toml", 'at = "local_time"', 'at = "page_loads"')
    out = cli.run("audit", TASK, "--junit", "out/results.xml", status=1).stdout
    assert "fail at local_time, expected fail at page_loads" in out
    suite = ElementTree.parse(cli.folder / "out/results.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert "19:00" in suite.find("testcase[@name='fixed-zone']/failure").text


def test_shards_split_the_cases(cli):
    shards = [
        cli.json(
            "selftest",
            TASK,
            "--shard",
            f"{i}/3",
            env={"CHROME_PATH": "/nowhere"},
            status=3 * (i < 3),
        )
        for i in (1, 2, 3)
    ]
    assert [[case["candidate"] for case in shard["cases"]] for shard in shards] == [
        ["seed"],
        ["reference"],
        [],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["judge", "double-sumbit", "-"], "Did you mean 'double-submit'?"),
        (["judge", TASK, "missing.patch"], "missing.patch: No such file"),
        (["judge", TASK, "catalog"], "none of the app's files"),
        (["selftest", "--suite", "nope"], "no suite 'nope'"),
        (["selftest", "--shard", "0/2"], "--shard takes I/N"),
        (["selftest", "-j", "0"], "--jobs"),
        (["tasks", "--catalog", "nowhere"], "not a catalog"),
        (["selftest", TASK, "--store", "catalog/apps/sketch/app.toml"], "is a file"),
        (["checkout", TASK, "ws", "--variant", "fixed"], "Did you mean 'fixed-zone'?"),
        (["checkout", TASK, "catalog"], "not an empty folder"),
        (["serve", TASK, "catalog"], "not a workspace"),
        (["new", "../up"], "not a usable name"),
    ],
)
def test_bad_input_exits_2(cli, arguments, message):
    done = cli.run(*arguments, status=2)
    assert message in done.stderr and done.stdout == ""


def test_an_unknown_task_is_refused_without_waiting_for_standard_input(cli):
    assert cli.start("judge", "double-sumbit", "-").wait(60) == 2


def test_starting_the_command_loads_no_slow_library(cli):
    imported = cli.run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert {"typer", "numpy", "scipy", "fastapi", "httpx", "docker"} & set(imported) == {"typer"}


def test_a_bad_task_file_exits_2(cli):
    cli.edit(f"tasks/{TASK}/task.toml", "seed_fails_at", "seed_fail_at")
    assert "Did you mean 'seed_fails_at'?" in cli.run("selftest", TASK, status=2).stderr


def test_a_terminal_gets_a_progress_bar(cli):
    ours, theirs = pty.openpty()
    command = cli.start("selftest", TASK, stderr=theirs, env={"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    assert b"2 as expected" in command.communicate()[0]
    assert b"judging" in shown and b"[1/2]" not in shown


@pytest.mark.thorough
def test_trace_judges_anew_and_keeps_a_trace(cli):
    cli.json("judge", TASK, REFERENCE)
    verdict = cli.json("judge", TASK, REFERENCE, "--trace")
    assert not verdict["cached"]
    with zipfile.ZipFile(verdict["evidence"]["trace"]) as trace:
        assert b"app.localhost" in trace.read("trace.trace")


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="xvfb is not installed")
@pytest.mark.thorough
def test_headed(cli):
    cli.program = ["xvfb-run", "--auto-servernum", *cli.program]
    batch = cli.json("selftest", TASK, "--headed")
    assert batch["cases"][0]["verdict"]["environment"]["browser"].endswith("(headed)")


def test_tasks(cli):
    (task,) = cli.json("tasks", TASK)
    assert task["checkpoints"] == ["page_loads", "mark_under_pointer", "local_time"]
    assert task["variants"][0] | {"why": ""} == {
        "name": "fixed-zone",
        "expect": "fail",
        "at": "local_time",
        "from_ticket": False,
        "why": "",
    }
    assert task["rounds"][0].startswith("# Marks land")
    shown = cli.run("tasks", TASK).stdout
    assert "A click leaves ink where it landed." in shown and "Only changes to `src`" in shown
    assert "double-submit" in cli.run("tasks").stdout


def test_a_broken_set_up_is_reported_once(cli):
    out = cli.run("selftest", TASK, env={"CHROME_PATH": "/nowhere"}, status=3).stdout
    assert out.count("CHROME_PATH") == 1 and "2 cases: 2 with an error" in out


def test_a_terminal_that_knows_only_ascii(cli):
    out = cli.run("tasks", "attachment-upload", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "Uploading\\u2026" in out


def test_audit_lists_the_checkpoints_that_nothing_fails_at(cli):
    assert cli.json("audit", TASK)["unproven"] == {TASK: ["page_loads"]}
    assert f"{TASK}  page_loads\n" in cli.run("audit", TASK).stdout
