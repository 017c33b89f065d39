"""Chrome runs in its own sandbox wherever that can start."""

import re
import subprocess
from pathlib import Path

import pytest

from support import REFERENCE, TASK, finish, solution, wait_until, with_argument

# In a namespace of its own, root too is an ordinary user, who can still read the same files.
AS_A_USER = ["unshare", "--map-user=1000", "--map-group=1000"]


def sandbox_line(cli):
    checks = cli.json("doctor")["checks"]
    return next(check["detail"] for check in checks if check["name"] == "sandbox")


def seccomp_filters(pid):
    return int(re.search(r"Seccomp_filters:\s(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


@pytest.fixture
def cli(cli):
    nested = [*AS_A_USER, "unshare", "--user", "--pid", "--net", "true"]
    if subprocess.run(["sh", "-c", '"$@"', "sh", *nested], check=False).returncode:
        pytest.skip("this user cannot make namespaces")
    return cli


def test_a_page_is_judged_in_the_sandbox(cli):
    cli.program = [*AS_A_USER, *cli.program]
    assert sandbox_line(cli) == "Chrome runs in its own"
    open_gate = cli.gate()
    command = cli.start("judge", TASK, REFERENCE, "--json")
    page, *_ = wait_until(lambda: with_argument(cli.processes(), "--type=renderer"))
    # One filter hides the network's changes, and the other is the sandbox's.
    wait_until(lambda: seccomp_filters(page.pid) == seccomp_filters("self") + 2)
    assert not with_argument(cli.processes(), "--no-sandbox")
    open_gate()
    assert finish(command)[0]["status"] == "pass"


@pytest.mark.thorough
def test_the_limits_hold_in_the_sandbox(cli):
    cli.program = [*AS_A_USER, *cli.program]
    verdict = cli.json("judge", TASK, "-", stdin=solution("for (;;);"), status=1)
    assert "CPU time" in verdict["reason"]


@pytest.mark.thorough
def test_where_it_cannot_start_chrome_runs_without_and_doctor_says_so(cli):
    limit = 'echo 1 >/proc/sys/user/max_user_namespaces && exec "$@"'
    cli.program = ["unshare", "--map-root-user", "sh", "-c", limit, "sh", *AS_A_USER, *cli.program]
    assert "without its own, since this user may not" in sandbox_line(cli)
