"""What `app.toml` holds, and what a case keeps of a command app."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self
from urllib.parse import unquote

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from judgefarm.model.record import Record
from judgefarm.model.tree import Tree

INSTALL_FILE, RUN_FILE, SOURCE = "install.json", "run.json", "source"
# The folder of a configuration for what app.toml and cdn.toml add to the app's own files.
ADDITIONS = ".judgefarm/"
# What a worker reports in place of its dependencies' hash if it judges command apps.
COMMAND_APPS = "commands"
MANAGER_PATTERN = r"(npm|pnpm|yarn)(@\d+\.\d+\.\d+(?:-[\w.]+)?)?"


def _check_inside(path: str) -> str:
    clean = PurePosixPath(path)
    if clean.is_absolute() or ".." in clean.parts:
        raise ValueError("it must be a path inside the app's source")
    return str(clean)


def _matching(pattern: str, message: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(message)
        return text

    return AfterValidator(check)


SourcePath = Annotated[str, AfterValidator(_check_inside)]
Commit = Annotated[
    str,
    _matching("[0-9a-f]{40}", "it must be a whole hash, as `git rev-parse HEAD` prints it"),
]
Manager = Annotated[
    str, _matching(MANAGER_PATTERN, "it must be npm, pnpm or yarn, alone or as in pnpm@10.4.1")
]
PackageName = Annotated[str, _matching(r"(@\w[\w.-]*/)?\w[\w.-]*", "it is no npm package's name")]
Version = Annotated[str, _matching(r"\d+\.\d+\.\d+[\w.+-]*", "it must be one exact version")]
Integrity = Annotated[
    str,
    _matching(
        r"sha512-[\w+/]{86}==", "it must be what `npm view NAME@VERSION dist.integrity` prints"
    ),
]
PagePath = Annotated[
    str, _matching(r"/(?![/\\])\S*", "it must be a path of the app, such as /board")
]
Mode = Literal["production", "development"]
ShellCommand = Annotated[str, Field(min_length=1)]
VariableName = Annotated[str, _matching(r"[A-Za-z_]\w*", "it is no variable's name")]
DebianPackage = Annotated[str, _matching(r"[a-z0-9][\w.+=:~-]+", "it is no Debian package's name")]


class Limits(Record):
    """What a page may use before it fails, and how long a case may take before it is an error."""

    cpu_seconds: float = Field(default=15, gt=0)
    memory_mb: PositiveInt = 1024
    deadline_seconds: float = Field(default=300, gt=0)


class Package(Record):
    """An npm package whose source goes into the workspace, from the release that a task names."""

    take: dict[SourcePath, SourcePath] = {}
    """Files or folders of the package, and where each goes."""
    recover: dict[SourcePath, SourcePath] = {}
    """Folders of source maps, and where the package's own folder goes among their sources."""
    releases: dict[Version, Integrity]


class Commands(Record):
    package_manager: Manager | None = None
    system_packages: tuple[DebianPackage, ...] = ()
    install: ShellCommand = "true"
    install_from: tuple[SourcePath, ...] = Field(default=(".",), min_length=1)
    build: ShellCommand | None = None
    serve: ShellCommand
    dev: ShellCommand | None = None

    @property
    def dev_command(self) -> str:
        """The command that `serve` and `pair` run: `dev`, or else `build` and then `serve`."""
        return self.dev or "\n".join(filter(None, (self.build, self.serve)))


class PlaywrightTable(Record):
    """The app's own Playwright suite."""

    config: SourcePath | None = None
    regression: tuple[str, ...] = (".",)
    """The folders, files or tests that serve as regression checks."""


class SetAside(Record):
    """Mutants that break nothing that is required, and so must pass."""

    why: str = Field(pattern=r"\S")
    mutants: tuple[str, ...]


class AppFile(Record):
    format: Literal[1]
    source: str | None = None
    repository: str | None = None
    commit: Commit | None = None
    builder: Literal["vite", "commands"]
    mode: Mode = "production"
    """Vite's mode, and `NODE_ENV`."""
    commands: Commands | None = None
    packages: dict[PackageName, Package] = {}
    mock_api: str | None = None
    env: dict[VariableName, str] = {}
    playwright: PlaywrightTable | None = None
    editable: tuple[SourcePath, ...] = Field(min_length=1)
    pages: tuple[PagePath, ...] = Field(default=("/",), min_length=1)
    limits: Limits = Limits()
    default: bool = True
    """Whether commands that are given no task or app include it."""
    set_aside: tuple[SetAside, ...] = ()

    @model_validator(mode="after")
    def _fields_agree(self) -> Self:
        if (self.source is None) == (self.repository is None):
            raise ValueError("name either a folder as `source`, or a git `repository`")
        if (self.repository is None) != (self.commit is None):
            raise ValueError("`repository` and `commit` go together")
        if (self.builder == "commands") != (self.commands is not None):
            raise ValueError('`builder = "commands"` and the table [commands] go together')
        if self.commands and self.mode != "production":
            raise ValueError("`mode` is for a Vite app; a command app's commands choose their own")
        return self


class Layout(Record):
    """The executable bits and symbolic links of an app's source, which a tree does not keep."""

    executables: tuple[str, ...] = ()
    links: dict[str, str] = {}


class InstallSpec(Record):
    package_manager: str | None
    """The manager as NAME@VERSION."""
    command: str
    layout: Layout
    system_packages: tuple[str, ...] = ()
    has_specs: bool = False


class RunSpec(Record):
    build: str | None
    serve: str


class CdnFile(Record):
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    type: str = Field(pattern="^[ -~]+$")


class Additions(Record):
    """What a configuration holds besides the app's own files."""

    env: dict[str, str] = {}
    cdn: dict[str, CdnFile] = {}
    """Pinned files by `cdn_key`. The content of each lies in `ADDITIONS` under its hash."""

    def with_contents(self, contents: Tree) -> Tree:
        own = {"settings.json": self.model_dump_json().encode()} if self.env or self.cdn else {}
        return contents.changed(Tree(own)).under(ADDITIONS.rstrip("/"))


def additions_of(configuration: Tree) -> Additions:
    return Additions.model_validate_json(configuration.files.get(f"{ADDITIONS}settings.json", "{}"))


def cdn_key(url: str) -> str:
    """Returns an address without its scheme and escapes, in which a page and its source differ."""
    host, _, path = unquote(url.partition("#")[0]).partition("//")[2].partition("/")
    return f"{re.sub(':(80|443)$', '', host.lower())}/{path}"


def command_configuration(install: InstallSpec, run: RunSpec, source: Tree) -> Tree:
    """Returns a command app's configuration tree. `source` holds the files that `install` needs."""
    records = {INSTALL_FILE: install, RUN_FILE: run}
    files = {name: record.model_dump_json().encode() for name, record in records.items()}
    return source.under(SOURCE).changed(Tree(files))


def runs_commands(configuration: Tree) -> bool:
    return INSTALL_FILE in configuration.files


def install_spec_of(configuration: Tree) -> InstallSpec:
    return InstallSpec.model_validate_json(configuration.files[INSTALL_FILE])


def run_spec_of(configuration: Tree) -> RunSpec:
    return RunSpec.model_validate_json(configuration.files[RUN_FILE])
