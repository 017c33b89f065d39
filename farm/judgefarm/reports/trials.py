"""Computes the report on a trial: how each driver did on each site under each condition."""

from collections import Counter
from collections.abc import Iterable, Sequence

from judgefarm.model.errors import InputError
from judgefarm.model.reports.trials import (
    TrialCell,
    TrialFailure,
    TrialReport,
    TrialRow,
    TrialTally,
)
from judgefarm.model.trial import CLEAN, ENDS
from judgefarm.model.verdict import Verdict
from judgefarm.reports.privacy import without_paths
from judgefarm.reports.rows import digest_of_rows, group_by
from judgefarm.reports.statistics import clopper_pearson
from judgefarm.store.cases import StoredCase, cases_at, environment_of
from judgefarm.store.store import Store
from judgefarm.store.trials import trial_positions

ROWS_AT_ONCE = 500


def trial_rows(store: Store, batch: str) -> list[TrialRow]:
    return list(rows_by_position(store, batch).values())


def rows_by_position(store: Store, batch: str, driver: str | None = None) -> dict[int, TrialRow]:
    """Returns a trial's attempts, or those of one driver."""
    browser = environment_of(store, batch).browser
    positions = trial_positions(store, batch, driver)
    return {
        stored.position: _row(stored, browser)
        for start in range(0, len(positions), ROWS_AT_ONCE)
        for stored in cases_at(store, batch, positions[start : start + ROWS_AT_ONCE])
    }


def trial_report(attempts: Iterable[TrialRow], source: str) -> TrialReport:
    rows = sorted(attempts, key=lambda row: (row.driver, *in_order(row)))
    cells = group_by(rows, lambda row: (row.driver, row.site, row.condition))
    return TrialReport(
        source=source,
        digest=digest_of_rows(rows),
        synthetic={row.driver: row.synthetic for row in sorted(rows, key=lambda r: r.synthetic)},
        cells=tuple(
            TrialCell(driver=driver, site=site, condition=condition, **dict(tally_of(own)))
            for (driver, site, condition), own in cells.items()
        ),
        rows=tuple(rows),
    )


def in_order(row: TrialRow) -> tuple[str, bool, str, int]:
    return row.site, row.condition != CLEAN, row.condition, row.rep


def tally_of(rows: Sequence[TrialRow]) -> TrialTally:
    """Sums up the attempts of one driver on one site under one condition."""
    _check(rows)
    statuses = Counter(row.status for row in rows)
    passed, judged = statuses["pass"], statuses["pass"] + statuses["fail"]
    low, high = clopper_pearson(passed, judged) if judged else (None, None)
    failures = [row for row in rows if row.status == "fail"]
    counts = Counter(row.first_failed for row in failures)
    met, remaining = {}, judged
    for name in rows[0].checkpoints if rows else ():
        met[name] = remaining = remaining - counts[name]
    examples = {row.first_failed: row for row in reversed(failures)}
    return TrialTally(
        passed=passed,
        failed=statuses["fail"],
        errors=statuses["error"],
        unjudged=statuses["unjudged"],
        rate=passed / judged if judged else None,
        low=low,
        high=high,
        mishaps=sum(row.mishap is not None for row in failures),
        unmet=tuple(
            TrialFailure(
                checkpoint=name, attempts=counts[name], expected=r.expected, observed=r.observed
            )
            for name in sorted(met, key=lambda name: -counts[name])
            if (r := examples.get(name))
        ),
        met=met,
    )


def _check(rows: Sequence[TrialRow]) -> None:
    """Refuses inconsistent rows, which only an edited file can have."""
    for row in rows:
        where = f"An attempt of {row.driver} on {row.site}, {row.condition},"
        if (row.status == "fail") != (row.first_failed in row.checkpoints):
            raise InputError(f"{where} has a `first_failed` that does not go with its `status`.")
        if (row.checkpoints, row.synthetic) != (rows[0].checkpoints, rows[0].synthetic):
            raise InputError(f"{where} differs from the others in `checkpoints` or `synthetic`.")
    if len({row.rep for row in rows}) < len(rows):
        raise InputError(f"{where} is there twice.")


def _row(stored: StoredCase[Verdict | None], browser: str) -> TrialRow:
    case, trial, verdict = stored.case, stored.case.trial, stored.verdict
    assert trial
    failed = {c.name: c for c in verdict.checkpoints if c.status == "fail"} if verdict else {}
    first = next(iter(failed.values()), None)
    failure = failed[ENDS].observed if ENDS in failed else None
    if verdict and verdict.status == "error":
        failure = verdict.reason
    return TrialRow(
        site=case.task,
        condition=trial.condition,
        driver=trial.driver,
        rep=trial.rep,
        status=verdict.status if verdict else "unjudged",
        checkpoints=case.checkpoints,
        first_failed=first.name if first else None,
        expected=first.expected if first else None,
        observed=without_paths(first.observed or "") if first else None,
        mishap=failure and without_paths(failure),
        score=verdict.score if verdict else None,
        duration_s=verdict.duration_s if verdict else None,
        call_seconds=verdict.call_seconds if verdict else {},
        synthetic=trial.synthetic,
        site_version=trial.site_version,
        condition_version=trial.condition_version,
        setup={part: without_paths(value) for part, value in trial.setup.items()},
        browser=browser,
    )
