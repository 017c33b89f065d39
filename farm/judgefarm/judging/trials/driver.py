"""Runs a driver on an address, until it ends or its time is up. Nothing of it outlives that."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import psutil
from pydantic import BaseModel, Field, ValidationError

from judgefarm.judging.trials.browser import DriverBrowser
from judgefarm.judging.trials.logs import last_error, last_line
from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import fill_placeholders
from judgefarm.model.trial import (
    LAUNCH_FILE,
    RAN_ON,
    RESULT_FILE,
    SETTINGS_FILE,
    TRY_AGAIN,
    DriverCommand,
)
from judgefarm.sandbox.processes import ParentDeathGuard, descendants, kill_tree
from judgefarm.sandbox.secrets import Secrets
from judgefarm.toolchain.browser_sandbox import sandbox_flags
from judgefarm.toolchain.managers import QUIET
from judgefarm.toolchain.toolchain import Toolchain

# Every process of a driver inherits this variable, by which it is found at the end.
MARK = "DRIVER_FOLDER"
LOG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*\.(log|txt|jsonl?)")
GRACE_S = 5
LONGEST_LOG = 2**20
# What judgefarm's own modules need, if it was not installed into its Python.
OWN_VARIABLES = ("PYTHONPATH", "JUDGEFARM_CACHE")


class _Result(BaseModel):
    call_seconds: dict[
        Annotated[str, Field(pattern=r"^[\w.-]{1,80}$")], Annotated[float, Field(ge=0, le=10**9)]
    ] = Field(default={}, max_length=200)


@dataclass(frozen=True)
class DriverResult:
    status: int | None
    """The exit status, or None if the driver was stopped."""
    logs: dict[str, bytes]
    browser: DriverBrowser | None

    @property
    def failure(self) -> str | None:
        """How the driver ended, unless it exited with 0."""
        if self.status is None:
            return RAN_ON
        if self.status < 0:
            return f"it was ended by signal {-self.status}"
        message = f"it exited with {self.status}: {last_error(self.logs)}"
        return message.removesuffix(": ") if self.status else None

    @property
    def call_seconds(self) -> dict[str, float]:
        """The times that the driver reports. Its result may hold anything else instead."""
        try:
            return _Result.model_validate_json(self.logs.get(RESULT_FILE, b"{}")).call_seconds
        except ValidationError:
            return {}

    @property
    def exclusion_reason(self) -> str | None:
        """Why this attempt is left out of the rates."""
        message = f"The driver could not try. {last_line(self.logs)}"
        return message if self.status == TRY_AGAIN else None


@contextmanager
def drive(
    folder: Path, toolchain: Toolchain, site: str, goal: str, url: str, seconds: float
) -> Iterator[DriverResult]:
    """Runs the `DriverCommand` in `folder`. Its browser stays open for the block."""
    try:
        driver = DriverCommand.model_validate_json((folder / LAUNCH_FILE).read_bytes())
    except OSError as error:
        raise SetupError(f"The driver's files are not on this machine: {folder}.") from error
    with ExitStack() as stack:
        # Browsers and their tools put sockets in there, and a socket's path has at most 103 bytes.
        parent = None if len(os.path.realpath(tempfile.gettempdir())) <= 24 else "/tmp"
        scratch = Path(tempfile.mkdtemp(prefix="driver-", dir=parent)).resolve()
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        browser = None
        if driver.has_browser:
            browser = stack.enter_context(closing(DriverBrowser(toolchain, scratch)))
            browser.open(url)
        given = {"goal": goal, "url": url, "site": site, "cdp": browser.address if browser else ""}
        status, logs = run_driver(driver, folder, scratch, toolchain, given, seconds)
        yield DriverResult(status, logs, browser)


def run_driver(
    driver: DriverCommand,
    folder: Path,
    scratch: Path,
    toolchain: Toolchain,
    given: Mapping[str, str],
    seconds: float,
) -> tuple[int | None, dict[str, bytes]]:
    """Returns the driver's exit status and its redacted logs. `scratch` is an empty folder."""
    here, output, secrets = (folder / driver.here).resolve(), scratch / "output", Secrets(())
    given = {**given, "output": str(output), "settings_file": str(folder / SETTINGS_FILE)}
    given["time_limit"] = f"{seconds:g}"
    values = given | {"here": str(here), "folder": str(folder), "python": sys.executable}
    values["chrome"] = str(scratch / "bin/chrome")
    env = _environment(driver, scratch, here, toolchain) | {n.upper(): v for n, v in given.items()}
    env |= fill_placeholders(driver.env, values) | secrets.passed_to(driver) | {MARK: str(scratch)}
    command = fill_placeholders(list(driver.command or ()), values)
    with (output / "driver.log").open("wb") as log:
        try:
            process = subprocess.Popen(
                command,
                cwd=scratch / "home",
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            raise SetupError(f"Cannot start {command[0]}: {error.strerror}.") from error
    try:
        status = None
        with closing(ParentDeathGuard(process.pid)), suppress(subprocess.TimeoutExpired):
            status = process.wait(seconds)
    finally:
        _stop(process, str(scratch), gracefully=driver.is_ours)
    logs = (path for path in output.iterdir() if LOG_NAME.fullmatch(path.name))
    return status, {p.name: secrets.redact(_read_tail(p)) for p in logs if p.is_file()}


def _environment(
    driver: DriverCommand, scratch: Path, here: Path, toolchain: Toolchain
) -> dict[str, str]:
    for name in ("bin", "home", "output", "tmp"):
        (scratch / name).mkdir()
    if driver.is_ours:
        return dict(os.environ)
    assert toolchain.browser
    chrome = [str(toolchain.browser), *sandbox_flags(toolchain.browser)]
    programs = {"node": [str(toolchain.node)], "chrome": chrome}
    for name, command in programs.items():
        (scratch / "bin" / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (scratch / "bin" / name).chmod(0o755)
    path = (here / "node_modules/.bin", scratch / "bin", os.environ.get("PATH", os.defpath))
    return QUIET | {
        **{name: os.environ[name] for name in OWN_VARIABLES if name in os.environ},
        "PATH": os.pathsep.join(map(str, path)),
        "HOME": str(scratch / "home"),
        "TMPDIR": str(scratch / "tmp"),
        "LANG": "C.UTF-8",
        "CHROME_PATH": str(scratch / "bin/chrome"),
        "PYTHONUNBUFFERED": "1",
    }


def _stop(process: subprocess.Popen[bytes], mark: str, *, gracefully: bool) -> None:
    if gracefully:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_S)
    # What runs in the background has left its parent, and perhaps its process group.
    orphans = []
    for each in psutil.process_iter():
        with suppress(psutil.Error):
            if each.environ().get(MARK) == mark:
                orphans += [each, *descendants(each.pid)]
    kill_tree(process, orphans)


def _read_tail(path: Path) -> bytes:
    """Reads a log's end from the start of a line, since half a secret would not be redacted."""
    with path.open("rb") as file:
        if file.seek(max(0, path.stat().st_size - LONGEST_LOG)):
            file.readline()
        return file.read()
