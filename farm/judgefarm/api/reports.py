"""The operations `report` and `verify`. Importing this module loads NumPy and SciPy."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pydantic import Field

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.runs import RUNS_FILE, file_of_runs, name_of, read_runs
from judgefarm.model.batch import Part
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.record import Record
from judgefarm.model.reports import AnyReport
from judgefarm.model.reports.batches import PredictionSettings
from judgefarm.model.reports.pairs import PairReport
from judgefarm.model.run import Experiment
from judgefarm.model.text import read_input
from judgefarm.reports.settings import PairOptions
from judgefarm.reports.sources import batch_report, experiment_report, refuse_suite, runs_report
from judgefarm.reports.verify import first_difference, read_report
from judgefarm.store.naming import experiment_or_batches, find_stored
from judgefarm.store.store import DATABASE, Store


class Verification(Record):
    ok: bool
    difference: str | None
    rows: int = Field(default=0, exclude=True)
    digest: str = Field(default="", exclude=True)


def report(
    sources: Sequence[str],
    store: Path,
    options: PairOptions,
    suite: str | None,
    catalog: Catalog,
    part: Part | None = None,
) -> AnyReport:
    """Computes the report on a file of runs, a store's folder, batches or an experiment."""
    if files := [file for source in sources if (file := file_of_runs(source))]:
        if len(sources) > 1:
            raise InputError(f"A file of runs, such as {files[0]}, is reported on by itself.")
        refuse_suite(suite)
        runs = read_runs(read_input(files[0]), str(files[0]))
        return runs_report(runs, options, name_of(files[0]))
    if len(sources) == 1 and Path(sources[0]).is_dir():
        if not Path(sources[0], DATABASE).is_file():
            raise InputError(f"The folder {sources[0]} holds neither {RUNS_FILE} nor a store.")
        store, sources = Path(sources[0]), ()
    if sources and not (store / DATABASE).is_file():
        raise InputError(f"There is no file {sources[0]}, and no store in {store} to look in.")
    with closing(Store.existing(store)) as opened:
        found = experiment_or_batches(opened, find_stored(opened, sources))
        if isinstance(found, Experiment):
            refuse_suite(suite)
            return experiment_report(opened, found, options)
        if options != PairOptions():
            raise InputError(
                "Arms, intervals, prices and gates are for paired runs, and a batch has none."
            )
        tasks = tuple(sorted(task.id for task in catalog.select(suite=suite))) if suite else ()
        return batch_report(opened, found, PredictionSettings(suite=suite, tasks=tasks), part)


def gate_statuses(report: PairReport, *, strict: bool) -> list[ExitStatus]:
    """Returns each gate's exit status. With `strict`, an undecided gate fails too."""
    failing = ("undecided",) if strict else ()
    return [ExitStatus.FAILED if g.result in failing else g.exit_status for g in report.gates]


def verify(file: str) -> Verification:
    """Checks a JSON report by recomputing it from its rows."""
    document = read_report(read_input(Path(file)), file)
    if difference := first_difference(document):
        return Verification(ok=False, difference=difference)
    rows, digest = len(document["rows"]), document["digest"]
    return Verification(ok=True, difference=None, rows=rows, digest=digest)
