"""Stores and reads experiments and their runs. Each run is kept as a whole DevBrowse row."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select
from sqlalchemy.dialects.sqlite import Insert, insert

from judgefarm.model.batch import StoredBatch
from judgefarm.model.errors import InputError
from judgefarm.model.record import digest_of
from judgefarm.model.run import Experiment, Run
from judgefarm.model.run_record import RunRecord
from judgefarm.store.devbrowse import RunRow, from_row, to_row
from judgefarm.store.run_verdicts import RunCase, cases_of_runs, with_verdicts
from judgefarm.store.schema import cases, experiments, runs
from judgefarm.store.store import Store


class RunLocation(NamedTuple):
    experiment: str
    position: int


def record_of(row: Mapping[str, Any]) -> str:
    return json.dumps(row, separators=(",", ":"))


def add_experiment(
    store: Store, source: str, read: Sequence[Run], records: Sequence[str]
) -> tuple[Experiment, bool]:
    """Returns the experiment, and whether this call created it. Its id is a hash of the rows."""
    experiment = Experiment(
        id=f"runs-{digest_of(''.join(sorted(records)).encode())[:12]}",
        source=source,
        arms=tuple(sorted({run.arm for run in read})),
        synthetic=any(run.synthetic for run in read),
        created_at=datetime.now(UTC),
        runs=len(read),
        is_paired=not any(run.unpaired for run in read),
    )
    rows = [
        {"position": position, "task": run.task, "record": record}
        for position, (run, record) in enumerate(zip(read, records, strict=True))
    ]
    with store.transaction() as connection:
        if connection.execute(_insert(experiment).on_conflict_do_nothing()).rowcount:
            connection.execute(insert(runs).values(experiment=experiment.id), rows)
            return experiment, True
    return list_experiments(store, id=experiment.id)[0], False


def upsert_experiment(store: Store, experiment: Experiment) -> None:
    record = {"record": experiment.model_dump_json()}
    with store.transaction() as connection:
        connection.execute(_insert(experiment).on_conflict_do_update(["id"], set_=record))


def set_source(store: Store, experiment: Experiment, source: str) -> None:
    upsert_experiment(store, experiment.model_copy(update={"source": source}))


def list_experiments(store: Store, **filters: str) -> list[Experiment]:
    """Returns the experiments, oldest first, or only the one with a given `id`."""
    query = select(experiments.c.record).filter_by(**filters).order_by(experiments.c.created_at)
    found = []
    with store.transaction() as connection:
        for each in map(Experiment.model_validate_json, connection.scalars(query).all()):
            if each.design:
                number = connection.scalar(select(func.count()).where(runs.c.experiment == each.id))
                each = each.model_copy(update={"runs": number})
            found.append(each)
    return found


def experiment_of(store: Store, batch: StoredBatch) -> Experiment | None:
    """Returns the experiment whose runs alone a batch judged. A farm's store does not have it."""
    label = func.json_extract(cases.c.record, "$.labels.experiment")
    labels = select(label).where(cases.c.batch == batch.batch)
    with store.transaction() as connection:
        id = connection.scalar(labels.limit(1))
        if not id or connection.execute(labels.where(label.is_distinct_from(id)).limit(1)).first():
            return None
    return next(iter(list_experiments(store, id=id)), None)


def batches_of(store: Store, id: str) -> list[str]:
    """Returns the batches that judged an experiment's runs. Any other id is returned as it is."""
    if not (found := list_experiments(store, id=id)):
        return [id]
    if not found[0].design:
        raise InputError(
            f"The runs of {id} were imported, and the store has none of their changes."
        )
    by_run = run_cases(store, list(rows_of(store, found[0])))
    if not (batches := [locations[0].batch for locations in by_run.values() if locations]):
        raise InputError(f"No run of {id} has been judged yet.")
    return batches


def rows_of(store: Store, experiment: Experiment) -> Iterator[RunRow]:
    return (row for _, row in _rows(store, experiment, _select_runs(experiment)))


def run_records(store: Store, experiment: Experiment) -> list[RunRecord]:
    """Returns the runs of an experiment that `pair` made, with the verdicts that stand today."""
    return list(_records(store, _select_runs(experiment)).values())


def run_of_case(store: Store, batch: str, position: int) -> RunLocation | None:
    """Returns the run whose change a case judged. A farm's store has the case, but not the run."""
    experiment = func.json_extract(cases.c.record, "$.labels.experiment")
    run = func.json_extract(cases.c.record, "$.labels.run")
    of_task = (runs.c.experiment == experiment) & (runs.c.task == cases.c.task)
    query = select(runs.c.experiment, runs.c.position).join_from(cases, runs, of_task)
    query = query.where(cases.c.batch == batch, cases.c.position == position)
    with store.transaction() as connection:
        is_its_run = func.json_extract(runs.c.record, "$.run") == run
        found = connection.execute(query.where(is_its_run)).first()
    return RunLocation(*found) if found else None


def runs_of(store: Store, experiment: Experiment) -> list[Run]:
    return [run_of(row) for row in rows_of(store, experiment)]


def list_runs(
    store: Store, experiment: Experiment, task: str | None, start: int = 0, most: int | None = None
) -> list[tuple[int, Run]]:
    """Returns an experiment's runs, or one page of them, with their positions."""
    query = _select_runs(experiment).filter_by(**{"task": task} if task else {})
    rows = _rows(store, experiment, query.offset(start).limit(most))
    return [(position, run_of(row)) for position, row in rows]


def pair_at(store: Store, experiment: Experiment, position: int) -> dict[int, RunRow]:
    """Returns, by position, the rows of the run at `position` and of the others in its pair."""
    query = select(runs.c.task).filter_by(experiment=experiment.id, position=position)
    with store.transaction() as connection:
        task = connection.scalar(query)
    every = _select_runs(experiment)
    reps = {at: float(row["rep"]) for at, row in _stored_rows(store, every.filter_by(task=task))}
    of_pair = [at for at, rep in reps.items() if rep == reps[position]]
    of_pair = of_pair if experiment.is_paired else [at for at in of_pair if at == position]
    return dict(_rows(store, experiment, every.where(runs.c.position.in_(of_pair))))


def run_cases(store: Store, rows: Sequence[RunRow]) -> dict[str, list[RunCase]]:
    """Returns, by run, the cases that judged its change. The runs must not be imported ones."""
    with store.transaction() as connection:
        return cases_of_runs(connection, {row["run"]: row["candidate"] for row in rows})


def run_of(row: RunRow) -> Run:
    return Run.model_validate(row, extra="ignore")


def _insert(experiment: Experiment) -> Insert:
    created_at, record = experiment.created_at.isoformat(), experiment.model_dump_json()
    return insert(experiments).values(id=experiment.id, created_at=created_at, record=record)


def _select_runs(experiment: Experiment) -> Select[Any, Any]:
    query = select(runs.c.position, runs.c.record).filter_by(experiment=experiment.id)
    return query.order_by(runs.c.position)


def _rows(
    store: Store, experiment: Experiment, query: Select[Any, Any]
) -> Iterator[tuple[int, RunRow]]:
    if experiment.design:
        return ((at, to_row(record)) for at, record in _records(store, query).items())
    return _stored_rows(store, query)


def _records(store: Store, query: Select[Any, Any]) -> dict[int, RunRecord]:
    stored = {at: from_row(row) for at, row in _stored_rows(store, query)}
    with store.transaction() as connection:
        return dict(zip(stored, with_verdicts(connection, list(stored.values())), strict=True))


def _stored_rows(store: Store, query: Select[Any, Any]) -> Iterator[tuple[int, RunRow]]:
    with store.transaction() as connection:
        # Pydantic's own parser refuses half of a surrogate pair, as a log that was cut may hold.
        yield from ((at, json.loads(record)) for at, record in connection.execute(query))
