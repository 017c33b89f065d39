"""The commands that look after stores: import, retract and gc."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from judgefarm.api import stores
from judgefarm.api.farm import prune_images
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import out, plain, print_json
from judgefarm.farm.discovery import find_farm
from judgefarm.model.errors import SetupError
from judgefarm.model.gc import GcRequest, GcResult
from judgefarm.model.words import count, short_path
from judgefarm.store.gc import collect
from judgefarm.store.store import DATABASE, Store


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
    parts += [
        count(added[t], noun, t) for noun, t in (("run", "runs"), ("entry", "entries")) if added[t]
    ]
    return f"{', '.join(parts)} and {count(added['attempts'], 'attempt')} added"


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


def gc(
    context: Context,
    days: Annotated[
        float | None,
        Option(
            "--older-than",
            metavar="DAYS",
            min=0,
            help=f"Remove evidence of this age; {stores.USUAL_DAYS} unless --max-size is given.",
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
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go.")] = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Remove old evidence and outdated images, or bring a store down to a size."""
    asked = stores.gc_request(days, max_size, dry_run=dry_run)
    # A store or farm that is named is the only one meant. So is the local store, for a size.
    on_farm = o.is_typed(context, "farm") and not local
    in_store = o.is_typed(context, "store") or (max_size is not None and not on_farm)
    everywhere = not in_store and not on_farm
    if in_store or (everywhere and (store / DATABASE).exists()):
        _tell(f"in {short_path(store)}", asked, collect(store, asked))
    if (on_farm or (everywhere and not local)) and (connection := find_farm(farm)):
        with closing(connection):
            _tell(f"on {connection.url}", asked, connection.collect(asked))
    if everywhere and asked.days is not None:
        for tag in prune_images(Catalog(catalogs or ()), asked.days, dry_run=dry_run):
            out.print(f"{'Would remove' if dry_run else 'Removed'} the image {tag}.")


def _tell(where: str, asked: GcRequest, done: GcResult) -> None:
    verb = "Would remove" if asked.dry_run else "Removed"
    evidence = f"{count(done.evidence, 'attempt')} ({_megabytes(done.evidence_bytes)})"
    out.print(plain(f"{verb} the evidence of {evidence} {where}."))
    if done.batches:
        first, last = done.batches[0], done.batches[-1]
        which = first if first == last else f"{first} to {last}"
        out.print(plain(f"{verb} {count(len(done.batches), 'batch', 'batches')}: {which}."))
    if asked.max_bytes is not None and done.size is not None:
        about = "would take about" if asked.dry_run else "takes"
        out.print(f"The store {about} {_megabytes(done.size)}.")
        if done.size > asked.max_bytes:
            raise SetupError(
                "That is more than was asked for. Experiments, running batches and the empty "
                "database are never removed."
            )


def _megabytes(size: int) -> str:
    return f"{size / 10**6:,.1f} MB"
