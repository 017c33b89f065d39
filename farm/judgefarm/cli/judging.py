"""The commands that make cases and run them: judge, selftest, audit and rejudge."""

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.analysis import rejudging
from judgefarm.analysis.changes import changes_report
from judgefarm.catalog.cases import audit_cases, candidate_case, selftest_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.changes import INPUT_LIMIT
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.cli import options as o
from judgefarm.cli.output import err, plain, print_batch, print_json, print_problems, print_verdict
from judgefarm.cli.predictions import judge_predictions
from judgefarm.cli.running import How, chosen_tasks, shard_of
from judgefarm.model.case import Submission
from judgefarm.model.errors import InputError
from judgefarm.store.experiments import batches_of
from judgefarm.store.store import Store


def judge(
    task: Annotated[str | None, Argument(metavar="[TASK]", help="A task's id.")] = None,
    candidate: Annotated[
        str | None,
        Argument(
            metavar="[CANDIDATE]", help="A patch, a workspace, a report, or - for standard input."
        ),
    ] = None,
    predictions: Annotated[
        str | None,
        Option("--predictions", metavar="FILE", help="Judge each row of this SWE-bench file."),
    ] = None,
    suite: o.Suite = None,
    shard: o.Shard = None,
    as_json: o.Json = False,
    junit: o.Junit = None,
    jobs: o.Jobs = None,
    repeat: o.Repeat = None,
    fresh: o.Fresh = False,
    cold: o.Cold = False,
    local: o.Local = False,
    farm: o.Farm = None,
    bare: o.Bare = False,
    trace: o.Trace = False,
    headed: o.Headed = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Judge a candidate, and name the first checkpoint that fails."""
    how = How(jobs, local, farm, junit, repeat, fresh, cold, bare, trace, headed)
    catalog = Catalog(catalogs or ())
    if predictions is not None:
        if task is not None:
            raise InputError("Give TASK and CANDIDATE, or --predictions, not both.")
        raise Exit(judge_predictions(predictions, catalog, suite, shard, store, how, as_json))
    if task is None or candidate is None:
        raise InputError("Give TASK and CANDIDATE, or --predictions FILE.")
    if suite or shard:
        raise InputError("--suite and --shard choose among --predictions.")
    folder = catalog.task(task)
    if not candidate:
        raise InputError("CANDIDATE is empty. Give a file, a folder or -.")
    source = sys.stdin.buffer.read(INPUT_LIMIT + 1) if candidate == "-" else Path(candidate)
    name = candidate.encode(errors="replace").decode()
    with closing(Store(store)) as opened:
        submission = candidate_case(folder, source, name, opened.content.find)
        batch = how.run("judge", [submission], opened)
    if as_json:
        print_json(batch.cases[0].verdict.model_dump(mode="json"))
    else:
        print_verdict(batch.cases[0])
    raise Exit(batch.exit_status)


def _batch_command(
    name: str, cases_of: Callable[[TaskFolder], Iterable[Submission]], summary: str
) -> Callable[..., None]:
    def command(
        tasks: o.TaskIds = None,
        suite: o.Suite = None,
        shard: o.Shard = None,
        as_json: o.Json = False,
        junit: o.Junit = None,
        jobs: o.Jobs = None,
        repeat: o.Repeat = None,
        fresh: o.Fresh = False,
        cold: o.Cold = False,
        local: o.Local = False,
        farm: o.Farm = None,
        bare: o.Bare = False,
        trace: o.Trace = False,
        headed: o.Headed = False,
        store: o.StoreFolder = o.DEFAULT_STORE,
        catalogs: o.Catalogs = None,
    ) -> None:
        began = time.monotonic()
        how = How(jobs, local, farm, junit, repeat, fresh, cold, bare, trace, headed)
        part = shard_of(shard)
        folders = chosen_tasks(Catalog(catalogs or ()), name, tasks or (), suite)
        submissions = [submission for folder in folders for submission in cases_of(folder)][part]
        with closing(Store(store)) as opened:
            batch = how.run(name, submissions, opened)
        extra = {}
        if name == "audit":
            extra["unproven"] = {each.id: names for each in folders if (names := each.unproven)}
        if as_json:
            print_json(batch.model_dump(mode="json") | extra)
        else:
            print_batch(batch, time.monotonic() - began, **extra)
        raise Exit(batch.exit_status)

    command.__name__, command.__doc__ = name, summary
    return command


selftest = _batch_command(
    "selftest", selftest_cases, "Check that each task's seed fails and its reference passes."
)
audit = _batch_command(
    "audit", audit_cases, "Check that each variant passes, or fails where it says."
)


def rejudge(
    batches: Annotated[
        list[str] | None,
        Argument(metavar="[BATCH]...", help="Ids of batches or experiments; by default all."),
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Every candidate, as after a new engine or browser.")
    ] = False,
    suite: o.Suite = None,
    as_json: o.Json = False,
    junit: o.Junit = None,
    jobs: o.Jobs = None,
    repeat: o.Repeat = None,
    fresh: o.Fresh = False,
    cold: o.Cold = False,
    local: o.Local = False,
    farm: o.Farm = None,
    bare: o.Bare = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Judge stored candidates with today's judges, and list what changed."""
    how = How(jobs, local, farm, junit, repeat, fresh, cold, bare)
    catalog = Catalog(catalogs or ())
    with closing(Store.existing(store)) as opened:
        named = [batch for id in batches or () for batch in batches_of(opened, id)]
        planned = rejudging.plan(opened, catalog, named, suite, everything)
        batch = how.run(rejudging.COMMAND, planned.submissions, opened)
    compared = rejudging.compare(planned, batch, catalog)
    for problem in planned.damaged:
        err.print(plain(f"Not rejudged. {problem}"), style="red")
    ok = all(each.is_settled for each in compared) and not planned.damaged
    if as_json:
        print_json(
            batch.model_dump(mode="json")
            | {
                "ok": ok,
                "changes": [each.model_dump(mode="json") for each in compared if each.is_change],
                "outdated": rejudging.outdated_tasks(compared),
                "left_out": planned.left_out,
            }
        )
    else:
        print(plain(changes_report(planned, compared, batch.batch)))
        print_problems([case for case in batch.cases if case.exit_status == 3], err)
    raise Exit(0 if ok else 3)
