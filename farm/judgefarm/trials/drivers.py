"""Finds the driver that a user names, installs it, and tries whether it can start."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from judgefarm.agents.arms import digest_of_programs, tool_of
from judgefarm.catalog.toml import read_toml
from judgefarm.judging.trials.driver import last_words, run_driver
from judgefarm.model.errors import InputError, SetupError, suggest
from judgefarm.model.experiment import ProgramTable
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.tree import Tree
from judgefarm.model.trial import SETTINGS_FILE, DriverCommand, DriverFile, Setup
from judgefarm.sandbox.secrets import Secrets
from judgefarm.sandbox.software import Origin, Software, software_of
from judgefarm.sandbox.specs import bare_path, install_software
from judgefarm.toolchain.toolchain import find_toolchain
from judgefarm.trials.arms import arm_driver
from judgefarm.trials.driver import PROGRAMS, Driver
from judgefarm.trials.programs.replay import CALLS

BUILT_IN = ("reference", "popup-blind")
FORMS = "FILE.toml, FILE.py:FUNCTION or EXPERIMENT.toml:ARM"
CALLER = "judgefarm_caller.py"
CHECK_S = 120
LONGEST_SETTING = 80


@dataclass(frozen=True)
class Surroundings:
    solutions: Mapping[str, bytes]
    """By site."""
    store: Path
    answers: Collection[Path]
    """The folders that an agent must not be handed."""

    def origin_of(self, file: Path) -> Origin:
        outputs = [self.store.resolve(), *[file.resolve()] * (file.suffix != ".py")]
        return Origin(file.resolve().parent, outputs, self.answers)


def find_driver(named: str, around: Surroundings) -> Driver:
    if named in BUILT_IN:
        return _built_in(named, around.solutions)
    if named.lower().endswith(".toml"):
        path = Path(named)
        return _of_file(read_toml(path, DriverFile), path, path.stem, around)
    place, _, part = named.rpartition(":")
    if place.lower().endswith(".toml"):
        return arm_driver(Path(place), part, around.origin_of(Path(place)))
    if place.endswith(".py"):
        file = DriverFile(format=1, call=f"{Path(place).name}:{part}")
        return _of_file(file, Path(place), f"{Path(place).stem}.{part}", around)
    hint = suggest(named, BUILT_IN)
    raise InputError(f"There is no driver {named!r}. {hint} Your own is {FORMS}.")


def _built_in(name: str, solutions: Mapping[str, bytes]) -> Driver:
    program = (PROGRAMS / "solver.py").read_bytes()
    return Driver(
        name,
        {"kind": name, "build": digest_of(program)[:12]},
        DriverCommand(
            command=("{python}", "-P", "{folder}/solver.py", name, "{folder}/solution.py")
        ),
        {"solver.py": program},
        {site: Tree({"solution.py": solution}) for site, solution in solutions.items()},
        is_offline=True,
        is_synthetic=True,
    )


def _of_file(file: DriverFile, path: Path, stem: str, around: Surroundings) -> Driver:
    origin = around.origin_of(path)
    name = file.name or "-".join(re.findall(r"[A-Za-z0-9._]+", stem)).lstrip("._-")[:60] or "driver"
    bare = Driver(
        name,
        _settings_of(file),
        DriverCommand(),
        {SETTINGS_FILE: json.dumps(file.settings).encode()},
        is_offline=file.offline,
        is_synthetic=file.synthetic,
        seconds=file.seconds,
    )
    try:
        return (_replay if file.tool else _call if file.call else _command)(bare, file, origin)
    except (InputError, SetupError) as error:
        raise type(error)(f"{path}: {error}") from error


def _command(bare: Driver, file: DriverFile, origin: Origin) -> Driver:
    return _running(bare, "command", file, software_of(file, origin))


def _replay(bare: Driver, file: DriverFile, origin: Origin) -> Driver:
    assert file.tool
    if not (tool := tool_of(file.tool)):
        raise InputError("`tool`: a replay needs one.")
    software = software_of(tool, origin)
    driver = _running(bare, "replay", tool, software)
    prefix = ("{python}", "-P", "-m", "judgefarm.trials.programs.replay", "{folder}/calls.json")
    has_browser = any("{cdp}" in each for each in (*software.command, *tool.env.values()))
    return replace(
        driver,
        launch=driver.launch.model_copy(
            update={"command": (*prefix, *software.command), "has_browser": has_browser}
        ),
        scripts={s: Tree({"calls.json": CALLS.dump_json(each)}) for s, each in file.calls.items()},
        is_synthetic=True,
    )


def _call(bare: Driver, file: DriverFile, origin: Origin) -> Driver:
    assert file.call
    place, _, function = file.call.rpartition(":")
    if not place or not function.isidentifier() or file.args:
        raise InputError("`call` is FILE.py:FUNCTION or MODULE:FUNCTION, and takes no `args`.")
    if is_file := place.endswith(".py"):
        if not (path := origin.folder / Path(place).expanduser()).is_file():
            raise InputError(f"there is no {path}.")
        place = str(path)
    software = software_of(file.model_copy(update={"command": (place,) * is_file}), origin)
    target = f"{software.command[0] if is_file else place}:{function}"
    beside = "" if file.offline else str(Path(place).parent if is_file else origin.folder)
    command = (_python(file.python, origin), f"{{folder}}/{CALLER}", target, beside)
    driver = _running(bare, "call", file, replace(software, command=(target,)))
    driver = replace(
        driver,
        launch=driver.launch.model_copy(update={"command": command}),
        files={**driver.files, CALLER: (PROGRAMS / "caller.py").read_bytes()},
    )
    return replace(driver, setup=driver.setup | _about(driver))


def _running(bare: Driver, kind: str, table: ProgramTable, software: Software) -> Driver:
    # A missing variable is told now, and not by each attempt.
    Secrets(()).passed_to(table)
    installed = None if software.is_empty else install_software(software, bare_path())
    if kind != "call":
        _check_program(software.command[0], installed)
    parts = [software.digest, software.command, table.env, sorted(table.pass_env)]
    build = digest_of(canonical([*parts, digest_of_programs(software.command)]))[:12]
    package = {"package": software.package} if software.package else {}
    return replace(
        bare,
        setup={"kind": kind, **package, "build": build, **bare.setup},
        launch=DriverCommand(command=software.command, env=table.env, pass_env=table.pass_env),
        installed=installed,
    )


def _check_program(word: str, installed: Path | None) -> None:
    path = f"{installed}/node_modules/.bin{os.pathsep}{bare_path()}"
    if word != "{python}" and not shutil.which(word.replace("{here}", str(installed)), path=path):
        raise InputError(f"there is no program {Path(word).name}, or it is not executable.")


def _python(named: str | None, origin: Origin) -> str:
    if not named:
        return "{python}"
    # Not resolved: a virtual environment's Python is a link to another.
    path = str(origin.folder / Path(named).expanduser()) if "/" in named else named
    if not (found := shutil.which(path)):
        raise InputError(f"`python`: there is no program {path}.")
    return found


def _about(driver: Driver) -> Setup:
    """A function that cannot even be loaded would otherwise count as one that fails."""
    launch = driver.launch.model_copy(update={"command": (*(driver.launch.command or ()), "check")})
    launch = launch.model_copy(update={"here": str(driver.installed or ".")})
    with tempfile.TemporaryDirectory() as scratch:
        Tree(driver.files).write(folder := Path(scratch, "driver"))
        (sandbox := Path(scratch, "sandbox")).mkdir()
        status, logs = run_driver(launch, folder, sandbox, find_toolchain(quiet=True), {}, CHECK_S)
    if status != 0 or "result.json" not in logs:
        raise InputError(
            f"the function cannot be loaded. {last_words(logs) or 'It took too long.'}\n"
            "It runs in a copy, with only the `files` and `pass_env` that a driver's file names."
        )
    return dict(json.loads(logs["result.json"]))


def _settings_of(file: DriverFile) -> Setup:
    def flat(name: str, value: object) -> Setup:
        if isinstance(value, dict):
            return {n: v for part in value for n, v in flat(f"{name}.{part}", value[part]).items()}
        text = value if isinstance(value, str) else json.dumps(value)
        is_private = len(text) > LONGEST_SETTING or re.match(r"\w+://[^/]*@", text)
        return {name: digest_of(text.encode())[:12] if is_private else text}

    return flat("settings", file.settings)
