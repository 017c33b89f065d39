"""What the tests of trials share."""

from contextlib import contextmanager

from judgefarm.agents.scripted.model import ScriptedModel
from judgefarm.agents.scripted.solver import ADDRESS
from judgefarm.agents.scripted.steps import Say
from judgefarm.model.experiment import McpCall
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
        steps = [McpCall(name=name, arguments=arguments) for name, arguments in calls]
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
