"""Recipes for the images that judge cases. An image's tag is the hash of what goes into it."""

from __future__ import annotations

import json
import os
import platform
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import requires, version

from judgefarm.model.errors import InputError, suggest
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.tree import Tree
from judgefarm.toolchain.cache import state_folder
from judgefarm.toolchain.dependencies import manifests_of
from judgefarm.toolchain.sources import BUNDLED, own_code

DEFAULT_BASE = "debian:trixie-slim"
FARM_STATE = "farm.json"
ARCHITECTURES = {"amd64": "amd64", "x86_64": "amd64", "arm64": "arm64", "aarch64": "arm64"}


@dataclass(frozen=True)
class Recipe:
    repository: str
    context: Tree
    parent: Recipe | str
    architecture: str

    @property
    def parent_tag(self) -> str:
        return self.parent if isinstance(self.parent, str) else self.parent.tag

    @cached_property
    def tag(self) -> str:
        digest = digest_of(canonical([self.context.digest, self.parent_tag]))
        return f"{self.repository}:{digest[:12]}-{self.architecture}"


def architecture_of(name: str | None) -> str:
    name = (name or platform.machine()).removeprefix("linux/")
    if name not in ARCHITECTURES:
        raise InputError(f"There are no images for {name!r}. {suggest(name, ('amd64', 'arm64'))}")
    return ARCHITECTURES[name]


def default_base_image() -> str:
    """Returns JUDGEFARM_BASE_IMAGE, or else the image that the last `up` built on."""
    if chosen := os.environ.get("JUDGEFARM_BASE_IMAGE"):
        return chosen
    with suppress(OSError, ValueError, KeyError):
        return str(json.loads((state_folder() / FARM_STATE).read_bytes())["base_image"])
    return DEFAULT_BASE


def base_recipe(parent: str, architecture: str) -> Recipe:
    return Recipe("judgefarm-base", _base_context(), parent, architecture)


def app_recipe(base: Recipe, name: str, configuration: Tree, mock_api: Tree | None) -> Recipe:
    # A site has no manifests, but their folder must be there.
    manifests = Tree(manifests_of(configuration).files or {".keep": b""})
    files = {
        "Dockerfile": (BUNDLED / "images/app.Dockerfile").read_bytes(),
        **manifests.under("app/manifests").files,
        **(mock_api or Tree()).under("app/mock-api").files,
    }
    return Recipe(f"judgefarm-app-{slug(name)}", Tree(files), base, base.architecture)


def commands_recipe(base: Recipe, configuration: Tree) -> Recipe:
    """Returns a command app's recipe. It has no app name, since the worker's case holds none."""
    return app_recipe(base, "commands", configuration, None)


def slug(name: str) -> str:
    """Returns the name in a form that Docker accepts."""
    return "-".join(re.findall("[a-z0-9]+", name.lower())) or "app"


@cache
def _base_context() -> Tree:
    """Returns the running harness without its tasks, alike from a checkout and from a wheel."""
    libraries = [each for each in requires("judgefarm") or () if "extra ==" not in each]
    release = version("judgefarm")
    metadata = f"Metadata-Version: 2.1\nName: judgefarm\nVersion: {release}\n"
    return Tree(
        {
            "Dockerfile": (BUNDLED / "images/base.Dockerfile").read_bytes(),
            "install-browser.sh": (BUNDLED / "images/install-browser.sh").read_bytes(),
            "requirements.txt": "\n".join(sorted(libraries)).encode(),
            "constraints.txt": (BUNDLED / "constraints.txt").read_bytes(),
            f"harness/judgefarm-{release}.dist-info/METADATA": metadata.encode(),
            **own_code().under("harness").files,
        }
    )
