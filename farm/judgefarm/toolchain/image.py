"""An app's image, seen from the inside. Its build runs this module to install the app."""

import os
import sys
from pathlib import Path

from judgefarm.model.app import SOURCE, install_spec_of, runs_commands
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.toolchain.commands import APP_UID, install_commands, system_packages_script
from judgefarm.toolchain.dependencies import dependencies_digest, install_dependencies
from judgefarm.toolchain.managers import run_install_script

APP = Path("/opt/judgefarm/app")


def image_name() -> str | None:
    return os.environ.get("JUDGEFARM_IMAGE") or None


def image_dependencies() -> str | None:
    """Returns the hash of the image's dependencies, or None outside an image, where any can run."""
    return dependencies_digest(Tree.read(APP / "manifests")) if image_name() else None


def image_trees() -> list[Tree]:
    """Returns the trees that the image holds, which need not be fetched from a server."""
    return [Tree.read(APP / "mock-api")] if image_name() and (APP / "mock-api").is_dir() else []


def _install() -> None:
    manifests = Tree.read(APP / "manifests")
    try:
        if runs_commands(manifests):
            script = system_packages_script(install_spec_of(manifests).system_packages)
            run_install_script(script, APP, os.environ)
            install_commands(manifests, APP_UID)
            if install_spec_of(manifests).has_specs:
                # The specs run on a copy that the app's own commands cannot change.
                install_dependencies(manifests.within(SOURCE))
        else:
            install_dependencies(manifests)
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _install()
