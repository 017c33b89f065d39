"""Whether `pair` favours a side, and whether it measures a known delay.

The real Codex CLI drives Playwright MCP against a scripted model that answers at once. So a run
takes seconds, and the harness's own noise weighs far more than it would beside a real model.
An argument of `bare` uses no containers.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import judgefarm
from judgefarm.agents.presets import PRESETS

DELAY_S = 1
RELAY = Path(__file__).with_name("slow-tool.mjs")
EXPERIMENT = """
format = 1
suite = "quick"
repeats = 2
baseline = "a"
place = "{place}"
agent = {{ cli = "codex", model = "gpt-6.1-sol", effort = "medium" }}
arms.a.tool = {a}
arms.b.tool = {b}
"""


def slowed(seconds: float) -> str:
    command = ["node", f"./{RELAY.name}", str(seconds), *(PRESETS["playwright"].command or ())]
    return f'{{ preset = "playwright", command = {json.dumps(command)} }}'


def compare(a: str, b: str, place: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(RELAY, folder)
        Path(folder, "fairness.toml").write_text(EXPERIMENT.format(place=place, a=a, b=b))
        command = ["pair", "fairness.toml", "--scripted", "--local", "--json", "--store", "store"]
        subprocess.run(
            [sys.executable, "-m", "judgefarm", *command],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return judgefarm.report(store=Path(folder, "store"))


def main(place: str = "container") -> None:
    same = compare('"playwright"', '"playwright"', place)
    time = same["metrics"]["duration_s"]
    print(
        f"The same arm twice, {same['pairs']} pairs: time {time['change']:+.1%} "
        f"({time['low']:+.1%} to {time['high']:+.1%}); "
        f"a run took {time['baseline_total'] / time['pairs']:.1f} s",
        flush=True,
    )
    delayed = compare(slowed(0), slowed(DELAY_S), place)
    time, calls = (delayed["metrics"][name] for name in ("duration_s", "browser_calls"))
    put_in = DELAY_S * calls["treatment_total"]
    found = time["treatment_total"] - time["baseline_total"]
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
    main(*sys.argv[1:])
