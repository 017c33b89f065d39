"""The timelines of real agent CLIs against a scripted model, and the calls that a report names."""

from contextlib import closing

import pytest

from judgefarm.agents.scripted.replies import Parallel, Say, Shell
from judgefarm.model.experiment import BrowserCall
from judgefarm.store.launches import timeline_of
from judgefarm.store.store import Store
from pairing import AGENTS, CHILDREN, Model, experiment

BOTH = pytest.mark.parametrize("agent", AGENTS)
SHELL = {"codex": "exec_command", "claude-code": "Bash"}
EVALUATE = "browser.browser_evaluate"


def returning(words):
    """A call of the browser tool. The scripted model counts a token for each of its words."""
    return BrowserCall(
        name="browser_evaluate", arguments={"function": f"() => 'ink '.repeat({words})"}
    )


def printing(words):
    return Shell(f"seq {words} | sed 's/.*/ink/' | xargs")


def run_pair(cli, agent, a, b):
    """Returns the runs of the arms `a` and `b`, each with its timeline."""
    with a.arm(agent) as first, b.arm(agent) as second:
        runs = cli.json("pair", experiment(cli.folder, {"a": first, "b": second}))["runs"]
    with closing(Store(cli.folder / ".judgefarm")) as store:
        return [(run, timeline_of(store, run["run"])) for run in runs]


def assert_agrees_with_the_model(run, timeline, model):
    requests = [step for step in timeline.steps if step.kind == "request"]
    assert sorted((step.input_tokens, step.output_tokens) for step in requests) == sorted(
        (usage.input, usage.output) for _, _, usage in model.served
    )
    assert timeline.seconds == run["duration_s"]
    assert all(step.start_s + step.seconds <= timeline.seconds + 0.002 for step in timeline.steps)
    assert not any(step.unfinished for step in timeline.steps)
    assert sum(part["input_tokens"] for part in run["call_breakdown"]) == run["input_tokens"]
    assert sum(part["seconds"] for part in run["call_breakdown"]) <= run["duration_s"] + 0.01


@BOTH
@pytest.mark.thorough
def test_the_report_names_first_the_call_that_returns_ten_times_the_text(cli, agent):
    # The shell returns more than the browser does, but the same in both arms.
    models = [Model("playwright", before=[printing(4000), returning(n)]) for n in (300, 3000)]
    runs = run_pair(cli, agent, *models)

    added = []
    for (run, timeline), model in zip(runs, models, strict=True):
        assert_agrees_with_the_model(run, timeline, model)
        shell, browser = SHELL[agent], ("browser.browser_navigate", "browser.browser_snapshot")
        calls = (shell, EVALUATE, shell, shell, *browser)
        assert [step.tool for step in timeline.steps] == [
            *(tool for call in calls for tool in (None, call)),
            None,
        ]
        assert timeline.steps[3].seconds > 0 and not timeline.steps[3].estimated
        added.append(timeline.steps[3].added_tokens)
    assert added[1] - added[0] == pytest.approx(2700, rel=0.02)

    report = cli.json("report", "-o", "report.json")
    first = report["call_differences"]["input_tokens"]["calls"][0]
    assert first["baseline"]["tools"] == first["treatment"]["tools"] == [EVALUATE]
    # Five requests followed, and each held the result.
    assert first["difference"] == 5 * (added[1] - added[0])
    cli.run("verify", "report.json")
    section = cli.run("report", "--markdown").stdout.partition("change in input tokens")[2]
    assert [line for line in section.splitlines() if "|" in line][2].startswith(f"| {EVALUATE}")
    short = cli.run("report", "--short").stdout
    assert f"1. Of all calls, {EVALUATE} adds most to the difference in input tokens" in short


@BOTH
@pytest.mark.thorough
def test_calls_made_together_share_their_tokens_and_a_sub_agent_has_its_own_steps(cli, agent):
    # The script picks its reply by the number of results so far, so two calls skip a place.
    at_once = Parallel((returning(200), returning(2000)))
    together = Model("playwright", before=[at_once, None, Shell("sleep 1")])
    parent = Model(before=[CHILDREN[agent], Shell("sleep 2")])
    # A child that is given its parent's conversation finds its own start aborted there.
    script = parent.script
    parent.script = lambda turn: Say("Helped.") if "aborted" in turn.results else script(turn)
    first, second = run_pair(cli, agent, together, parent)

    assert_agrees_with_the_model(*first, together)
    *both, sleep = [step for step in first[1].steps if step.kind == "call"][:3]
    small, large = sorted(step.added_tokens for step in both)
    assert 200 < small < 600 and 1700 < large < 2400
    assert [step.estimated for step in (*both, sleep)] == [True, True, False]
    assert sleep.seconds >= 0.5

    assert_agrees_with_the_model(*second, parent)
    assert [(step.kind, step.subagent) for step in second[1].steps if step.subagent] == [
        ("request", 1)
    ]
