"""`export`."""

import sys
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judgefarm.analysis.exports.dataset import dataset_files
from judgefarm.analysis.exports.formats import to_csv, to_jsonl
from judgefarm.analysis.exports.tables import Export, export_runs, export_tasks, export_verdicts
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import near, out, plain, write_file
from judgefarm.cli.running import chosen_tasks
from judgefarm.dispatch.farm.local import LocalFarm
from judgefarm.model.errors import InputError
from judgefarm.model.words import count
from judgefarm.store.history import list_batches
from judgefarm.store.naming import LATEST, find_stored, newest, only_experiment, widened
from judgefarm.store.store import Store


class Kind(StrEnum):
    runs = "runs"
    verdicts = "verdicts"
    tasks = "tasks"
    harbor = "harbor"


def export(
    kind: Annotated[Kind, Argument(metavar="KIND", help="runs, verdicts, tasks or harbor.")],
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
    if kind == Kind.harbor:
        if folder is None or as_csv or full:
            raise InputError("`export harbor` needs --out DIR, and takes neither --csv nor --full.")
        from judgefarm.harbor.export import export_harbor

        chosen = chosen_tasks(Catalog(catalogs or ()), "export harbor", names or (), suite)
        export_harbor(chosen, folder, base_image or LocalFarm().base_image)
        out.print(plain(f"Wrote {count(len(chosen), 'task')} into {near(folder)}"))
        return
    if kind == Kind.tasks:
        table = export_tasks(Catalog(catalogs or ()).select(names or (), suite), full=full)
    elif suite:
        raise InputError("--suite chooses among tasks; it goes with `export tasks`.")
    else:
        with closing(Store.existing(store)) as opened:
            table = _stored_table(opened, kind, names or [], full)
    if folder is None:
        text = to_csv(table.rows) if as_csv else to_jsonl(table.rows)
        sys.stdout.buffer.write(text.encode(errors="replace"))
        return
    files = dataset_files(table, folder, with_csv=as_csv)
    for path, text in files.items():
        write_file(path, text.encode(errors="replace"))
    out.print(plain(f"Wrote {count(len(table.rows), 'row')}: {', '.join(map(near, files))}"))


def _stored_table(store: Store, kind: Kind, names: list[str], full: bool) -> Export:
    if names == [LATEST]:
        found = newest(store, experiments=kind == Kind.runs, batches=kind == Kind.verdicts)
    elif names:
        found = find_stored(store, names)
    else:
        found = only_experiment(store) if kind == Kind.runs else list_batches(store)
    if kind == Kind.runs:
        found = widened(store, found)
    if isinstance(found, list) != (kind == Kind.verdicts):
        raise InputError("An experiment has runs, and a batch has verdicts. Give the other KIND.")
    if not isinstance(found, list):
        return export_runs(store, found, full=full)
    if not (table := export_verdicts(store, found, full=full)).rows:
        raise InputError("There is no verdict to export.")
    return table
