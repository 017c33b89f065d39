"""The course of an experiment, with shell scripts as its agents."""

import json
import shutil
import signal

import httpx
import pytest

from pairing import (
    KEY,
    PRICES,
    RELAUNCH_AT_ONCE,
    SOLVE,
    by_arm,
    experiment,
    files_holding,
    shell_agent,
)
from support import TASK, read_rows, wait_until

COUNT = 'echo >>"$OUTSIDE/launches"'
# At PRICES, this costs 1.
SPEND = """echo '{"input_tokens": 0, "cached_input_tokens": 0, "output_tokens": 100000}' >"$USAGE_FILE" """


def scripts(cli, a=SOLVE, b=SOLVE, **fields):
    arms = {"a": shell_agent(cli.folder, "a", a), "b": shell_agent(cli.folder, "b", b)}
    return "pair", experiment(cli.folder, arms, **fields)


def launches(cli):
    file = cli.folder / "launches"
    return len(file.read_text()) if file.exists() else 0


def test_a_command_is_given_its_workspace_prompt_and_app_and_its_usage_is_summed(cli):
    (cli.task / "ticket.md").rename(cli.task / "ticket-1.md")
    (cli.task / "ticket-2.md").write_text("Now $(touch pwned) {app_url} it.")
    script = f"""
        [ "$PWD" = "$WORKSPACE" ] && [ "$(cat)" = "$PROMPT" ] && [ -z "$OPENAI_API_KEY" ]
        [ "$(git rev-list --all --count)" = 1 ] && [ ! -e pwned ]
        node -e 'fetch(process.env.APP_URL + "src/main.js").then((r) => process.exit(+!r.ok))'
        cp "$PROMPT_FILE" "$OUTSIDE/prompt-$ROUND"
        echo '{{"model_requests": 2, "input_tokens": 50, "max_context_tokens": 3'$ROUND', "model": "m2"}}' >"$USAGE_FILE"
        if [ "$ROUND" = 2 ]; then {SOLVE}; echo 'export {{}}' >src/new.js; echo >junk.txt; fi
    """
    arms = {
        "a": shell_agent(cli.folder, "a", script),
        "b": shell_agent(cli.folder, "b", "rm -rf ./*"),
    }
    arms["a"]["agent"]["model"] = "m1"
    result = cli.json("pair", experiment(cli.folder, arms), status=1)
    fields = (
        "status",
        "model_requests",
        "input_tokens",
        "output_tokens",
        "max_context_tokens",
        "off_model",
    )
    assert by_arm(result, *fields) == {
        "a": ("pass", 4, 100, None, 32, True),
        "b": ("fail", None, None, None, None, False),
    }
    first = result["runs"][0]
    assert [turn["model_requests"] for turn in first["turns"]] == [2, 2]
    assert first["files_changed"].startswith("2 files changed")
    assert (cli.folder / "prompt-2").read_text().startswith("Now $(touch pwned) {app_url} it.")
    assert "the model or effort was not the experiment's" in cli.run("report", "latest").stdout


@pytest.mark.thorough
def test_runs_are_reported_rejudged_exported_and_shown(cli, devbrowse_fields):
    result = cli.json(
        *scripts(cli, f"{SOLVE}; {SPEND}; echo '<b>' >&2", SPEND, baseline="b", prices=PRICES),
        status=1,
    )
    assert by_arm(result, "status", "spend", "synthetic") == {
        "a": ("pass", 1, True),
        "b": ("fail", 1, True),
    }
    assert devbrowse_fields <= result["runs"][0].keys()
    report = cli.json("report")
    assert (report["baseline"], report["synthetic"]) == ("b", True)
    assert report["all_pairs"]["metrics"]["cost"]["baseline_total"] == 1
    assert (
        report["all_pairs"]["metrics"]["wall_span_s"]["baseline_total"]
        == result["runs"][0]["wall_span_s"]
    )
    assert report["setups"]["place"] == {"a": ["bare"], "b": ["bare"]}
    assert "Agent build" in cli.run("report", result["experiment"]).stdout
    cli.run("verify", "-", stdin=json.dumps(report).encode())

    with httpx.Client(base_url=cli.view(), follow_redirects=True) as pages:
        run = f"/experiments/{result['experiment']}/runs/1"
        assert (
            "synthetic" in pages.get(run).text
            and "Its change and checkpoints" in pages.get(run).text
        )
        log = pages.get(f"{run}/logs/agent-errors.txt")
        assert (log.text, log.headers["content-type"]) == ("<b>\n", "text/plain; charset=utf-8")
        batch = cli.json("status")["batches"][0]["batch"]
        assert "a against b" in pages.get(f"/batches/{batch}/report?form=md").text
        assert cli.json("report", batch) == report

        cli.flip_judge()
        assert len(cli.json("rejudge", result["experiment"])["changes"]) == 1
        after = pages.get(f"/experiments/{result['experiment']}?form=json").json()
    assert after["rejudging"]["changed"] == [{"task": TASK, "rep": 1, "arm": "a", "passed": False}]
    assert all(row["synthetic"] for row in read_rows(cli.run("export", "verdicts").stdout))

    exported = cli.run("export", "runs", "latest")
    assert not exported.stderr and str(cli.folder) not in exported.stdout
    assert (
        cli.json("report", "-", "--baseline", "b", stdin=exported.stdout.encode())["digest"]
        == after["digest"]
    )
    cli.run("import", ".judgefarm", "--store", "other")
    assert cli.json("report", "--store", "other") == after


@pytest.mark.thorough
def test_repeating_resumes_and_another_build_begins_anew(cli):
    first = cli.json(*scripts(cli, f"{COUNT}; {SOLVE}"))
    assert cli.json(*scripts(cli, f"{COUNT}; {SOLVE}")) == first
    command = scripts(cli, f"{COUNT}; {SOLVE}", repeats=2)
    assert [pair["done"] for pair in cli.json(*command, "--dry-run")["schedule"]] == [True, False]
    more = cli.json(*command)
    assert (more["experiment"], more["runs"][:2], launches(cli)) == (
        first["experiment"],
        first["runs"],
        2,
    )
    assert [run["pair_order"] for run in more["runs"]] == ["a>b", "a>b", "b>a", "b>a"]

    rebuilt = cli.run(*scripts(cli, f"{COUNT}; {SOLVE} # rebuilt"), "--json")
    assert f"differs from {first['experiment']} in the agent_build of 'a'" in rebuilt.stderr
    assert len(json.loads(rebuilt.stdout)["runs"]) == 2
    assert json.loads(rebuilt.stdout)["experiment"] != first["experiment"]


@pytest.mark.thorough
def test_an_unanswered_prompt_relaunches_the_whole_pair_a_bounded_number_of_times(cli):
    flaky = f'{COUNT}; [ "$(wc -l <"$OUTSIDE/launches")" -gt 3 ] || exit 75; {SOLVE}'
    command = scripts(cli, flaky, limits=RELAUNCH_AT_ONCE | {"relaunches": 1})
    given_up = cli.json(*command, status=3)
    assert by_arm(given_up, "status", "relaunches") == {"a": ("error", 1), "b": ("error", 1)}
    assert (given_up["left"], launches(cli), cli.attempts()) == (1, 2, [])
    cli.run("import", ".judgefarm", "--store", "other")
    assert by_arm(cli.json(*command), "status", "relaunches") == {
        "a": ("pass", 3),
        "b": ("pass", 3),
    }
    cli.run("import", ".judgefarm", "--store", "other")
    assert cli.json("report", "--store", "other") == cli.json("report")


@pytest.mark.thorough
def test_a_dev_server_that_does_not_start_is_tried_again(cli):
    fails_once = f"""
        import fs from "node:fs";
        const mark = (name) => fs.mkdirSync("{cli.folder}/" + name, {{ recursive: true }});
        // The preflight takes the first two marks.
        if (process.env.RUN_FOLDER && ["1", "2", "3"].find(mark) === "3") throw new Error("Not today");
        export default {{}};
    """
    (cli.catalog / "apps/sketch/vite.config.js").write_text(fails_once)
    ran = cli.run(*scripts(cli, limits=RELAUNCH_AT_ONCE), "--json")
    assert "The dev server did not start" in ran.stderr
    assert by_arm(json.loads(ran.stdout), "relaunches") == {"a": (1,), "b": (1,)}


@pytest.mark.thorough
def test_limits_count_as_not_passed_and_are_final(cli):
    hangs = f"{COUNT}; {SOLVE}; {SPEND.replace('100000', '1')}; setsid sleep 500 & sleep 500"
    limits = {"run_seconds": 4, "run_spend": 0.5}
    command = scripts(cli, hangs, f"{SPEND}; sleep 500", limits=limits, prices=PRICES)
    result = cli.json(*command, status=1)
    assert by_arm(result, "status", "pass", "ending", "judged", "relaunches") == {
        "a": ("limit", False, "time limit", "pass", 0),
        "b": ("limit", False, "spend limit", "fail", 0),
    }
    assert result["runs"][0]["duration_s"] > 3.9
    assert (cli.json(*command, status=1), launches(cli)) == (result, 1)
    assert cli.json("report")["limits"] == {"a": 1, "b": 1}


@pytest.mark.thorough
def test_a_limit_is_not_undone_by_the_partner_s_rate_limit(cli):
    late = 'while [ ! -e "$OUTSIDE/launches" ]; do sleep 0.1; done; sleep 4; exit 75'
    limits = RELAUNCH_AT_ONCE | {"run_spend": 0.5}
    result = cli.json(
        *scripts(cli, f"{SPEND}; {COUNT}; sleep 500", late, limits=limits, prices=PRICES), status=3
    )
    assert by_arm(result, "status", "relaunches") == {"a": ("limit", 0), "b": ("error", 0)}


@pytest.mark.thorough
def test_the_total_spend_stops_between_pairs_or_else_within_one(cli):
    def with_total(total):
        spends = f"{SOLVE}; {SPEND}; sleep 1"
        return cli.json(
            *scripts(cli, spends, spends, repeats=3, prices=PRICES, limits={"total_spend": total})
        )

    cut = with_total(1.5)
    assert (cut["left"], cut["spend"], cut["runs"]) == (3, 2, [])
    assert "within a pair" in cut["stopped"]
    stopped = with_total(5.5)
    assert (stopped["left"], stopped["spend"], len(stopped["runs"])) == (2, 4, 2)
    assert "too little for another pair" in stopped["stopped"]


@pytest.mark.thorough
def test_a_limit_on_spend_that_cannot_be_kept_stops_the_experiment(cli):
    result = cli.json(*scripts(cli, repeats=2, prices=PRICES, limits={"total_spend": 9}), status=3)
    assert "cannot be kept" in result["stopped"] and result["left"] == 1


def test_an_agent_that_crashes_has_not_passed_whatever_it_left(cli):
    result = cli.json(*scripts(cli, b=f"{SOLVE}; exit 4"), status=1)
    assert by_arm(result, "status", "ending", "judged")["b"] == ("fail", "crashed", "pass")
    assert cli.json("report")["pass_rate"] == {"a": 1, "b": 0}


@pytest.mark.thorough
def test_three_broken_pairs_in_a_row_stop_the_experiment(cli):
    ran = cli.run(
        *scripts(cli, "echo '{\"input\": 1}' >$USAGE_FILE", "exit 4", repeats=4), "--json", status=3
    )
    assert "usage file cannot be read: `input`" in ran.stderr and "exited with 4" in ran.stderr
    assert {(run["status"], run["relaunches"]) for run in json.loads(ran.stdout)["runs"]} == {
        ("fail", 0)
    }
    assert json.loads(ran.stdout)["stopped"] == "3 pairs in a row ended in an error or a crash."


@pytest.mark.thorough
@pytest.mark.parametrize(
    "how",
    [
        signal.SIGKILL,
        *(
            pytest.param(each, marks=pytest.mark.thorough)
            for each in (signal.SIGINT, signal.SIGTERM)
        ),
    ],
)
def test_a_killed_command_leaves_nothing_running_and_keeps_what_it_paid_for(cli, how):
    second_hangs = f"""
        {SPEND}; sleep 1; {COUNT}
        if [ "$(wc -l <"$OUTSIDE/launches")" = 2 ]; then setsid sleep 500 & sleep 500; fi
        {SOLVE}
    """
    command = scripts(cli, second_hangs, f"{SPEND}; {SOLVE}", repeats=2, prices=PRICES)
    process = cli.start(*command)
    wait_until(lambda: launches(cli) == 2)
    assert "Another `judgefarm pair` is running" in cli.run(*command, status=3).stderr
    process.send_signal(how)
    assert b"Traceback" not in process.communicate()[1]
    wait_until(lambda: not cli.processes())
    result = cli.json(*command)
    assert [(run["rep"], run["relaunches"]) for run in result["runs"]] == [
        (1, 0),
        (1, 0),
        (2, 1),
        (2, 1),
    ]
    assert (launches(cli), result["spend"]) == (3, 6)


@pytest.mark.thorough
def test_a_pair_that_was_not_judged_is_judged_later_and_not_run_again(cli):
    open_gate = cli.gate()
    command = scripts(cli, f"{COUNT}; {SOLVE}")
    process = cli.start(*command)
    wait_until(lambda: launches(cli) and cli.json("status")["batches"])
    process.kill()
    assert cli.json("report")["errors"] == {"a": 1, "b": 1}
    open_gate()
    assert by_arm(cli.json(*command), "status") == {"a": ("pass",), "b": ("pass",)}
    assert launches(cli) == 1


def test_no_key_reaches_the_store_a_log_or_an_export(cli):
    leaks = f"""
        {SOLVE}; env; echo "$MY_KEY" | base64 >&2
        echo "// $MY_KEY $MY_OTHER" >>src/main.js; touch "src/$MY_KEY"
        echo '{{"model": "'$MY_KEY'"}}' >"$USAGE_FILE"
    """
    arms = {
        "a": shell_agent(cli.folder, "a", leaks),
        "b": shell_agent(cli.folder, "b", 'echo "$MY_KEY"; exit 1'),
    }
    for arm in arms.values():
        arm["agent"] |= {"key_env": "MY_KEY", "pass_env": ["MY_OTHER"]}
    ran = cli.run(
        "pair",
        experiment(cli.folder, arms),
        env={"MY_KEY": KEY, "MY_OTHER": f"other-{KEY[::-1]}"},
        status=1,
    )
    assert "a pass" in ran.stderr and "[redacted]" in ran.stderr
    assert KEY not in ran.stdout + ran.stderr
    for kind in ("runs", "verdicts"):
        cli.run("export", kind, "--full", "--out", "export")
    shutil.rmtree(cli.catalog)
    assert len(files_holding(cli.folder, "// [redacted] [redacted]")) == 2
    assert not files_holding(cli.folder, KEY) and not files_holding(cli.folder, KEY[::-1])


@pytest.mark.thorough
def test_a_dummy_key_that_is_a_word_of_ours_leaves_the_rows_whole(cli):
    arms = {name: shell_agent(cli.folder, name, SOLVE) for name in "ab"}
    arms["a"]["agent"]["key_env"] = "MY_KEY"
    result = cli.json("pair", experiment(cli.folder, arms), env={"MY_KEY": "synthetic"})
    assert by_arm(result, "synthetic") == {"a": (True,), "b": (True,)}
