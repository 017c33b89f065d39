"""Records the experiments that `pair` and `run` make, and every launch, kept or not."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from filelock import Timeout
from sqlalchemy import ColumnElement, Connection, delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.case import Case
from judgefarm.model.errors import SetupError
from judgefarm.model.run import Design, Experiment, ExperimentEnding
from judgefarm.model.run_record import RunRecord
from judgefarm.model.timeline import Timeline
from judgefarm.store.devbrowse import to_row
from judgefarm.store.experiments import list_experiments, record_of, upsert_experiment
from judgefarm.store.schema import launches, runs
from judgefarm.store.store import Store
from judgefarm.store.verdicts import execute_many, now

ExperimentState = Literal["running", "finished", "stopped", "interrupted"]
LaunchOutcome = Literal["kept", "discarded", "given up"]
"""How a launch ended. The runs of one that was given up count as errors until it is repeated."""


class PairLaunch(NamedTuple):
    id: str
    task: str
    rep: int
    spend: float
    outcome: LaunchOutcome | None
    """None while the launch runs, and for good if its command was interrupted."""
    arm: str | None

    @property
    def place(self) -> tuple[str, int, str | None]:
        return self.task, self.rep, self.arm


def experiment_lock(store: Store, design: Design) -> AbstractContextManager[object]:
    """Locks an experiment, since two commands that ran it would pay for each pair twice."""
    with store.translating_errors():
        try:
            return store.lock_of(design.identity).acquire(blocking=False)
        except Timeout as error:
            raise SetupError(
                f"Another `judgefarm {design.command}` is running {design.name} on this store."
            ) from error


@contextmanager
def running(
    store: Store, earlier: Experiment | None, design: Design, synthetic: bool
) -> Iterator[Experiment]:
    """Stores a new or resumed experiment, which is running while this process is in the block."""
    created_at = earlier.created_at if earlier else datetime.now(UTC)
    experiment = Experiment(
        id=earlier.id if earlier else _new_id(design, created_at),
        source=f"judgefarm {design.command} {design.name}",
        arms=tuple(design.setups),
        synthetic=synthetic,
        created_at=created_at,
        runs=0,
        is_paired=design.command == "pair",
        design=design,
        ending=None,
    )
    # Pages test this lock. If they tested `experiment_lock`, they could make a command refuse.
    with store.translating_errors():
        lock = store.lock_of(experiment.id).acquire()
    with lock:
        upsert_experiment(store, experiment)
        yield experiment


def _new_id(design: Design, created_at: datetime) -> str:
    return (
        design.shards_id
        if design.sharded
        else f"{design.name}-{created_at:%Y%m%d}-{uuid4().hex[:8]}"
    )


def end_experiment(store: Store, experiment: Experiment, ending: ExperimentEnding) -> Experiment:
    upsert_experiment(store, ended := experiment.model_copy(update={"ending": ending}))
    return ended


def state_of(store: Store, experiment: Experiment) -> ExperimentState:
    if experiment.ending:
        return experiment.ending
    if store.is_running(experiment.id):
        return "running"
    # It is read again, since it may have ended just now.
    return list_experiments(store, id=experiment.id)[0].ending or "interrupted"


def list_launches(store: Store, experiment: str) -> list[PairLaunch]:
    columns = (launches.c[name] for name in PairLaunch._fields)
    query = select(*columns).filter_by(experiment=experiment).order_by(launches.c.started_at)
    with store.transaction() as connection:
        return [PairLaunch(*row) for row in connection.execute(query)]


def begin_launch(store: Store, experiment: str, task: str, rep: int, arm: str | None) -> str:
    """Records that a launch has started, and returns its id."""
    id = f"run-{uuid4().hex[:16]}"
    row = {"experiment": experiment, "task": task, "rep": rep, "started_at": now(), "spend": 0}
    with store.transaction() as connection:
        connection.execute(insert(launches).values(id=id, arm=arm, **row))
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
    timelines: Mapping[str, Timeline],
) -> None:
    """Stores a pair's runs, all or none, with their cases, so that judging can be resumed."""
    record = json.dumps(
        {
            "ended_at": now(),
            "rows": list(map(to_row, records)),
            "cases": [case.model_dump(mode="json") for case in cases],
            # These are kept out of the rows, all of which every report reads.
            "timelines": {
                run: each.model_dump(mode="json", exclude_defaults=True)
                for run, each in timelines.items()
            },
        }
    )
    ended = update(launches).filter_by(id=launch).values(outcome=outcome, record=record)
    with store.transaction() as connection:
        experiment = connection.execute(ended.returning(launches.c.experiment)).scalar_one()
        rebuild_runs(connection, experiment)


def timeline_of(store: Store, run: str) -> Timeline | None:
    """Returns the timeline of a run that `pair` made, whose id begins with its launch's."""
    query = select(_part_of_record("timelines")).where(launches.c.id == run.rpartition("-")[0])
    with store.transaction() as connection:
        found = json.loads(connection.scalar(query) or "{}").get(run)
    return Timeline.model_validate(found) if found else None


def _part_of_record(name: str) -> ColumnElement[Any]:
    return func.json_extract(launches.c.record, f"$.{name}").label(name)


def rebuild_runs(connection: Connection, experiment: str) -> None:
    """Rewrites `runs` from each pair's first kept launch, or else the last that was given up."""
    place = launches.c.task, launches.c.rep, launches.c.arm
    query = select(*place, launches.c.outcome, _part_of_record("rows"))
    query = query.where(launches.c.experiment == experiment)
    # A run's position is in its page's address, so one that ends later must not come before it.
    query = query.order_by(
        func.json_extract(launches.c.record, "$.ended_at"), launches.c.started_at
    )
    standing: dict[tuple[Any, ...], Any] = {}
    for each in connection.execute(query.where(launches.c.outcome.in_(("kept", "given up")))):
        if each[:3] not in standing or standing[each[:3]].outcome != "kept":
            standing[each[:3]] = each
    rows = [row for each in standing.values() for row in json.loads(each.rows)]
    connection.execute(delete(runs).filter_by(experiment=experiment))
    new = [{"position": n, "task": r["task"], "record": record_of(r)} for n, r in enumerate(rows)]
    execute_many(connection, insert(runs).values(experiment=experiment), new)


def kept_cases(store: Store, experiment: str) -> list[Case]:
    query = select(launches.c.record).filter_by(experiment=experiment, outcome="kept")
    with store.transaction() as connection:
        records = connection.scalars(query.order_by(launches.c.started_at))
        return [Case.model_validate(case) for each in records for case in json.loads(each)["cases"]]
