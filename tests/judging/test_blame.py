"""A page that runs away is a `fail`; the same symptoms from a damaged machine are an `error`."""

import shutil
import signal
import time
from contextlib import suppress

import psutil
import pytest

from judgefarm.toolchain.browser import find_browser
from judgefarm.toolchain.inventory import installations
from support import JUDGE, REFERENCE, TASK, finish, solution, wait_until, with_argument

ON_CLICK = "addEventListener('click', () => {{ {} }});"


@pytest.mark.parametrize(
    ("script", "checkpoint", "cause"),
    [
        ("location.reload();", "page_loads", "again and again"),
        ("for (;;) alert(1);", "page_loads", "one dialog after another"),
        (
            ON_CLICK.format("for (;;) console.log('x'.repeat(1000));"),
            "mark_under_pointer",
            "expected a page that",
        ),
        (
            "Object.defineProperty(document, 'fonts', { get() { throw 1 } });",
            "page_loads",
            "throws at the kit",
        ),
        ("new Worker(URL.createObjectURL(new Blob(['for (;;);'])));", "page_loads", "CPU time"),
        pytest.param(
            "Object.defineProperty(document, 'fonts', { value: { status: 'loading' } });",
            "page_loads",
            "expected a page that",
            marks=pytest.mark.thorough,
        ),
        pytest.param(
            "Object.prototype.then = () => {};", "page_loads", "stalled", marks=pytest.mark.thorough
        ),
        (
            "if (innerWidth < 500) for (;;); onresize = () => { for (;;); };",
            "regression.page_errors",
            "CPU time",
        ),
    ],
)
def test_a_page_that_runs_away_fails_with_evidence(cli, script, checkpoint, cause):
    verdict = cli.json("judge", TASK, "-", stdin=solution(script), status=1)
    assert (verdict["first_failed"], verdict["score"]) == (checkpoint, 0), verdict["reason"]
    assert cause in verdict["reason"]
    assert {"console", "requests"} <= set(verdict["evidence"])


def test_no_word_in_a_builds_error_message_makes_it_an_error(client):
    verdict = client.judge(TASK, solution("import './ENOSPC No space left on device';"))
    assert (verdict.status, verdict.first_failed) == ("fail", "builds")


def test_a_page_that_makes_the_judge_raise_fails_where_the_reference_does_not(cli):
    cli.edit(
        JUDGE, '    user.see(user.element("canvas"))', '    {"Sketch": 1}[user.heading().content()]'
    )
    verdict = cli.json(
        "judge", TASK, "-", stdin=solution("document.querySelector('h1').append('!');"), status=1
    )
    assert verdict["first_failed"] == "page_loads"
    assert "KeyError: 'Sketch!' (judge.py, line 10)" in verdict["reason"]
    assert "traceback" in verdict["evidence"]


def test_a_limit_that_the_reference_breaks_too_is_an_error(cli):
    cli.edit("apps/sketch/app.toml", "cpu_seconds = 4", "cpu_seconds = 1")
    cli.edit("apps/sketch/src/time.js", "export", "for (;;);\nexport")
    verdict = cli.json("judge", TASK, REFERENCE, status=3)
    assert "The reference cannot be checked on this slot" in verdict["reason"]


def hold_judge(cli):
    """The judge announces itself and waits, once; then it needs the network."""
    gate, waiting = cli.folder / "gate", cli.folder / "waiting"
    gate.touch()
    lines = [
        "import pathlib",
        f"pathlib.Path({str(waiting)!r}).touch()",
        f"while pathlib.Path({str(gate)!r}).exists(): __import__('time').sleep(0.05)",
    ]
    old = '    in_tokyo.open("/")'
    cli.edit(JUDGE, old, "".join(f"    {line}\n" for line in lines) + old)
    return gate, waiting


def statuses(cli):
    return [(each["status"], each["fault"]) for each in cli.attempts()]


def test_a_killed_network_service_is_an_error_and_the_case_is_judged_again(cli):
    gate, waiting = hold_judge(cli)
    command = cli.start("judge", TASK, REFERENCE, "--json")
    wait_until(waiting.exists)
    (service,) = with_argument(cli.processes(), "network.mojom.NetworkService")
    service.kill()
    gate.unlink()
    assert finish(command)[0]["status"] == "pass"
    assert statuses(cli) == [("error", "killed"), ("pass", None)]
    assert "network process was killed" in cli.attempts()[0]["reason"]


@pytest.mark.thorough
def test_a_deadline_that_passes_while_the_machine_sleeps_is_tried_again(cli):
    cli.edit("apps/sketch/app.toml", "[limits]", "[limits]\ndeadline_seconds = 15")
    gate, waiting = hold_judge(cli)
    command = cli.start("judge", TASK, REFERENCE, "--json")
    wait_until(waiting.exists)
    processes = cli.processes()
    for how, seconds in ((signal.SIGSTOP, 15), (signal.SIGCONT, 0)):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(how)
        time.sleep(seconds)
    gate.unlink()
    assert finish(command)[0]["status"] == "pass"
    assert statuses(cli) == [("error", "killed"), ("pass", None)]
    assert "slept" in cli.attempts()[0]["reason"]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(
            lambda folder: (folder / "vite/dist/client/client.mjs").write_text("x"),
            id="a file changed",
        ),
        pytest.param(
            lambda folder: shutil.rmtree(folder / "rolldown"),
            id="a package gone",
            marks=pytest.mark.thorough,
        ),
    ],
)
@pytest.mark.thorough
def test_a_damaged_cache_is_an_error_until_doctor_repairs_it(cli, monkeypatch, damage):
    cli.env["JUDGEFARM_CACHE"] = str(cli.folder / "cache")
    cli.env["CHROME_PATH"] = str(find_browser().path)
    monkeypatch.setenv("JUDGEFARM_CACHE", cli.env["JUDGEFARM_CACHE"])
    cli.json("judge", TASK, REFERENCE)
    damage(*installations())
    broken = solution("const = 1;")
    for candidate in (solution("1"), broken):
        assert "doctor --fix" in cli.json("judge", TASK, "-", stdin=candidate, status=3)["reason"]
    assert "are damaged" in cli.run("doctor", status=3).stdout
    cli.run("doctor", "--fix")
    assert cli.json("judge", TASK, "-", stdin=solution("1"))["status"] == "pass"
    assert cli.json("judge", TASK, "-", stdin=broken, status=1)["first_failed"] == "builds"
