"""Runs a command app's `install`, once for each base."""

import logging
import os
import shlex
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from judgefarm.model.app import SOURCE, Layout, install_spec_of
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.toolchain.cache import cache_folder, for_this_platform, install_once
from judgefarm.toolchain.dependencies import dependencies_digest
from judgefarm.toolchain.inventory import inventory_of, write_inventory
from judgefarm.toolchain.managers import (
    QUIET,
    path_with,
    run_install_script,
)

log = logging.getLogger(__name__)

APP_UID = 10001
SETTINGS = QUIET | {
    "CI": "1",
    "NO_COLOR": "1",
    # The other commands have no network and another home, so all must lie in the workspace.
    "YARN_ENABLE_GLOBAL_CACHE": "0",
    "pnpm_config_verify_deps_before_run": "false",
}


def path_for(configuration: Tree) -> str:
    return path_with(install_spec_of(configuration).package_manager)


def install_commands(configuration: Tree, uid: int | None = None) -> Path:
    """Returns the workspace in which the app's `install` has run."""
    name = for_this_platform(dependencies_digest(configuration)[:24])
    workspace = cache_folder("installations") / name
    install = partial(_install, configuration, workspace, uid)
    return install_once(workspace, install, inventory_of(workspace))


def lay_out(folder: Path, layout: Layout) -> None:
    for name in layout.executables:
        if (folder / name).is_file():
            (folder / name).chmod(0o755)
    for name, target in layout.links.items():
        if not os.path.lexists(folder / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(target)


def copy_installation(installed: Path, folder: Path, without: Collection[str] = ()) -> None:
    """Copies an installation into a workspace, except the source files in `without`.

    Somebody may have deleted those from the workspace, and they must not come back.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for entry in installed.iterdir():
        prefix = f"{entry.name}/"
        if inside := [path.removeprefix(prefix) for path in without if path.startswith(prefix)]:
            if entry.is_dir() and (folder / entry.name).is_dir():
                copy_installation(entry, folder / entry.name, inside)
        elif entry.name not in without and not os.path.lexists(folder / entry.name):
            result = subprocess.run(["cp", "-RPp", entry, folder], capture_output=True, check=False)
            if result.returncode:
                message = result.stderr.decode(errors="replace").partition("\n")[0]
                raise SetupError(f"The app's installation cannot be copied: {message}")


@contextmanager
def acting_as(uid: int | None) -> Iterator[None]:
    with ExitStack() as restore:
        if uid is not None:
            restore.callback(os.setegid, os.getegid())
            restore.callback(os.seteuid, os.geteuid())
            os.setegid(uid)
            os.seteuid(uid)
        yield


def _install(configuration: Tree, workspace: Path, uid: int | None) -> None:
    spec = install_spec_of(configuration)
    environment = os.environ | SETTINGS | {"PATH": path_for(configuration)}
    log.info("Running `%s` in %s", spec.command, workspace)
    with tempfile.TemporaryDirectory() as home:
        if uid is not None:
            environment["HOME"] = home
            for folder in (workspace, home):
                os.chown(folder, uid, uid)
        with acting_as(uid):
            configuration.within(SOURCE).write(workspace)
            lay_out(workspace, spec.layout)
        run_install_script(spec.command, workspace, environment, uid)
    write_inventory(workspace)


def system_packages_script(names: Sequence[str]) -> str:
    """Returns a script that installs Debian's packages in an image."""
    install = f"apt-get install -y --no-install-recommends {shlex.join(names)}"
    script = (
        f"apt-get update\nDEBIAN_FRONTEND=noninteractive {install}\nrm -rf /var/lib/apt/lists/*\n"
    )
    return script if names else ""
