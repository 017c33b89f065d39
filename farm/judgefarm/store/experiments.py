"""Experiments and their runs. A run is kept as the whole row that it was read from or made as."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Select, func, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.batch import StoredBatch
from judgefarm.model.errors import InputError
from judgefarm.model.record import digest_of
from judgefarm.model.run import Experiment, Run
from judgefarm.model.run_record import RunRecord
from judgefarm.store.devbrowse import RunRow, from_row, to_row
from judgefarm.store.made_runs import Judging, judgings_of, with_verdicts
from judgefarm.store.schema import cases, experiments, runs
from judgefarm.store.store import Store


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
    )
    id, created_at = experiment.id, experiment.created_at.isoformat()
    row = {"id": id, "created_at": created_at, "record": experiment.model_dump_json()}
    with store.transaction() as connection:
        if connection.execute(insert(experiments).on_conflict_do_nothing(), row).rowcount:
            connection.execute(
                insert(runs),
                [
                    {"experiment": id, "position": position, "task": run.task, "record": record}
                    for position, (run, record) in enumerate(zip(read, records, strict=True))
                ],
            )
            return experiment, True
    return list_experiments(store, id=id)[0], False


def set_source(store: Store, experiment: Experiment, source: str) -> None:
    record = experiment.model_copy(update={"source": source}).model_dump_json()
    with store.transaction() as connection:
        connection.execute(update(experiments).filter_by(id=experiment.id).values(record=record))


def list_experiments(store: Store, **equal: str) -> list[Experiment]:
    """Oldest first. `equal` may name an `id`."""
    query = select(experiments.c.record).filter_by(**equal).order_by(experiments.c.created_at)
    counted = select(func.count()).select_from(runs)
    with store.transaction() as connection:
        return [
            each.model_copy(
                update={"runs": connection.scalar(counted.filter_by(experiment=each.id))}
            )
            if each.design
            else each
            for each in map(Experiment.model_validate_json, connection.scalars(query).all())
        ]


def experiment_of(store: Store, batch: StoredBatch) -> Experiment | None:
    """If the batch judged only its runs. A farm's store has the batch alone."""
    label = func.json_extract(cases.c.record, "$.labels.experiment")
    labels = select(label).where(cases.c.batch == batch.batch)
    with store.transaction() as connection:
        id = connection.scalar(labels.limit(1))
        if not id or connection.execute(labels.where(label.is_distinct_from(id)).limit(1)).first():
            return None
    return next(iter(list_experiments(store, id=id)), None)


def batches_of(store: Store, id: str) -> list[str]:
    """Those in which an experiment's runs were judged. Any other id stands for itself."""
    if not (found := list_experiments(store, id=id)):
        return [id]
    if not found[0].design:
        raise InputError(
            f"The runs of {id} were imported, and the store has none of their changes."
        )
    judged = judgings(store, found[0], list(rows_of(store, found[0])))
    if not (batches := [own[0].batch for own in judged.values() if own]):
        raise InputError(f"No run of {id} has been judged yet.")
    return batches


def rows_of(store: Store, experiment: Experiment) -> Iterator[RunRow]:
    return (row for _, row in _rows(store, experiment, _listed(experiment)))


def made_runs(store: Store, experiment: Experiment) -> list[RunRecord]:
    """Returns the runs of an experiment that `pair` made, with the verdicts that stand today."""
    with store.transaction() as connection:
        rows = (json.loads(record) for _, record in connection.execute(_listed(experiment)))
        return with_verdicts(connection, list(map(from_row, rows)))


def runs_of(store: Store, experiment: Experiment) -> list[Run]:
    return [_run_of(row) for row in rows_of(store, experiment)]


def some_runs(
    store: Store, experiment: Experiment, task: str | None, start: int, most: int
) -> list[tuple[int, Run]]:
    """With their positions."""
    query = _listed(experiment).filter_by(**{"task": task} if task else {})
    return [
        (at, _run_of(row)) for at, row in _rows(store, experiment, query.offset(start).limit(most))
    ]


def pair_at(store: Store, experiment: Experiment, position: int) -> dict[int, RunRow]:
    """By position, the whole rows of that run and of its partners."""
    with store.transaction() as connection:
        task = connection.scalar(
            select(runs.c.task).filter_by(experiment=experiment.id, position=position)
        )
    rows = dict(_rows(store, experiment, _listed(experiment).filter_by(task=task)))
    return {
        at: row for at, row in rows.items() if float(row["rep"]) == float(rows[position]["rep"])
    }


def judgings(
    store: Store, experiment: Experiment, rows: Sequence[RunRow]
) -> dict[str, list[Judging]]:
    """By run, the cases in which its change was judged. An imported run has none."""
    with store.transaction() as connection:
        return judgings_of(connection, list(map(from_row, rows))) if experiment.design else {}


def _listed(experiment: Experiment) -> Select[Any, Any]:
    query = select(runs.c.position, runs.c.record).filter_by(experiment=experiment.id)
    return query.order_by(runs.c.position)


def _rows(
    store: Store, experiment: Experiment, query: Select[Any, Any]
) -> Iterator[tuple[int, RunRow]]:
    with store.transaction() as connection:
        # Pydantic's own parser refuses half of a surrogate pair, as a log that was cut may hold.
        found = ((at, json.loads(record)) for at, record in connection.execute(query))
        if experiment.design:
            rows = dict(found)
            made = with_verdicts(connection, list(map(from_row, rows.values())))
            yield from zip(rows, map(to_row, made), strict=True)
        else:
            yield from found


def _run_of(row: RunRow) -> Run:
    return Run.model_validate(row, extra="ignore")
