"""Each task's reference and unchanged base: on warm slots, with --cold, and under Harbor.

Arguments choose the tasks, as for `judgefarm export harbor`. Without any, a third of `quick`.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from batches import run_batch
from harbors import rewards, run_harbor, suit_the_engine

from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.pool import usable_cores
from judgefarm.model.verdict import Verdict

SAMPLE = [task.id for task in Catalog().select(suite="quick")[::3]]
AGENTS = {"oracle": 1, "nop": 0}
HEADING = "| | Whole command | In checkpoints, mean | Rest of a slot's time, mean | Against warm |"


def write_predictions(tasks: Path, file: Path) -> None:
    """What Harbor's two agents leave."""
    with file.open("w") as rows:
        for task in sorted(tasks.iterdir()):
            for patch in (next(task.rglob("reference.patch")).read_text(), ""):
                print(json.dumps({"instance_id": task.name, "model_patch": patch}), file=rows)


def on_slots(predictions: Path, option: str) -> tuple[list[Verdict], float]:
    batch, seconds = run_batch("judge", "--predictions", str(predictions), option)
    return [case.verdict for case in batch.cases], seconds


def under_harbor(tasks: Path, jobs: Path) -> tuple[list[Verdict], float]:
    began = time.monotonic()
    for agent, reward in AGENTS.items():
        scored = rewards(run_harbor(tasks, agent, jobs, usable_cores()))
        if wrong := {task: found for task, found in scored.items() if found != reward}:
            sys.exit(f"Harbor's {agent} did not score {reward}: {wrong}")
    seconds = time.monotonic() - began
    files = jobs.rglob("verdict.json")
    return [Verdict.model_validate_json(file.read_bytes()) for file in files], seconds


def outcomes(verdicts: list[Verdict]) -> list[tuple[str, str, str]]:
    return sorted((each.task, each.status, each.first_failed or "") for each in verdicts)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tasks, predictions = folder / "tasks", folder / "predictions.jsonl"
        export = [sys.executable, "-m", "judgefarm", "export", "harbor", "--out", str(tasks)]
        subprocess.run([*export, *(sys.argv[1:] or SAMPLE)], stdout=sys.stderr, check=True)
        suit_the_engine(tasks)
        write_predictions(tasks, predictions)
        # So that no image is built while the clock runs.
        run_harbor(tasks, "nop", folder / "untimed", usable_cores())
        ways = {
            "Harbor": under_harbor(tasks, folder / "jobs"),
            "`--cold`": on_slots(predictions, "--cold"),
            "Warm": on_slots(predictions, "--local"),
        }
    warm, warm_s = ways["Warm"]
    print(f"{len(warm)} cases, {usable_cores()} cores, {warm[0].environment.browser}\n")
    print(f"{HEADING}\n|---|---|---|---|---|")
    for way, (verdicts, seconds) in reversed(ways.items()):
        inside = mean(verdict.checkpoints_s for verdict in verdicts)
        rest = seconds * usable_cores() / len(verdicts) - inside
        times = f"{seconds:.0f} s | {inside:.2f} s | {rest:.2f} s"
        print(f"| {way} | {times} | {seconds / warm_s:.1f} times |")
    same = all(outcomes(verdicts) == outcomes(warm) for verdicts, _ in ways.values())
    print(f"\nThe verdicts {'are the same' if same else 'differ'}.")
    return int(not same)


if __name__ == "__main__":
    sys.exit(main())
