"""What is the candidate's fault is a `fail`; what is ours or the machine's is an `error`."""

import shutil
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from support import (
    JUDGE,
    REFERENCE,
    TASK,
    alive,
    in_namespaces,
    solution,
    wait_until,
    with_argument,
)


@pytest.mark.parametrize(
    ("script", "checkpoint", "cause"),
    [
        ("for (;;);", "page_loads", "CPU time"),
        (
            "addEventListener('click', async () => { for (;;) await 0 });",
            "mark_under_pointer",
            "CPU time",
        ),
        (
            "for (const all = []; ; ) all.push(new Uint8Array(3e7).fill(1));",
            "page_loads",
            "512 MB of memory",
        ),
    ],
)
@pytest.mark.thorough
def test_a_page_past_a_limit_fails_and_the_next_case_is_judged(client, script, checkpoint, cause):
    greedy, next_one = client.judge_many([(TASK, solution(script)), (TASK, REFERENCE)], fresh=True)
    assert (greedy.status, greedy.first_failed) == ("fail", checkpoint)
    assert cause in greedy.reason
    assert next_one.status == "pass"


def pause_judge(cli):
    """Make the judge announce itself and wait, for as long as the returned file exists."""
    gate, waiting = cli.folder / "gate", cli.folder / "waiting"
    gate.touch()
    cli.edit(
        JUDGE,
        '    in_tokyo.open("/")',
        f"""    in_tokyo.open("/")
    import pathlib
    pathlib.Path({str(waiting)!r}).touch()
    while pathlib.Path({str(gate)!r}).exists():
        user.wait(0.001)""",
    )
    cli.edit(JUDGE, '"19:00"', '"19:"')
    return gate, waiting


@pytest.mark.parametrize(
    "victim",
    [
        "--remote-debugging-pipe",
        *(
            pytest.param(each, marks=pytest.mark.thorough)
            for each in ("--type=renderer", "--type=gpu-process", "judgefarm.judging")
        ),
    ],
)
def test_a_killed_process_is_restarted_and_its_case_judged_again(cli, victim):
    gate, waiting = pause_judge(cli)
    command = cli.start("selftest", TASK, "-j", "1")
    wait_until(waiting.exists)
    before = cli.processes()
    for process in with_argument(before, victim):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    gate.unlink()
    out, err = command.communicate()
    assert command.returncode == 0, out + err
    assert "3 attempts" in cli.run("doctor").stdout
    wait_until(lambda: not alive(before | cli.processes()))


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("how", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_after_an_interruption_nothing_is_left_and_the_same_command_finishes(cli, how, status):
    gate, waiting = pause_judge(cli)
    command = cli.start("selftest", TASK, "-j", "1")
    wait_until(waiting.exists)
    processes = cli.processes()
    assert with_argument(processes, "--type=renderer") and with_argument(processes, "main.mjs")
    command.send_signal(how)
    assert b"Traceback" not in command.communicate()[1]
    assert command.returncode == status
    wait_until(lambda: not alive(processes), seconds=20)
    assert not list(Path(tempfile.gettempdir()).glob(f"judgefarm-slot-{command.pid}-*"))

    gate.unlink()
    batch = cli.json("selftest", TASK, "-j", "1")
    assert [case["verdict"]["cached"] for case in batch["cases"]] == [True, False]


@pytest.mark.thorough
def test_twenty_cases_then_a_killed_launcher_leave_no_zombie(cli):
    cli.edit(JUDGE, "@checkpoint\ndef local_time", "def local_time")
    cli.edit(f"tasks/{TASK}/task.toml", 'at = "local_time"', 'at = "page_loads"')
    command = cli.start("selftest", TASK, "--repeat", "500", "-j", "2")
    assert any(b"[round 10/" in line for line in command.stderr)
    processes = cli.processes()
    assert len(processes) - len(alive(processes)) <= 4, "only pages that are closing right now"
    command.kill()
    command.communicate()
    wait_until(lambda: not alive(processes), seconds=20)
    assert cli.json("selftest", TASK)["ok"]


@pytest.mark.thorough
def test_a_deadline_is_an_error_and_the_next_case_is_judged(cli):
    cli.edit("apps/sketch/app.toml", "[limits]", "[limits]\ndeadline_seconds = 20")
    cli.edit(
        JUDGE,
        '    user.see(user.element("canvas"))',
        '    if user.text("Hang").shown():\n        __import__("threading").Event().wait()',
    )
    cli.edit(
        f"tasks/{TASK}/task.toml",
        "[variants.fixed",
        '[variants.hangs]\nexpect = "pass"\nwhy = "-"\n[variants.fixed',
    )
    (cli.task / "variants/hangs.patch").write_bytes(solution("document.body.append('Hang');"))
    hangs, other = cli.json("audit", TASK, "-j", "1", status=3)["cases"]
    assert (hangs["verdict"]["status"], hangs["verdict"]["fault"]) == ("error", "deadline")
    assert other["as_expected"]


def test_an_exception_in_a_judge_is_an_error_and_is_judged_again(cli):
    flag = cli.folder / "flag"
    cli.edit(
        JUDGE,
        '    user.open("/")\n    user.see',
        f'    print("noise")\n    open({str(flag)!r}).close()\n    user.open("/")\n    user.see',
    )
    verdict = cli.json("judge", TASK, REFERENCE, status=3)
    assert (verdict["status"], verdict["score"], verdict["first_failed"]) == ("error", None, None)
    assert "FileNotFoundError" in verdict["reason"] and "judge.py, line 10" in verdict["reason"]

    flag.touch()
    passing = cli.json("judge", TASK, REFERENCE)
    assert not passing["cached"]

    flag.unlink()
    assert cli.json("judge", TASK, REFERENCE, "--fresh", status=3)["status"] == "error"
    assert cli.json("judge", TASK, REFERENCE)["attempt"] == passing["attempt"]


def test_an_exception_in_the_mock_api_is_an_error(cli):
    (cli.catalog / "apps/broken-api").mkdir()
    (cli.catalog / "apps/broken-api/__init__.py").write_text(
        "SCENARIOS = {'default': ''}\nclass Backend:\n    data = {}\n"
        "    async def __call__(self, *_): 1 / 0\ndef create(*_): return Backend()\n"
    )
    cli.edit("apps/sketch/app.toml", "builder", 'mock_api = "../broken-api"\nbuilder')
    verdict = cli.json("judge", TASK, "-", stdin=solution("fetch('/api/x');"), status=3)
    assert "ZeroDivisionError" in verdict["reason"]


def test_a_seed_that_does_not_apply_is_an_error(cli):
    cli.edit(f"tasks/{TASK}/seed.patch", "-  const [x, y]", "-  let [x, y]")
    cases = cli.json("selftest", TASK, status=3)["cases"]
    assert [(case["verdict"]["status"], case["as_expected"]) for case in cases] == [
        ("error", False)
    ] * 2
    assert "seed.patch does not apply" in cases[0]["verdict"]["reason"]


def test_no_browser_is_an_error(cli):
    verdict = cli.json("judge", TASK, REFERENCE, env={"CHROME_PATH": "/nowhere/chrome"}, status=3)
    assert (verdict["status"], verdict["score"]) == ("error", None)
    assert "CHROME_PATH" in verdict["reason"]


def test_attempts_that_disagree_are_unstable_and_never_reused(cli):
    flag = cli.folder / "flag"
    cli.edit(
        JUDGE,
        "to_equal(255)",
        f"to_equal(0 if __import__('os').path.exists({str(flag)!r}) else 255)",
    )
    cli.json("judge", TASK, REFERENCE)
    flag.touch()
    assert cli.json("judge", TASK, REFERENCE, "--repeat", "2", status=3)["unstable"]
    flag.unlink()
    _, reference = cli.json("selftest", TASK, status=3)["cases"]
    assert (reference["unstable"], reference["attempts"]) == (True, 1)


def measure_team_tasks(cli, script):
    """What a script sees on the first page of Team Tasks, in a function of the environment."""
    cli.run("new", "measure", "--app", "team-tasks", "--catalog", cli.catalog)
    cli.edit(
        "tasks/measure/judge.py",
        "expect(user.errors,",
        f"expect(user.element('body').read({script!r}),",
    )
    return lambda env: cli.json("judge", "measure", "-", "--fresh", env=env, status=1)["reason"]


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("faketime"), reason="faketime is not installed")
def test_a_machine_whose_date_is_a_year_later_sees_the_same_page(cli):
    measure = measure_team_tasks(
        cli, "e => [String(new Date), e.innerText.match(/\\w+ \\d+, .*/g)]"
    )
    today = measure({})
    cli.program = ["faketime", "-m", "+1 year", *cli.program]
    assert "Mar 11 2026" in today
    assert measure({"TZ": "Pacific/Auckland", "LANG": "de_DE.UTF-8"}) == today


@pytest.mark.thorough
def test_a_machine_with_other_fonts_lays_out_the_same_page(cli):
    measure = measure_team_tasks(
        cli, "e => [...e.querySelectorAll('a, button, h1, select')].map(e => e.offsetWidth).join()"
    )
    (cli.folder / "fonts.conf").write_text(
        f"""<fontconfig><dir>/usr/share/fonts</dir><cachedir>{cli.folder}</cachedir>
        <match><edit name="family" mode="prepend" binding="same"><string>Liberation Mono</string></edit></match>
        <match target="font"><edit name="hintstyle"><const>hintfull</const></edit></match></fontconfig>"""
    )
    usual = measure({})
    assert usual.count(",") > 30
    assert measure({"FONTCONFIG_FILE": str(cli.folder / "fonts.conf")}) == usual


@pytest.mark.parametrize("has_seccomp", [True, False])
@pytest.mark.thorough
def test_a_change_of_the_network_is_unseen_or_else_no_fail(cli, has_seccomp):
    if not has_seccomp:
        (cli.folder / "sitecustomize.py").write_text(
            "from judgefarm.toolchain import netlink; netlink.SYSCALLS.clear()"
        )
        cli.env["PYTHONPATH"] = str(cli.folder)
    links = "ip link add name near type veth peer name far"
    up = " && ".join(f"ip link set {name} up" for name in ("lo", "near", "far"))
    cli.program = in_namespaces(cli.program, f"{links} && {up}", "--net")
    cli.run("new", "roam", "--app", "team-tasks", "--catalog", cli.catalog)
    (cli.catalog / "tasks/roam/judge.py").write_text(
        """import os, time
from judgefarm_kit import checkpoint, expect

@checkpoint
def page_loads(user, api):
    user.open("/")
    body = user.element("body")
    with api.hold("GET /api/tasks"):
        # Chrome drops only the requests that are still waiting for a connection.
        code = "for (let n = 0; n < 9; n++) fetch(`/api/tasks?${n}`).catch(() => document.body.title = 'lost')"
        body.read("(e, text) => e.append(Object.assign(document.createElement('script'), { text }))", code)
        user.wait(0.1)
        if os.system("ip address add 192.0.2.1/24 dev near") == 0:
            time.sleep(3)
    expect(body.attribute("title"), "the mark of a lost request").to_equal(None)
"""
    )
    cli.edit("tasks/roam/task.toml", "notice_shown", "page_loads")
    verdict = cli.json("judge", "roam", "-")
    assert verdict["status"] == "pass"
    *dropped, _ = cli.attempts()
    assert ["network changed" in each["reason"] for each in dropped] == (
        [] if has_seccomp else [True]
    )


def test_a_full_disk_is_an_error(cli):
    small = cli.folder / "small"
    small.mkdir()
    cli.program = in_namespaces(cli.program, f"mount -t tmpfs -o size=24m none {small}", "--mount")
    verdict = cli.json("judge", TASK, REFERENCE, env={"TMPDIR": str(small)}, status=3)
    assert verdict["reason"] == f"The disk that holds {small} is full."
