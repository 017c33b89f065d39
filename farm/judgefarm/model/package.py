"""The parts of a package.json that judgefarm reads."""

import posixpath
import re

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from judgefarm.model.errors import InputError
from judgefarm.model.tree import Tree

PACKAGE_FILE = "package.json"
LOCK_FILES = {
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
}


class PackageJson(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    scripts: dict[str, str] = {}
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = Field(default={}, alias="devDependencies")
    package_manager: str = Field(default="", alias="packageManager")
    workspaces: object = None

    @property
    def all_dependencies(self) -> dict[str, str]:
        return self.dependencies | self.dev_dependencies

    @property
    def local_paths(self) -> list[str]:
        """The folders and archives that `file:` and `link:` dependencies name."""
        found = (re.match("(?:file|link):(.+)", each) for each in self.all_dependencies.values())
        return [posixpath.normpath(each[1]) for each in found if each]


def read_package(files: Tree) -> PackageJson:
    try:
        text = files.files.get(PACKAGE_FILE, b"{}").decode("utf-8-sig", "replace")
        return PackageJson.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        place = "".join(f"`{each}`: " for each in problem["loc"][:1])
        raise InputError(f"its {PACKAGE_FILE} cannot be read: {place}{problem['msg']}") from error


def lock_file_of(files: Tree) -> str | None:
    """Returns the lock file's name. Among several, `packageManager` decides."""
    found = [name for name in LOCK_FILES if name in files.files]
    named = read_package(files).package_manager.partition("@")[0]
    return next(iter([name for name in found if LOCK_FILES[name] == named] or found), None)
