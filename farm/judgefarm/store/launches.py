"""What `pair` writes: its experiments, and every launch of a pair, whether that stood or not."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
from judgefarm.store.experiments import record_of
from judgefarm.store.schema import experiments, launches, runs
from judgefarm.store.store import Store
from judgefarm.store.verdicts import now

LaunchOutcome = Literal["kept", "discarded", "given up"]
"""The runs of one that was given up stand as errors, until a later launch takes their place."""


class PairLaunch(NamedTuple):
    id: str
    task: str
    rep: int
    spend: float
    outcome: LaunchOutcome | None
    """None while it goes on, and for ever if its command was interrupted."""


@contextmanager
def holding(store: Store, design: Design) -> Iterator[None]:
    """Two commands on one experiment would pay for each pair twice."""
    lock = store.lock_of(design.identity)
    with store.explaining():
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise SetupError(
                f"Another `judgefarm pair` is running {design.name} on this store."
            ) from error
    try:
        yield
    finally:
        lock.release()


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
    record = experiment.model_dump_json()
    added = insert(experiments).values(
        id=experiment.id, created_at=created_at.isoformat(), record=record
    )
    with store.transaction() as connection:
        connection.execute(
            added.on_conflict_do_update(index_elements=["id"], set_={"record": record})
        )
    return experiment


def list_launches(store: Store, experiment: str) -> list[PairLaunch]:
    columns = (launches.c[name] for name in PairLaunch._fields)
    query = select(*columns).filter_by(experiment=experiment).order_by(launches.c.started_at)
    with store.transaction() as connection:
        return [PairLaunch(*row) for row in connection.execute(query)]


def begin_launch(store: Store, experiment: str, task: str, rep: int) -> str:
    row = {
        "id": f"run-{uuid4().hex[:16]}",
        "task": task,
        "rep": rep,
        "started_at": now(),
        "spend": 0,
    }
    with store.transaction() as connection:
        connection.execute(insert(launches).values(experiment=experiment, **row))
    return str(row["id"])


def note_spend(store: Store, launch: str, spend: float) -> None:
    with store.transaction() as connection:
        connection.execute(update(launches).filter_by(id=launch).values(spend=spend))


def end_launch(
    store: Store,
    launch: str,
    outcome: LaunchOutcome,
    made: Sequence[RunRecord],
    cases: Sequence[Case],
) -> None:
    """A pair is stored whole or not at all. Its cases are, so that judging them can be resumed."""
    rows = list(map(to_row, made))
    record = json.dumps({"rows": rows, "cases": [case.model_dump(mode="json") for case in cases]})
    ended = update(launches).filter_by(id=launch).values(outcome=outcome, record=record)
    with store.transaction() as connection:
        restate_runs(
            connection, connection.execute(ended.returning(launches.c.experiment)).scalar_one()
        )


def restate_runs(connection: Connection, experiment: str) -> None:
    """A pair's runs are those of its first launch that was kept, or else its last given up."""
    query = select(launches).filter_by(experiment=experiment).order_by(launches.c.started_at)
    standing: dict[tuple[str, int], Any] = {}
    for each in connection.execute(query.where(launches.c.outcome.in_(("kept", "given up")))):
        if (each.task, each.rep) not in standing or standing[each.task, each.rep].outcome != "kept":
            standing[each.task, each.rep] = each
    rows = [row for each in standing.values() for row in json.loads(each.record)["rows"]]
    connection.execute(delete(runs).filter_by(experiment=experiment))
    if rows:
        listed = [
            {"position": at, "task": row["task"], "record": record_of(row)}
            for at, row in enumerate(rows)
        ]
        connection.execute(insert(runs).values(experiment=experiment), listed)


def kept_cases(store: Store, experiment: str) -> list[Case]:
    query = select(launches.c.record).filter_by(experiment=experiment, outcome="kept")
    with store.transaction() as connection:
        records = connection.scalars(query.order_by(launches.c.started_at))
        return [Case.model_validate(case) for each in records for case in json.loads(each)["cases"]]
