"""Finds the driver that a user names, installs it, and checks that it can start."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from judgefarm.agents.arms import build_digest, tool_of
from judgefarm.agents.tool_tables import check_call, with_software
from judgefarm.agents.tools import host_files, server_command
from judgefarm.catalog.toml import read_toml
from judgefarm.judging.trials.driver import run_driver
from judgefarm.judging.trials.logs import last_error
from judgefarm.model.errors import InputError, SetupError, suggest
from judgefarm.model.experiment import ProgramTable
from judgefarm.model.record import digest_of
from judgefarm.model.tree import Tree
from judgefarm.model.trial import RESULT_FILE, SETTINGS_FILE, DriverCommand, DriverFile, Setup
from judgefarm.sandbox.secrets import Secrets
from judgefarm.sandbox.software import Origin, Software, software_of
from judgefarm.sandbox.specs import install_software
from judgefarm.toolchain.managers import path_with
from judgefarm.toolchain.toolchain import find_toolchain
from judgefarm.trials.arms import arm_driver
from judgefarm.trials.driver import CALLS, Driver

BUILT_IN = ("reference", "popup-blind")
PROGRAMS = Path(__file__).with_name("programs")
CALLER = "judgefarm_caller.py"
CHECK_S = 120
LONGEST_SETTING = 80


@dataclass(frozen=True)
class DriverContext:
    solutions: Mapping[str, bytes]
    """Each site's solution.py, if it has one."""
    store: Path
    answers: Collection[Path]
    """The folders that an agent must not be handed."""

    def origin_of(self, file: Path) -> Origin:
        outputs = [self.store] if file.suffix == ".py" else [self.store, file]
        return Origin(file.resolve().parent, [each.resolve() for each in outputs], self.answers)


def is_driver_file(name: str) -> bool:
    """Returns whether a name has one of the forms FILE.toml, FILE.toml:ARM and FILE.py:FUNCTION."""
    return bool(re.search(r"\.toml(:|$)|\.py:", name, re.I))


def find_driver(name: str, context: DriverContext) -> Driver:
    if name in BUILT_IN:
        return _built_in(name, context.solutions)
    if name.lower().endswith(".toml"):
        path = Path(name)
        return _from_file(read_toml(path, DriverFile), path, path.stem, context)
    place, _, part = name.rpartition(":")
    if place.lower().endswith(".toml"):
        return arm_driver(Path(place), part, context.origin_of(Path(place)))
    if place.endswith(".py"):
        file = DriverFile(format=1, call=f"{Path(place).name}:{part}")
        return _from_file(file, Path(place), f"{Path(place).stem}.{part}", context)
    own = "Your own is FILE.toml, FILE.py:FUNCTION or EXPERIMENT.toml:ARM."
    raise InputError(f"There is no driver {name!r}. {suggest(name, BUILT_IN)} {own}")


def _built_in(name: str, solutions: Mapping[str, bytes]) -> Driver:
    program = (PROGRAMS / "solver.py").read_bytes()
    command = ("{python}", "-P", "{folder}/solver.py", name, "{folder}/solution.py")
    return Driver(
        name,
        {"kind": name, "build": digest_of(program)[:12]},
        DriverCommand(command=command),
        {"solver.py": program},
        {site: Tree({"solution.py": solution}) for site, solution in solutions.items()},
        is_offline=True,
        is_synthetic=True,
    )


def _from_file(file: DriverFile, path: Path, stem: str, context: DriverContext) -> Driver:
    origin = context.origin_of(path)
    name = file.name or "-".join(re.findall(r"[A-Za-z0-9._]+", stem)).lstrip("._-")[:60] or "driver"
    base = Driver(
        name,
        _flatten("settings", file.settings),
        DriverCommand(),
        {SETTINGS_FILE: json.dumps(file.settings).encode()},
        is_offline=file.offline,
        is_synthetic=file.synthetic,
        seconds=file.seconds,
    )
    try:
        if file.command:
            return _install(base, "command", file, software_of(file, origin))
        return (_replay if file.tool else _call)(base, file, origin)
    except (InputError, SetupError) as error:
        raise type(error)(f"{path}: {error}") from error


def _replay(base: Driver, file: DriverFile, origin: Origin) -> Driver:
    assert file.tool
    if not (tool := tool_of(file.tool)):
        raise InputError("`tool`: a replay needs one.")
    calls = (
        read_toml(origin.folder / file.calls_from, DriverFile).calls
        if file.calls_from
        else file.calls
    )
    if not calls:
        raise InputError(f"`calls_from`: {file.calls_from} has no [[calls.SITE]].")
    for call in chain(*calls.values()):
        check_call(tool, call)
    tool, software = with_software(tool, origin)
    driver = _install(base, "replay", tool, software)
    program = ("{python}", "-P", "-m", "judgefarm.trials.programs.replay", "{folder}/calls.json")
    kind, command = "command" if tool.skill else "mcp", software.command
    update = {
        "command": (*program, kind, *server_command(tool, command, "{folder}")),
        "has_browser": any("{cdp}" in each for each in (*command, *tool.env.values())),
    }
    return replace(
        driver,
        launch=driver.launch.model_copy(update=update),
        files={**driver.files, **(host_files().files if tool.url else {})},
        scripts={site: Tree({"calls.json": CALLS.dump_json(own)}) for site, own in calls.items()},
        is_synthetic=True,
    )


def _call(base: Driver, file: DriverFile, origin: Origin) -> Driver:
    assert file.call
    place, _, function = file.call.rpartition(":")
    if not place or not function.isidentifier() or file.args:
        raise InputError("`call` is FILE.py:FUNCTION or MODULE:FUNCTION, and takes no `args`.")
    if is_file := place.endswith(".py"):
        if not (path := origin.folder / Path(place).expanduser()).is_file():
            raise InputError(f"there is no {path}.")
        place = str(path)
    software = software_of(file.model_copy(update={"command": (place,) if is_file else ()}), origin)
    target = f"{software.command[0] if is_file else place}:{function}"
    source_folder = "" if file.offline else str(Path(place).parent if is_file else origin.folder)
    command = (_python(file.python, origin), f"{{folder}}/{CALLER}", target, source_folder)
    driver = _install(base, "call", file, replace(software, command=(target,)))
    launch = driver.launch.model_copy(update={"command": command})
    files = {**driver.files, CALLER: (PROGRAMS / "caller.py").read_bytes()}
    driver = replace(driver, launch=launch, files=files)
    return replace(driver, setup=driver.setup | _inspect(driver))


def _install(base: Driver, kind: str, table: ProgramTable, software: Software) -> Driver:
    # A missing variable is reported now, and not by each attempt.
    Secrets(()).passed_to(table)
    installed = None if software.is_empty else install_software(software, path_with(None))
    if kind != "call" and software.command:
        _check_program(software.command[0], installed)
    build = build_digest("bare", software, table)
    package = {"package": software.package} if software.package else {}
    return replace(
        base,
        setup={"kind": kind, **package, "build": build, **base.setup},
        launch=DriverCommand(
            command=software.command or None, env=table.env, pass_env=table.pass_env
        ),
        installed=installed,
    )


def _check_program(word: str, installed: Path | None) -> None:
    path = f"{installed}/node_modules/.bin{os.pathsep}{path_with(None)}"
    if word != "{python}" and not shutil.which(word.replace("{here}", str(installed)), path=path):
        raise InputError(f"there is no program {Path(word).name}, or it is not executable.")


def _python(name: str | None, origin: Origin) -> str:
    if not name:
        return "{python}"
    # Not resolved: a virtual environment's Python is a link to another.
    path = str(origin.folder / Path(name).expanduser()) if "/" in name else name
    if not (found := shutil.which(path)):
        raise InputError(f"`python`: there is no program {path}.")
    return found


def _inspect(driver: Driver) -> Setup:
    """Returns a function's versions. One that cannot be loaded is refused, and not scored."""
    command, here = (*(driver.launch.command or ()), "check"), str(driver.installed or ".")
    launch = driver.launch.model_copy(update={"command": command, "here": here})
    with tempfile.TemporaryDirectory() as scratch:
        Tree(driver.files).write(folder := Path(scratch, "driver"))
        (empty := Path(scratch, "scratch")).mkdir()
        status, logs = run_driver(launch, folder, empty, find_toolchain(quiet=True), {}, CHECK_S)
    if status != 0 or RESULT_FILE not in logs:
        raise InputError(
            f"the function cannot be loaded. {last_error(logs) or 'It took too long.'}\n"
            "It runs in a copy, with only the `files` and `pass_env` that a driver's file names."
        )
    return dict(json.loads(logs[RESULT_FILE]))


def _flatten(name: str, value: object) -> Setup:
    """Returns settings under dotted names. A long value, or a URL with a login, is hashed."""
    if isinstance(value, dict):
        return {n: v for part in value for n, v in _flatten(f"{name}.{part}", value[part]).items()}
    text = value if isinstance(value, str) else json.dumps(value)
    is_private = len(text) > LONGEST_SETTING or re.match(r"\w+://[^/]*@", text)
    return {name: digest_of(text.encode())[:12] if is_private else text}
