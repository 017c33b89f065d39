"""Writes batches, cases and verdicts, and decides which verdict stands for a key.

The store and a server's ledger both run these statements within their own transactions.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, func, or_, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.batch import BadRow, outcome_words
from judgefarm.model.case import Case
from judgefarm.model.record import digest_of_record
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store.schema import IS_RETRACTED, attempts, bad_rows, batches, cases


def is_unstable(key: ColumnElement[str]) -> ColumnElement[bool]:
    """A key is unstable if its attempts that count differ in the checkpoint at which they fail."""
    outcomes = func.count(func.coalesce(attempts.c.first_failed, "").distinct())
    counted = select(outcomes).where(attempts.c.key == key, COUNTS).correlate_except(attempts)
    return counted.scalar_subquery() > 1


COUNTS = (attempts.c.status != "error") & ~IS_RETRACTED
_ADD_BATCH = insert(batches).on_conflict_do_nothing()
_ADD_CASE = insert(cases).on_conflict_do_nothing()
_ADD_ATTEMPT = insert(attempts).on_conflict_do_nothing(index_elements=["id"])
_FIRST_OF_EACH_OUTCOME = (
    select(func.min(attempts.c.number))
    .where(attempts.c.key.in_(bindparam("keys", expanding=True)), COUNTS)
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
        attempt=bindparam("shown"),
        outcome=func.iif(_ENDS_UNSTABLE, "unstable", bindparam("status")),
        differs=(cases.c.foreseen != bindparam("words"))
        & (cases.c.foreseen != bindparam("status")),
    )
)
KEYS_PER_QUERY = 500


@dataclass(frozen=True)
class Standing:
    """For one key, the first verdict with each outcome, without errors and retracted ones."""

    firsts: tuple[Verdict, ...] = ()
    unstable: bool = False

    @property
    def verdict(self) -> Verdict | None:
        return self.firsts[0] if self.firsts else None

    @property
    def reusable(self) -> Verdict | None:
        return None if self.unstable else self.verdict


def now() -> str:
    return datetime.now(UTC).isoformat()


def add_batch(connection: Connection, batch: str, command: str, environment: Environment) -> None:
    described = environment.model_dump_json()
    connection.execute(
        _ADD_BATCH, {"id": batch, "command": command, "created_at": now(), "environment": described}
    )


def add_cases(connection: Connection, batch: str, keyed: Iterable[tuple[int, str, Case]]) -> None:
    rows = [
        {
            "batch": batch,
            "position": position,
            "task": case.task,
            "key": key,
            "record": case.model_dump_json(),
            "candidate": digest_of_record(case.candidate),
            "foreseen": _foreseen(case),
        }
        for position, key, case in keyed
    ]
    if rows:
        connection.execute(_ADD_CASE, rows)


def add_bad_rows(connection: Connection, batch: str, bad: Sequence[BadRow]) -> None:
    rows = [
        {"batch": batch, "position": position, "record": row.model_dump_json()}
        for position, row in enumerate(bad)
    ]
    if rows:
        connection.execute(insert(bad_rows).on_conflict_do_nothing(), rows)


def add_attempts(connection: Connection, batch: str, made: Iterable[tuple[int, Verdict]]) -> None:
    """Adding an attempt for a second time changes nothing."""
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
        for position, verdict in made
    ]
    if rows:
        connection.execute(_ADD_ATTEMPT, rows)


def end_cases(connection: Connection, batch: str, verdicts: Iterable[Verdict]) -> None:
    """Note how a round of the cases with these keys ended. No later round hides an error."""
    rows = [
        {
            "of_batch": batch,
            "of_key": verdict.key,
            "shown": verdict.attempt,
            "status": verdict.status,
            "words": outcome_words(verdict.status, verdict.first_failed),
        }
        for verdict in verdicts
    ]
    if rows:
        connection.execute(_END_CASE, rows)


def standings(connection: Connection, keys: Collection[str]) -> dict[str, Standing]:
    found = dict.fromkeys(keys, Standing())
    listed = list(found)
    for start in range(0, len(listed), KEYS_PER_QUERY):
        chunk = listed[start : start + KEYS_PER_QUERY]
        for key, record, unstable in connection.execute(_STANDINGS, {"keys": chunk}):
            firsts = (*found[key].firsts, Verdict.model_validate_json(record))
            found[key] = Standing(firsts, unstable)
    return found


def _foreseen(case: Case) -> str | None:
    if case.expected:
        return outcome_words(case.expected.status, case.expected.at)
    return outcome_words(case.before.status, case.before.first_failed) if case.before else None
