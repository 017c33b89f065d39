"""The commands that start a farm or a part of one: image, up, down, server and worker."""

import os
import sys
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

from judgefarm.api import farm as farm_api
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import err, out, print_json
from judgefarm.farm.compose import LOOPBACK, LocalFarm
from judgefarm.farm.discovery import token_for
from judgefarm.farm.wire import DEFAULT_PORT, worker_token
from judgefarm.model.errors import InputError
from judgefarm.model.words import count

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
    images = farm_api.build_images(
        Catalog(catalogs or ()), apps or (), architectures or (), base_image
    )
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
            help=f"The server's, at first {DEFAULT_PORT}. With --listen, Redis gets the next.",
        ),
    ] = None,
    base_image: o.BaseImage = None,
    catalogs: o.Catalogs = None,
) -> None:
    """Start a farm in containers. Until `down`, batches go through it."""
    state, app = farm_api.up(Catalog(catalogs or ()), workers, listen, port, base_image)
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
    """Stop the farm. Its store stays, and `up` takes up unfinished batches."""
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
            help="A worker this long silent is lost.",
        ),
    ] = 20,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Run a farm's server in the foreground. JUDGEFARM_TOKEN sets its token."""

    _restart_with(redis)
    with suppress(KeyboardInterrupt):
        farm_api.run_server(store, redis, listen, port, lease)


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

    farm_api.run_worker(farm, redis, jobs, containers=containers, bare=bare)


def _restart_with(redis: str | None, **variables: str) -> None:
    """Start this command anew, if need be, since no process can take back what it was given.

    Every user can read its arguments, and any of its children the environment that it began with.
    """
    arguments = list(sys.orig_argv)
    if redis and ("@" in redis or "password=" in redis):
        variables["JUDGEFARM_REDIS"] = redis
        arguments = [a for a in arguments if a not in ("--redis", redis, f"--redis={redis}")]
    is_same = all(os.environ.get(name, "") == value for name, value in variables.items())
    if not is_same or arguments != sys.orig_argv:
        os.execve(sys.executable, [sys.executable, *arguments[1:]], os.environ | variables)
