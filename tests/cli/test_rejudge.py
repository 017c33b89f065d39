import shutil
import signal
import sys

import pytest

from edit_forms import search_replace
from judgefarm.catalog.catalog import Catalog
from support import (
    HIDDEN,
    JUDGE,
    REFERENCE,
    TASK,
    finish,
    outcomes,
    prediction,
    solution,
    wait_until,
)


def changes(result):
    return [
        (each["candidate"], each["before"]["status"], each["after"]["status"])
        for each in result["changes"]
    ]


def test_only_the_changed_task_runs_and_the_table_lists_what_changed(cli):
    shutil.copytree(cli.task, cli.task.with_name("twin"))
    rows = [
        prediction(solution(), "a|<b>"),
        prediction(solution(HIDDEN), "c"),
        prediction("", "c"),
        prediction(solution("1"), "c", "twin"),
    ]
    first = cli.json(*cli.predictions(rows), status=1)["batch"]
    before = cli.attempts()
    assert cli.run("rejudge").stdout.startswith("Nothing to rejudge")

    cli.flip_judge()
    headline, table, totals = cli.run("rejudge").stdout.split("\n\n")
    assert headline.startswith("Rejudged 3 of 4 stored candidates")
    assert headline.endswith("2 verdicts changed: 1 fail to pass, 1 pass to fail.")
    assert table.splitlines() == [
        "| Task          | Candidate | Before             | After              | Parts that differ |",
        "| ------------- | --------- | ------------------ | ------------------ | ----------------- |",
        r"| mark-the-spot | a\|\<b\>  | pass               | fail at local_time | judge             |",
        "| mark-the-spot | c         | fail at local_time | pass               | judge             |",
    ]
    assert "| c        | 1 of 3        | 2 of 3       |" in totals
    assert (cli.attempts()[:4], len(cli.attempts())) == (before, 7)

    assert cli.json("rejudge")["cases"] == []
    again = cli.json("rejudge", first)
    assert changes(again) == [("a|<b>", "pass", "fail"), ("c", "fail", "pass")]
    assert len(cli.attempts()) == 7
    assert f"Did you mean '{first}'" in cli.run("rejudge", first[:-1], status=2).stderr

    shutil.rmtree(cli.task.with_name("twin"))
    everything = cli.json("rejudge", "--all")
    assert (len(everything["cases"]), everything["changes"], everything["left_out"]) == (
        3,
        [],
        {"twin": 1},
    )


def test_after_an_error_the_earlier_verdict_stands_and_the_candidate_is_taken_again(cli):
    cli.run("judge", TASK, REFERENCE)
    flag = cli.folder / "flag"
    cli.edit(JUDGE, "to_equal(255)", f"to_equal(len(open({str(flag)!r}).read()))")
    done = cli.run("rejudge", status=3)
    assert "No verdict changed" in done.stdout
    assert "the earlier one stands" in done.stdout
    assert "FileNotFoundError" in done.stderr
    flag.touch()
    assert changes(cli.json("rejudge")) == [(str(REFERENCE), "pass", "fail")]


@pytest.mark.thorough
def test_an_interrupted_rejudge_lists_every_change_when_it_is_repeated(cli):
    cli.json(*cli.mixed(3)[0], status=1)
    cli.flip_judge()
    cli.slow_down(1)
    command = cli.start("rejudge", "-j", 1)
    wait_until(lambda: len(cli.attempts()) > 3)
    command.send_signal(signal.SIGKILL)
    finish(command, status=-signal.SIGKILL)
    assert len(cli.json("rejudge")["changes"]) == 3
    assert len(cli.attempts()) == 6


def test_a_change_to_the_app_alone_turns_no_pass_into_a_fail(cli):
    cli.run("judge", TASK, REFERENCE)
    app = cli.catalog / "apps/sketch"
    (app / "src/time.js").write_text("export const renamed = 1;\n")
    (app / "vite.config.js").write_text(
        "export default { resolve: { alias: { './time.js': '/gone.js' } } };\n"
    )
    (cli.task / "ticket.md").write_text("Another wording.")
    assert cli.json("rejudge")["cases"] == []
    result = cli.json("rejudge", "--all", "--fresh")
    assert [case["verdict"]["status"] for case in result["cases"]] == ["pass"]
    assert result["outdated"] == {"base": {TASK: 1}, "ticket": {TASK: 1}}
    assert "a base that is no longer today's: 1 candidate of" in cli.run("rejudge", "--all").stdout


def test_a_folder_without_a_store(cli):
    assert "There is no store in .judgefarm" in cli.run("rejudge", status=2).stderr
    assert not (cli.folder / ".judgefarm").exists()


WITH_GIT_ALONE = """
from judgefarm.candidates.patches import apply_patch
from judgefarm.catalog import cases
from judgefarm.cli.main import main

cases.apply_edit = apply_patch
main()
"""


def test_a_text_that_was_refused_for_its_form_is_taken_up(cli):
    task = Catalog([cli.catalog]).task(TASK)
    fix = search_replace(task.base, task.solved)
    program, cli.program = cli.program, [sys.executable, "-c", WITH_GIT_ALONE]
    first = cli.json(*cli.predictions([prediction(fix), prediction("No idea.")]), status=1)
    assert outcomes(first) == [("fail", "applies")] * 2
    cli.program = program
    [change] = cli.json("rejudge")["changes"]
    assert (change["after"]["status"], change["parts"]) == ("pass", ["candidate"])
    report = cli.json("report", first["batch"])
    assert (report["changed"], report["models"]["model"]["passed"]) == (1, 1)
    assert cli.json("rejudge")["cases"] == []
