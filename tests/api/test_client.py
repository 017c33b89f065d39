import asyncio
import multiprocessing
import sys
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import judgefarm
from edit_forms import codex
from judgefarm.catalog.catalog import Catalog
from support import (
    HIDDEN,
    JUDGE,
    REFERENCE,
    SAMPLE,
    TASK,
    alive,
    solution,
    wait_until,
    with_argument,
)

ENDLESS = solution("for (;;);")


def pages():
    return with_argument(psutil.Process().children(recursive=True), "--type=renderer")


def test_one_call_stores_its_verdict_and_leaves_no_process(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    verdicts = [
        judgefarm.judge(TASK, REFERENCE, store=tmp_path, catalogs=[SAMPLE]) for _ in range(2)
    ]
    assert [(verdict.status, verdict.cached) for verdict in verdicts] == [
        ("pass", False),
        ("pass", True),
    ]
    assert not alive(set(psutil.Process().children(recursive=True)) - before)


def test_a_slot_starts_anew_after_its_share_of_builds(monkeypatch):
    monkeypatch.setattr("judgefarm.judging.slot_process.BUILDS_PER_PROCESS", 3)
    before, lives = set(psutil.Process().children(recursive=True)), []
    with judgefarm.Client(store=None, catalogs=[SAMPLE], jobs=1) as client:
        # The first case also builds the base.
        for _ in range(4):
            assert client.judge(TASK, REFERENCE, fresh=True).status == "pass"
            lives.append(alive(set(psutil.Process().children(recursive=True)) - before))
    assert [bool(processes) for processes in lives] == [True, False, True, True]


def test_many_come_back_in_order_and_equal_ones_are_judged_once(client):
    sources = [REFERENCE, "", REFERENCE.read_text(), REFERENCE.read_bytes(), str(REFERENCE)]
    verdicts = client.judge_many((TASK, source) for source in sources)
    assert [verdict.first_failed for verdict in verdicts] == [
        None,
        "mark_under_pointer",
        None,
        None,
        "applies",
    ]
    assert len({verdict.attempt for verdict in verdicts}) == 3


def test_one_bad_candidate_is_one_verdict(client, tmp_path):
    solved = Catalog([SAMPLE]).task(TASK).solved.files["src/main.js"]
    good = [{"src/main.js": solved.decode()}, {Path("src/main.js"): solved, "notes.md": "x"}]
    bad = [7, ["a"], {"src/main.js": 7}, tmp_path / "missing", tmp_path, "\ud800"]
    verdicts = client.judge_many((TASK, each) for each in (*good, None, {}, *bad))
    assert [each.first_failed for each in verdicts] == [
        *[None] * 2,
        *["mark_under_pointer"] * 2,
        *["applies"] * len(bad),
    ]
    assert "of the type int" in verdicts[4].reason
    with pytest.raises(judgefarm.InputError, match="Cannot read"):
        client.judge(TASK, tmp_path / "missing")


def test_rewards_are_for_the_last_answer_and_none_only_for_an_error(cli):
    task = Catalog([SAMPLE]).task(TASK)
    fix, draft = codex(task.base, task.solved), solution(HIDDEN).decode()
    completions = [
        fix,
        f"<think>\n{draft}</think>\n{fix}",
        [
            {"role": "assistant", "content": draft},
            {"role": "assistant", "content": [{"type": "text", "text": fix}]},
        ],
        draft,
        f"<think>\n{fix}",
        [{"role": "user", "content": fix}],
        fix[:-20],
        None,
    ]
    cases = [(TASK, each) for each in completions]
    with judgefarm.Client(store=None, catalogs=[cli.catalog], jobs=1) as client:
        assert client.rewards(cases) == [1, 1, 1, 0, 0, 0, 0, 0]
    with (cli.catalog / JUDGE).open("a") as judge:
        judge.write("\n@checkpoint\ndef more(user):\n    user.see(user.button('More'))\n")
    with judgefarm.Client(store=None, catalogs=[cli.catalog], jobs=1) as client:
        assert client.rewards(cases[:1]) == [0]
        assert asyncio.run(client.rewards_async(cases[:1], score=True)) == [pytest.approx(2 / 3)]
    cli.edit(JUDGE, "to_equal(255)", "to_equal(1 / 0)")
    with judgefarm.Client(store=None, catalogs=[cli.catalog], jobs=1) as client:
        assert client.rewards([(TASK, fix), (TASK, "no edit")]) == [None, 0]


def test_a_timeout_ends_the_call_and_frees_its_slot(client):
    with pytest.raises(TimeoutError, match="over 1 s"):
        client.rewards([(TASK, ENDLESS)], timeout=1)
    assert client.judge(TASK, REFERENCE, fresh=True, timeout=600).status == "pass"
    with pytest.raises(judgefarm.InputError, match="timeout"):
        client.judge(TASK, REFERENCE, timeout=0)


def test_a_pickled_client_works_in_another_process(client, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        call = processes.submit(client.rewards, [(TASK, REFERENCE), (TASK, "no edit")])
        assert call.result() == [1, 0]
    assert list(tmp_path.glob("judgefarm-*")) == []


def test_async_calls_can_be_cancelled(client):
    async def main():
        endless = asyncio.create_task(client.judge_async(TASK, ENDLESS))
        await asyncio.to_thread(
            wait_until, lambda: any(sum(page.cpu_times()[:2]) > 1 for page in alive(pages()))
        )
        endless.cancel()
        with pytest.raises(asyncio.CancelledError):
            await endless
        return await asyncio.gather(
            client.judge_async(TASK, REFERENCE, fresh=True), client.judge_many_async([(TASK, "")])
        )

    passing, (failing,) = asyncio.run(main())
    assert (passing.status, failing.status) == ("pass", "fail")


def test_cancel_ends_a_plain_call_and_no_store_outlasts_the_client():
    with (
        judgefarm.Client(store=None, catalogs=[SAMPLE], jobs=1) as client,
        ThreadPoolExecutor() as threads,
    ):
        before = set(pages())
        call = threads.submit(client.judge_many, [(TASK, ENDLESS), (TASK, REFERENCE)])
        wait_until(lambda: set(pages()) - before)
        client.cancel()
        assert isinstance(call.exception(), CancelledError)
        screenshot = client.judge(TASK, "").evidence["screenshot"]
        assert screenshot.exists()
    assert not screenshot.exists()


def test_tasks_and_bad_input(client):
    assert {TASK, "double-submit"} <= {task.id for task in judgefarm.tasks(catalogs=[SAMPLE])}
    with pytest.raises(judgefarm.InputError, match="Did you mean"):
        client.judge("mark-the-spat", "")


def test_ignored_files_are_no_part_of_the_key(client):
    plain, noisy = (client.judge(TASK, solution(files=each)) for each in ({}, {"notes.md": "x"}))
    assert (noisy.key, noisy.cached) == (plain.key, True)
    assert (plain.ignored, noisy.ignored) == ((), ("notes.md",))


FIRST_CALLS = """
import gc, sys, threading, time, judgefarm
from concurrent.futures import ThreadPoolExecutor

# A collection lets another thread in, wherever this one is.
gc.callbacks.append(lambda *_: time.sleep(0))
barrier, tasks = threading.Barrier(24), ["double-submit", "stale-search", "toast-undo"] * 8
with judgefarm.Client(store=None) as client, ThreadPoolExecutor(24) as threads:
    def call(task):
        barrier.wait()
        return client.judge(task, "This is no patch.").first_failed
    print(set(threads.map(call, tasks)))
"""
AFTER_A_FORK = """
import os, sys, judgefarm

with judgefarm.Client(catalogs=[sys.argv[1]], jobs=1) as client:
    print(client.judge(sys.argv[2], "").status, flush=True)
    if not os.fork():
        try:
            client.judge(sys.argv[2], "", fresh=True)
        except judgefarm.SetupError as error:
            print("fork" in str(error), judgefarm.judge(sys.argv[2], "no patch", catalogs=[sys.argv[1]]).status)
        sys.exit()
    os.wait()
    print(client.judge(sys.argv[2], "", fresh=True).status)
"""


def test_many_threads_may_make_the_first_calls(cli):
    cli.program = [sys.executable, "-c", FIRST_CALLS]
    assert cli.run().stdout == "{'applies'}\n"


def test_after_a_fork_a_call_raises_and_a_new_client_works(cli):
    cli.program = [sys.executable, "-c", AFTER_A_FORK]
    assert cli.run(SAMPLE, TASK).stdout.split() == ["fail", "True", "fail", "fail"]
    assert len(cli.attempts()) == 3
