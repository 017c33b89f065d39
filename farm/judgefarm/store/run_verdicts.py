"""Finds the verdicts that stand today for the changes that an experiment's runs made."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from judgefarm.model.run_record import RejudgeOutcome, RunRecord
from judgefarm.model.task import BUILT_IN
from judgefarm.store.schema import batches, cases
from judgefarm.store.verdicts import KEYS_PER_QUERY, Standing, standings


class CaseLocation(NamedTuple):
    batch: str
    position: int
    key: str


def cases_of_runs(
    connection: Connection, runs: Sequence[RunRecord]
) -> dict[str, list[CaseLocation]]:
    """Returns, by run, the cases in which its change was judged, oldest first."""
    candidates = sorted({each.candidate for each in runs if each.candidate})
    run = func.json_extract(cases.c.record, "$.labels.run")
    query = select(run, cases.c.batch, cases.c.position, cases.c.key).join(batches)
    query = query.order_by(batches.c.created_at)
    found = defaultdict(list)
    for start in range(0, len(candidates), KEYS_PER_QUERY):
        in_chunk = cases.c.candidate.in_(candidates[start : start + KEYS_PER_QUERY])
        for id, *location in connection.execute(query.where(in_chunk)):
            found[id].append(CaseLocation(*location))
    return {each.id: found[each.id] for each in runs}


def with_verdicts(connection: Connection, runs: Sequence[RunRecord]) -> list[RunRecord]:
    by_run = cases_of_runs(connection, runs)
    known = standings(connection, {each.key for found in by_run.values() for each in found})
    histories = ([known[each.key] for each in by_run[run.id]] for run in runs)
    return [
        run.model_copy(update=_outcome(run, history))
        for run, history in zip(runs, histories, strict=True)
    ]


def _outcome(run: RunRecord, history: Sequence[Standing]) -> dict[str, object]:
    """Returns a run's verdict fields. After an error or an unstable key, the earlier one stands."""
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
