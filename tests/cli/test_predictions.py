import json

from support import TASK, finish, outcomes, prediction, solution


def test_good_rows_are_judged_and_bad_ones_named(cli):
    rows = [
        prediction(solution(), "a"),
        prediction("", "a"),
        prediction("", task="mark-a-spot"),
        prediction(None, "b"),
    ]
    arguments = cli.predictions(rows)
    batch, stderr = finish(cli.start(*arguments, "--json"), status=2)
    assert f"line 3: there is no task 'mark-a-spot'. Did you mean '{TASK}'?" in stderr
    assert (batch["ok"], [row["line"] for row in batch["bad_rows"]]) == (False, [3])
    assert outcomes(batch) == [("pass", None)] + [("fail", "mark_under_pointer")] * 2
    assert [case["labels"] for case in batch["cases"]] == [
        {"model": "a", "sample": "1"},
        {"model": "a", "sample": "2"},
        {"model": "b", "sample": "1"},
    ]
    text = cli.run(*arguments, status=2).stdout
    assert (
        "a: 1 of 2 passed\nb: 0 of 1 passed\nmodel: 0 of 1 passed; 1 bad row not judged\n" in text
    )

    cli.run(*cli.predictions(rows[::-1]), "--junit", "junit.xml", status=2)
    assert 'name="line 2"' in (cli.folder / "junit.xml").read_text()
    cli.run("import", ".judgefarm", "--store", "merged")
    report = cli.json("report", "--store", "merged")
    assert (len(report["rows"]), len(report["bad_rows"]), report["resubmitted"]) == (3, 1, 0)
    assert "| a     | 1 of 2 " in (table := cli.run("rejudge", "--all").stdout)
    assert "0 of 1, 1 bad row" in table
    assert len(cli.json("report", "latest")["bad_rows"]) == 1

    cli.run(*cli.predictions([*rows[:2], prediction(""), rows[3]]), status=1)
    assert cli.json("report")["bad_rows"] == []

    piped = cli.json(
        "judge", "--predictions", "-", "--shard", "1/2", stdin=json.dumps(rows[:2]).encode()
    )
    assert outcomes(piped) == [("pass", None)]


def test_bad_input(cli):
    assert "no prediction" in cli.run(*cli.predictions([]), status=2).stderr
    assert (
        "Cannot read none.jsonl" in cli.run("judge", "--predictions", "none.jsonl", status=2).stderr
    )
    assert "not both" in cli.run(*cli.predictions([]), TASK, status=2).stderr
    assert "--predictions" in cli.run("judge", TASK, status=2).stderr
