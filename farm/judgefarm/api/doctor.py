"""Checks the set-up, and says how to fix what is broken."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from judgefarm.catalog.cases import selftest_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.pool import default_slots, usable_cores
from judgefarm.farm.compose import LocalFarm, compose_version
from judgefarm.farm.discovery import connect
from judgefarm.farm.protocol import release
from judgefarm.model.errors import JudgefarmError, SetupError
from judgefarm.model.record import Record
from judgefarm.model.words import count, short_path
from judgefarm.sandbox.containers import open_engine
from judgefarm.store.damage import find_damaged, restore
from judgefarm.store.store import Store
from judgefarm.toolchain.browser import find_browser
from judgefarm.toolchain.browser_sandbox import why_no_sandbox
from judgefarm.toolchain.dependencies import install_dependencies, node_modules_of
from judgefarm.toolchain.git import git
from judgefarm.toolchain.inventory import discard, find_damage, installations, inventory_of
from judgefarm.toolchain.node import node_version

MOST_DAMAGED_NAMED = 20


class CheckResult(Record):
    name: str
    ok: bool
    detail: str


def doctor(catalog: Catalog, store: Path, farm: str | None, *, fix: bool) -> Iterator[CheckResult]:
    """Yields each check's result as soon as it is known. `fix` installs what is missing."""
    checks: dict[str, Callable[[], str]] = {
        "git": lambda: git(Path(), "--version").decode().strip().removeprefix("git version "),
        "node": partial(node_version, fix=fix),
        "browser": partial(_browser, fix),
        "sandbox": _sandbox,
        "cache": partial(_cache, fix),
        **{name: partial(_app, catalog, name, fix) for name in catalog.app_names},
        "tasks": lambda: count(len([task.base for task in catalog.default_tasks()]), "task"),
        "store": partial(_store, store, catalog, fix),
        "slots": lambda: f"{default_slots()}, for {count(usable_cores(), 'core')}",
        "agents": _agents,
        "docker": _docker,
        "farm": partial(_farm, farm),
    }
    for name, check in checks.items():
        try:
            yield CheckResult(name=name, ok=True, detail=check())
        except JudgefarmError as error:
            yield CheckResult(name=name, ok=False, detail=str(error))


def _browser(fix: bool) -> str:
    # Importing the kit is slow, and few commands need it in this process.
    from judgefarm.judging.chrome import try_launch

    node_version()
    browser = find_browser(download=False, fix=fix)
    try_launch(browser.path)
    return f"{browser.build}, {browser.path}" + (f"; {browser.note}" if browser.note else "")


def _sandbox() -> str:
    try:
        why = why_no_sandbox(find_browser(download=False).path)
    except SetupError:
        return "unknown without a browser"
    return f"Chrome runs without its own, since {why}" if why else "Chrome runs in its own"


def _cache(fix: bool) -> str:
    """Checks the dependencies of every app ever installed on this machine, from any catalog."""
    installed = installations()
    damages = {each: found for each in installed if (found := find_damage(each, is_thorough=True))}
    if damages and not fix:
        raise SetupError(f"{' '.join(damages.values())} Run `judgefarm doctor --fix`.")
    for folder in damages:
        discard(folder)
    removed = f"; removed {len(damages)} damaged, to be installed anew" if damages else ""
    return f"{count(len(installed) - len(damages), 'installation')} checked{removed}"


def _app(catalog: Catalog, name: str, fix: bool) -> str:
    app = catalog.app(name)
    if not app.is_default:
        return "fetched and installed on first use"
    if fix:
        install_dependencies(app.configuration)
    if inventory_of(node_modules_of(app.configuration)).exists():
        return "dependencies installed"
    return "dependencies will be installed on first use, or by `judgefarm doctor --fix`"


def _store(folder: Path, catalog: Catalog, fix: bool) -> str:
    if not folder.exists():
        return f"{short_path(folder)} will be made on first use"
    with closing(Store(folder)) as store:
        found = damaged = find_damaged(store)
        if found and fix:
            for submission in (each for t in catalog.default_tasks() for each in selftest_cases(t)):
                restore(store, found, submission.trees)
            damaged = find_damaged(store)
        if damaged:
            advice = "" if fix else "`judgefarm doctor --fix` restores what a catalog has. "
            lines = [f"{store.content.path_of(each)}, of {damaged[each]}" for each in damaged]
            raise SetupError(
                f"Missing or damaged: {count(len(lines), 'file')}. {advice}Judging a candidate "
                "again restores its own.\n" + "\n".join(lines[:MOST_DAMAGED_NAMED])
            )
        restored = f"; restored {count(len(found), 'file')}" if found else ""
        return f"{short_path(folder)}, {count(store.count_attempts(), 'attempt')}{restored}"


def _docker() -> str:
    try:
        with closing(open_engine()) as engine:
            return f"{engine.version}, Compose {compose_version()}"
    except SetupError as error:
        return f"needed only for `up` and `image`. {error}"


def _agents() -> str:
    """Says what `pair` needs. The rest depends on the experiment, so its preflight checks that."""
    from judgefarm.agents.arms import AGENTS

    missing = [name for name in ("ps", "tar") if not shutil.which(name)]
    bare = f"; a run on the bare machine also needs {', '.join(missing)}" if missing else ""
    packages = " and ".join(filter(None, (agent.defaults.package for agent in AGENTS.values())))
    return f"`pair` installs its own {packages}, and `pair --scripted` tries them{bare}"


def _farm(url: str | None) -> str:
    state = LocalFarm().state()
    if not (url := url or (state.url if state and state.is_up else None)):
        return "none is up, so batches run on this machine's slots"
    with closing(connect(url)) as connection:
        try:
            status = connection.status()
        except SetupError as error:
            if LocalFarm().owns(url):
                raise SetupError(f"{error} Run `judgefarm up`, or `judgefarm down`.") from error
            raise
    if status.release != release():
        raise SetupError(f"{url} runs judgefarm {status.release}, and this is {release()}.")
    if status.problem:
        raise SetupError(status.problem)
    return f"{url}, {count(sum(worker.slots for worker in status.workers), 'slot')}"
