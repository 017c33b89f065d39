"""The split of a difference among calls, and the short form of the report on pairs."""

import json

from support import MARKUP, pairs, run, write_rows


def part(kind, tokens=0, seconds=0, tool=None, purpose=None):
    names = {"tool": tool, "purpose": purpose}
    return {"kind": kind, "count": 1, "seconds": seconds, "input_tokens": tokens, **names}


def call(tool, tokens=0, seconds=0, purpose=None):
    return part("call", tokens, seconds, tool, purpose)


def made_of(task, arm, *calls, model=0, **fields):
    """A row whose totals are those of its parts, and a second between them."""
    parts = [part("prompts", 100), part("model", 0, model), *calls]
    tokens = sum(each["input_tokens"] for each in parts)
    seconds = 1 + sum(each["seconds"] for each in parts)
    return run(task, arm, seconds, input_tokens=tokens, call_breakdown=parts, **fields)


def ranking(found, metric="input_tokens"):
    calls = found["call_differences"][metric]["calls"]
    return [(c["baseline"]["tools"], c["treatment"]["tools"], c["difference"]) for c in calls]


def short(cli, rows, *options, status=0):
    file = write_rows(cli.folder / "runs.jsonl", rows)
    return cli.run("report", file, "--short", "--baseline", "a", *options, status=status).stdout


def test_tools_of_other_names_that_do_the_same_job_are_set_against_each_other(report):
    def calls(reads, opens, size):
        return call(reads, 9000, 0, "read the page"), call(opens, size, 0, "open a page")

    first = made_of("t", "a", *calls("browser.snapshot", "browser.goto", 50), call("Bash", 20))
    second = made_of("t", "b", *calls("browser.take_snapshot", "browser.new_page", 500))
    assert ranking(report([first, second])) == [
        (["browser.goto"], ["browser.new_page"], 450),
        (["Bash"], [], -20),
        (["browser.snapshot"], ["browser.take_snapshot"], 0),
    ]


def test_a_tool_of_no_known_purpose_is_set_against_all_that_is_left(report):
    own = call("browser.click", 10, 0, "click"), call("browser.snapshot", 900, 0, "read the page")
    found = report([made_of("t", "a", *own), made_of("t", "b", call("browser.repl", 300))])
    assert ranking(found) == [(["browser.snapshot", "browser.click"], ["browser.repl"], -610)]


def test_a_pair_counts_only_if_both_runs_passed_and_have_their_calls(cli, report):
    rows = [
        *(made_of("whole", "a", call("x", 100)), made_of("whole", "b", call("x", 1000))),
        *(made_of("half", "a", call("y", 10**6)), run("half", "b")),
        *(made_of("failed", "a", call("z", 10**6)), made_of("failed", "b", status="fail")),
    ]
    found = report(rows)
    assert ranking(found) == [(["x"], ["x"], 900)]
    assert "(+900): +900. Calls were recorded in only 1 of 2 pairs." in short(cli, rows)
    assert "call_differences" not in report(pairs((1, 2)))

    cli.run("verify", "-", stdin=json.dumps(found).encode())
    found["call_differences"]["input_tokens"]["calls"][0]["difference"] = 9
    refused = cli.run("verify", "-", stdin=json.dumps(found).encode(), status=1)
    assert "calls.0.difference" in refused.stdout + refused.stderr


def test_the_short_form_has_the_result_the_gates_and_what_to_look_at_first(cli):
    rows = [
        row
        for task in ("t1", "t2", "t3")
        for row in (
            made_of(task, "a", call("wait", 10, 1), call(MARKUP, 100), model=8),
            made_of(task, "b", call("wait", 10, 3), call(MARKUP, 500), model=13),
        )
    ]
    rows += [run("t4", "a"), run("t4", "b", status="fail", first_failed="saves")]
    text = short(cli, rows, "--fail-if", "duration_s:+10%", status=1)
    assert "**Not green: 1 of 1 gate. Passed: 3 of 4 for b, 4 of 4 for a." in text
    assert "**Gates**\n\n- duration_s: worse." in text
    first = text.partition("**Look at first**\n\n")[2].splitlines()
    assert first[:2] == [
        "1. t4: b failed 1 run, and a 0, at: saves",
        "2. Of all calls, wait adds most to the difference in time (+21.00 s): +6.00 s. "
        'More is in "Model requests": +15.00 s.',
    ]
    assert first[2].endswith("adds most to the difference in input tokens (+1,200): +1,200.")
    assert MARKUP not in text


def test_the_short_form_explains_no_small_difference_and_stays_short(cli):
    alike = [made_of("t", "a", call("x", 1000, 50)), made_of("t", "b", call("x", 1010, 51))]
    assert "Look at first" not in short(cli, alike)
    failing = [
        run(f"t{n}", arm, status=status, verdict="long " * 500)
        for n in range(200)
        for arm, status in (("a", "error" if n % 2 else "pass"), ("b", "fail"))
    ]
    text = short(cli, failing)
    assert "3. Errors: 100 runs of a." in text and len(text) < 4000
