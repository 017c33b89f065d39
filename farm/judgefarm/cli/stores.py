"""The commands that look after stores: import and gc."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import err, near, out, plain, print_json
from judgefarm.dispatch.choose import find_farm
from judgefarm.dispatch.farm.images import app_recipe, base_recipe
from judgefarm.dispatch.farm.local import LocalFarm
from judgefarm.model.errors import SetupError
from judgefarm.model.words import count
from judgefarm.store.evidence import Evidence
from judgefarm.store.merge import merge
from judgefarm.store.store import DATABASE, Store


def import_(
    sources: Annotated[list[Path], Argument(metavar="SOURCE...", help="Other stores' folders.")],
    as_json: o.Json = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Merge other stores into this one. Doing it twice changes nothing."""
    merged = []
    with closing(Store(store)) as opened:
        for source in sources:
            added = merge(opened, source)
            merged.append({"source": str(source), **added})
            if not as_json:
                batches = count(added["batches"], "batch", "batches")
                new = f"{batches}, {count(added['cases'], 'case')}"
                out.print(plain(f"{source}: {new} and {count(added['attempts'], 'attempt')} added"))
    if as_json:
        print_json(merged)


def gc(
    days: Annotated[
        float, Option("--older-than", metavar="DAYS", min=0, help="Keep what is younger.")
    ] = 14,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go.")] = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Remove old evidence and outdated images. Verdicts and candidates stay."""
    verb = "Would remove" if dry_run else "Removed"

    def tell(where: str, number: int, size: int) -> None:
        out.print(
            f"{verb} the evidence of {count(number, 'attempt')} ({size / 2**20:.1f} MB) {where}."
        )

    # Opening the store takes room, and its disk may be full.
    if (store / DATABASE).exists():
        try:
            tell(f"in {near(store)}", *Evidence(store / "evidence").prune(days, dry_run=dry_run))
        except OSError as error:
            raise SetupError(f"Cannot remove {error.filename}: {error.strerror}.") from error
    if not local and (connection := find_farm(farm)):
        with closing(connection):
            tell(f"on {connection.url}", *connection.prune(days, dry_run=dry_run))
    for tag in _prune_images(Catalog(catalogs or ()), days, dry_run):
        out.print(f"{verb} the image {tag}.")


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
        today = [base, *(app_recipe(base, a.name, a.configuration, a.mock_api) for a in apps)]
        return engine.prune(days, {recipe.tag for recipe in today}, dry_run=dry_run)
