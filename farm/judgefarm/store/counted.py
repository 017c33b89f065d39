"""Finds the verdict that reports count for a case's candidate, after any rejudges."""

from typing import NamedTuple

from sqlalchemy import select

from judgefarm.model.batch import REJUDGE
from judgefarm.model.case import Case
from judgefarm.model.verdict import Verdict
from judgefarm.store.case_filters import field
from judgefarm.store.samples import Sample
from judgefarm.store.schema import attempts, batches, cases
from judgefarm.store.store import Store
from judgefarm.store.verdicts import standings

# Any number of samples may share a candidate, such as the empty patch.
MOST_READ = 500


class CountedVerdict(NamedTuple):
    verdict: Verdict
    batch: str
    position: int
    """With `batch`, the case whose page shows the verdict."""


def counted_verdict(store: Store, batch: str, position: int, case: Case) -> CountedVerdict | None:
    """Returns the latest pass or fail that stands, of the first submission and its rejudges."""
    first = case.before.batch if case.before else batch
    began = select(batches.c.created_at).filter_by(id=first).scalar_subquery()
    is_later = (batches.c.command == REJUDGE) & (batches.c.created_at > began)
    query = (
        select(cases.c.batch, cases.c.position, cases.c.key, cases.c.attempt, cases.c.record)
        .join(batches)
        .where(cases.c.candidate == case.candidate_id, cases.c.task == case.task)
        .where(field("labels.model").is_not_distinct_from(case.labels.get("model")))
        .where(is_later | cases.c.batch.in_((first, batch)))
        .order_by(batches.c.created_at.desc(), cases.c.position != position)
        .limit(MOST_READ)
    )
    identity = Sample.of_case(case).identity
    with store.transaction() as connection:
        for row in connection.execute(query).all():
            if Sample.of_case(Case.model_validate_json(row.record)).identity != identity:
                continue
            if not (verdict := standings(connection, [row.key])[row.key].reusable):
                continue
            ended = select(attempts.c.status).filter_by(id=row.attempt)
            if connection.scalar(ended) == verdict.status:
                return CountedVerdict(verdict, row.batch, row.position)
            made_in = select(attempts.c.batch, attempts.c.position).filter_by(id=verdict.attempt)
            return CountedVerdict(verdict, *connection.execute(made_in).one())
    return None
