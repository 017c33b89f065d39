"""Which regression checks a candidate is held to, and what they do to its score."""

import pytest

TASK = "show-total"
TASK_TOML = f"tasks/{TASK}/task.toml"
NO_ANSWER = ("help.js", 'event.target.after(" Within a day.");', "")
STALE_TOTAL = ("basket.js", 'main.addEventListener("click", count);', "")
NO_NOTE = ("basket.js", "Delivery is free.", "")


def statuses(verdict):
    return {
        each["name"].removeprefix("regression."): each["status"] for each in verdict["checkpoints"]
    }


def test_broken_behaviour_fails_at_the_apps_own_check_with_evidence(cli, changed):
    done = cli.run("judge", TASK, "-", stdin=changed(NO_ANSWER), status=1)
    assert "fail at regression.ask_for_help (score 0.00" in done.stdout
    (verdict,) = cli.attempts()
    assert verdict["broke"] == "regression.ask_for_help"
    assert (cli.folder / ".judgefarm/evidence" / verdict["attempt"] / "screenshot.png").exists()


def test_a_check_is_run_again_once_a_change_can_reach_it(judge, changed):
    """By the third case, the slot knows what each check uses, and skips the others."""
    assert [judge(changed(script=f"// {n}")).status for n in range(3)] == ["pass"] * 3
    for change in (
        changed(NO_ANSWER),
        changed(("help.js", '"click"', '"dblclick"')),
        changed(script="Element.prototype.after = () => {};"),
        changed(css="h1 + button:active { display: none }"),
    ):
        assert judge(change).first_failed == "regression.ask_for_help"


@pytest.mark.parametrize(
    ("edits", "score", "broke"),
    [
        ([STALE_TOTAL], 1 / 3, None),
        ([STALE_TOTAL, NO_ANSWER], 0, "regression.ask_for_help"),
        ([STALE_TOTAL, NO_NOTE], 0, "regression.page_texts"),
        ([STALE_TOTAL, ("basket.js", "h1>", "b>")], 0, "keeps_heading"),
    ],
)
def test_a_partial_score_needs_all_that_worked_to_hold(judge, changed, edits, score, broke):
    verdict = judge(changed(*edits))
    assert (verdict.first_failed, verdict.score, verdict.broke) == ("follows_removal", score, broke)


def test_what_the_reference_changes_is_not_required(cli, changed):
    (cli.catalog / f"tasks/{TASK}/reference.patch").write_bytes(changed(NO_ANSWER, NO_NOTE))
    verdict = cli.json("judge", TASK, "-", stdin=changed(NO_ANSWER, NO_NOTE, script="1"))
    assert (verdict["status"], statuses(verdict)["ask_for_help"]) == ("pass", "skipped")


def test_a_task_opens_texts_pages_and_checks(cli, changed):
    patch = changed(NO_ANSWER, NO_NOTE, ("main.js", "We sell fruit.", ""))
    before = cli.json("judge", TASK, "-", stdin=patch, status=1)
    with (cli.catalog / TASK_TOML).open("a") as file:
        file.write('[opens]\ntexts = ["delivery"]\npages = ["/about"]\nchecks = ["ask_for_help"]\n')
    after = cli.json("judge", TASK, "-", stdin=patch)
    assert "ask_for_help" not in statuses(after)
    assert before["inputs"]["regression"] != after["inputs"]["regression"]

    cli.edit(TASK_TOML, "ask_for_help", "ask_for_hlep")
    assert "ask_for_help" in cli.run("tasks", TASK, status=2).stderr


def test_a_base_that_cannot_be_checked_is_an_error(cli):
    cli.edit("apps/shop/src/main.js", "showHelp(main)", "showHelp(main")
    cli.run("checkout", TASK, "work")
    work = cli.folder / "work/src"
    (work / "main.js").write_text((work / "main.js").read_text().replace("(main;", "(main);"))
    (work / "basket.js").write_text(
        (work / "basket.js").read_text().replace("Delivery", "Total: 12, Total: 11. Delivery")
    )
    verdict = cli.json("judge", TASK, "work", status=3)
    assert "The base cannot be checked: at builds" in verdict["reason"]


@pytest.mark.thorough
def test_rejudge_lists_a_pass_that_a_new_check_fails_though_the_app_has_changed(cli, changed):
    checks = cli.catalog / "apps/shop/regressions.py"
    later = checks.rename(cli.folder / "later.py")
    cli.json("judge", TASK, "-", stdin=changed(NO_ANSWER))
    cli.json("judge", TASK, "-", stdin=changed())
    later.rename(checks)
    cli.edit("apps/shop/src/main.js", "We sell fruit.", "We sell nuts.")
    (change,) = cli.json("rejudge")["changes"]
    assert (change["before"]["status"], change["after"]["first_failed"]) == (
        "pass",
        "regression.ask_for_help",
    )


def test_an_app_can_ask_for_a_development_build(cli, changed):
    cli.edit("apps/shop/app.toml", "builder", 'mode = "development"\nbuilder')
    blank = changed(script="if (import.meta.env.PROD) document.body.replaceChildren()")
    assert cli.json("judge", TASK, "-", stdin=blank)["status"] == "pass"


def test_mutate_app_breaks_only_what_the_reference_leaves_alone(cli):
    found = cli.json("mutate", TASK, "--app", "--count", 4, "--seed", 1)
    assert len({each["name"] for each in found["mutants"]}) == 4
    assert all(each["path"] != "src/basket.js" or each["line"] < 11 for each in found["mutants"])
    assert any((each["caught_at"] or "").startswith("regression.") for each in found["mutants"])
