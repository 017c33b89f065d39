import shutil

import pytest

from support import TASK, prediction, solution

HELPER = "apps/sketch/helpers/clock.py"


@pytest.mark.thorough
def test_a_user_rejudges_on_the_farm_what_was_judged_embedded(users_stack):
    stack, cli = users_stack, users_stack.cli
    # Three tasks, of which the first two share a helper.
    for name in ("second", "third"):
        shutil.copytree(cli.task, cli.task.with_name(name))
    (cli.catalog / HELPER).parent.mkdir()
    (cli.catalog / HELPER).write_text('EVENING = "19:00"\n')
    for task in (TASK, "second"):
        cli.edit(f"tasks/{task}/judge.py", '"19:00"', "EVENING")
        cli.edit(
            f"tasks/{task}/judge.py",
            "INK =",
            f"from .helpers.clock import EVENING\n\nNAME = {task!r}\nINK =",
        )
    rows = [
        prediction(patch, model, task)
        for task in (TASK, "second", "third")
        for model, patch in (("good", solution()), ("also-good", solution("1")), ("idle", ""))
    ]
    cli.json(*cli.predictions(rows), status=1)
    embedded = cli.attempts()

    def rejudge():
        result = cli.json("rejudge")
        changes = [
            (each["task"], each["candidate"], each["after"]["status"]) for each in result["changes"]
        ]
        return (
            [case["task"] for case in result["cases"]],
            changes,
            {tuple(each["parts"]) for each in result["changes"]},
        )

    stack.up()
    cli.edit("tasks/third/judge.py", '"19:00"', '"20:00"')
    cli.edit(
        "tasks/third/judge.py",
        '    user.open("/")',
        '    __import__("time").sleep(2)\n    user.open("/")',
    )
    assert rejudge() == (
        ["third"] * 3,
        [("third", "good", "fail"), ("third", "also-good", "fail")],
        {("judge", "environment")},
    )
    workers = stack.containers("worker-sketch")
    assert [stack.judged_by(each, "third") > 0 for each in workers] == [True, True]
    started = {each.id: each.attrs["State"]["StartedAt"] for each in stack.containers()}

    cli.edit(HELPER, "19:00", "20:00")
    tasks, changes, _ = rejudge()
    assert tasks == [TASK] * 3 + ["second"] * 3
    assert changes == [
        (task, model, "fail") for task in (TASK, "second") for model in ("good", "also-good")
    ]

    cli.edit("tasks/third/judge.py", '"20:00"', '"19:00"')
    assert rejudge() == (
        ["third"] * 3,
        [("third", "good", "pass"), ("third", "also-good", "pass")],
        {("judge",)},
    )

    (cli.catalog / "apps/sketch/src/time.js").write_text("export const renamed = 1;\n")
    everything = cli.json("rejudge", "--all")
    assert (len(everything["cases"]), everything["changes"]) == (9, [])
    assert {each.id: each.attrs["State"]["StartedAt"] for each in stack.containers()} == started

    cli.run("down")
    # The last nine are new too, since the reference changed with the app.
    assert (cli.attempts()[:9], len(cli.attempts())) == (embedded, 30)
    assert {path.stat().st_uid for path in (cli.folder / ".judgefarm").rglob("*")} == {stack.uid}
