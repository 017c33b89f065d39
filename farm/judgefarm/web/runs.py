"""Serves an experiment's runs, and one run beside the others of its pair."""

import json
from functools import partial
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from judgefarm.model.run import Experiment
from judgefarm.reports.measures import MAIN
from judgefarm.reports.rendering.numbers import amount
from judgefarm.store import experiments
from judgefarm.store.devbrowse import RunRow
from judgefarm.web.site import PageNumber, Position, WebContext, paged, render

RUNS_PER_PAGE = 100


def add_run_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store

    def logs_of(experiment: Experiment, row: RunRow) -> dict[str, Path]:
        paths = store.evidence.paths(row["run"]).values() if experiment.design else ()
        return {path.name: path for path in paths}

    @router.get("/experiments/{id}/runs")
    def runs(id: str, task: str = "", page: PageNumber = 1) -> Response:
        experiment = context.experiment(id)
        found = paged(page, RUNS_PER_PAGE, partial(experiments.list_runs, store, experiment, task))
        return render(
            "runs.html", experiment=experiment, runs=found, task=task, metrics=MAIN, amount=amount
        )

    @router.get("/experiments/{id}/runs/{position}")
    def run(id: str, position: Position) -> Response:
        experiment = context.experiment(id)
        if not (rows := experiments.pair_at(store, experiment, position)):
            raise HTTPException(404, f"The experiment {id!r} has no run {position}.")
        own = rows[position]
        rows = {position: own} | rows
        judged = experiments.run_cases(store, [own])[own["run"]] if experiment.design else []
        names = dict.fromkeys(name for row in rows.values() for name in row if name != "arm")
        return render(
            "run.html",
            experiment=experiment,
            cases=judged,
            logs=logs_of(experiment, own),
            run=experiments.run_of(own),
            arms={at: row["arm"] for at, row in rows.items()},
            fields={name: [_format(row.get(name)) for row in rows.values()] for name in names},
        )

    @router.get("/experiments/{id}/runs/{position}/logs/{name}")
    def log(id: str, position: Position, name: str) -> Response:
        experiment = context.experiment(id)
        row = experiments.pair_at(store, experiment, position).get(position)
        if not row or not (path := logs_of(experiment, row).get(name)):
            raise HTTPException(404, f"The run has no log {name!r}. `gc` removes old ones.")
        return FileResponse(path, media_type="text/plain")


def _format(value: object) -> str:
    """Formats a value, with a line for each field of an object, or for each object of a list."""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_inline(each)}" for name, each in value.items())
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        return "\n".join(", ".join(f"{n}: {_inline(v)}" for n, v in e.items()) for e in value)
    return _inline(value)


def _inline(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
