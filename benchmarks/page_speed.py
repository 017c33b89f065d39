"""How long `view` takes over each kind of page, on stores of made-up verdicts.

An argument gives the number of verdicts, which is 10,000 by default.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from zipfile import ZipFile

import httpx
from made_up import add, made_up
from page_speed_trials import fill_trials
from report_speed import write_runs

from judgefarm.catalog.cases import audit_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.judging.steps import save_steps
from judgefarm.model.case import Before, Case
from judgefarm.model.replay import INDEX, REPLAY_FILE, Picture, Recording, Replay, StepFrame
from judgefarm.model.steps import LoggedStep, Steps
from judgefarm.model.verdict import Verdict
from judgefarm.store.experiments import list_experiments
from judgefarm.store.store import Store

VERDICTS = int(sys.argv[1]) if sys.argv[1:] else 10_000
STEPS = 60
REPEATS = 5
PICTURE = Picture(file="picture.png", width=1280, height=800, boxes=((0, 0, 80, 30),))


def predictions(variants: Sequence[Case], number: int) -> Iterator[tuple[Case, Verdict]]:
    draw = random.Random(0)
    for n in range(number):
        case = draw.choice(variants)
        own = {
            "name": f"model-{n % 5} #{n}",
            "labels": {"model": f"model-{n % 5}", "sample": str(n)},
            # This gives each a key of its own, and shares the files.
            "candidate": case.candidate.model_copy(update={"ignored": (f"notes-{n}.txt",)}),
        }
        prediction = case.model_copy(update=own | {"expected": None})
        yield prediction, made_up(prediction, case.expected.at if case.expected else None)


def fill(store: Store, batch_size: int) -> dict[str, str]:
    """Returns the pages to ask for."""
    catalog = Catalog()
    submissions = [each for task in catalog.default_tasks() for each in audit_cases(task)]
    for tree in {tree.digest: tree for each in submissions for tree in each.trees}.values():
        store.add_tree(tree)
    variants = [each.case for each in submissions]
    judged = list(predictions(variants, VERDICTS))
    batches = [judged[n : n + batch_size] for n in range(0, VERDICTS, batch_size)]
    batch = add(store, "judge", batches)
    position, failure = next((n, v) for n, (_, v) in enumerate(batches[-1]) if v.status == "fail")
    steps = [LoggedStep(failure.first_failed or "", n, f'press button "{n}"') for n in range(STEPS)]
    frames = tuple(
        StepFrame(checkpoint=each.checkpoint, text=each.text, problem=None, after=PICTURE)
        for each in steps
    )
    save_steps(folder := store.evidence.folder_of(failure.attempt), Steps("made up", tuple(steps)))
    with ZipFile(folder / REPLAY_FILE, "w") as archive:
        recording = Recording(frames=frames)
        archive.writestr(INDEX, Replay(candidate=recording, reference=recording).model_dump_json())
    audit = add(
        store, "audit", [[(c, made_up(c, c.expected.at if c.expected else None)) for c in variants]]
    )
    task, renewed = batches[-1][0][0].task, []
    for case, verdict in batches[-1]:
        if case.task == task:
            before = Before(batch=batch, **verdict.model_dump(include=set(Before.model_fields)))
            case = case.model_copy(update={"before": before, "judge": "0" * 64})
            renewed.append((case, made_up(case, "builds")))
    rejudge = add(store, "rejudge", [renewed])
    with tempfile.NamedTemporaryFile() as file:
        write_runs(Path(file.name), 400, 60)
        command = ["import", file.name, "--store", str(store.folder)]
        subprocess.run(
            [sys.executable, "-m", "judgefarm", *command], check=True, capture_output=True
        )
    experiment = f"/experiments/{list_experiments(store)[0].id}"
    return {
        "batches": "/",
        "batches, last page": f"/?page={len(batches) // 30 + 1}",
        "farm": "/farm",
        "cases": f"/batches/{batch}",
        "cases, last page": f"/batches/{batch}?page={batch_size // 100 or 1}",
        "cases of a task that failed": f"/batches/{batch}?task={task}&show=fail",
        "a case": f"/batches/{batch}/cases/{batch_size // 2}",
        "a failure with its replay": f"/batches/{batch}/cases/{position}",
        "audit matrix": f"/batches/{audit}/matrix",
        "a task's matrix": f"/batches/{audit}/matrix?task={task}",
        "a rejudge's changes": f"/batches/{rejudge}/changes",
        "experiments": "/experiments",
        "the runs behind a count": f"{experiment}/runs?pairs=passed",
        "runs": f"{experiment}/runs",
        "a run": f"{experiment}/runs/200",
        "report on 400 runs": experiment,
        "report on the audit": f"/batches/{audit}/report",
        "report on the batch": f"/batches/{batch}/report",
        "the cases behind a count": f"/batches/{batch}/report/cases?model=model-1&show=judged",
        "report on the rejudge": f"/batches/{rejudge}/report",
    }


def measure(folder: str, pages: dict[str, str]) -> None:
    command = [
        sys.executable,
        "-m",
        "judgefarm",
        "view",
        "--local",
        "--port",
        "0",
        "--store",
        folder,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as viewer:
        try:
            assert viewer.stdout
            address = viewer.stdout.readline().decode().strip()
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                client.get("/pages.css")
                for name, path in pages.items():
                    began = time.monotonic()
                    answer = first = client.get(path).raise_for_status()
                    while answer.status_code == httpx.codes.ACCEPTED:
                        answer = client.get(path).raise_for_status()
                    waited = time.monotonic() - began
                    later = median(client.get(path).elapsed.total_seconds() for _ in range(REPEATS))
                    shown = f" (a notice; shown after {waited:.1f} s)" * (answer is not first)
                    at_first = f"{first.elapsed.total_seconds() * 1000:.0f} ms at first{shown}"
                    print(f"  {name}: {at_first}, then {later * 1000:.0f} ms", flush=True)
        finally:
            viewer.terminate()


def main() -> None:
    stores = {
        f"{VERDICTS:,} verdicts in one batch": partial(fill, batch_size=VERDICTS),
        f"{VERDICTS:,} verdicts in batches of ten": partial(fill, batch_size=10),
        "10,000 attempts in one trial": partial(fill_trials, repeats=417),
        "10,000 attempts in trials of 72": partial(fill_trials, repeats=3),
    }
    for name, fill_store in stores.items():
        print(f"{name}:", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            with closing(Store(Path(folder))) as store:
                pages = fill_store(store)
            measure(folder, pages)


if __name__ == "__main__":
    main()
