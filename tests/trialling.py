"""What the tests of trials share."""

from contextlib import closing, contextmanager
from uuid import uuid4

import pytest

from judgefarm.agents.scripted.model import ScriptedModel
from judgefarm.agents.scripted.replies import Say
from judgefarm.agents.scripted.solver import ADDRESS
from judgefarm.model.batch import TRIAL
from judgefarm.model.experiment import BrowserCall
from judgefarm.store import verdicts
from judgefarm.store.cases import judged_cases
from judgefarm.store.store import Store
from judgefarm.store.trials import trial_ids
from pairing import AGENTS, experiment, toml
from support import ROOT

REPLAY = ROOT / "examples/replay.toml"
ONE_CELL = ("--site", "preferences", "--condition", "clean")
# What a page sends when the goal of `preferences` is met.
SAVE = """
import json, urllib.request
def save(url):
    row = {"name": "Night Owl", "zone": "Lisbon", "digest": False, "frost": True, "offers": False}
    urllib.request.urlopen(f"{url}api/saves", json.dumps(row).encode())
def saves(url):
    return json.load(urllib.request.urlopen(f"{url}api/saves"))
"""
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
# Returns each visible word that is spread over two lines, or lies outside the window.
UNREADABLE = """() => {
  const found = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const head = text.parentElement.closest(".cards thead");
    if (!text.parentElement.checkVisibility() || head?.offsetWidth === 1) continue;
    for (const word of text.data.matchAll(/[\\p{L}\\d]+/gu)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const boxes = [...range.getClientRects()];
      if (boxes.length > 1 || boxes.some((box) => box.right > innerWidth)) found.push(word[0]);
    }
  }
  return found;
}"""


def driver_file(folder, name, **fields):
    lines = (f"{field} = {toml(value)}\n" for field, value in {"format": 1, **fields}.items())
    (folder / f"{name}.toml").write_text("".join(lines))
    return folder / f"{name}.toml"


def function(folder, name, body, **fields):
    """A driver whose function has this body, and may use `save` and `saves`."""
    (folder / f"{name}.py").write_text(
        f"{SAVE}\ndef drive(goal, cdp, url, settings):\n"
        + "".join(f"    {line}\n" for line in body.strip().splitlines())
    )
    return driver_file(folder, name, call=f"{name}.py:drive", synthetic=True, **fields)


@contextmanager
def arm_on_a_site(folder, agent, override=lambda turn: None, **fields):
    """The name of a driver whose model does `preferences` through Playwright MCP."""

    def script(turn):
        if not turn.prompts:
            return Say("Done.")
        calls = [
            ("browser_navigate", {"url": ADDRESS.search(turn.prompts[0])[1]}),
            ("browser_type", {"target": "[name=name]", "text": "Night Owl"}),
            ("browser_select_option", {"target": "#zone", "values": ["Lisbon"]}),
            ("browser_click", {"target": "[name=digest]"}),
            ("browser_click", {"target": "text=Save"}),
        ]
        steps = [BrowserCall(name=name, arguments=arguments) for name, arguments in calls]
        return override(turn) or [*steps[len(turn.results) :], Say("Done.")][0]

    with ScriptedModel(script).listening() as url:
        arm = {"agent": AGENTS[agent] | {"base_url": url}, "tool": "playwright"}
        yield f"{experiment(folder, {'a': arm, 'b': arm}, **fields)}:b"


def assert_calibrated(cli, *options):
    """The reference passes everything, and the other falls in just the pop-up cells."""
    done = cli.run("trial", "run", "reference", "popup-blind", *options, status=1)
    assert "reference (synthetic): 36 of 36 passed" in done.stdout, done.stdout
    report = cli.json("trial", "compare", "reference", "popup-blind", status=1)
    falls = {
        (cell["site"], cell["condition"]): (
            *(cell[side]["rate"] for side in ("baseline", "candidate")),
            *((each["checkpoint"], each["attempts"]) for each in cell["candidate"]["unmet"]),
        )
        for cell in report["cells"]
        if cell["result"] != "same"
    }
    assert falls == {
        ("catalogue", "pop-up"): (1, 0, ("searched", 3)),
        ("checkout", "pop-up"): (1, 0, ("tea_added", 3)),
        ("preferences", "pop-up"): (1, 0, ("something_saved", 3)),
    }
    assert len(report["rows"]) == 72
    assert all(row["synthetic"] for row in report["rows"])
    return done


def copy_attempts(source, target, drivers, repeats):
    """Gives the store in `target` a trial in which these drivers' first attempts are repeated."""
    with closing(Store.existing(source / ".judgefarm")) as store:
        firsts = [
            each
            for each in judged_cases(store, trial_ids(store)[0])
            if each.case.trial.driver in drivers and each.case.trial.rep == 1
        ]
    cases, judged = [], []
    for rep in range(1, repeats + 1):
        for first in firsts:
            trial, key = first.case.trial.model_copy(update={"rep": rep}), uuid4().hex
            cases.append((len(cases), key, first.case.model_copy(update={"trial": trial})))
            judged.append(first.verdict.model_copy(update={"key": key, "attempt": key}))
    with closing(Store(target / ".judgefarm")) as store, store.transaction() as connection:
        verdicts.add_batch(connection, "large", TRIAL, judged[0].environment)
        verdicts.add_cases(connection, "large", cases)
        verdicts.add_attempts(connection, "large", enumerate(judged))
        verdicts.end_cases(connection, "large", judged)


def serve_course(cli):
    process = cli.start("trial", "course", "--port", 0)
    return process, process.stdout.readline().decode().strip()


def assert_readable(page):
    page.wait_for_load_state()
    assert page.locator("h1").count() == 1, page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    assert page.evaluate(UNREADABLE) == [], page.url


def tab_to(page, control):
    for _ in range(80):
        if control.evaluate("(it) => it === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {control}")


def press(page, control):
    """Follows a link or sends a form, by keyboard."""
    tab_to(page, control)
    with page.expect_navigation():
        page.keyboard.press("Enter")
