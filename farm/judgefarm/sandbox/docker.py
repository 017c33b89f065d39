"""Builds and removes images, through the docker SDK."""

import io
import logging
import os
import shutil
import subprocess
import time
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial

import docker
from docker.errors import APIError, DockerException, ImageNotFound

from judgefarm.model.errors import SetupError
from judgefarm.model.gc import DAY_S
from judgefarm.sandbox.images import Recipe, architecture_of

log = logging.getLogger(__name__)

LABEL = "judgefarm.image"
# A step such as `npm ci` can be silent for minutes.
TIMEOUT_S = 3600
LOG_LINES = 15


class DockerEngine:
    def __init__(self) -> None:
        with _as_setup_error():
            self._client = docker.from_env(timeout=TIMEOUT_S)
            # The SDK would ask each credential helper before a build, and fail with any that is
            # stale. A build needs no login, since its base is pulled first.
            self._client.api._set_auth_headers = lambda _: None  # type: ignore[attr-defined]
            info = self._client.version()
        self.version: str = info["Version"]
        self._architecture: str = info["Arch"]

    @property
    def architecture(self) -> str:
        return architecture_of(self._architecture)

    @property
    def has_bridge(self) -> bool:
        """Whether the engine has its default network, without which it can also run."""
        with _as_setup_error():
            return any(each["Name"] == "bridge" for each in self._client.api.networks())

    def close(self) -> None:
        self._client.close()

    def has(self, tag: str) -> bool:
        with _as_setup_error(), suppress(ImageNotFound):
            return bool(self._client.images.get(tag))
        return False

    def ensure(self, recipe: Recipe) -> bool:
        """Builds the image and its parents, unless they exist. Returns whether it was built."""
        if self.has(recipe.tag):
            return False
        if isinstance(recipe.parent, Recipe):
            self.ensure(recipe.parent)
        log.info("Building %s on %s", recipe.tag, recipe.parent_tag)
        with _as_setup_error():
            self._build(recipe)
        if recipe.repository == "judgefarm-base":
            log.info("Its browser is %s.", self._browser_of(recipe.tag))
        return True

    def _browser_of(self, tag: str) -> str:
        script = '"$CHROME_PATH" --version 2>/dev/null; cat /opt/judgefarm/browser-note 2>/dev/null'
        with _as_setup_error():
            container = self._client.containers.create(
                tag, ["sh", "-c", script], network_mode="none"
            )
            try:
                container.start()
                container.wait()
                lines = container.logs(stderr=False).decode().splitlines()
            finally:
                container.remove(force=True)
        return ", since ".join(line.strip() for line in lines)

    def prune(self, days: float, keep: Collection[str], *, dry_run: bool) -> list[str]:
        """Removes judgefarm's old images, unless kept or used by a container, and lists them."""
        with _as_setup_error():
            used = {each["ImageID"] for each in self._client.api.containers(all=True)}
            images = self._client.images.list(filters={"label": LABEL})
            ours = {tag: each for each in images for tag in each.tags}
            cutoff = time.time() - days * DAY_S
            old = [
                tag
                for tag, each in ours.items()
                if tag.startswith(("judgefarm-app-", "judgefarm-base:", "judgefarm-run-"))
                and tag not in keep
                and each.id not in used
                and datetime.fromisoformat(each.attrs["Created"]).timestamp() <= cutoff
            ]
            # Each sorts before the base that it stands on.
            for tag in [] if dry_run else sorted(old):
                self._client.images.remove(tag)
        return sorted(old)

    def _build(self, recipe: Recipe) -> None:
        arguments = {"BASE": recipe.parent_tag, "IMAGE": recipe.tag}
        if mirror := os.environ.get("PLAYWRIGHT_DOWNLOAD_HOST"):
            arguments["PLAYWRIGHT_DOWNLOAD_HOST"] = mirror
        if recipe.architecture != self.architecture and self._has_containerd_store:
            self._build_with_buildkit(recipe, arguments)
            return
        if not self.has(recipe.parent_tag):
            self._pull(recipe)
        events = self._client.api.build(
            fileobj=io.BytesIO(recipe.context.to_tar()),
            custom_context=True,
            tag=recipe.tag,
            buildargs=arguments,
            platform=f"linux/{recipe.architecture}",
            network_mode="default" if self.has_bridge else "host",
            forcerm=True,
            decode=True,
        )
        output: deque[str] = deque(maxlen=LOG_LINES)
        for event in events:
            lines = [line for line in event.get("stream", "").splitlines() if line.strip()]
            output.extend(lines)
            if lines and lines[0].startswith("Step ") and " RUN " in lines[0]:
                log.info("  %s", " ".join(lines[0].split())[:90])
            if problem := event.get("error"):
                raise SetupError(self._build_failure(recipe, problem, list(output)))

    def _pull(self, recipe: Recipe) -> None:
        pull = partial(
            self._client.images.pull, recipe.parent_tag, platform=f"linux/{recipe.architecture}"
        )
        try:
            try:
                pull()
            except APIError:
                raise
            except DockerException:
                # The registry's credential helper does not work, and most bases are public.
                pull(auth_config={})
        except APIError as error:
            raise SetupError(self._build_failure(recipe, str(error.explanation), [])) from error

    @property
    def _has_containerd_store(self) -> bool:
        status = self._client.info().get("DriverStatus") or []
        return ["driver-type", "io.containerd.snapshotter.v1"] in status

    def _build_with_buildkit(self, recipe: Recipe, arguments: dict[str, str]) -> None:
        """Builds for another architecture, which the classic builder cannot on containerd."""
        command = [
            *("docker", "buildx", "build", "--load", "--progress=plain", f"--tag={recipe.tag}"),
            f"--platform=linux/{recipe.architecture}",
            f"--network={'default' if self.has_bridge else 'host'}",
            *(f"--build-arg={name}={value}" for name, value in arguments.items()),
            "-",
        ]
        needs = f"Building for {recipe.architecture} on this engine takes `docker buildx`"
        if not shutil.which("docker"):
            raise SetupError(f"{needs}, and the `docker` command is not on PATH.")
        archive = recipe.context.to_tar()
        result = subprocess.run(command, input=archive, capture_output=True, check=False)
        if result.returncode:
            output = result.stderr.decode(errors="replace").strip().splitlines()[-LOG_LINES:]
            failure = f"{recipe.tag} could not be built:"
            raise SetupError("\n".join([failure, *output, f"{needs}, with emulation."]))

    def _build_failure(self, recipe: Recipe, problem: str, output: list[str]) -> str:
        failure = f"{recipe.tag} could not be built"
        if not self.has(recipe.parent_tag):
            return (
                f"{failure}: the image {recipe.parent_tag} is missing, and cannot be pulled "
                f"({problem}). Name a Debian image that you have with --base-image."
            )
        if recipe.architecture != self.architecture:
            problem += (
                f"\nBuilding for {recipe.architecture} here takes emulation (binfmt), "
                "and a base image of that architecture."
            )
        return "\n".join([f"{failure}:", *output, problem])


@contextmanager
def _as_setup_error() -> Iterator[None]:
    try:
        yield
    except APIError as error:
        raise SetupError(f"Docker refused: {error.explanation or error}") from error
    except (DockerException, OSError) as error:
        where = os.environ.get("DOCKER_HOST", "its usual socket")
        if "Permission denied" in str(error):
            raise SetupError(
                f"This user may not use the Docker engine at {where}. Join the group `docker`."
            ) from error
        raise SetupError(
            f"No Docker engine answers at {where}. Start one, or set DOCKER_HOST."
        ) from error
