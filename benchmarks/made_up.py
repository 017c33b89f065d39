"""Puts verdicts into a store without judging anything."""

from collections.abc import Sequence
from uuid import uuid4

from judgefarm.judging.job import Job, failed, passed
from judgefarm.model.case import Case
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store import verdicts as statements
from judgefarm.store.store import Store

NOWHERE = Environment(
    browser="none", node="none", playwright="none", system="none", architecture="none", mode="warm"
)


def made_up(case: Case, fails_at: str | None) -> Verdict:
    names = [*case.checkpoints, *case.regression_checks]
    results = [passed(name) for name in names[: names.index(fails_at) if fails_at else None]]
    results += [failed(fails_at, "one thing", "another")] if fails_at else []
    return Job.of(case, uuid4().hex, NOWHERE, trace=False).conclude(results)


def add(store: Store, command: str, batches: Sequence[Sequence[tuple[Case, Verdict]]]) -> str:
    """Stores some batches, and returns the last one's id."""
    with store.transaction() as connection:
        for judged in batches:
            statements.add_batch(connection, id := uuid4().hex, command, NOWHERE)
            statements.add_cases(connection, id, ((n, v.key, c) for n, (c, v) in enumerate(judged)))
            statements.add_attempts(connection, id, enumerate(verdict for _, verdict in judged))
            statements.end_cases(connection, id, (verdict for _, verdict in judged))
    return id
