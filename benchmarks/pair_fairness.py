"""What `pair --parallel` gains, whether it favours a side, and whether it measures a known delay.

The real Codex CLI drives Playwright MCP against a scripted model, which takes 5 s for each of a
run's 10 requests.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import judgefarm
from judgefarm.agents.presets import PRESETS, SNAPSHOT_CALLS
from judgefarm.agents.scripted.model import ScriptedModel
from judgefarm.agents.scripted.replies import Reply, ScriptInput
from judgefarm.agents.scripted.solver import Solver
from judgefarm.catalog.catalog import Catalog

REQUEST_S, DELAY_S, PARALLEL = 5, 1, 4
RELAY = Path(__file__).with_name("slow-tool.mjs")
TASKS = Catalog().select(suite="quick")[:PARALLEL]
# With two shell commands and the last answer, these make ten requests.
VISIT = [*filter(None, [PRESETS["playwright"].open]), *[SNAPSHOT_CALLS["playwright"]] * 6]
EXPERIMENT = """
format = 1
tasks = {tasks}
repeats = {repeats}
baseline = "a"
place = "{place}"
synthetic = true
agent = {{ cli = "codex", model = "gpt-6.1-sol", base_url = "{url}", key_env = "DUMMY_KEY" }}
arms.a.tool = {a}
arms.b.tool = {b}
"""


def slowed(seconds: float) -> str:
    command = ["node", f"./{RELAY.name}", str(seconds), *(PRESETS["playwright"].command or ())]
    return f'{{ preset = "playwright", command = {json.dumps(command)} }}'


def slow_model(turn: ScriptInput) -> Reply:
    time.sleep(REQUEST_S)
    return Solver(TASKS, VISIT)(turn)


def compare(
    a: str, b: str, place: str, parallel: int, repeats: int
) -> tuple[float, dict[str, Any]]:
    """Returns how long the whole command took, with its preflight and judging, and its report."""
    with tempfile.TemporaryDirectory() as folder, ScriptedModel(slow_model).listening() as url:
        shutil.copy(RELAY, folder)
        tasks = json.dumps([task.id for task in TASKS])
        experiment = EXPERIMENT.format(tasks=tasks, place=place, url=url, a=a, b=b, repeats=repeats)
        Path(folder, "fairness.toml").write_text(experiment)
        options = ["--parallel", str(parallel), "--local", "--json", "--store", "store"]
        began = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "judgefarm", "pair", "fairness.toml", *options],
            cwd=folder,
            env=os.environ | {"DUMMY_KEY": "scripted"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return time.monotonic() - began, judgefarm.report(store=Path(folder, "store"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--place", choices=("bare", "container"), default="bare")
    parser.add_argument("--repeats", type=int, default=1, help="Of each task, with the same arms.")
    options = parser.parse_args()
    place, repeats, seconds = options.place, options.repeats, {}
    # Any installation falls to the parallel one, so it cannot flatter the ratio.
    for parallel in (PARALLEL, 1):
        seconds[parallel], same = compare('"playwright"', '"playwright"', place, parallel, repeats)
        change = same["metrics"]["duration_s"]
        print(
            f"The same arm twice, {same['pairs']} pairs, {parallel} at a time: "
            f"{seconds[parallel]:.0f} s in all. Time {change['change']:+.1%} "
            f"({change['low']:+.1%} to {change['high']:+.1%}); "
            f"a run took {change['baseline_total'] / change['pairs']:.1f} s",
            flush=True,
        )
    print(
        f"--parallel {PARALLEL} is {seconds[1] / seconds[PARALLEL]:.2f} times as fast", flush=True
    )
    _, delayed = compare(slowed(0), slowed(DELAY_S), place, PARALLEL, repeats=1)
    change, calls = (delayed["metrics"][name] for name in ("duration_s", "browser_calls"))
    put_in = DELAY_S * calls["treatment_total"]
    found = change["treatment_total"] - change["baseline_total"]
    in_tool = {
        arm: sum(use["seconds"] for use in uses if use["name"].startswith("browser."))
        for arm, uses in delayed["by_tool"].items()
    }
    in_calls = in_tool["b"] - in_tool["a"]
    print(
        f"{DELAY_S} s more for each browser call, {put_in:.0f} s in all: the runs' time shows "
        f"{found / put_in:.0%} of it, and the calls' own {in_calls / put_in:.0%}"
    )


if __name__ == "__main__":
    main()
