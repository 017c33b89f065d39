"""Serves an experiment's runs, one run beside the others of its pair, and a run's logs."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import FileResponse

from judgefarm.model.run import Experiment, Run
from judgefarm.reports.calls import call_differences
from judgefarm.reports.measures import MAIN
from judgefarm.reports.rendering.calls import run_pair_sections
from judgefarm.reports.rendering.numbers import amount
from judgefarm.reports.selection import RunFilter
from judgefarm.store import experiments
from judgefarm.store.devbrowse import RunRow
from judgefarm.store.launches import timeline_of
from judgefarm.store.run_verdicts import case_of_run
from judgefarm.store.store import Store
from judgefarm.web.experiment_view import Chosen, ExperimentView
from judgefarm.web.run_logs import read_entries
from judgefarm.web.site import PageNumber, Position, WebContext, paged
from judgefarm.web.slow import REPORTS_KEPT, BackgroundCache
from judgefarm.web.timelines import axis_for

RUNS_PER_PAGE = 100
ENTRIES_PER_PAGE = 100
Selection = list[tuple[int, Run]]
"""Runs, each after its position in the experiment."""


def add_run_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store
    cache = BackgroundCache[Selection](REPORTS_KEPT)

    def pair_at(experiment: Experiment, position: int) -> dict[int, RunRow]:
        """Returns the rows of a run's pair by position, its own first."""
        if not (rows := experiments.pair_at(store, experiment, position)):
            raise HTTPException(404, f"The experiment {experiment.id!r} has no run {position}.")
        return {position: rows[position]} | rows

    def logs_of(experiment: Experiment, row: RunRow) -> dict[str, Path]:
        paths = store.evidence.paths(row["run"]).values() if experiment.design else ()
        return {path.name: path for path in paths}

    @router.get("/experiments/{id}/runs")
    def runs(
        id: str, choices: Chosen, where: Annotated[RunFilter, Depends()], page: PageNumber = 1
    ) -> Response:
        shown, total = ExperimentView(context, id, choices), None
        if where.given.keys() <= {"task"}:
            fetch = partial(experiments.list_runs, store, shown.experiment, where.task)
            found = paged(page, RUNS_PER_PAGE, fetch)
        else:
            select = partial(_select, store, shown.experiment, where, shown.arms)
            if (selected := shown.computed(cache, (where, shown.arms), select)) is None:
                return shown.render("experiment_waiting.html", 202, view="Runs")
            found = paged(page, RUNS_PER_PAGE, lambda skip, most: selected[skip : skip + most])
            total = len(selected)
        return shown.render(
            "runs.html", runs=found, where=where, total=total, metrics=MAIN, amount=amount
        )

    @router.get("/experiments/{id}/runs/{position}")
    def run(id: str, position: Position, choices: Chosen) -> Response:
        shown = ExperimentView(context, id, choices)
        rows, is_made_here = pair_at(shown.experiment, position), bool(shown.experiment.design)
        own, pair = rows[position], {at: experiments.run_of(row) for at, row in rows.items()}
        timelines = {at: timeline_of(store, r["run"]) for at, r in rows.items() if is_made_here}
        compared = _compared(pair, position, shown.arms)
        splits = call_differences([compared] if compared else [])
        hidden = ("arm", "call_breakdown") if splits else ("arm",)
        names = dict.fromkeys(name for row in rows.values() for name in row if name not in hidden)
        return shown.render(
            "run.html",
            position=position,
            pair=pair,
            case=case_of_run(store, own["run"], own["candidate"]) if is_made_here else None,
            logs=logs_of(shown.experiment, own),
            timelines=timelines,
            axis=axis_for(timelines.values()),
            calls=list(run_pair_sections(splits, [each.arm for each in compared or ()])),
            fields={name: [_format(row.get(name)) for row in rows.values()] for name in names},
            metrics=MAIN,
            amount=amount,
        )

    @router.get("/experiments/{id}/runs/{position}/logs")
    def log_page(
        id: str, position: Position, name: str, choices: Chosen, page: PageNumber = 1
    ) -> Response:
        shown = ExperimentView(context, id, choices)
        # A log is written once.
        shown.is_live = False
        row = pair_at(shown.experiment, position)[position]
        logs = logs_of(shown.experiment, row)
        entries = paged(page, ENTRIES_PER_PAGE, partial(read_entries, _log(logs, name)))
        run = experiments.run_of(row)
        return shown.render(
            "run_log.html", position=position, run=run, name=name, logs=logs, entries=entries
        )

    @router.get("/experiments/{id}/runs/{position}/logs/{name}")
    def log_file(id: str, position: Position, name: str) -> Response:
        experiment = context.experiment(id)
        logs = logs_of(experiment, pair_at(experiment, position)[position])
        return FileResponse(_log(logs, name), media_type="text/plain")


def _select(
    store: Store, experiment: Experiment, where: RunFilter, arms: tuple[str, str]
) -> Selection:
    every = experiments.list_runs(store, experiment, where.task)
    prices = experiment.design.prices if experiment.design else ()
    return [every[index] for index in where.select([run for _, run in every], arms, prices)]


def _compared(
    pair: Mapping[int, Run], position: int, arms: tuple[str, str]
) -> tuple[Run, Run] | None:
    """Returns the baseline's run, and this one or else the treatment's, if the pair has them."""
    by_arm, own = {run.arm: run for run in pair.values()}, pair[position]
    baseline = by_arm.get(arms[0])
    other = by_arm.get(arms[1]) if own is baseline else own
    return (baseline, other) if baseline and other and other is not baseline else None


def _log(logs: Mapping[str, Path], name: str) -> Path:
    if name not in logs:
        raise HTTPException(404, f"The run has no log {name!r}. `gc` removes old ones.")
    return logs[name]


def _format(value: object) -> str:
    """Formats a value, with a line for each field of an object, or for each object of a list."""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_inline(each)}" for name, each in value.items())
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        return "\n".join(", ".join(f"{n}: {_inline(v)}" for n, v in e.items()) for e in value)
    return _inline(value)


def _inline(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
