"""Reads from a server's ledger how far its batches have come."""

from collections.abc import Callable, Sequence
from itertools import groupby

from sqlalchemy import Connection, select

from judgefarm.farm.protocol import OUTCOMES_PER_LINE, BatchStatus, Progress
from judgefarm.model.batch import RoundResult
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store.schema import attempts, batches, lanes, outcomes
from judgefarm.store.store import Store
from judgefarm.store.verdicts import standings

IsServed = Callable[[Environment], bool]

LATEST = 5

_IS_OPEN = ~lanes.c.cancelled & (lanes.c.passed + lanes.c.failed + lanes.c.errors < lanes.c.total)


def current_batches(store: Store, is_served: IsServed) -> list[BatchStatus]:
    """Returns the running and the latest batches, oldest first."""
    latest = select(lanes.c.batch).order_by(lanes.c.id.desc()).limit(LATEST)
    with store.transaction() as connection:
        running = connection.scalars(select(lanes.c.batch).where(_IS_OPEN)).all()
        return _statuses(connection, [*running, *connection.scalars(latest)], is_served)


def batch_status(store: Store, batch: str, is_served: IsServed) -> BatchStatus | None:
    with store.transaction() as connection:
        return next(iter(_statuses(connection, [batch], is_served)), None)


def progress_after(
    store: Store, batch: str, after: int, is_served: IsServed, problem: str | None
) -> Progress:
    query = (
        select(outcomes, attempts.c.record)
        .join(attempts)
        .where(outcomes.c.batch == batch, outcomes.c.number > after)
        .order_by(outcomes.c.number)
        .limit(OUTCOMES_PER_LINE)
    )
    # One transaction, so that a status of "finished" means that every outcome can be read.
    with store.transaction() as connection:
        (status,) = _statuses(connection, [batch], is_served)
        page = connection.execute(query).all()
        verdicts = (Verdict.model_validate_json(row.record) for row in page)
        ended = [
            RoundResult(position=row.position, verdict=verdict, attempts=row.tries)
            for row, verdict in zip(page, verdicts, strict=True)
        ]
        related = _related(connection, batch, ended)
    sent = {each.verdict.attempt for each in ended} | {each.attempt for _, each in related}
    return Progress(
        batch=status,
        problem=problem,
        outcomes=tuple(ended),
        related=tuple(related),
        evidence=tuple(filter(store.evidence.paths, sent)),
        after=page[-1].number if page else after,
        last=status.state != "running" and len(page) < OUTCOMES_PER_LINE,
    )


def _related(
    connection: Connection, batch: str, ended: Sequence[RoundResult]
) -> list[tuple[int, Verdict]]:
    """Returns the further verdicts that a client's store needs to agree with this one on a key."""
    by_key = standings(connection, [each.verdict.key for each in ended])
    related = []
    for each in ended:
        key = each.verdict.key
        verdicts = list(by_key[key].first_of_each_outcome)
        if each.attempts > 1:
            lost = select(attempts.c.record).filter_by(key=key, batch=batch, status="error")
            verdicts[:0] = map(Verdict.model_validate_json, connection.scalars(lost))
        if verdicts != [each.verdict]:
            related += [(each.position, verdict) for verdict in verdicts]
    return related


def _statuses(connection: Connection, ids: Sequence[str], is_served: IsServed) -> list[BatchStatus]:
    query = (
        select(lanes, _IS_OPEN.label("is_open"), batches.c.command, batches.c.created_at)
        .join(batches)
        .where(lanes.c.batch.in_(set(ids)))
        .order_by(batches.c.created_at, batches.c.id)
    )
    statuses = []
    for batch, group in groupby(connection.execute(query), key=lambda row: row.batch):
        found = list(group)
        waiting = [Environment.model_validate_json(row.environment) for row in found if row.is_open]
        statuses.append(
            BatchStatus(
                batch=batch,
                command=found[0].command,
                created_at=found[0].created_at,
                state="cancelled" if found[0].cancelled else "running" if waiting else "finished",
                total=sum(row.total for row in found),
                passed=sum(row.passed for row in found),
                failed=sum(row.failed for row in found),
                errors=sum(row.errors for row in found),
                unserved=tuple(each for each in waiting if not is_served(each)),
            )
        )
    return statuses
