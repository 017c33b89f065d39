"""The commands that operate a farm: image, up, down, server, worker, status and cancel."""

import os
import sys
from contextlib import suppress
from datetime import datetime
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.api import farm as api
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import err, out, plain, print_json, print_table
from judgefarm.farm.compose import LOOPBACK, LocalFarm
from judgefarm.farm.discovery import token_for
from judgefarm.farm.protocol import DEFAULT_PORT, worker_token
from judgefarm.model.app import COMMAND_APPS
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.words import count, short_path
from judgefarm.reports.rendering.numbers import labelled

REDIS_OPTION = Option(
    "--redis", metavar="URL", envvar="JUDGEFARM_REDIS", help="Such as redis://host:6379."
)
Listen = Annotated[
    str, Option("--listen", metavar="ADDRESS", help="An IP address of this machine, or 0.0.0.0.")
]


def image(
    apps: Annotated[
        list[str] | None,
        Argument(metavar="[APP]...", help="App names; by default all but real projects."),
    ] = None,
    architectures: Annotated[
        list[str] | None,
        Option("--arch", metavar="NAME", help="amd64 or arm64; the engine's own by default."),
    ] = None,
    base_image: o.BaseImage = None,
    as_json: o.AsJson = False,
    catalogs: o.Catalogs = None,
) -> None:
    """Build each app's image, unless it exists, and print its tag."""
    images = api.build_images(Catalog(catalogs or ()), apps or (), architectures or (), base_image)
    if as_json:
        print_json(list(images))
        return
    for each in images:
        out.print(each.tag)


def up(
    workers: Annotated[
        int | None,
        Option("--workers", metavar="N", min=1, help="For each app; by default one for each core."),
    ] = None,
    listen: Listen = LOOPBACK,
    port: Annotated[
        int | None,
        Option(
            "--port",
            metavar="N",
            min=1,
            max=65534,
            help=f"The server's port, at first {DEFAULT_PORT}. With --listen, Redis gets the next.",
        ),
    ] = None,
    base_image: o.BaseImage = None,
    catalogs: o.Catalogs = None,
) -> None:
    """Start a farm in containers. Until `down`, batches go through it."""
    state, app = api.up(Catalog(catalogs or ()), workers, listen, port, base_image)
    farm = LocalFarm()
    out.print(f"The farm is up at {state.url}, with {count(state.workers, 'worker')} for {app}.")
    err.print(
        f"Its token is in {farm.token_file}; `docker compose -p {farm.project} logs` follows it."
    )
    if state.is_open:
        host = "THIS_HOST" if state.host == LOOPBACK else state.host
        err.print(
            "Server and Redis are open to other machines, without encryption. There, set "
            "JUDGEFARM_TOKEN to what `judgefarm worker --print-token` prints here, and run:\n"
            f"  judgefarm worker --farm http://{host}:{state.port} "
            f"--redis redis://{host}:{state.redis_port}"
        )


def down() -> None:
    """Stop the farm. Its store stays, and `up` resumes unfinished batches."""
    farm = LocalFarm()
    if farm.down():
        out.print(f"The farm is down. Its store stays in the volume {farm.project}_store.")
    else:
        out.print("No farm is up.")


def server(
    redis: Annotated[str, REDIS_OPTION],
    listen: Listen = LOOPBACK,
    port: Annotated[int, Option("--port", metavar="N", min=0, max=65535)] = DEFAULT_PORT,
    lease: Annotated[
        float,
        Option(
            "--lease",
            metavar="SECONDS",
            envvar="JUDGEFARM_LEASE",
            min=2,
            help="A worker that is silent for this long counts as lost.",
        ),
    ] = 20,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Run a farm's server in the foreground. JUDGEFARM_TOKEN sets its token."""
    _restart_with(redis)
    with suppress(KeyboardInterrupt):
        api.run_server(store, redis, listen, port, lease)


def worker(
    farm: Annotated[
        str | None,
        Option("--farm", metavar="URL", envvar="JUDGEFARM_FARM", help="The farm's server."),
    ] = None,
    redis: Annotated[str | None, REDIS_OPTION] = None,
    jobs: o.Jobs = None,
    containers: Annotated[
        bool, Option("--containers", help="Judge command apps, each case in its own container.")
    ] = False,
    bare: Annotated[
        bool, Option("--bare", help="Judge command apps, running their code on this machine.")
    ] = False,
    print_token: Annotated[
        bool, Option("--print-token", help="Only print the token for this farm's workers.")
    ] = False,
) -> None:
    """Judge a farm's cases in the foreground: those of Vite apps, or of command apps.

    It joins the farm of `up`, or that of --farm and --redis with the token in JUDGEFARM_TOKEN.
    """
    if print_token:
        if not (token := worker_token(token_for(farm))):
            raise InputError("Set JUDGEFARM_TOKEN to the farm's token, or run `judgefarm up`.")
        print(token)
        return
    _restart_with(redis, JUDGEFARM_TOKEN=worker_token(os.environ.get("JUDGEFARM_TOKEN", "")))
    api.run_worker(farm, redis, jobs, containers=containers, bare=bare)


def _restart_with(redis: str | None, **variables: str) -> None:
    """Restarts this command, if needed, to move secrets out of its arguments and environment.

    Every user can read a process's arguments, and its children can read its initial environment.
    """
    arguments = list(sys.orig_argv)
    if redis and ("@" in redis or "password=" in redis):
        variables["JUDGEFARM_REDIS"] = redis
        arguments = [a for a in arguments if a not in ("--redis", redis, f"--redis={redis}")]
    is_same = all(os.environ.get(name, "") == value for name, value in variables.items())
    if not is_same or arguments != sys.orig_argv:
        os.execve(sys.executable, [sys.executable, *arguments[1:]], os.environ | variables)


def status(
    as_json: o.AsJson = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Show the farm's workers and batches, or else the local store's latest batches."""
    result = api.status(store, farm, local=local)
    if as_json:
        print_json(result)
    elif isinstance(result, api.LiveStatus):
        _print_farm(result)
    else:
        _print_store(result, f"{'' if local else 'No farm is up. '}The store {short_path(store)}")
    if isinstance(result, api.LiveStatus) and result.problem:
        raise Exit(ExitStatus.ERROR)


def cancel(
    batches: Annotated[list[str] | None, Argument(metavar="[BATCH]...", help="Batch ids.")] = None,
    everything: Annotated[bool, Option("--all", help="Every running batch.")] = False,
    farm: o.Farm = None,
) -> None:
    """End batches on the farm. Their verdicts so far are kept."""
    if bool(batches) == everything:
        raise InputError("Name batches, or give --all. `judgefarm status` lists them.")
    batch = None
    for batch in api.cancel(farm, batches or ()):
        out.print(f"{batch.batch}: {batch.state}, {batch.done} of {batch.total} done")
    if not batch:
        out.print("No batch is running.")


def _print_store(store: api.StoreStatus, title: str) -> None:
    out.print(f"{title}, latest batches:" if store.batches else f"{title} has no batch.")
    batches = []
    for batch in store.batches:
        state = "finished" if batch.finished else "unfinished"
        batches.append((batch.batch, batch.command, _when(batch.created_at), batch.cases, state))
    print_table(("BATCH", "COMMAND", "STARTED", "CASES", "STATE"), batches)
    experiments = [
        (each.id, _when(each.created_at), each.runs, labelled(each.source, each.synthetic))
        for each in store.experiments
    ]
    print_table(("EXPERIMENT", "ADDED", "RUNS", "SOURCE"), experiments)


def _print_farm(status: api.LiveStatus) -> None:
    slots = sum(worker.slots for worker in status.workers)
    out.print(f"Farm {status.farm}, judgefarm {status.release}, slots: {slots}", style="bold")
    if status.problem:
        out.print(plain(status.problem), style="red")
    workers, batches = [], []
    for each in status.workers:
        image = each.environment.image or f"none ({each.environment.architecture})"
        image += " (command apps)" if each.dependencies == COMMAND_APPS else ""
        busy = f"{len(each.attempts)}/{each.slots}"
        workers.append((each.name, busy, image, each.environment.browser, each.problem or ""))
    for batch in status.batches:
        state = "waits for a worker" if batch.unserved else batch.state
        counts = (f"{batch.done}/{batch.total}", batch.passed, batch.failed, batch.errors)
        batches.append((batch.batch, batch.command, _when(batch.created_at), *counts, state))
    print_table(("WORKER", "BUSY", "IMAGE", "BROWSER", ""), workers)
    print_table(("BATCH", "COMMAND", "STARTED", "DONE", "PASS", "FAIL", "ERROR", "STATE"), batches)


def _when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
