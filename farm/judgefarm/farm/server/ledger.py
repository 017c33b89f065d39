"""A server's record of what is left to judge. From this alone it can enqueue everything again.

A *lane* is the part of a batch that runs in one environment. Each round of each case is a row of
`work` until it has an outcome; while the row names an attempt, it is an *assignment*.
"""

from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from judgefarm.farm.protocol import BatchPart, QueuedCase
from judgefarm.judging.job import Job
from judgefarm.model.case import Case
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store import verdicts as statements
from judgefarm.store.schema import cases, lanes, outcomes, work
from judgefarm.store.store import Store

_THAT_ROW = (
    (work.c.lane == bindparam("of_lane"))
    & (work.c.round == bindparam("of_round"))
    & (work.c.position == bindparam("of_position"))
)
_SET = update(work).where(_THAT_ROW)
_REMOVE = delete(work).where(_THAT_ROW)
_WITH_LANE = select(work, lanes.c.batch).join(lanes)
_WITH_CASE = _WITH_LANE.add_columns(cases.c.record).join(
    cases, (cases.c.batch == lanes.c.batch) & (cases.c.position == work.c.position)
)
_WAITING = _WITH_CASE.where(
    work.c.lane == bindparam("id"), lanes.c.batch == bindparam("of_batch"), work.c.attempt.is_(None)
).order_by(work.c.round, work.c.position)
_REUSERS = _WITH_LANE.where(work.c.key == bindparam("key"), work.c.reuses, work.c.attempt.is_(None))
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
class Lane:
    id: int
    """It may be given out again, once `gc` has removed the batch."""
    batch: str
    environment: Environment = field(compare=False)
    trace: bool = field(compare=False)


@dataclass(frozen=True)
class Assignment:
    attempt: str
    lane: Lane
    round: int
    position: int
    key: str
    tries: int
    """Counting this one."""
    case: Case

    @property
    def job(self) -> Job:
        return Job.of(self.case, self.attempt, self.lane.environment, self.lane.trace)

    @property
    def row(self) -> dict[str, int]:
        return {"of_lane": self.lane.id, "of_round": self.round, "of_position": self.position}


class Ledger:
    """Calls must not overlap."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def unfinished(self) -> tuple[list[Lane], list[Assignment]]:
        with self._store.transaction() as connection:
            found = connection.execute(select(lanes).where(lanes.c.id.in_(select(work.c.lane))))
            by_id = {row.id: _lane(row) for row in found}
            out = connection.execute(_WITH_CASE.where(work.c.attempt.is_not(None)))
            return list(by_id.values()), [_assignment(by_id[r.lane], r, r.attempt) for r in out]

    def add(
        self,
        batch: str,
        part: BatchPart,
        keys: Sequence[str],
        verdict_without_slot: Callable[[QueuedCase], Verdict | None],
    ) -> list[Lane]:
        """Returns the lanes that got work. Adding a part for a second time changes nothing."""
        keyed = list(zip(part.entries, keys, strict=True))
        with self._store.transaction() as connection:
            statements.add_batch(connection, batch, part.command, part.environment)
            positions = [entry.position for entry in part.entries[:1]]
            known = (
                select(cases.c.key).filter_by(batch=batch).where(cases.c.position.in_(positions))
            )
            cancelled = select(lanes.c.id).filter_by(batch=batch, cancelled=True)
            if connection.scalar(known) or connection.scalar(cancelled):
                return []
            statements.add_cases(connection, batch, ((e.position, key, e.case) for e, key in keyed))
            statements.add_bad_rows(connection, batch, part.bad_rows)
            busy = []
            for image in {entry.image for entry in part.entries}:
                leads = [(e, key) for e, key in keyed if e.image == image and e.treatment != "twin"]
                lane = _extend(connection, batch, part, image, len(leads) * part.repeat)
                if _fill(connection, lane, leads, part.repeat, verdict_without_slot):
                    busy.append(lane)
            return busy

    def take(self, turns: deque[Lane], most: int, judging: Collection[str]) -> list[Assignment]:
        """Make assignments, from each lane in turn. A lane with nothing waiting leaves `turns`.

        A case that may reuse a verdict waits while its key is among those being judged.
        """
        assignments: list[Assignment] = []
        busy, passed_over = set(judging), 0
        with self._store.transaction() as connection:
            while len(assignments) < most and passed_over < len(turns):
                lane, row, is_empty = turns[0], None, True
                with connection.execute(
                    _WAITING, {"id": lane.id, "of_batch": lane.batch}
                ) as waiting:
                    for each in waiting:
                        is_empty = False
                        if not (each.reuses and each.key in busy):
                            row = each
                            break
                if is_empty and not any(assignment.lane == lane for assignment in assignments):
                    turns.popleft()
                    continue
                turns.rotate(-1)
                passed_over = 0 if row else passed_over + 1
                if row:
                    assignments.append(assignment := _assignment(lane, row, uuid4().hex))
                    connection.execute(_SET, assignment.row | {"attempt": assignment.attempt})
                    busy.add(assignment.key)
        return assignments

    def give_back(self, assignment: Assignment, verdict: Verdict | None) -> None:
        """The case waits again. With a verdict, that has cost it a try."""
        with self._store.transaction() as connection:
            tries = assignment.tries if verdict else assignment.tries - 1
            connection.execute(_SET, {**assignment.row, "attempt": None, "tries": tries})
            if verdict:
                statements.add_attempts(
                    connection, assignment.lane.batch, [(assignment.position, verdict)]
                )

    def conclude(self, assignment: Assignment, verdict: Verdict) -> None:
        """End its case, and those that wait for the same key."""
        lane = assignment.lane
        with self._store.transaction() as connection:
            statements.add_attempts(connection, lane.batch, [(assignment.position, verdict)])
            connection.execute(_REMOVE, assignment.row)
            _end(
                connection, lane.id, lane.batch, [(assignment.position, verdict, assignment.tries)]
            )
            reusers = connection.execute(_REUSERS, {"key": assignment.key}).all()
            if reusers and (
                stored := statements.standings(connection, [assignment.key])[
                    assignment.key
                ].reusable
            ):
                for row in reusers:
                    place = {
                        "of_lane": row.lane,
                        "of_round": row.round,
                        "of_position": row.position,
                    }
                    connection.execute(_REMOVE, place)
                    _end(connection, row.lane, row.batch, [(row.position, stored, 0)])

    def cancel(self, batch: str) -> None:
        of_batch = select(lanes.c.id).filter_by(batch=batch)
        with self._store.transaction() as connection:
            if connection.execute(delete(work).where(work.c.lane.in_(of_batch))).rowcount:
                connection.execute(update(lanes).filter_by(batch=batch).values(cancelled=True))


def _extend(
    connection: Connection, batch: str, part: BatchPart, image: str | None, more: int
) -> Lane:
    which = {"batch": batch, "environment": part.environment.in_image(image).model_dump_json()}
    grow = update(lanes).filter_by(**which).values(total=lanes.c.total + more)
    if not connection.execute(grow).rowcount:
        counts = {"total": more, "passed": 0, "failed": 0, "errors": 0}
        connection.execute(
            insert(lanes), {**which, **counts, "trace": part.trace, "cancelled": False}
        )
    return _lane(connection.execute(select(lanes).filter_by(**which)).one())


def _fill(
    connection: Connection,
    lane: Lane,
    leads: Sequence[tuple[QueuedCase, str]],
    repeat: int,
    verdict_without_slot: Callable[[QueuedCase], Verdict | None],
) -> bool:
    """End the cases that need no slot, and let the others wait. Tells whether any do."""
    stored = statements.standings(connection, [key for e, key in leads if e.treatment == "reuse"])
    ended, waiting = [], []
    for entry, key in leads:
        reuses = entry.treatment == "reuse"
        for round in range(repeat):
            if reuses and (verdict := stored[key].reusable):
                ended.append((entry.position, verdict, 0))
            elif verdict := verdict_without_slot(entry):
                ended.append((entry.position, verdict, 1))
            else:
                place = {"lane": lane.id, "round": round, "position": entry.position}
                waiting.append({**place, "key": key, "reuses": reuses, "tries": 0})
    if ended:
        statements.add_attempts(
            connection, lane.batch, [(at, v) for at, v, tries in ended if tries]
        )
        _end(connection, lane.id, lane.batch, ended)
    if waiting:
        connection.execute(insert(work), waiting)
    return bool(waiting)


def _end(
    connection: Connection, lane: int, batch: str, ended: Sequence[tuple[int, Verdict, int]]
) -> None:
    connection.execute(
        _ADD_OUTCOME,
        [
            {"batch": batch, "position": position, "attempt": verdict.attempt, "tries": tries}
            for position, verdict, tries in ended
        ],
    )
    statements.end_cases(connection, batch, (verdict for _, verdict, _ in ended))
    counts = Counter[str](verdict.status for _, verdict, _ in ended)
    connection.execute(
        _COUNT, {"of_lane": lane, **{s: counts[s] for s in ("pass", "fail", "error")}}
    )


def _lane(row: Row[*tuple[Any, ...]]) -> Lane:
    return Lane(row.id, row.batch, Environment.model_validate_json(row.environment), row.trace)


def _assignment(lane: Lane, row: Row[*tuple[Any, ...]], attempt: str) -> Assignment:
    case = Case.model_validate_json(row.record)
    return Assignment(attempt, lane, row.round, row.position, row.key, row.tries + 1, case)
