"""Picks and computes the right report for a list of runs, an experiment or some batches."""

from collections.abc import Sequence

from judgefarm.model.batch import (
    GENERATE,
    JUDGE,
    MUTATE,
    PAIR,
    REJUDGE,
    TESTS_OF_JUDGES,
    TRIAL,
    Part,
    StoredBatch,
)
from judgefarm.model.errors import InputError
from judgefarm.model.reports import AnyReport
from judgefarm.model.reports.batches import PredictionSettings
from judgefarm.model.reports.pairs import PairReport
from judgefarm.model.reports.rates import RateReport
from judgefarm.model.run import Design, Experiment, Run
from judgefarm.model.words import count
from judgefarm.reports.audit import audit_report
from judgefarm.reports.pairs import pair_report
from judgefarm.reports.predictions import prediction_report
from judgefarm.reports.privacy import without_paths
from judgefarm.reports.rates import rate_report
from judgefarm.reports.settings import PairOptions
from judgefarm.reports.stored_rows import (
    prediction_rows,
    rejudged,
    run_rows,
    submitted,
    tested,
    variant_rows,
)
from judgefarm.reports.trials import trial_report, trial_rows
from judgefarm.store.case_filters import changes_by_part
from judgefarm.store.experiments import runs_of
from judgefarm.store.samples import distinct_bad_rows
from judgefarm.store.store import Store

EVERY_TASK = PredictionSettings()
MOST_NAMED = 4


def runs_report(
    runs: Sequence[Run], options: PairOptions, source: str, design: Design | None = None
) -> PairReport | RateReport:
    if any(run.unpaired for run in runs):
        return rate_report(map(_publishable, runs), options.rate_settings_for(runs, design), source)
    return pair_report(map(_publishable, runs), options.settings_for(runs, design), source)


def experiment_report(
    store: Store, experiment: Experiment, options: PairOptions
) -> PairReport | RateReport:
    if not (runs := runs_of(store, experiment)):
        raise InputError(f"The experiment {experiment.id} has no run yet.")
    return runs_report(runs, options, experiment.source, experiment.design)


def batch_report(
    store: Store,
    batches: Sequence[StoredBatch],
    settings: PredictionSettings = EVERY_TASK,
    part: Part | None = None,
) -> AnyReport:
    """Returns the report on some batches. That on a rejudge is on one `part`, or on its first."""
    commands = {batch.command for batch in batches}
    ids = [batch.batch for batch in batches]
    source = f"batch {', '.join(ids)}" if len(ids) <= MOST_NAMED else f"{len(ids)} batches"
    if part and commands != {REJUDGE}:
        raise InputError("Only the report on a rejudge has parts.")
    if commands == {TRIAL} and len(batches) == 1:
        refuse_suite(settings.suite)
        return trial_report(trial_rows(store, ids[0]), source)
    if commands <= {*TESTS_OF_JUDGES}:
        part, counted = "variants", tested(store, batches)
    elif commands in ({JUDGE}, {PAIR}):
        part, counted = "runs" if PAIR in commands else "predictions", submitted(store, batches)
    elif commands == {REJUDGE} and len(batches) == 1:
        parts = list(changes_by_part(store, ids[0]))
        if (part := part or parts[0]) not in parts:
            raise InputError(f"This rejudge has no {part}, only {' and '.join(parts)}.")
        source = f"the {part} of {source}" if parts[1:] else source
        counted, batches = rejudged(store, batches[0], part)
    elif own := commands & {MUTATE, GENERATE}:
        raise InputError(f"`{min(own)}` reports by itself. Run it again: it reuses its verdicts.")
    else:
        raise InputError(
            f"One report cannot cover these batches of {' and '.join(sorted(commands))}. Name "
            "batches of judge, whose rejudges it finds itself; or one rejudge or trial; or "
            "those of selftest and audit."
        )
    named = {*ids, *(batch.batch for batch in batches)}
    if part != "predictions":
        refuse_suite(settings.suite)
    if part == "variants":
        return audit_report(variant_rows(counted, named), source)
    if part == "runs":
        experiments = tuple(sorted({each.summary.labels["experiment"] for each in counted}))
        return prediction_report(
            run_rows(counted, named), [], PredictionSettings(experiments=experiments), source
        )
    rows = prediction_rows(counted, named)
    if not (chosen := [row for row in rows if not settings.suite or row.task in settings.tasks]):
        rest = f" in the suite {settings.suite}, and {count(len(rows), 'other')}" if rows else ""
        raise InputError(f"There is no prediction to report on{rest}, in {source}.")
    bad = distinct_bad_rows(store, batches)
    bad = [row for row in bad if not settings.suite or row.counts_in(settings.tasks)]
    return prediction_report(chosen, bad, settings, source)


def refuse_suite(suite: str | None) -> None:
    if suite:
        raise InputError("--suite chooses among predictions, and this source holds none.")


def _publishable(run: Run) -> Run:
    reason = run.verdict and without_paths(run.verdict)
    return run if reason == run.verdict else run.model_copy(update={"verdict": reason})
