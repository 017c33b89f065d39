"""Finds what a SOURCE names, and makes the report on it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.runs import RUNS_FILE, file_of_runs, name_of, read_runs
from judgefarm.model.batch import JUDGE, MUTATE, PAIR, REJUDGE, TRIAL, StoredBatch
from judgefarm.model.errors import InputError
from judgefarm.model.report import AnyReport, PairReport, PredictionSettings
from judgefarm.model.run import Design, Experiment, Run
from judgefarm.model.text import read_input
from judgefarm.model.words import count
from judgefarm.reports import graded
from judgefarm.reports.audit import audit_report
from judgefarm.reports.pairs import pair_report
from judgefarm.reports.predictions import prediction_report
from judgefarm.reports.privacy import without_paths
from judgefarm.reports.settings import PairOptions
from judgefarm.reports.trials import trial_report, trial_rows
from judgefarm.store.experiments import runs_of
from judgefarm.store.naming import find_stored, widened
from judgefarm.store.samples import distinct_bad_rows
from judgefarm.store.store import DATABASE, Store

EVERY_TASK = PredictionSettings()
MOST_NAMED = 4


def report_on(
    sources: Sequence[str], store: Path, options: PairOptions, suite: str | None, catalog: Catalog
) -> AnyReport:
    """A source is a file of runs, a store's folder, or the id of a batch or an experiment."""
    if files := [file for source in sources if (file := file_of_runs(source))]:
        if len(sources) > 1:
            raise InputError(f"A file of runs, such as {files[0]}, is reported on by itself.")
        _refuse_suite(suite)
        runs = read_runs(read_input(files[0]), str(files[0]))
        return runs_report(runs, options, name_of(files[0]))
    if len(sources) == 1 and Path(sources[0]).is_dir():
        if not Path(sources[0], DATABASE).is_file():
            raise InputError(f"The folder {sources[0]} holds neither {RUNS_FILE} nor a store.")
        store, sources = Path(sources[0]), ()
    if sources and not (store / DATABASE).is_file():
        raise InputError(f"There is no file {sources[0]}, and no store in {store} to look in.")
    with closing(Store.existing(store)) as opened:
        found = widened(opened, find_stored(opened, sources))
        if isinstance(found, Experiment):
            _refuse_suite(suite)
            return experiment_report(opened, found, options)
        if options != PairOptions():
            raise InputError(
                "Arms, intervals, prices and gates are for paired runs, and a batch has none."
            )
        tasks = tuple(sorted(task.id for task in catalog.select(suite=suite))) if suite else ()
        return batch_report(opened, found, PredictionSettings(suite=suite, tasks=tasks))


def runs_report(
    runs: Sequence[Run], options: PairOptions, source: str, design: Design | None = None
) -> PairReport:
    return pair_report(map(_publishable, runs), options.settings_for(runs, design), source)


def experiment_report(store: Store, experiment: Experiment, options: PairOptions) -> PairReport:
    if not (runs := runs_of(store, experiment)):
        raise InputError(f"The experiment {experiment.id} has no run yet.")
    return runs_report(runs, options, experiment.source, experiment.design)


def batch_report(
    store: Store, batches: Sequence[StoredBatch], settings: PredictionSettings = EVERY_TASK
) -> AnyReport:
    commands = {batch.command for batch in batches}
    ids = [batch.batch for batch in batches]
    source = f"batch {', '.join(ids)}" if len(ids) <= MOST_NAMED else f"{len(ids)} batches"
    if commands <= {"selftest", "audit"}:
        _refuse_suite(settings.suite)
        return audit_report(graded.graded_variants(store, batches), source)
    if commands == {TRIAL} and len(batches) == 1:
        _refuse_suite(settings.suite)
        return trial_report(trial_rows(store, ids[0]), source)
    if commands == {JUDGE}:
        rows = graded.graded_predictions(store, batches)
    elif MUTATE in commands:
        raise InputError("`mutate` reports by itself. Run it again: it reuses its verdicts.")
    elif PAIR in commands:
        raise InputError("A batch of `pair` holds one pair's verdicts. Report on its experiment.")
    elif commands == {REJUDGE} and len(batches) == 1:
        rejudge, batches = batches[0], graded.origins_of(store, batches[0])
        rows = graded.rejudged_predictions(store, rejudge, batches)
    else:
        raise InputError(
            f"One report cannot cover these batches of {' and '.join(sorted(commands))}. Name "
            "batches of judge, whose rejudges it finds itself; or one rejudge or trial; or "
            "those of selftest and audit."
        )
    if not (chosen := [row for row in rows if not settings.suite or row.task in settings.tasks]):
        outside = f" in the suite {settings.suite}, and {count(len(rows), 'other')}" * bool(rows)
        raise InputError(f"There is no prediction to report on{outside}, in {source}.")
    bad = distinct_bad_rows(store, batches)
    bad = [row for row in bad if not settings.suite or row.may_be_of(settings.tasks)]
    return prediction_report(chosen, bad, settings, source)


def _refuse_suite(suite: str | None) -> None:
    if suite:
        raise InputError("--suite chooses among predictions, and this source holds none.")


def _publishable(run: Run) -> Run:
    reason = run.verdict and without_paths(run.verdict)
    return run if reason == run.verdict else run.model_copy(update={"verdict": reason})
