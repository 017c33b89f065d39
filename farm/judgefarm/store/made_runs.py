"""Gives the runs that `pair` made the verdicts that stand for their changes today."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from judgefarm.model.run_record import RejudgeOutcome, RunRecord
from judgefarm.model.task import BUILT_IN
from judgefarm.store.schema import batches, cases
from judgefarm.store.verdicts import KEYS_PER_QUERY, Standing, standings


class Judging(NamedTuple):
    batch: str
    position: int
    key: str


def judgings_of(connection: Connection, runs: Sequence[RunRecord]) -> dict[str, list[Judging]]:
    """Returns, by run, the cases in which its change was judged, oldest first."""
    candidates = sorted({each.candidate for each in runs if each.candidate})
    run = func.json_extract(cases.c.record, "$.labels.run")
    query = select(run, cases.c.batch, cases.c.position, cases.c.key).join(batches)
    found = defaultdict(list)
    for start in range(0, len(candidates), KEYS_PER_QUERY):
        some = cases.c.candidate.in_(candidates[start : start + KEYS_PER_QUERY])
        for id, *where in connection.execute(query.where(some).order_by(batches.c.created_at)):
            found[id].append(Judging(*where))
    return {each.id: found[each.id] for each in runs}


def with_verdicts(connection: Connection, runs: Sequence[RunRecord]) -> list[RunRecord]:
    judgings = judgings_of(connection, runs)
    known = standings(connection, {each.key for own in judgings.values() for each in own})
    histories = ([known[each.key] for each in judgings[run.id]] for run in runs)
    return [
        run.model_copy(update=_outcome(run, history))
        for run, history in zip(runs, histories, strict=True)
    ]


def _outcome(run: RunRecord, history: Sequence[Standing]) -> dict[str, object]:
    """After an error or an unstable result, the earlier verdict stands."""
    verdicts = [each.reusable for each in history if each.reusable]
    is_finished = run.ending == "finished"
    if not verdicts:
        is_unstable = is_finished and any(each.unstable for each in history)
        return {"reason": "Its verdict is unstable."} if is_unstable else {}
    first, latest = verdicts[0], verdicts[-1]
    if not is_finished:
        return {"judged": latest.status}
    # A refused build quotes code, which a run's record must not hold.
    quotes_code = latest.first_failed in BUILT_IN
    return {
        "status": latest.status,
        "first_failed": latest.first_failed,
        "reason": f"It fails at {latest.first_failed}." if quotes_code else latest.reason,
        "judged": latest.status,
        "rejudged": RejudgeOutcome(
            original_pass=first.status == "pass", changed=first.status != latest.status
        ),
    }
