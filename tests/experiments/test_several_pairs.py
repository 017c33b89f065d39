"""`pair --parallel`, `pair --shard`, and the plan of a dry run."""

import json
from datetime import datetime, timedelta

import pytest

from judgefarm.model.reports.pairs import PairSettings
from judgefarm.reports.pairs import pair_report
from judgefarm.reports.rendering.renderer import ReportRenderer
from judgefarm.reports.verify import first_difference
from judgefarm.store.experiments import run_of
from pairing import PRICES, SOLVE, experiment, shell_agent
from support import JUDGE, run, write_rows

USAGE = json.dumps({"input_tokens": 10**6, "cached_input_tokens": 0, "output_tokens": 0})
SPEND_2 = f"echo '{USAGE}' >\"$USAGE_FILE\"; {SOLVE}"


def two_arms(cli, a, b, **fields):
    arms = {"a": shell_agent(cli.folder, "a", a), "b": shell_agent(cli.folder, "b", b)}
    return experiment(cli.folder, arms, **fields)


@pytest.mark.thorough
def test_pairs_start_together_and_none_is_judged_or_launched_again_while_one_is_timed(cli):
    # One pair meets a rate limit at once, one takes long, and one is done at once.
    b = f'mkdir "$OUTSIDE/limited" && exit 75; mkdir "$OUTSIDE/slow" && sleep 20; {SOLVE}'
    file = two_arms(cli, SOLVE, b, repeats=3, limits={"relaunch_wait_seconds": 0})
    judged, opening = cli.folder / "judged", '    user.open("/")'
    note = f'    print(__import__("time").time(), file=open("{judged}", "a"), flush=True)'
    cli.edit(JUDGE, opening, f"{note}\n{opening}")
    runs = cli.json("pair", file, "--parallel", 3)["runs"]
    assert sorted(run["relaunches"] for run in runs) == [0, 0, 0, 0, 1, 1]
    assert all(run["pass"] and 0 < run["cpu_busy"] <= 1 for run in runs)
    starts = sorted(datetime.fromisoformat(run["started_at"]) for run in runs)
    slow_end = starts[0] + timedelta(seconds=20)
    assert starts[3] - starts[0] < timedelta(seconds=5) and starts[4] > slow_end
    assert min(map(float, judged.read_text().split())) > slow_end.timestamp()


@pytest.mark.thorough
def test_shards_join_into_one_experiment_and_a_lost_one_turns_no_gate_green(cli):
    file = two_arms(cli, SPEND_2, SPEND_2, repeats=3, prices=PRICES, limits={"total_spend": 15})
    shards = [cli.json("pair", file, "--shard", f"{n}/2", "--store", n) for n in (1, 2)]
    assert [(each["planned"], each["left"]) for each in shards] == [(2, 0), (1, 0)]
    gate = "report", "latest", "--fail-if", "cost:+10%"
    cli.run("import", 1)
    assert "shards: 1 pair." in cli.run(*gate, status=3).stdout
    cli.run("import", 2)
    report = cli.json(*gate)
    assert [(row["rep"], row["arm"]) for row in report["rows"]] == [
        (rep, arm) for rep in (1, 2, 3) for arm in "ab"
    ]
    assert report["both_passed"] == 3 and first_difference(report) is None
    more = cli.json("pair", file, "--dry-run", "--repeat", 5)
    assert (more["experiment"], more["plan"]["spend"]) == (shards[0]["experiment"], 8)


@pytest.mark.thorough
def test_a_shard_spends_only_its_share_and_resumes_by_itself(cli):
    file = two_arms(cli, SPEND_2, SPEND_2, repeats=4, prices=PRICES, limits={"total_spend": 14})
    for shard in ("1/2", "2/2", "2/2"):
        result = cli.json("pair", file, "--shard", shard)
        assert (result["spend"], result["left"]) == (4, 1)
        assert "share of `total_spend`, 7," in result["stopped"]
    assert "change `name`" in cli.run("pair", file, "--shard", "1/2", "--fresh", status=2).stderr


def test_a_dry_run_plans_by_a_file_of_runs(cli):
    file = two_arms(cli, "", "", repeats=4, prices=PRICES)
    tokens = {"input_tokens": 10**6, "cached_input_tokens": 0, "output_tokens": 0}
    like = write_rows(cli.folder / "runs.jsonl", [run("x", arm, 600, **tokens) for arm in "ab"])
    printed = cli.run("pair", file, "--dry-run", "--like", like, "--parallel", 2).stdout
    assert "Cost: about 16.00." in printed and "Time: about 20 min" in printed
    assert "no file gone" in cli.run("pair", file, "--dry-run", "--like", "gone", status=2).stderr


@pytest.mark.parametrize(("share", "is_said"), [(0.5, False), (0.9, True)])
def test_the_report_says_if_the_machine_was_too_busy(share, is_said):
    runs = [run_of(run("x", arm, cpu_busy=share)) for arm in "ab"]
    report = pair_report(runs, PairSettings(baseline="a", treatment="b"), "")
    assert ("times cannot be trusted" in ReportRenderer(report).short_markdown()) == is_said
    assert first_difference(report.model_dump(mode="json")) is None
