"""Installs an app's locked dependencies, once for each lock file."""

import logging
from pathlib import Path

from judgefarm.model.app import RUN_FILE, runs_commands
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.toolchain.cache import cache_folder, for_this_platform, install_once
from judgefarm.toolchain.inventory import inventory_of, write_inventory
from judgefarm.toolchain.node import npm

log = logging.getLogger(__name__)

MANIFESTS = ("package.json", "package-lock.json", ".npmrc")


def manifests_of(configuration: Tree) -> Tree:
    """Returns the part of an app's configuration on which its installation depends."""
    if runs_commands(configuration):
        return configuration.changed(Tree(), deleted=[RUN_FILE])
    return configuration.only(MANIFESTS)


def dependencies_digest(configuration: Tree) -> str:
    return manifests_of(configuration).digest


def node_modules_of(configuration: Tree) -> Path:
    """Returns the folder that holds an app's dependencies once they are installed."""
    name = for_this_platform(dependencies_digest(configuration)[:24])
    return cache_folder("dependencies") / name / "node_modules"


def install_dependencies(configuration: Tree) -> Path:
    if runs_commands(configuration):
        raise SetupError("A command app is judged in a throwaway container, or with --bare.")
    if not manifests_of(configuration).files:
        # A site has none.
        return Path()
    node_modules = node_modules_of(configuration)
    folder = node_modules.parent

    def install() -> None:
        log.info("Installing an app's dependencies into %s", folder)
        configuration.only(MANIFESTS).write(folder)
        npm(folder, "ci", "--ignore-scripts", "--include=dev", "--include=optional")
        node_modules.mkdir(exist_ok=True)
        write_inventory(node_modules)

    install_once(folder, install, inventory_of(node_modules))
    return node_modules
