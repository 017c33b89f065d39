"""The commands that look after stores: import, retract and gc."""

import math
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated

from pydantic import ByteSize, TypeAdapter, ValidationError
from typer import Argument, Context, Option

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.runs import file_of_runs, name_of, read_runs
from judgefarm.catalog.text import read_input
from judgefarm.cli import options as o
from judgefarm.cli.output import err, near, out, plain, print_json
from judgefarm.dispatch.choose import find_farm
from judgefarm.dispatch.farm.images import base_recipe, recipes_of
from judgefarm.dispatch.farm.local import LocalFarm
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.gc import Collected, Collection
from judgefarm.model.words import count
from judgefarm.store import retractions
from judgefarm.store.experiments import add_experiment, record_of, set_source
from judgefarm.store.gc import collect
from judgefarm.store.merge import merge
from judgefarm.store.store import DATABASE, Store

USUAL_DAYS = 14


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
    as_json: o.Json = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Add runs, or other stores, to this store. Doing it twice changes nothing."""
    imported = []
    with closing(Store(store)) as opened:
        for source in sources:
            file = file_of_runs(str(source))
            added, words = _import_runs(opened, file, credit) if file else _merge(opened, source)
            imported.append({"source": str(source), **added})
            if not as_json:
                out.print(plain(f"{source}: {words}"))
    if as_json:
        print_json(imported)


def _import_runs(store: Store, file: Path, credit: str | None) -> tuple[Mapping[str, object], str]:
    records: list[str] = []
    runs = read_runs(read_input(file), str(file), lambda row: records.append(record_of(row)))
    credit = credit and " ".join(credit.encode(errors="replace").decode().split())
    experiment, is_new = add_experiment(store, credit or name_of(file), runs, records)
    if credit and not is_new:
        set_source(store, experiment, credit)
    words = f"{count(len(runs), 'run')} {'added' if is_new else 'already there'} as {experiment.id}"
    return {"experiment": experiment.id, "runs": len(runs) * is_new}, words


def _merge(store: Store, source: Path) -> tuple[Mapping[str, object], str]:
    added = merge(store, source)
    new = f"{count(added['batches'], 'batch', 'batches')}, {count(added['cases'], 'case')}"
    runs = f", {count(added['runs'], 'run')}" * (added["runs"] > 0)
    runs += f", {count(added['entries'], 'entry', 'entries')}" * (added["entries"] > 0)
    return added, f"{new}{runs} and {count(added['attempts'], 'attempt')} added"


def retract(
    ids: Annotated[list[str], Argument(metavar="ID...", help="Attempts, or whole batches.")],
    why: Annotated[str, Option("--why", metavar="TEXT", help="The reason, for the history.")],
    as_json: o.Json = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Withdraw wrong verdicts. They stay in the history, and count for nothing."""
    if not (why := " ".join(why.encode(errors="replace").decode().split())):
        raise InputError("--why needs a reason.")
    with closing(Store.existing(store)) as opened:
        attempts = retractions.attempts_named(opened, ids)
        new = retractions.retract(opened, attempts, why)
    places = near(store)
    if not local and (connection := find_farm(farm)):
        with closing(connection):
            connection.retract(attempts, why)
        places = f"{places} and on {connection.url}"
    if as_json:
        print_json({"attempts": attempts, "new": new})
        return
    before = f" ({len(attempts) - new} of them before)" if new < len(attempts) else ""
    out.print(plain(f"Retracted {count(len(attempts), 'attempt')}{before} in {places}."))
    out.print("`judgefarm rejudge` judges again what is left without a verdict.")


def gc(
    context: Context,
    days: Annotated[
        float | None,
        Option(
            "--older-than",
            metavar="DAYS",
            min=0,
            help=f"Remove evidence of this age; {USUAL_DAYS} unless --max-size is given.",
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
    if days is not None and not math.isfinite(days):
        raise InputError(f"--older-than takes a number of days, not {days}.")
    if max_size is None and days is None:
        days = USUAL_DAYS
    max_bytes = None if max_size is None else _bytes_of(max_size)
    asked = Collection(days=days, max_bytes=max_bytes, dry_run=dry_run)
    # A store or farm that is named is the only one meant. So is the local store, for a size.
    has_store, has_farm = (o.is_typed(context, name) for name in ("store", "farm"))
    has_farm = has_farm and not local
    is_general = not has_store and not has_farm and max_bytes is None
    if (has_store or not has_farm) and (not is_general or (store / DATABASE).exists()):
        _tell(f"in {near(store)}", asked, collect(store, asked))
    if (has_farm or (is_general and not local)) and (connection := find_farm(farm)):
        with closing(connection):
            _tell(f"on {connection.url}", asked, connection.collect(asked))
    if is_general and days is not None:
        for tag in _prune_images(Catalog(catalogs or ()), days, dry_run):
            out.print(f"{'Would remove' if dry_run else 'Removed'} the image {tag}.")


def _bytes_of(size: str) -> int:
    try:
        # A bare number is more likely a slip than a wish for so few bytes.
        if not size.strip()[-1:].isdigit():
            return int(TypeAdapter(ByteSize).validate_python(size))
    except ValidationError:
        pass
    raise InputError(f"--max-size takes a size with its unit, such as 500MB or 10GB; not {size!r}.")


def _tell(where: str, asked: Collection, done: Collected) -> None:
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


def _prune_images(catalog: Catalog, days: float, dry_run: bool) -> list[str]:
    from judgefarm.dispatch.farm.engine import Engine

    try:
        engine = Engine()
    except SetupError as error:
        err.print(f"Images were not looked at. {error}", style="dim")
        return []
    with closing(engine):
        base = base_recipe(LocalFarm().base_image, engine.architecture)
        apps = map(catalog.app, catalog.app_names)
        today = [base, *(each for app in apps for each in recipes_of(base, app, catalog.select()))]
        return engine.prune(days, {recipe.tag for recipe in today}, dry_run=dry_run)
