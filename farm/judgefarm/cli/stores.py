"""The commands that maintain stores: import, export, retract and gc."""

import sys
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from judgefarm.api import attempts, stores
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import out, plain, print_json, write_file
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.gc import GcRequest, GcResult
from judgefarm.model.words import count, short_path
from judgefarm.reports.exports.formats import dataset_files, to_csv, to_jsonl
from judgefarm.reports.exports.tables import export_tasks
from judgefarm.store.store import Store


def import_(
    sources: Annotated[
        list[Path],
        Argument(metavar="SOURCE...", help="runs.jsonl files, or other stores' folders."),
    ],
    credit: Annotated[
        str | None,
        Option(
            "--source",
            metavar="TEXT",
            help="Where the runs are from, as reports and exports should say. By default the "
            "file's name.",
        ),
    ] = None,
    as_json: o.AsJson = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Add runs, or other stores, to this store. Doing it twice changes nothing."""
    imported = []
    with closing(Store(store)) as opened:
        for source in sources:
            added = stores.import_source(opened, source, credit)
            fields = added if isinstance(added, dict) else added.model_dump()
            imported.append({"source": str(source), **fields})
            if not as_json:
                out.print(plain(f"{source}: {_import_summary(added)}"))
    if as_json:
        print_json(imported)


def _import_summary(added: stores.ImportedRuns | dict[str, int]) -> str:
    if not isinstance(added, dict):
        outcome = "added" if added.runs else "already there"
        return f"{count(added.total, 'run')} {outcome} as {added.experiment}"
    parts = [count(added["batches"], "batch", "batches"), count(added["cases"], "case")]
    nouns = {"runs": "run", "entries": "entry"}
    parts += [count(added[table], noun, table) for table, noun in nouns.items() if added[table]]
    return f"{', '.join(parts)} and {count(added['attempts'], 'attempt')} added"


class ExportKind(StrEnum):
    runs = "runs"
    verdicts = "verdicts"
    tasks = "tasks"
    harbor = "harbor"


def export(
    kind: Annotated[ExportKind, Argument(metavar="KIND", help="runs, verdicts, tasks or harbor.")],
    names: Annotated[
        list[str] | None,
        Argument(metavar="[ID]...", help="An experiment, batches or tasks, to go with KIND."),
    ] = None,
    folder: Annotated[
        Path | None,
        Option("--out", "-o", metavar="DIR", help="Write a dataset, or tasks for Harbor."),
    ] = None,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV, or add it to the folder.")] = False,
    full: Annotated[
        bool, Option("--full", help="Keep conversations, code and local paths.")
    ] = False,
    images: Annotated[
        str | None,
        Option(
            metavar="NAME", help="For harbor: build NAME-agent and NAME-verifier, and use them."
        ),
    ] = None,
    single_step: Annotated[
        bool, Option("--single-step", help="For harbor: join a task's rounds into one instruction.")
    ] = False,
    suite: o.Suite = None,
    base_image: o.BaseImage = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Print runs, verdicts or tasks as JSON Lines or CSV, or write them as a dataset.

    `harbor` writes tasks in Harbor's format.
    """
    if kind == ExportKind.harbor:
        if folder is None or as_csv or full:
            raise InputError("`export harbor` needs --out DIR, and takes neither --csv nor --full.")
        written = stores.export_harbor(
            names or (),
            suite,
            catalogs or (),
            folder,
            base_image=base_image,
            images=images,
            single_step=single_step,
        )
        out.print(plain(f"Wrote {count(written, 'task')} into {short_path(folder)}"))
        return
    if images is not None or single_step:
        raise InputError("--images and --single-step go with `export harbor`.")
    if kind == ExportKind.tasks:
        table = export_tasks(Catalog(catalogs or ()).select(names or (), suite), full=full)
    elif suite:
        raise InputError("--suite chooses among tasks; it goes with `export tasks`.")
    else:
        table = stores.export_stored(store, names or (), of_runs=kind == ExportKind.runs, full=full)
    if folder is None:
        text = to_csv(table.rows) if as_csv else to_jsonl(table.rows)
        sys.stdout.buffer.write(text.encode(errors="replace"))
        return
    files = dataset_files(table, folder, with_csv=as_csv)
    for path, text in files.items():
        write_file(path, text.encode(errors="replace"))
    out.print(plain(f"Wrote {count(len(table.rows), 'row')}: {', '.join(map(short_path, files))}"))


def retract(
    ids: Annotated[list[str], Argument(metavar="ID...", help="Attempts, or whole batches.")],
    why: Annotated[str, Option("--why", metavar="TEXT", help="The reason, for the history.")],
    as_json: o.AsJson = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Withdraw wrong verdicts. They stay in the history, and count for nothing."""
    done = stores.retract(store, ids, why, farm, local=local)
    if as_json:
        print_json(done)
        return
    earlier = len(done.attempts) - done.new
    before = f" ({earlier} of them before)" if earlier else ""
    places = f"{short_path(store)} and on {done.farm}" if done.farm else short_path(store)
    out.print(plain(f"Retracted {count(len(done.attempts), 'attempt')}{before} in {places}."))
    out.print("`judgefarm rejudge` judges again what is left without a verdict.")


def replay(
    attempt: Annotated[str, Argument(metavar="ATTEMPT", help="The id of an attempt that failed.")],
    trusts: Annotated[
        bool, Option("--trust", help="Run the stored judge, though no catalog has it.")
    ] = False,
    bare: o.Bare = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Add a picture of each step, and the reference's beside it, to a failure's page."""
    made = attempts.replay(
        attempt, store, Catalog(catalogs or ()), farm, local=local, bare=bare, trusts=trusts
    )
    places = [*(["`judgefarm view`"] if made.file else []), *filter(None, [made.farm])]
    out.print(
        plain(
            f"The replay is on the case's page, in {' and at '.join(places)}."
            if made.file
            else f"The replay is on the case's page at {made.farm}."
        )
    )


def gc(
    context: Context,
    days: Annotated[
        float | None,
        Option(
            "--older-than",
            metavar="DAYS",
            min=0,
            help=f"Remove evidence of this age; {stores.DEFAULT_DAYS} unless --max-size is given.",
        ),
    ] = None,
    max_size: Annotated[
        str | None,
        Option(
            "--max-size",
            metavar="SIZE",
            help="Such as 10GB. Remove the oldest evidence, and then the oldest batches, to fit.",
        ),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would be removed.")] = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Remove old evidence and outdated images, or bring a store down to a size."""
    request = stores.gc_request(days, max_size, dry_run=dry_run)
    # An option that comes from a variable or a default does not count as named.
    sources = {name: context.get_parameter_source(name) for name in ("store", "farm")}
    named = [name for name, source in sources.items() if source and source.name == "COMMANDLINE"]
    for step in stores.gc(request, store, farm, catalogs or (), named, local=local):
        if isinstance(step, str):
            out.print(f"{'Would remove' if dry_run else 'Removed'} the image {step}.")
        else:
            _print_gc(request, *step)


def _print_gc(request: GcRequest, where: str, done: GcResult) -> None:
    verb = "Would remove" if request.dry_run else "Removed"
    evidence = f"{count(done.evidence, 'attempt')} ({_megabytes(done.evidence_bytes)})"
    out.print(plain(f"{verb} the evidence of {evidence} {where}."))
    if done.batches:
        first, last = done.batches[0], done.batches[-1]
        span = first if first == last else f"{first} to {last}"
        out.print(plain(f"{verb} {count(len(done.batches), 'batch', 'batches')}: {span}."))
    if request.max_bytes is not None and done.size is not None:
        about = "would take about" if request.dry_run else "takes"
        out.print(f"The store {about} {_megabytes(done.size)}.")
        if done.size > request.max_bytes:
            raise SetupError(
                "That is more than was asked for. Experiments, running batches and the empty "
                "database are never removed."
            )


def _megabytes(size: int) -> str:
    return f"{size / 10**6:,.1f} MB"
