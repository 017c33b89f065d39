"""The commands that make cases and run them: judge, selftest and audit."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from judgefarm.analysis.junit import to_junit
from judgefarm.catalog.cases import audit_cases, candidate_case, selftest_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.changes import SIZE_LIMIT
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.cli import options as o
from judgefarm.cli.output import print_batch, print_json, print_verdict, progress
from judgefarm.dispatch.batch import Policy
from judgefarm.dispatch.embedded import Embedded
from judgefarm.model.batch import BatchResult
from judgefarm.model.case import Submission
from judgefarm.model.errors import InputError
from judgefarm.store.store import Store


def judge(
    task: o.TaskId,
    candidate: Annotated[
        str,
        Argument(
            metavar="CANDIDATE", help="A patch, a workspace, a report, or - for standard input."
        ),
    ],
    as_json: o.Json = False,
    junit: o.Junit = None,
    jobs: o.Jobs = None,
    repeat: o.Repeat = None,
    fresh: o.Fresh = False,
    cold: o.Cold = False,
    local: o.Local = False,
    trace: o.Trace = False,
    headed: o.Headed = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Judge a candidate, and name the first checkpoint that fails."""
    folder = Catalog(catalogs or ()).task(task)
    if not candidate:
        raise InputError("CANDIDATE is empty. Give a file, a folder or -.")
    source = sys.stdin.buffer.read(SIZE_LIMIT + 1) if candidate == "-" else Path(candidate)
    name = candidate.encode(errors="replace").decode()
    with closing(Store(store)) as opened:
        submission = candidate_case(folder, source, name, opened.content.find)
        policy = _policy(repeat, fresh, trace)
        batch = _run("judge", [submission], opened, policy, jobs, cold, headed, junit)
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
        trace: o.Trace = False,
        headed: o.Headed = False,
        store: o.StoreFolder = o.DEFAULT_STORE,
        catalogs: o.Catalogs = None,
    ) -> None:
        began = time.monotonic()
        part = _shard(shard)
        folders = Catalog(catalogs or ()).select(tasks or (), suite)
        submissions = [submission for folder in folders for submission in cases_of(folder)][part]
        with closing(Store(store)) as opened:
            policy = _policy(repeat, fresh, trace)
            batch = _run(name, submissions, opened, policy, jobs, cold, headed, junit)
        if as_json:
            print_json(batch.model_dump(mode="json"))
        else:
            print_batch(batch, time.monotonic() - began)
        raise Exit(batch.exit_status)

    command.__name__, command.__doc__ = name, summary
    return command


selftest = _batch_command(
    "selftest", selftest_cases, "Check that each task's seed fails and its reference passes."
)
audit = _batch_command(
    "audit", audit_cases, "Check that each variant passes, or fails where it says."
)


def _policy(repeat: int | None, fresh: bool, trace: bool) -> Policy:
    return Policy(repeat=repeat or 1, fresh=fresh or repeat is not None, trace=trace)


def _shard(text: str | None) -> slice:
    if text is None:
        return slice(None)
    parts = re.fullmatch(r"(\d+)/(\d+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"--shard takes I/N, with I from 1 to N, such as 2/4; not {text!r}.")
    return slice(int(parts[1]) - 1, None, int(parts[2]))


def _run(
    command: str,
    submissions: Sequence[Submission],
    store: Store,
    policy: Policy,
    jobs: int | None,
    cold: bool,
    headed: bool,
    junit: Path | None,
) -> BatchResult:
    if junit:
        # A path that cannot be written should stop the command before the batch, not after it.
        _write(junit, b"")
    with (
        closing(Embedded(store, jobs, cold=cold, headed=headed)) as embedded,
        progress(len(submissions), policy.repeat) as (on_result, on_attempt),
    ):
        batch = embedded.run(command, submissions, policy, None, on_result, on_attempt)
    if junit:
        _write(junit, to_junit(batch))
    return batch


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
