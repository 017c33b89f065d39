"""A server's record of what is left to judge. From this alone it can enqueue everything again.

A batch has one `BatchQueue` for each environment, which is stored in the table `lanes`. Each repeat
of each case is a row of `work` until it has an outcome. A row that names an attempt is an
`Assignment`.
"""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from judgefarm.farm.protocol import BatchPart, QueuedCase
from judgefarm.judging.job import Job
from judgefarm.model.case import Case
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store import verdicts
from judgefarm.store.schema import cases, lanes, outcomes, work
from judgefarm.store.store import Store

_THAT_ROW = (
    (work.c.lane == bindparam("of_lane"))
    & (work.c.round == bindparam("of_round"))
    & (work.c.position == bindparam("of_position"))
)
_UPDATE_ROW = update(work).where(_THAT_ROW)
_DELETE_ROW = delete(work).where(_THAT_ROW)
_WITH_BATCH = select(work, lanes.c.batch).join(lanes)
_WITH_CASE = _WITH_BATCH.add_columns(cases.c.record).join(
    cases, (cases.c.batch == lanes.c.batch) & (cases.c.position == work.c.position)
)
_WAITING = _WITH_CASE.where(
    work.c.lane == bindparam("id"), lanes.c.batch == bindparam("of_batch"), work.c.attempt.is_(None)
).order_by(work.c.round, work.c.position)
_IS_DUPLICATE = (work.c.key == bindparam("of_key")) & work.c.reuses & work.c.attempt.is_(None)
_DUPLICATES = _WITH_BATCH.where(_IS_DUPLICATE)
_COUNT = (
    update(lanes)
    .where(lanes.c.id == bindparam("of_lane"))
    .values(
        passed=lanes.c.passed + bindparam("pass"),
        failed=lanes.c.failed + bindparam("fail"),
        errors=lanes.c.errors + bindparam("error"),
    )
)
_ADD_OUTCOME = insert(outcomes)


@dataclass(frozen=True)
class BatchQueue:
    id: int
    """The row's id, which may be used again once `gc` has removed the batch."""
    batch: str
    environment: Environment = field(compare=False)
    trace: bool = field(compare=False)


@dataclass(frozen=True)
class Assignment:
    attempt: str
    queue: BatchQueue
    round: int
    position: int
    key: str
    tries: int
    """The number of tries, including this one."""
    case: Case

    @property
    def job(self) -> Job:
        return Job.of(self.case, self.attempt, self.queue.environment, self.queue.trace)

    @property
    def row(self) -> dict[str, int]:
        return {"of_lane": self.queue.id, "of_round": self.round, "of_position": self.position}


class Ledger:
    """The work of a server's batches, in its store. Calls must not overlap."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def unfinished(self) -> tuple[list[BatchQueue], list[Assignment]]:
        with self._store.transaction() as connection:
            found = connection.execute(select(lanes).where(lanes.c.id.in_(select(work.c.lane))))
            by_id = {row.id: _queue(row) for row in found}
            leased = connection.execute(_WITH_CASE.where(work.c.attempt.is_not(None)))
            return list(by_id.values()), [_assignment(by_id[r.lane], r, r.attempt) for r in leased]

    def add(self, batch: str, part: BatchPart, keys: Sequence[str]) -> list[BatchQueue]:
        """Adds a part of a batch, unless it is known, and returns the queues that got work."""
        keyed = list(zip(part.entries, keys, strict=True))
        is_first = cases.c.position.in_([entry.position for entry in part.entries[:1]])
        known = select(cases.c.key).filter_by(batch=batch).where(is_first)
        cancelled = select(lanes.c.id).filter_by(batch=batch, cancelled=True)
        with self._store.transaction() as connection:
            verdicts.add_batch(connection, batch, part.command, part.environment)
            if connection.scalar(known) or connection.scalar(cancelled):
                return []
            verdicts.add_cases(connection, batch, ((e.position, key, e.case) for e, key in keyed))
            verdicts.add_bad_rows(connection, batch, part.bad_rows)
            distinct = [(entry, key) for entry, key in keyed if entry.handling != "duplicate"]
            busy = []
            for image in {entry.image for entry in part.entries}:
                new = [(entry, key) for entry, key in distinct if entry.image == image]
                queue = _extend(connection, batch, part, image, len(new) * part.repeat)
                if _fill(connection, queue, new, part.repeat):
                    busy.append(queue)
            return busy

    def assign(
        self, turns: deque[BatchQueue], limit: int, busy_keys: list[str]
    ) -> list[Assignment]:
        """Makes assignments from each queue in turn. An empty queue is removed from `turns`.

        A case that may reuse a verdict waits while its key is among those being judged.
        """
        assignments: list[Assignment] = []
        busy, skipped = set(busy_keys), 0
        with self._store.transaction() as connection:
            while len(assignments) < limit and skipped < len(turns):
                queue, row, is_empty = turns[0], None, True
                which = {"id": queue.id, "of_batch": queue.batch}
                with connection.execute(_WAITING, which) as rows:
                    for each in rows:
                        is_empty = False
                        if not (each.reuses and each.key in busy):
                            row = each
                            break
                if is_empty and not any(assignment.queue == queue for assignment in assignments):
                    turns.popleft()
                    continue
                turns.rotate(-1)
                skipped = 0 if row else skipped + 1
                if row:
                    assignments.append(new := _assignment(queue, row, uuid4().hex))
                    connection.execute(_UPDATE_ROW, new.row | {"attempt": new.attempt})
                    busy.add(new.key)
        return assignments

    def requeue(self, assignment: Assignment, verdict: Verdict | None) -> None:
        """Makes an assignment's case wait again. If there is a verdict, it has used up a try."""
        tries = assignment.tries if verdict else assignment.tries - 1
        with self._store.transaction() as connection:
            connection.execute(_UPDATE_ROW, {**assignment.row, "attempt": None, "tries": tries})
            if verdict:
                batch = assignment.queue.batch
                verdicts.add_attempts(connection, batch, [(assignment.position, verdict)])

    def complete(self, assignment: Assignment, verdict: Verdict) -> None:
        """Ends an assignment's case, and the waiting cases that can reuse its key's verdict."""
        queue, position, key = assignment.queue, assignment.position, assignment.key
        with self._store.transaction() as connection:
            verdicts.add_attempts(connection, queue.batch, [(position, verdict)])
            connection.execute(_DELETE_ROW, assignment.row)
            _end(connection, queue.id, queue.batch, [(position, verdict, assignment.tries)])
            duplicates = connection.execute(_DUPLICATES, {"of_key": key}).all()
            if duplicates and (stored := verdicts.standings(connection, [key])[key].reusable):
                connection.execute(delete(work).where(_IS_DUPLICATE), {"of_key": key})
                for row in duplicates:
                    _end(connection, row.lane, row.batch, [(row.position, stored, 0)])

    def cancel(self, batch: str) -> None:
        of_batch = select(lanes.c.id).filter_by(batch=batch)
        with self._store.transaction() as connection:
            if connection.execute(delete(work).where(work.c.lane.in_(of_batch))).rowcount:
                connection.execute(update(lanes).filter_by(batch=batch).values(cancelled=True))


def _extend(
    connection: Connection, batch: str, part: BatchPart, image: str | None, more: int
) -> BatchQueue:
    """Returns a batch's queue for an image, which it creates or extends by `more` rounds."""
    which = {"batch": batch, "environment": part.environment.in_image(image).model_dump_json()}
    grow = update(lanes).filter_by(**which).values(total=lanes.c.total + more)
    if not connection.execute(grow).rowcount:
        empty = insert(lanes).values(passed=0, failed=0, errors=0, cancelled=False)
        connection.execute(empty.values(**which, total=more, trace=part.trace))
    return _queue(connection.execute(select(lanes).filter_by(**which)).one())


def _fill(
    connection: Connection, queue: BatchQueue, keyed: Sequence[tuple[QueuedCase, str]], repeat: int
) -> bool:
    """Ends the cases that need no slot, adds the others to `work`, and returns whether any wait."""
    stored = verdicts.standings(connection, [key for e, key in keyed if e.handling == "reuse"])
    ended, waiting = [], []
    for entry, key in keyed:
        reuses = entry.handling == "reuse"
        for round in range(repeat):
            if reuses and (verdict := stored[key].reusable):
                ended.append((entry.position, verdict, 0))
            elif verdict := _verdict_without_slot(entry, queue.environment):
                ended.append((entry.position, verdict, 1))
            else:
                row = {"lane": queue.id, "round": round, "position": entry.position}
                waiting.append({**row, "key": key, "reuses": reuses, "tries": 0})
    if ended:
        verdicts.add_attempts(connection, queue.batch, [(at, v) for at, v, tries in ended if tries])
        _end(connection, queue.id, queue.batch, ended)
    verdicts.execute_many(connection, insert(work), waiting)
    return bool(waiting)


def _verdict_without_slot(entry: QueuedCase, environment: Environment) -> Verdict | None:
    if not (entry.problem or entry.case.broken or entry.case.candidate.refusal):
        return None
    job = Job.of(entry.case, uuid4().hex, environment, trace=False)
    return job.verdict_without_slot() or job.error("setup", entry.problem or "")


def _end(
    connection: Connection, queue: int, batch: str, ended: Sequence[tuple[int, Verdict, int]]
) -> None:
    """Records the outcomes of rounds, each given as its position, verdict and number of tries."""
    rows = [
        {"batch": batch, "position": position, "attempt": verdict.attempt, "tries": tries}
        for position, verdict, tries in ended
    ]
    connection.execute(_ADD_OUTCOME, rows)
    verdicts.end_cases(connection, batch, (verdict for _, verdict, _ in ended))
    counts = Counter[str](verdict.status for _, verdict, _ in ended)
    connection.execute(_COUNT, {"of_lane": queue, "pass": 0, "fail": 0, "error": 0, **counts})


def _queue(row: Row[*tuple[Any, ...]]) -> BatchQueue:
    environment = Environment.model_validate_json(row.environment)
    return BatchQueue(row.id, row.batch, environment, row.trace)


def _assignment(queue: BatchQueue, row: Row[*tuple[Any, ...]], attempt: str) -> Assignment:
    case = Case.model_validate_json(row.record)
    return Assignment(attempt, queue, row.round, row.position, row.key, row.tries + 1, case)
