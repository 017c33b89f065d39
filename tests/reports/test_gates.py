"""A gate is green only on evidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm.model.reports.pairs import Gate, PairSettings
from judgefarm.model.run import Run
from judgefarm.reports.pairs import pair_report
from judgefarm.reports.verify import first_difference
from support import run, write_rows

TIME, RATE = "duration_s:+10%", "pass_rate:-10%"


def experiment(treatment, tasks=12, baseline=({}, {}, {})):
    """Each task has a pair for each of the treatment's runs, which are given by their fields."""
    return [
        run(f"task-{task}", arm, **{"seconds": 100 + task, "rep": rep} | fields)
        for task in range(tasks)
        for arm, runs in (("a", baseline), ("b", treatment))
        for rep, fields in enumerate(runs, 1)
    ]


ERROR, FAIL, LIMIT = ({"status": status} for status in ("error", "fail", "limit"))


@pytest.mark.parametrize(
    ("rows", "gate", "result", "reason"),
    [
        (experiment([ERROR] * 3), RATE, "no evidence", "nothing to compare"),
        (experiment([ERROR] * 3), TIME, "no evidence", "nothing to compare"),
        (experiment([{}, ERROR, ERROR]), RATE, "no evidence", "errors could hide a drop"),
        (experiment([{}, ERROR, ERROR]), TIME, "no evidence", "errors could hide a drop"),
        (
            experiment([{}, {}, FAIL], baseline=[{}, {}, ERROR]),
            RATE,
            "no evidence",
            "errors could hide a drop",
        ),
        (experiment([FAIL] * 3), RATE, "worse", None),
        (experiment([FAIL] * 3), TIME, "worse", "the pass rate is lower"),
        (experiment([LIMIT] * 3), TIME, "worse", "the pass rate is lower"),
        (experiment([{}, FAIL, FAIL], tasks=3), TIME, "worse", "the pass rate is lower"),
        (experiment([{}, {}, FAIL], tasks=2), RATE, "undecided", "the estimate is past the limit"),
        (
            experiment([{"seconds": 200}] * 3, tasks=1),
            TIME,
            "undecided",
            "the estimate is past the limit",
        ),
        (
            experiment([{}, {}, LIMIT | {"seconds": 900}], tasks=3),
            TIME,
            "worse",
            "runs stopped at a limit exceed it",
        ),
        (
            experiment([{}, {}, {"seconds": None}]),
            TIME,
            "no evidence",
            "too many runs lack the metric",
        ),
    ],
)
def test_what_keeps_a_gate_from_green(report, rows, gate, result, reason):
    found = report(rows, baseline="a", fail_if=[gate])
    (decided,) = found["gates"]
    assert (decided["result"], decided["reason"]) == (result, reason)
    assert decided["exit_status"] == (3 if result == "no evidence" else 1)
    assert first_difference(found) is None


def test_a_stray_error_or_a_change_right_on_the_limit_is_green(report):
    rows = experiment([{"seconds": 110}] * 3, baseline=[{"seconds": 100}] * 3)
    rows[3] |= {"status": "error", "pass": False}
    gates = report(rows, baseline="a", fail_if=[TIME, RATE])["gates"]
    assert [gate["exit_status"] for gate in gates] == [0, 0]


def test_the_published_runs_are_green(cli, devbrowse):
    cli.run("report", devbrowse, "--baseline", "chatgpt", "--fail-if", TIME, "--fail-if", RATE)


def test_the_command_exits_3_without_evidence(cli):
    file = write_rows(cli.folder / "runs.jsonl", experiment([{}, ERROR, ERROR]))
    done = cli.run("report", file, "--baseline", "a", "--fail-if", RATE, "--strict", status=3)
    assert "could hide a drop" in done.stderr


@given(
    st.lists(st.tuples(*[st.sampled_from(["pass", "pass", "fail"])] * 2), min_size=1, max_size=20),
    st.data(),
)
def test_errors_never_turn_a_gate_on_the_pass_rate_green(statuses, data):
    def is_green(rows):
        settings = PairSettings(
            baseline="a", treatment="b", gates=(Gate(metric="pass_rate", limit=-0.1),)
        )
        return not pair_report(map(Run.model_validate, rows), settings, "").gates[0].exit_status

    rows = [
        run(f"task-{number // 2}", arm, rep=number, status=status)
        for number, pair in enumerate(statuses)
        for arm, status in zip("ab", pair, strict=True)
    ]
    lost = data.draw(st.sets(st.integers(0, len(rows) - 1)))
    partly = [
        row | ({"status": "error", "pass": False} if n in lost else {})
        for n, row in enumerate(rows)
    ]
    assert is_green(rows) or not is_green(partly)


def test_a_run_that_crashed_never_finished_sooner(report):
    found = report(experiment([FAIL | {"crashed": True, "seconds": 1}] * 3, tasks=1))
    assert (found["sooner"]["arms"], found["incidents"]) == (
        {"a": 3, "b": 0},
        {"crashed": {"a": 0, "b": 3}},
    )
