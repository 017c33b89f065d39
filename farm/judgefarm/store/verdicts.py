"""Writes batches, cases and verdicts, and decides which verdict stands for a key.

The store and a server's ledger both run these statements within their own transactions.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, bindparam, func, or_, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.batch import BadRow, outcome_words
from judgefarm.model.case import Case
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store.schema import IS_RETRACTED, attempts, bad_rows, batches, cases

KEYS_PER_QUERY = 500
_IS_VALID = (attempts.c.status != "error") & ~IS_RETRACTED


def is_unstable(key: ColumnElement[str]) -> ColumnElement[bool]:
    """Returns an SQL condition that is true if the key's valid attempts disagree."""
    outcomes = func.count(func.coalesce(attempts.c.first_failed, "").distinct())
    counted = select(outcomes).where(attempts.c.key == key, _IS_VALID).correlate_except(attempts)
    return counted.scalar_subquery() > 1


_ADD_BATCH = insert(batches).on_conflict_do_nothing()
_ADD_CASE = insert(cases).on_conflict_do_nothing()
_ADD_ATTEMPT = insert(attempts).on_conflict_do_nothing(index_elements=["id"])
_FIRST_OF_EACH_OUTCOME = (
    select(func.min(attempts.c.number))
    .where(attempts.c.key.in_(bindparam("keys", expanding=True)), _IS_VALID)
    .group_by(attempts.c.key, attempts.c.status, attempts.c.first_failed)
)
_FIRST = attempts.alias()
_STANDINGS = (
    select(_FIRST.c.key, _FIRST.c.record, is_unstable(_FIRST.c.key))
    .where(_FIRST.c.number.in_(_FIRST_OF_EACH_OUTCOME))
    .order_by(_FIRST.c.number)
)
_ENDS_UNSTABLE = (bindparam("status") != "error") & is_unstable(bindparam("of_key"))
_END_CASE = (
    update(cases)
    .where(cases.c.key == bindparam("of_key"), cases.c.batch == bindparam("of_batch"))
    .where(or_(cases.c.outcome.is_(None), cases.c.outcome != "error"))
    .values(
        attempt=bindparam("of_attempt"),
        outcome=func.iif(_ENDS_UNSTABLE, "unstable", bindparam("status")),
        differs=(cases.c.foreseen != bindparam("result"))
        & (cases.c.foreseen != bindparam("status")),
    )
)


@dataclass(frozen=True)
class Standing:
    """The first verdict of each outcome for one key, without errors and retracted attempts."""

    first_of_each_outcome: tuple[Verdict, ...] = ()
    unstable: bool = False

    @property
    def verdict(self) -> Verdict | None:
        return self.first_of_each_outcome[0] if self.first_of_each_outcome else None

    @property
    def reusable(self) -> Verdict | None:
        return None if self.unstable else self.verdict


def now() -> str:
    return datetime.now(UTC).isoformat()


def execute_many(connection: Connection, statement: Executable, rows: list[dict[str, Any]]) -> None:
    # SQLAlchemy takes an empty list for one execution without parameters.
    if rows:
        connection.execute(statement, rows)


def add_batch(connection: Connection, batch: str, command: str, environment: Environment) -> None:
    row = {"id": batch, "command": command, "environment": environment.model_dump_json()}
    connection.execute(_ADD_BATCH, row | {"created_at": now()})


def add_cases(connection: Connection, batch: str, keyed: Iterable[tuple[int, str, Case]]) -> None:
    rows = [
        {
            "batch": batch,
            "position": position,
            "task": case.task,
            "key": key,
            "record": case.model_dump_json(),
            "candidate": case.candidate_id,
            "foreseen": _expected_outcome(case),
        }
        for position, key, case in keyed
    ]
    execute_many(connection, _ADD_CASE, rows)


def add_bad_rows(connection: Connection, batch: str, bad: Sequence[BadRow]) -> None:
    rows = [
        {"batch": batch, "position": position, "record": row.model_dump_json()}
        for position, row in enumerate(bad)
    ]
    execute_many(connection, insert(bad_rows).on_conflict_do_nothing(), rows)


def add_attempts(connection: Connection, batch: str, new: Iterable[tuple[int, Verdict]]) -> None:
    """Stores verdicts, given with their cases' positions. Adding one again changes nothing."""
    rows = [
        {
            "id": verdict.attempt,
            "batch": batch,
            "position": position,
            "key": verdict.key,
            "status": verdict.status,
            "first_failed": verdict.first_failed,
            "finished_at": now(),
            "record": verdict.model_dump_json(exclude={"cached", "unstable", "evidence"}),
        }
        for position, verdict in new
    ]
    execute_many(connection, _ADD_ATTEMPT, rows)


def end_cases(connection: Connection, batch: str, verdicts: Iterable[Verdict]) -> None:
    """Records how the cases with these keys ended. After an error, no repeat changes that."""
    rows = [
        {
            "of_batch": batch,
            "of_key": verdict.key,
            "of_attempt": verdict.attempt,
            "status": verdict.status,
            "result": outcome_words(verdict.status, verdict.first_failed),
        }
        for verdict in verdicts
    ]
    execute_many(connection, _END_CASE, rows)


def standings(connection: Connection, keys: Collection[str]) -> dict[str, Standing]:
    """Returns what stands for each key: its first verdict that is no error and not retracted."""
    found = dict.fromkeys(keys, Standing())
    listed = list(found)
    for start in range(0, len(listed), KEYS_PER_QUERY):
        chunk = listed[start : start + KEYS_PER_QUERY]
        for key, record, unstable in connection.execute(_STANDINGS, {"keys": chunk}):
            first_of_each_outcome = (
                *found[key].first_of_each_outcome,
                Verdict.model_validate_json(record),
            )
            found[key] = Standing(first_of_each_outcome, unstable)
    return found


def _expected_outcome(case: Case) -> str | None:
    if case.before:
        return outcome_words(case.before.status, case.before.first_failed)
    return outcome_words(case.expected.status, case.expected.at) if case.expected else None
