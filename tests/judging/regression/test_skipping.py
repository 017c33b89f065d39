"""An app's check is skipped if a change cannot reach it, and never if the change breaks it."""

import shutil

import pytest

from judgefarm import Client
from support import ROOT

HELP = """const NUMBER = new Intl.NumberFormat("en-US");

function answer(event) {
  event.target.after(` Within ${NUMBER.format(1440)} minutes.`);
}

export function showHelp(main) {
  main.innerHTML = "<h1 class=help>Help</h1><button>When does it come?</button>";
  main.querySelector("button").addEventListener("click", answer);
}
"""
CHECKS = """from pathlib import Path

from judgefarm_kit import checkpoint


@checkpoint
def ask_for_help(user):
    Path({marker!r}).touch()
    user.open("/help")
    user.press(user.button("When does it come?"))
    user.see(user.text("Within 1,440 minutes"))
"""
# Only the check presses that button, so no page check sees it vanish.
HIDE = "h1 + button:active { display: none }"
# If nothing used a formatter, the bundler would drop its declaration and keep only the call.
USE_PRICE = (
    "basket.js",
    "function remove(event) {",
    'import { PRICE } from "./main.js";\n'
    "function remove(event) { if (event.altKey) alert(PRICE.format(1));",
)
PRICE = 'export const PRICE = new Intl.NumberFormat("{}");'
UNREACHABLE = {
    "an absent class in :has": ([], {"css": f"main:has(.absent) {HIDE}"}),
    "a formatter for another page": ([USE_PRICE], {"script": PRICE.format("de-DE")}),
}
BREAKING = {
    "an absent class in :not(:has)": ([], {"css": f"main:not(:has(.absent)) {HIDE}"}),
    "a present class in :has": ([], {"css": f"main:has(.help) {HIDE}"}),
    "a formatter that throws": ([USE_PRICE], {"script": PRICE.format("not a locale")}),
    "a formatter that the check uses": ([("help.js", "en-US", "de-DE")], {}),
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory, make_change):
    """Judges a change on a slot that has traced the check. Also returns whether the check ran."""
    folder = tmp_path_factory.mktemp("skipping")
    catalog = shutil.copytree(ROOT / "tests/shop-catalog", folder / "catalog")
    marker = folder / "check-ran"
    (catalog / "apps/shop/src/help.js").write_text(HELP)
    (catalog / "apps/shop/regressions.py").write_text(CHECKS.format(marker=str(marker)))
    with (catalog / "tasks/show-total/task.toml").open("a") as file:
        # This check would catch an exception before the app's own check could.
        file.write('[opens]\nchecks = ["page_errors"]\n')

    with Client(store=None, catalogs=[catalog], jobs=1) as client:

        def judge(*edits, **additions):
            marker.unlink(missing_ok=True)
            verdict = client.judge("show-total", make_change(catalog, *edits, **additions))
            return verdict, marker.exists()

        # The third case traces the check.
        assert [judge(script=f"// {n}")[0].status for n in range(3)] == ["pass"] * 3
        yield judge


@pytest.mark.parametrize("name", UNREACHABLE)
def test_a_change_that_cannot_reach_the_check_skips_it(judge, name):
    edits, additions = UNREACHABLE[name]
    verdict, has_run = judge(*edits, **additions)
    assert (verdict.status, has_run) == ("pass", False), verdict.reason


@pytest.mark.parametrize("name", BREAKING)
def test_a_regression_is_caught_where_it_resembles_such_a_change(judge, name):
    edits, additions = BREAKING[name]
    verdict, _ = judge(*edits, **additions)
    assert verdict.first_failed == "regression.ask_for_help", verdict.reason
