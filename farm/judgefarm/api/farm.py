"""The operations on a farm and its images. Slow libraries are imported only where needed."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path

from judgefarm.catalog.apps import App
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.dispatch.backends import SlotBackend, bare_backend, container_backend, vite_backend
from judgefarm.dispatch.pool import default_slots, usable_cores
from judgefarm.farm.compose import ComposeState, LocalFarm
from judgefarm.farm.discovery import connect, find_farm, token_for
from judgefarm.farm.protocol import BatchStatus, FarmStatus, worker_token
from judgefarm.model.batch import StoredBatch
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.record import Record
from judgefarm.model.run import Experiment
from judgefarm.sandbox.containers import open_engine
from judgefarm.sandbox.images import (
    Recipe,
    app_recipe,
    architecture_of,
    base_recipe,
    commands_recipe,
    default_base_image,
)
from judgefarm.store.batches import list_batches
from judgefarm.store.experiments import list_experiments
from judgefarm.store.store import DATABASE, Store
from judgefarm.toolchain.toolchain import find_toolchain

log = logging.getLogger(__name__)

LATEST_BATCHES = 10


class BuiltImage(Record):
    app: str
    arch: str
    tag: str
    built: bool
    """Whether this call built it."""


class _FarmAddress(Record):
    farm: str


class LiveStatus(FarmStatus, _FarmAddress):
    """A farm's status, after its address."""


class StoreStatus(Record):
    farm: None = None
    batches: tuple[StoredBatch, ...] = ()
    experiments: tuple[Experiment, ...] = ()


def build_images(
    catalog: Catalog, names: Sequence[str], architectures: Sequence[str], base_image: str | None
) -> Iterator[BuiltImage]:
    """Builds the image of each app that is named, or else of those selected by default."""
    apps = [catalog.app(name) for name in names or catalog.app_names]
    apps = [app for app in apps if names or (app.file.default and not app.file.packages)]
    wanted = [architecture_of(name) for name in architectures]
    with closing(open_engine()) as engine:
        for arch in wanted or [engine.architecture]:
            base = base_recipe(base_image or default_base_image(), arch)
            for app in apps:
                for recipe in _recipes(base, app, catalog.select()):
                    built = engine.ensure(recipe)
                    yield BuiltImage(app=app.name, arch=arch, tag=recipe.tag, built=built)


def prune_images(catalog: Catalog, days: float, *, dry_run: bool) -> list[str]:
    """Removes judgefarm's images of that age that no app needs, and returns their tags."""
    try:
        engine = open_engine()
    except SetupError as error:
        log.info("Images were not checked. %s", error)
        return []
    with closing(engine):
        base = base_recipe(default_base_image(), engine.architecture)
        apps = map(catalog.app, catalog.app_names)
        needed = [base, *(each for app in apps for each in _recipes(base, app, catalog.select()))]
        return engine.prune(days, {recipe.tag for recipe in needed}, dry_run=dry_run)


def _recipes(base: Recipe, app: App, tasks: Iterable[TaskFolder]) -> list[Recipe]:
    """Returns the recipes of an app's images. A command app has one for each base of its tasks."""
    if not app.file.commands:
        return [app_recipe(base, app.name, app.configuration, app.mock_api)]
    configurations = [task.configuration for task in tasks if task.app.name == app.name]
    recipes = (commands_recipe(base, each) for each in configurations or [app.configuration])
    return list({recipe.tag: recipe for recipe in recipes}.values())


def up(
    catalog: Catalog, workers: int | None, listen: str, port: int | None, base_image: str | None
) -> tuple[ComposeState, str]:
    """Starts this machine's farm. Returns its state, and the app whose workers have started."""
    try:
        ip_address(listen)
    except ValueError:
        raise InputError(
            f"--listen takes an IP address, such as 0.0.0.0; not {listen!r}."
        ) from None
    # Workers for other apps start with the first batch that needs them.
    app, _ = Counter(task.app for task in catalog.select() if task.app.is_default).most_common(1)[0]
    given = {"port": port, "base_image": base_image}
    state = LocalFarm().up(
        (app.name, app.configuration, app.mock_api),
        workers=workers or usable_cores(),
        listen=listen,
        **{name: value for name, value in given.items() if value},
    )
    return state, app.name


def status(folder: Path, farm: str | None, *, local: bool) -> LiveStatus | StoreStatus:
    """Returns the farm's status, or without a farm the latest batches in the local store."""
    if not local and (connection := find_farm(farm)):
        with closing(connection):
            return LiveStatus(farm=connection.url, **dict(connection.status()))
    if not (folder / DATABASE).exists():
        return StoreStatus()
    with closing(Store.existing(folder)) as store:
        batches = tuple(list_batches(store, LATEST_BATCHES))
        return StoreStatus(batches=batches, experiments=tuple(list_experiments(store)))


def cancel(farm: str | None, ids: Sequence[str]) -> Iterator[BatchStatus]:
    """Cancels these batches, or else all running ones, and yields the final status of each."""
    if not (connection := find_farm(farm)):
        raise SetupError(
            "No farm is up; name one with --farm. Ctrl-C ends a batch on this machine."
        )
    with closing(connection):
        named = [connection.batch(id) for id in ids]
        running = [each for each in connection.status().batches if each.state == "running"]
        yield from (connection.cancel(each.batch) for each in named or running)


def run_server(store: Path, redis: str, host: str, port: int, lease_s: float) -> None:
    """Runs a farm's server, with the web pages, until it is interrupted."""
    from judgefarm.farm.server.main import serve
    from judgefarm.web.farm import add_farm_pages

    serve(store, redis, (host, port), os.environ.get("JUDGEFARM_TOKEN"), lease_s, add_farm_pages)


def run_worker(
    farm: str | None, redis: str | None, jobs: int | None, *, containers: bool, bare: bool
) -> None:
    """Judges a farm's cases until it is interrupted. By default it joins the farm of `up`."""
    from judgefarm.farm.worker.main import Worker

    if containers and bare:
        raise InputError("Give --containers or --bare, not both.")
    if not farm and not redis:
        state = LocalFarm().share_redis()
        farm, redis = state.url, state.redis_url
    if not farm or not redis:
        raise InputError("--farm and --redis go together.")
    with closing(connect(farm, worker_token(token_for(farm)))) as connection:
        # Slots and their browsers inherit the environment.
        for secret in ("JUDGEFARM_TOKEN", "JUDGEFARM_REDIS"):
            os.environ.pop(secret, None)
        backend = container_backend() if containers else _local_backend(bare)
        Worker(connection, redis, backend, jobs or default_slots()).run()


def _local_backend(bare: bool) -> SlotBackend:
    from judgefarm.judging.chrome import try_launch

    toolchain = find_toolchain()
    if not toolchain.browser:
        raise SetupError(toolchain.problem)
    # A worker whose browser is broken would turn a whole batch into errors within moments.
    try_launch(toolchain.browser)
    return bare_backend(toolchain) if bare else vite_backend(toolchain)
