"""`judgefarm run` in containers, beside slots that judge on the same machine."""

import json
import threading

import pytest

import judgefarm
from judgefarm.sandbox.specs import LABEL
from pairing import AGENTS, experiment
from support import REFERENCE, SAMPLE, TASK, Cli, finish, wait_until

pytestmark = pytest.mark.thorough


def test_a_killed_run_is_finished_and_its_containers_disturb_no_verdict(engine, tmp_path):
    cli = Cli(tmp_path, SAMPLE)
    fields = {"tasks": None, "suite": "quick", "place": "container", "synthetic": None}
    command = "run", experiment(tmp_path, None, agent=AGENTS["codex"], **fields), "--scripted"
    statuses, at_once, is_over = [], [], threading.Event()

    def judge_meanwhile():
        with judgefarm.Client(store=tmp_path / "embedded", catalogs=[SAMPLE], jobs=1) as client:
            while not is_over.is_set():
                statuses.append(client.judge(TASK, REFERENCE, fresh=True).status)
                at_once.append(len(engine.api.containers(filters={"label": LABEL})))

    def finished():
        return [each for each in cli.json(*command, "--dry-run")["schedule"] if each["done"]]

    process = cli.start(*command, "-j", 4)
    wait_until(lambda: engine.api.containers(filters={"label": LABEL}) or process.poll(), 800)
    (judging := threading.Thread(target=judge_meanwhile)).start()
    try:
        wait_until(lambda: len(finished()) >= 2, 400)
        process.kill()
        process.wait()
        before = cli.run("export", "runs").stdout.splitlines()
        result, _ = finish(cli.start(*command, "-j", 4, "--json"))
        while judging.is_alive() and sum(map(bool, at_once)) < 50:
            cli.run(*command, "-j", 4, "--fresh")
    finally:
        is_over.set()
        judging.join()
        cli.close()
    rate, runs = result["arms"]["agent"]["pass_rate"]["rate"], result["runs"]
    assert (rate, len(runs), max(at_once)) == (1, 10, 4)
    starts = {(run["task"], run["started_at"]) for run in map(json.loads, before)}
    assert 2 <= len(starts) < 10 and starts < {(run["task"], run["started_at"]) for run in runs}
    assert set(statuses) == {"pass"} and sum(map(bool, at_once)) >= 50
    print(
        f"{len(starts)} runs before the kill; {len(statuses)} verdicts, {sum(map(bool, at_once))} beside containers"
    )
