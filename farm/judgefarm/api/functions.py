"""The functions of the Python API that need no `Client` of the caller's."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judgefarm.api.candidates import CandidateSource
from judgefarm.api.client import Client, StrPath, catalog_of
from judgefarm.model.errors import InputError
from judgefarm.model.task import Task
from judgefarm.model.verdict import Verdict
from judgefarm.reports.settings import PairOptions
from judgefarm.store.store import DEFAULT_STORE


def judge(
    task: str,
    candidate: CandidateSource,
    *,
    store: StrPath | None = DEFAULT_STORE,
    catalogs: Sequence[StrPath] = (),
) -> Verdict:
    """Judges one candidate on a slot of its own. For more than one, use a `Client`."""
    with Client(store=store, catalogs=catalogs, jobs=1) as client:
        return client.judge(task, candidate)


def tasks(*, suite: str | None = None, catalogs: Sequence[StrPath] = ()) -> list[Task]:
    """Returns all tasks, or those of a suite."""
    return [task.summary for task in catalog_of(catalogs).select(suite=suite)]


def report(
    *sources: StrPath,
    baseline: str | None = None,
    treatment: str | None = None,
    interval: str | None = None,
    prices: Sequence[str] = (),
    fail_if: Sequence[str] = (),
    suite: str | None = None,
    store: StrPath = DEFAULT_STORE,
    catalogs: Sequence[StrPath] = (),
) -> dict[str, Any]:
    """Returns what `judgefarm report --json` prints for the same sources and options."""
    # NumPy and SciPy would slow the start of every program that only judges.
    from judgefarm.api import reports

    if isinstance(prices, str) or isinstance(fail_if, str):
        raise InputError("prices and fail_if are lists of texts, not single ones.")
    options = PairOptions(baseline, treatment, interval, tuple(prices), tuple(fail_if))
    names, catalog = [os.fspath(source) for source in sources], catalog_of(catalogs)
    return reports.report(names, Path(store), options, suite, catalog).model_dump(mode="json")
