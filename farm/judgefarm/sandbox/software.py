"""An agent or a tool as something to install: a package from npm, local files, or both."""

import io
import json
import os
import re
import shlex
import tarfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.experiment import ProgramTable
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.tree import IGNORED_NAMES, Tree
from judgefarm.toolchain.node import npm

FILES = "files"
EXACT = re.compile(r"\d+\.\d+\.\d+(-[\w.-]+)?")
PACKAGE = re.compile(r"(?P<name>(@\w[\w.-]*/)?\w[\w.-]*)(@(?P<version>[^@/:]+))?")
# Unlike an app's, a build's dependencies are a part of it.
LEFT_OUT = IGNORED_NAMES - {"node_modules"}
SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".py", ".sh")
MAX_BYTES = 2**30


@dataclass(frozen=True)
class Software:
    """A program that is installed by unpacking `archive` into a folder and running `script`."""

    command: tuple[str, ...]
    """The command that starts it, in which `{here}` stands for that folder."""
    archive: bytes = b""
    script: str = ""
    package: str | None = None
    """Its npm package as NAME@VERSION, if it is a published one."""

    @cached_property
    def digest(self) -> str:
        return digest_of(canonical([digest_of(self.archive), self.script]))

    @property
    def files(self) -> Tree:
        """The files to write into that folder before `install_script` runs."""
        return Tree({"files.tar": self.archive} if self.archive else {})

    @property
    def install_script(self) -> str:
        return ("tar -xf files.tar\nrm files.tar\n" if self.archive else "") + self.script

    @property
    def is_empty(self) -> bool:
        return not self.archive and not self.script


@dataclass(frozen=True)
class Origin:
    """Where an experiment's paths start from, and what must not be copied with them."""

    folder: Path
    outputs: Collection[Path]
    """Paths that change from run to run."""
    answers: Collection[Path]
    """Paths that an agent must not find."""


def software_of(table: ProgramTable, origin: Origin) -> Software:
    arguments = (*(table.command or ()), *table.args)
    paths = [_existing(origin, name, "files") for name in table.files]
    paths += _named_files(arguments, origin, paths)
    spec = package = None
    if table.package and table.package.endswith((".tgz", ".tar.gz")):
        paths.append(tarball := _existing(origin, table.package, "package"))
    elif table.package:
        spec = package = _pin_version(table.package, table.version)
    elif table.version:
        raise InputError("`version` is that of a `package`, and there is none.")
    top = Path(os.path.commonpath([p if p.is_dir() else p.parent for p in paths] or [Path("/")]))
    if table.package and not spec:
        spec = f"./{FILES}/{tarball.relative_to(top)}"
    steps = [f"npm install --prefix . --save-exact {shlex.quote(spec)}"] if spec else []
    if table.install:
        steps += [f"mkdir -p {FILES}", f"cd {FILES}", table.install]

    def in_copy(arg: str) -> str:
        flag, path = _path_in(arg, origin)
        is_built = table.install and paths and arg.removeprefix(flag).startswith(("./", "../"))
        if path and any(map(path.is_relative_to, [top] if is_built else paths)):
            return f"{flag}{{here}}/{FILES}/{path.relative_to(top)}"
        if arg.startswith(("./", "../")):
            raise InputError(f"{arg} is no file beside the experiment's, nor a part of `files`.")
        return arg

    archive = _archive(paths, top, origin) if paths else b""
    return Software(tuple(map(in_copy, arguments)), archive, "\n".join(steps), package)


def _existing(origin: Origin, name: str, field: str) -> Path:
    path = (origin.folder / Path(name).expanduser()).resolve()
    if not path.exists():
        raise InputError(f"`{field}`: there is no {path}.")
    return path


def _path_in(arg: str, origin: Origin) -> tuple[str, Path | None]:
    """Splits an argument into any `--flag=` and the file that it names. `node` names none."""
    flag = found[0] if (found := re.match(r"-[\w-]+=", arg)) else ""
    name = arg.removeprefix(flag)
    path = origin.folder / (Path(name).expanduser() if name.startswith("~/") else name)
    # What `install` builds does not exist yet.
    is_path = name.startswith(("./", "../")) or os.path.lexists(
        path.parent if "/" in name else path
    )
    if not is_path or not re.fullmatch(r"[^{\n]{0,250}[./][^{\n]{0,250}", name):
        return flag, None
    # A link keeps its own name, which a program may go by.
    return flag, (path.resolve() if path.is_dir() else path.parent.resolve() / path.name)


def _named_files(arguments: Sequence[str], origin: Origin, known: Sequence[Path]) -> Iterator[Path]:
    """Yields the files that the arguments name, outside the `known` paths.

    Of absolute paths only scripts count: /usr/bin/env is the sandbox's own, and a log changes.
    """
    for arg in arguments:
        flag, path = _path_in(arg, origin)
        if not path or not path.is_file() or any(map(path.is_relative_to, known)):
            continue
        if path.suffix in SCRIPTS or not arg.removeprefix(flag).startswith(("/", "~")):
            yield path


def _pin_version(package: str, version: str | None) -> str:
    if not (found := PACKAGE.fullmatch(package)):
        raise InputError(
            f"`package` is a name on npm or a file from `npm pack`, not {package!r}. "
            "A local folder goes into `files`."
        )
    wanted = f"{found['name']}@{(version := version or found['version'] or 'latest')}"
    if EXACT.fullmatch(version):
        return wanted
    try:
        matches = json.loads(npm(Path.cwd(), "view", wanted, "version", "--json") or "[]")
    except SetupError as error:
        raise SetupError(f"Cannot find {wanted}: {error}") from error
    if not matches:
        raise InputError(f"No release matches {wanted}.")
    return f"{found['name']}@{matches if isinstance(matches, str) else matches[-1]}"


def _archive(paths: Sequence[Path], top: Path, origin: Origin) -> bytes:
    """Returns a tar archive without times or owners, so that the same build has the same hash."""
    for answer in origin.answers:
        if holder := next((path for path in paths if answer.is_relative_to(path)), None):
            raise InputError(
                f"`files`: {holder} holds {answer}, which the agent could then read. "
                "Name only the build's own folders."
            )
    buffer = io.BytesIO()
    try:
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for path in sorted({each for named in paths for each in _walk(named, origin)}):
                member = tarfile.TarInfo(f"{FILES}/{path.relative_to(top)}")
                member.mode = 0o755 if os.access(path, os.X_OK) else 0o644
                if path.is_symlink() and path not in paths:
                    member.type, member.linkname = tarfile.SYMTYPE, str(path.readlink())
                    _check_link(path, paths)
                    archive.addfile(member)
                elif path.is_file():
                    member.size = path.stat().st_size
                    with path.open("rb") as file:
                        archive.addfile(member, file)
                if buffer.tell() > MAX_BYTES:
                    raise InputError(f"`files` come to more than 1 GB, at {path}.")
    except OSError as error:
        raise InputError(f"`files`: cannot read {error.filename}: {error.strerror}.") from error
    return buffer.getvalue()


def _check_link(link: Path, paths: Sequence[Path]) -> None:
    """Refuses a link out of the copy, since its target would be neither copied nor hashed."""
    is_inside = any(map(link.resolve().is_relative_to, paths))
    if link.exists() and (link.readlink().is_absolute() or not is_inside):
        raise InputError(
            f"`files`: {link} is a link to {link.readlink()}, which the copy would not reach. "
            "Add its target to `files` and make it relative, or name a `package` from `npm pack`."
        )


def _walk(path: Path, origin: Origin) -> Iterator[Path]:
    if path.is_symlink() or not path.is_dir():
        yield path
        return
    for inner in path.iterdir():
        if inner.name not in LEFT_OUT and inner not in origin.outputs:
            yield from _walk(inner, origin)
