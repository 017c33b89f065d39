"""Starts and stops the farm of `judgefarm up` on this machine, through Docker Compose."""

import json
import logging
import os
import secrets
import subprocess
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from ipaddress import ip_address
from typing import Any, Literal

from filelock import FileLock
from pydantic import Field, ValidationError

from judgefarm.farm.protocol import DEFAULT_PORT, url_host, worker_token
from judgefarm.model.case import Submission
from judgefarm.model.errors import SetupError
from judgefarm.model.record import Record, digest_of
from judgefarm.model.tree import Tree
from judgefarm.sandbox.containers import open_engine
from judgefarm.sandbox.images import DEFAULT_BASE, FARM_STATE, app_recipe, base_recipe, slug
from judgefarm.toolchain.cache import state_folder
from judgefarm.toolchain.dependencies import dependencies_digest
from judgefarm.toolchain.files import write_atomically
from judgefarm.toolchain.sources import BUNDLED

log = logging.getLogger(__name__)

COMPOSE_FILE = BUNDLED / "compose.yaml"
LOOPBACK = "127.0.0.1"
START_TIMEOUT_S = 120

_secret = partial(secrets.token_hex, 24)


class ComposeState(Record):
    format: Literal[1] = 1
    token: str = Field(default_factory=_secret)
    redis_password: str = Field(default_factory=_secret)
    is_up: bool = False
    listen: str = LOOPBACK
    port: int = DEFAULT_PORT
    shares_redis: bool = False
    """Whether Redis has a port for workers on this machine that run outside Compose."""
    workers: int = 1
    base_image: str = DEFAULT_BASE
    server_image: str = ""
    worker_images: dict[str, str] = {}
    """The workers' images, by app and dependencies. The first is for compose.yaml's `worker`."""

    @property
    def is_open(self) -> bool:
        return self.listen != LOOPBACK

    @property
    def host(self) -> str:
        return LOOPBACK if ip_address(self.listen).is_unspecified else url_host(self.listen)

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"

    @property
    def redis_port(self) -> int:
        return self.port + 1

    @property
    def redis_url(self) -> str:
        return f"redis://{self.host}:{self.redis_port}"

    @property
    def services(self) -> dict[str, str]:
        """Compose's name for each set of workers."""
        keys = list(self.worker_images)
        return {key: f"worker-{key}" if key != keys[0] else "worker" for key in keys}


class LocalFarm:
    """A user's own farm on this machine. Its secrets, settings and store outlast `down`."""

    def __init__(self) -> None:
        self._folder = state_folder()
        self._file = self._folder / FARM_STATE
        self.token_file = self._folder / "token"
        self.project = f"judgefarm-{digest_of(bytes(self._folder))[:8]}"

    def state(self) -> ComposeState | None:
        try:
            return ComposeState.model_validate_json(self._file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValidationError) as error:
            raise SetupError(
                f"{self._file} cannot be read. Delete it and run `judgefarm up`; the store stays."
            ) from error

    def owns(self, url: str) -> ComposeState | None:
        """Returns the farm's state, if it is up at this address."""
        named = url.rstrip("/").removeprefix("http://").replace("localhost:", f"{LOOPBACK}:")
        state = self.state()
        return state if state and state.is_up and state.url == f"http://{named}" else None

    def up(self, app: tuple[str, Tree, Tree | None], **settings: Any) -> ComposeState:
        """Starts the farm, or brings it to these settings, with workers for one app."""
        with self._lock():
            state = (self.state() or ComposeState()).model_copy(update=settings)
            with closing(open_engine()) as engine:
                compose_version()
                base = base_recipe(state.base_image, engine.architecture)
                engine.ensure(base)
                engine.ensure(recipe := app_recipe(base, *app))
            images = {_key(*app[:2]): recipe.tag}
            state = state.model_copy(update={"server_image": base.tag, "worker_images": images})
            # Saved first, so that `down` finds whatever an interrupted start leaves.
            self._save(state := state.model_copy(update={"is_up": True}))
            self._start(state, "--remove-orphans")
            return state

    def start_workers(self, examples: Sequence[Submission]) -> set[str]:
        """Starts workers for the apps of these cases, and returns the images that they run."""
        apps = []
        for each in examples:
            mock_api = each.tree(each.case.mock_api) if each.case.mock_api else None
            apps.append((each.app_name, each.tree(each.case.app), mock_api))
        with self._lock():
            state = self.state()
            if not state or not state.is_up:
                raise SetupError("The farm is down. Start it with `judgefarm up`.")
            keys = [_key(name, configuration) for name, configuration, _ in apps]
            images = dict(state.worker_images)
            with closing(open_engine()) as engine:
                for key, app in zip(keys, apps, strict=True):
                    # A batch under way needs the very image that it began with.
                    if key not in images or not engine.has(images[key]):
                        base = base_recipe(state.base_image, engine.architecture)
                        engine.ensure(recipe := app_recipe(base, *app))
                        images[key] = recipe.tag
            self._save(state := state.model_copy(update={"worker_images": images}))
            log.info("Starting workers for %s.", ", ".join(sorted({name for name, *_ in apps})))
            self._start(state, "--no-deps", *{state.services[key] for key in keys})
            return {images[key] for key in keys}

    def share_redis(self) -> ComposeState:
        """Gives Redis a port on this machine, until `down`."""
        with self._lock():
            state = self.state()
            if not state or not state.is_up:
                raise SetupError("No farm is up. Run `judgefarm up`, or give --farm and --redis.")
            if not state.is_open:
                self._save(state := state.model_copy(update={"shares_redis": True}))
                self._start(state, "--no-deps", "redis")
            return state

    def down(self) -> bool:
        """Stops the farm, and returns whether it was up."""
        if not (state := self.state()):
            return False
        with self._lock():
            # First, so that commands stop looking for it even if the engine has gone for good.
            self._save(state.model_copy(update={"is_up": False, "shares_redis": False}))
            compose_version()
            self._compose(state, "down", "--remove-orphans")
        return state.is_up

    def _start(self, state: ComposeState, *arguments: str) -> None:
        wait = ("--wait", "--wait-timeout", str(START_TIMEOUT_S))
        self._compose(state, "up", "--detach", *wait, *arguments)

    def _compose(self, state: ComposeState, *arguments: str) -> None:
        overlay = self._folder / "compose.json"
        write_atomically(overlay, json.dumps(_overlay(state), indent=2).encode())
        files = ("--file", str(COMPOSE_FILE), "--file", str(overlay))
        variables = {
            "JUDGEFARM_TOKEN": state.token,
            "JUDGEFARM_WORKER_TOKEN": worker_token(state.token),
            "JUDGEFARM_REDIS_PASSWORD": state.redis_password,
            "JUDGEFARM_SERVER_IMAGE": state.server_image,
            "JUDGEFARM_WORKER_IMAGE": next(iter(state.worker_images.values())),
            "JUDGEFARM_WORKERS": str(state.workers),
            "JUDGEFARM_LISTEN": url_host(state.listen),
            "JUDGEFARM_PORT": str(state.port),
        }
        process = subprocess.run(
            ["docker", "compose", "--project-name", self.project, *files, *arguments],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if process.returncode:
            reason = (process.stderr.strip().splitlines() or ["it gave no reason"])[-1].strip()
            advice = f"`docker compose -p {self.project} logs` may tell more."
            if "already in use" in reason or "already allocated" in reason:
                advice = "Choose another port with --port."
            raise SetupError(f"docker compose {arguments[0]} failed: {reason}\n{advice}")

    def _lock(self) -> FileLock:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"Cannot create {self._folder}: {error.strerror}. Set JUDGEFARM_STATE to a folder."
            ) from error
        return FileLock(self._folder / "farm.lock")

    def _save(self, state: ComposeState) -> None:
        write_atomically(self._file, state.model_dump_json(indent=2).encode(), mode=0o600)
        write_atomically(self.token_file, state.token.encode(), mode=0o600)


def compose_version() -> str:
    try:
        command = ["docker", "compose", "version", "--short"]
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True).strip()
    except (OSError, subprocess.CalledProcessError) as error:
        raise SetupError(
            "`docker compose` does not run. Install Docker's Compose plugin."
        ) from error


def _key(name: str, configuration: Tree) -> str:
    return f"{slug(name)}-{dependencies_digest(configuration)[:6]}"


def _overlay(state: ComposeState) -> dict[str, Any]:
    template = {"file": str(COMPOSE_FILE).replace("$", "$$"), "service": "worker"}
    services: dict[str, Any] = {
        service: {"extends": template, "image": state.worker_images[key]}
        for key, service in state.services.items()
        if service != "worker"
    }
    if state.is_open or state.shares_redis:
        published = f"{url_host(state.listen)}:{state.redis_port}:6379"
        services["redis"] = {"networks": ["inside", "outside"], "ports": [published]}
    if state.is_open:
        services["server"] = {"environment": {"JUDGEFARM_PUBLISHED_REDIS": state.redis_url}}
    return {"services": services}
