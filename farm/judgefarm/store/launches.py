"""Records the experiments that `pair` runs, and every launch of a pair, kept or not."""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from filelock import Timeout
from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.case import Case
from judgefarm.model.errors import SetupError
from judgefarm.model.run import Design, Experiment
from judgefarm.model.run_record import RunRecord
from judgefarm.store.devbrowse import to_row
from judgefarm.store.experiments import record_of, upsert_experiment
from judgefarm.store.schema import launches, runs
from judgefarm.store.store import Store
from judgefarm.store.verdicts import execute_many, now

LaunchOutcome = Literal["kept", "discarded", "given up"]
"""How a launch ended. The runs of one that was given up count as errors until it is repeated."""


class PairLaunch(NamedTuple):
    id: str
    task: str
    rep: int
    spend: float
    outcome: LaunchOutcome | None
    """None while the launch runs, and for good if its command was interrupted."""


def experiment_lock(store: Store, design: Design) -> AbstractContextManager[object]:
    """Locks an experiment, since two commands that ran it would pay for each pair twice."""
    with store.translating_errors():
        try:
            return store.lock_of(design.identity).acquire(blocking=False)
        except Timeout as error:
            raise SetupError(
                f"Another `judgefarm pair` is running {design.name} on this store."
            ) from error


def save_experiment(
    store: Store, earlier: Experiment | None, design: Design, synthetic: bool
) -> Experiment:
    created_at = earlier.created_at if earlier else datetime.now(UTC)
    experiment = Experiment(
        id=earlier.id if earlier else f"{design.name}-{created_at:%Y%m%d}-{uuid4().hex[:8]}",
        source=f"judgefarm pair {design.name}",
        arms=tuple(design.setups),
        synthetic=synthetic,
        created_at=created_at,
        runs=0,
        design=design,
    )
    upsert_experiment(store, experiment)
    return experiment


def list_launches(store: Store, experiment: str) -> list[PairLaunch]:
    columns = (launches.c[name] for name in PairLaunch._fields)
    query = select(*columns).filter_by(experiment=experiment).order_by(launches.c.started_at)
    with store.transaction() as connection:
        return [PairLaunch(*row) for row in connection.execute(query)]


def begin_launch(store: Store, experiment: str, task: str, rep: int) -> str:
    """Records that a launch has started, and returns its id."""
    id = f"run-{uuid4().hex[:16]}"
    row = {"experiment": experiment, "task": task, "rep": rep, "started_at": now(), "spend": 0}
    with store.transaction() as connection:
        connection.execute(insert(launches).values(id=id, **row))
    return id


def record_spend(store: Store, launch: str, spend: float) -> None:
    with store.transaction() as connection:
        connection.execute(update(launches).filter_by(id=launch).values(spend=spend))


def end_launch(
    store: Store,
    launch: str,
    outcome: LaunchOutcome,
    records: Sequence[RunRecord],
    cases: Sequence[Case],
) -> None:
    """Stores a pair's runs, all or none, with their cases, so that judging can be resumed."""
    rows = list(map(to_row, records))
    record = json.dumps({"rows": rows, "cases": [case.model_dump(mode="json") for case in cases]})
    ended = update(launches).filter_by(id=launch).values(outcome=outcome, record=record)
    with store.transaction() as connection:
        experiment = connection.execute(ended.returning(launches.c.experiment)).scalar_one()
        rebuild_runs(connection, experiment)


def rebuild_runs(connection: Connection, experiment: str) -> None:
    """Rewrites `runs` from each pair's first kept launch, or else the last that was given up."""
    query = select(launches).filter_by(experiment=experiment).order_by(launches.c.started_at)
    standing: dict[tuple[str, int], Any] = {}
    for each in connection.execute(query.where(launches.c.outcome.in_(("kept", "given up")))):
        if (each.task, each.rep) not in standing or standing[each.task, each.rep].outcome != "kept":
            standing[each.task, each.rep] = each
    rows = [row for each in standing.values() for row in json.loads(each.record)["rows"]]
    connection.execute(delete(runs).filter_by(experiment=experiment))
    new = [{"position": n, "task": r["task"], "record": record_of(r)} for n, r in enumerate(rows)]
    execute_many(connection, insert(runs).values(experiment=experiment), new)


def kept_cases(store: Store, experiment: str) -> list[Case]:
    query = select(launches.c.record).filter_by(experiment=experiment, outcome="kept")
    with store.transaction() as connection:
        records = connection.scalars(query.order_by(launches.c.started_at))
        return [Case.model_validate(case) for each in records for case in json.loads(each)["cases"]]
