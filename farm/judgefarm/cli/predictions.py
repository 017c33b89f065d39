"""`judge --predictions`."""

import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from judgefarm.catalog.cases import candidate_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.predictions import Prediction, read_predictions
from judgefarm.catalog.text import read_input
from judgefarm.cli.output import err, out, plain, print_cases, print_json, print_problems, took
from judgefarm.cli.running import How, shard_of
from judgefarm.dispatch.pool import usable_cores
from judgefarm.model.batch import BadRow, BatchResult
from judgefarm.model.case import Submission
from judgefarm.model.errors import InputError
from judgefarm.model.words import count
from judgefarm.store.store import Store

MOST_PRINTED = 50


def judge_predictions(
    file: str,
    catalog: Catalog,
    suite: str | None,
    shard: str | None,
    store: Path,
    how: How,
    as_json: bool,
) -> int:
    """Returns the exit status."""
    began = time.monotonic()
    part = shard_of(shard)
    content = read_input(Path(file))
    rows, bad = read_predictions(content, set(catalog.task_ids))
    for row in bad[:MOST_PRINTED]:
        err.print(plain(f"{file}, line {row.line}: {row.problem}"), style="red")
    if len(bad) > MOST_PRINTED:
        err.print(f"And {count(len(bad) - MOST_PRINTED, 'more bad row')}.", style="red")
    if not rows:
        raise InputError(f"{file} holds no prediction that can be judged.")
    if suite:
        chosen = {task.id for task in catalog.select(suite=suite)}
        rows = [row for row in rows if row.task in chosen]
        bad = [row for row in bad if row.task in (None, *chosen)]
    tasks = {row.task: catalog.task(row.task) for row in rows}
    with closing(Store(store)) as opened:

        def submission(row: Prediction) -> Submission:
            name = row.model + f" #{row.sample}" * (row.sample > 1)
            labels = {"model": row.model, "sample": str(row.sample)}
            return candidate_case(tasks[row.task], row.patch, name, opened.content.find, labels)

        # Each patch is applied by a git process.
        with ThreadPoolExecutor(usable_cores()) as threads:
            submissions = list(threads.map(submission, rows[part]))
        batch = how.run("judge", submissions, opened, bad)
    if as_json:
        listed = [row.model_dump(include={"line", "problem"}) for row in bad]
        extra = {"ok": batch.ok and not bad, "bad_rows": listed}
        print_json(batch.model_dump(mode="json") | extra)
    else:
        _print(batch, bad, time.monotonic() - began)
    return max(batch.exit_status, 2 * bool(bad))


def _print(batch: BatchResult, bad: list[BadRow], seconds: float) -> None:
    print_cases(batch.cases)
    print_problems([case for case in batch.cases if case.exit_status == 3], out)
    by_model: dict[str, Counter[int]] = defaultdict(Counter)
    for case in batch.cases:
        by_model[case.labels["model"]][case.exit_status] += 1
    for model in (model for row in bad for model in row.models):
        by_model[model][2] += 1
    out.print()
    for model, statuses in by_model.items():
        words = [f"{model}: {statuses[0]} of {statuses.total()} passed"]
        if statuses[2]:
            words.append(f"{count(statuses[2], 'bad row')} not judged")
        if statuses[3]:
            words.append(f"{statuses[3]} with an error, or unstable")
        out.print(plain("; ".join(words)))
    skipped = f"; {count(len(bad), 'bad row')} not judged" if bad else ""
    cases = count(len(batch.cases), "case")
    out.print(f"{cases} in batch {batch.batch} ({took(batch, seconds)}){skipped}", style="bold")
