"""`export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judgefarm.api.harness import chosen_tasks
from judgefarm.api.stores import export_stored
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import out, plain, write_file
from judgefarm.model.errors import InputError
from judgefarm.model.words import count, short_path
from judgefarm.reports.exports.dataset import dataset_files
from judgefarm.reports.exports.formats import to_csv, to_jsonl
from judgefarm.reports.exports.tables import export_tasks
from judgefarm.sandbox.images import default_base_image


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
        from judgefarm.reports.harbor.export import export_harbor

        chosen = chosen_tasks(Catalog(catalogs or ()), "export harbor", names or (), suite)
        export_harbor(chosen, folder, base_image or default_base_image())
        out.print(plain(f"Wrote {count(len(chosen), 'task')} into {short_path(folder)}"))
        return
    if kind == ExportKind.tasks:
        table = export_tasks(Catalog(catalogs or ()).select(names or (), suite), full=full)
    elif suite:
        raise InputError("--suite chooses among tasks; it goes with `export tasks`.")
    else:
        table = export_stored(store, names or (), of_runs=kind == ExportKind.runs, full=full)
    if folder is None:
        text = to_csv(table.rows) if as_csv else to_jsonl(table.rows)
        sys.stdout.buffer.write(text.encode(errors="replace"))
        return
    files = dataset_files(table, folder, with_csv=as_csv)
    for path, text in files.items():
        write_file(path, text.encode(errors="replace"))
    out.print(plain(f"Wrote {count(len(table.rows), 'row')}: {', '.join(map(short_path, files))}"))
