"""Finds the verdicts that stand today for the changes that an experiment's runs made."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from judgefarm.model.run_record import RejudgeOutcome, RunRecord
from judgefarm.model.task import BUILT_IN
from judgefarm.model.verdict import Verdict
from judgefarm.store.schema import attempts, batches, cases
from judgefarm.store.store import Store
from judgefarm.store.verdicts import KEYS_PER_QUERY, Standing, standings


class CaseLocation(NamedTuple):
    batch: str
    position: int


class RunCase(NamedTuple):
    """A case in which a run's change was judged."""

    batch: str
    position: int
    key: str
    attempt: str | None
    """The attempt with which the case ended in its batch."""


def cases_of_runs(
    connection: Connection, candidates: Mapping[str, str | None]
) -> dict[str, list[RunCase]]:
    """Returns each run's cases, oldest first. `candidates` has the hash of each run's change."""
    hashes = sorted(set(filter(None, candidates.values())))
    run = func.json_extract(cases.c.record, "$.labels.run")
    query = select(run, *(cases.c[name] for name in RunCase._fields)).join(batches)
    query = query.order_by(batches.c.created_at)
    found = defaultdict(list)
    for start in range(0, len(hashes), KEYS_PER_QUERY):
        in_chunk = cases.c.candidate.in_(hashes[start : start + KEYS_PER_QUERY])
        for id, *case in connection.execute(query.where(in_chunk)):
            found[id].append(RunCase(*case))
    return {id: found[id] for id in candidates}


def case_of_run(store: Store, run_id: str, candidate: str | None) -> CaseLocation | None:
    """Returns the case with the verdict that counts for a run, or its latest case if none counts.

    `candidate` is the hash of the run's change. A run that was never judged has no case.
    """
    with store.transaction() as connection:
        own = cases_of_runs(connection, {run_id: candidate})[run_id]
        known = standings(connection, {each.key for each in own})
        if not (verdicts := _valid([known[each.key] for each in own])):
            return CaseLocation(own[-1].batch, own[-1].position) if own else None
        attempt = verdicts[-1].attempt
        if showing := [each for each in own if each.attempt == attempt]:
            return CaseLocation(showing[-1].batch, showing[-1].position)
        # The run's own attempt was retracted, and another case has since judged the same key.
        made_in = select(attempts.c.batch, attempts.c.position).filter_by(id=attempt)
        return CaseLocation(*connection.execute(made_in).one())


def with_verdicts(connection: Connection, runs: Sequence[RunRecord]) -> list[RunRecord]:
    by_run = cases_of_runs(connection, {run.id: run.candidate for run in runs})
    known = standings(connection, {each.key for found in by_run.values() for each in found})
    histories = ([known[each.key] for each in by_run[run.id]] for run in runs)
    return [
        run.model_copy(update=_outcome(run, history))
        for run, history in zip(runs, histories, strict=True)
    ]


def _valid(history: Sequence[Standing]) -> list[Verdict]:
    """Returns the verdicts that can count for a run. The last of them does."""
    return [each.reusable for each in history if each.reusable]


def _outcome(run: RunRecord, history: Sequence[Standing]) -> dict[str, object]:
    """Returns a run's verdict fields. After an error or an unstable key, the earlier one stands."""
    verdicts = _valid(history)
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
