"""Installs an app's locked dependencies, once for each lock file."""

import logging
import os
import re
from pathlib import Path

from judgefarm.model.app import ADDITIONS, RUN_FILE, runs_commands
from judgefarm.model.errors import SetupError
from judgefarm.model.package import LOCK_FILES, PACKAGE_FILE, lock_file_of, read_package
from judgefarm.model.tree import Tree
from judgefarm.toolchain.cache import cache_folder, for_this_platform, install_once
from judgefarm.toolchain.inventory import inventory_of, write_inventory
from judgefarm.toolchain.managers import QUIET, manager_of, path_with, run_install_script

log = logging.getLogger(__name__)

MANIFESTS = (
    *(PACKAGE_FILE, *LOCK_FILES, ".npmrc", "pnpm-workspace.yaml", ".pnpmfile.cjs", "patches"),
    *(".yarnrc", ".yarnrc.yml", ".yarn/patches", ".yarn/plugins"),
)
NPM = "npm ci --ignore-scripts --include=dev --include=optional"
# A hard link would let damage to one installation spread to pnpm's store, and so to the next.
PNPM = (
    "pnpm install --ignore-scripts --prod=false --package-import-method=copy"
    " --config.engine-strict=false --config.enable-global-virtual-store=false --{}frozen-lockfile"
)
YARN_1 = "YARN_IGNORE_PATH=1 yarn install --ignore-scripts --ignore-engines --production=false {}"
YARN = (
    "YARN_IGNORE_PATH=1 YARN_NODE_LINKER=node-modules yarn install --mode=skip-build --{}immutable"
)


def manifests_of(configuration: Tree) -> Tree:
    """Returns the part of an app's configuration on which its installation depends."""
    paths = configuration.files
    if runs_commands(configuration):
        return configuration.only(p for p in paths if not p.startswith((RUN_FILE, ADDITIONS)))
    roots = (*MANIFESTS, *read_package(configuration).local_paths)
    folders = tuple(f"{root}/" for root in roots)
    return configuration.only(p for p in paths if p in roots or p.startswith(folders))


def dependencies_digest(configuration: Tree) -> str:
    return manifests_of(configuration).digest


def node_modules_of(configuration: Tree) -> Path:
    """Returns the folder that holds an app's dependencies once they are installed."""
    name = for_this_platform(dependencies_digest(configuration)[:24])
    return cache_folder("dependencies") / name / "node_modules"


def install_command(manifests: Tree) -> tuple[str | None, str]:
    """Returns the manager that is needed besides Node's own npm, and the line that installs."""
    lock = lock_file_of(manifests)
    if lock is None or LOCK_FILES[lock] == "npm":
        return None, NPM
    manager = manager_of(LOCK_FILES[lock], manifests)
    # A lock file that lists no package has no versions to keep to.
    is_locked = re.search(rb"\b(resolution|resolved|version)\b", manifests.files[lock])
    if manager.startswith("yarn@1."):
        return manager, YARN_1.format("--frozen-lockfile" if is_locked else "")
    return manager, (PNPM if LOCK_FILES[lock] == "pnpm" else YARN).format(
        "" if is_locked else "no-"
    )


def install_dependencies(configuration: Tree) -> Path:
    if runs_commands(configuration):
        raise SetupError("A command app is judged in a throwaway container, or with --bare.")
    if not (manifests := manifests_of(configuration)).files:
        # A site has none.
        return Path()
    node_modules = node_modules_of(configuration)
    folder = node_modules.parent

    def install() -> None:
        log.info("Installing an app's dependencies into %s", folder)
        manifests.write(folder)
        manager, command = install_command(manifests)
        run_install_script(command, folder, os.environ | QUIET | {"PATH": path_with(manager)})
        node_modules.mkdir(exist_ok=True)
        write_inventory(node_modules)

    install_once(folder, install, inventory_of(node_modules))
    return node_modules


def link_dependencies(node_modules: Path, workspace: Path) -> None:
    """Gives a workspace the installed packages, in a folder where tools can write their caches."""
    (own := workspace / "node_modules").mkdir()
    for entry in node_modules.iterdir():
        if entry.name == ".bin" or not entry.name.startswith("."):
            (own / entry.name).symlink_to(entry)
