"""Installs an app's locked dependencies, once for each lock file."""

import logging
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from judgefarm.model.app import RUN_FILE, runs_commands
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.toolchain.cache import cache_folder
from judgefarm.toolchain.inventory import inventory_of, write_inventory
from judgefarm.toolchain.node import npm

log = logging.getLogger(__name__)

MANIFESTS = ("package.json", "package-lock.json", ".npmrc")


def manifests_of(configuration: Tree) -> Tree:
    """The part of it on which an installation depends."""
    if runs_commands(configuration):
        return configuration.changed(Tree(), deleted=[RUN_FILE])
    return configuration.only(MANIFESTS)


def dependencies_digest(configuration: Tree) -> str:
    return manifests_of(configuration).digest


def node_modules_of(configuration: Tree) -> Path:
    """Where an app's dependencies lie once they are installed."""
    name = f"{dependencies_digest(configuration)[:24]}-{sys.platform}-{platform.machine()}"
    return cache_folder("dependencies") / name / "node_modules"


def install_dependencies(configuration: Tree) -> Path:
    if runs_commands(configuration):
        raise SetupError("A command app is judged in a throwaway container, or with --bare.")
    if not manifests_of(configuration).files:
        # A site has none.
        return Path()
    node_modules = node_modules_of(configuration)
    folder = node_modules.parent
    if inventory_of(node_modules).exists():
        return node_modules
    with FileLock(folder.with_suffix(".lock")):
        if not inventory_of(node_modules).exists():
            log.info("Installing an app's dependencies into %s", folder)
            # What a killed installation left behind.
            for stale in folder.parent.glob(f"{folder.name}.partial-*"):
                shutil.rmtree(stale, ignore_errors=True)
            partial = Path(tempfile.mkdtemp(prefix=f"{folder.name}.partial-", dir=folder.parent))
            configuration.only(MANIFESTS).write(partial)
            npm(partial, "ci", "--ignore-scripts", "--include=dev", "--include=optional")
            (partial / "node_modules").mkdir(exist_ok=True)
            write_inventory(partial / "node_modules")
            partial.chmod(0o755)
            shutil.rmtree(folder, ignore_errors=True)
            partial.rename(folder)
    return node_modules
