"""The command `doctor`, which checks the set-up."""

from typing import Annotated

from rich.text import Text
from typer import Exit, Option

from judgefarm.api import doctor as api
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import out, print_json
from judgefarm.model.errors import ExitStatus


def doctor(
    fix: Annotated[
        bool, Option("--fix", help="Install what is missing; system packages only as root.")
    ] = False,
    as_json: o.AsJson = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Check the browser, Node, git, the apps, the tasks, the store, Docker, the farm and agents."""
    catalog, checks = Catalog(catalogs or ()), []
    width = max(map(len, ("sandbox", *catalog.app_names)))
    for check in api.doctor(catalog, store, farm, fix=fix):
        checks.append(check)
        if not as_json:
            mark = ("ok      ", "green") if check.ok else ("BROKEN  ", "bold red")
            out.print(Text.assemble(mark, f"{check.name:<{width}}  {check.detail}"))
    ok = all(check.ok for check in checks)
    if as_json:
        print_json({"ok": ok, "checks": checks})
    raise Exit(ExitStatus.OK if ok else ExitStatus.ERROR)
