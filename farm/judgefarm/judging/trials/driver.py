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

import psutil

from judgefarm.judging.trials.browser import OfferedBrowser
from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import fill_placeholders
from judgefarm.model.trial import LAUNCH_FILE, SETTINGS_FILE, TRY_AGAIN, DriverCommand
from judgefarm.sandbox.processes import ParentDeathGuard, descendants, kill_tree
from judgefarm.sandbox.secrets import Secrets
from judgefarm.toolchain.browser_sandbox import sandbox_flags
from judgefarm.toolchain.managers import QUIET
from judgefarm.toolchain.toolchain import Toolchain

MARK = "DRIVER_FOLDER"
KEPT = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*\.(log|txt|jsonl?)")
GRACE_S = 5
LONGEST_LOG = 2**20
# What judgefarm's own modules need, if it was not installed into its Python.
OURS = ("PYTHONPATH", "JUDGEFARM_CACHE")


@dataclass(frozen=True)
class DriverInput:
    site: str
    goal: str
    url: str
    seconds: float


@dataclass(frozen=True)
class DriverResult:
    status: int | None
    """None if it was stopped."""
    logs: dict[str, bytes]
    browser: OfferedBrowser | None

    @property
    def failure(self) -> str | None:
        """How it ended, unless that was in good order."""
        if self.status is None:
            return "it ran on, and was stopped"
        if self.status < 0:
            return f"it was ended by signal {-self.status}"
        said = f"it exited with {self.status}: {last_words(self.logs)}"
        return said.removesuffix(": ") if self.status else None

    @property
    def exclusion_reason(self) -> str | None:
        """Why the attempt is no measure of the driver."""
        said = f"The driver could not try. {last_words(self.logs)}"
        return said if self.status == TRY_AGAIN else None


def last_words(logs: Mapping[str, bytes]) -> str:
    lines = logs.get("driver.log", b"").decode(errors="replace").splitlines()
    # Python's exception is the last line that is not indented, but for Playwright's log.
    said = (line for line in lines[::-1] if line[:1].strip() and line != "Call log:")
    return next(said, "")[:300]


@contextmanager
def drive(folder: Path, toolchain: Toolchain, given_input: DriverInput) -> Iterator[DriverResult]:
    """`folder` holds a `DriverCommand`. The browser stays open for the block."""
    driver = _read_command(folder)
    with ExitStack() as stack:
        scratch = Path(tempfile.mkdtemp(prefix="driver-")).resolve()
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        browser = None
        if driver.has_browser:
            browser = stack.enter_context(closing(OfferedBrowser(toolchain, scratch)))
            browser.open(given_input.url)
        given = {"goal": given_input.goal, "url": given_input.url, "site": given_input.site}
        given["cdp"] = browser.address if browser else ""
        status, logs = run_driver(driver, folder, scratch, toolchain, given, given_input.seconds)
        yield DriverResult(status, logs, browser)


def _read_command(folder: Path) -> DriverCommand:
    try:
        return DriverCommand.model_validate_json((folder / LAUNCH_FILE).read_bytes())
    except OSError as error:
        raise SetupError(f"The driver's files are not on this machine: {folder}.") from error


def run_driver(
    driver: DriverCommand,
    folder: Path,
    scratch: Path,
    toolchain: Toolchain,
    given: Mapping[str, str],
    seconds: float,
) -> tuple[int | None, dict[str, bytes]]:
    """Gives the status, and its output and files without secrets. `scratch` is an empty folder."""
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
        _end(process, str(scratch), is_asked_first=driver.is_ours)
    kept = (path for path in output.iterdir() if KEPT.fullmatch(path.name))
    return status, {p.name: secrets.redact(_end_of(p)) for p in kept if p.is_file()}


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
    for name, words in programs.items():
        (scratch / "bin" / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (scratch / "bin" / name).chmod(0o755)
    path = (here / "node_modules/.bin", scratch / "bin", os.environ.get("PATH", os.defpath))
    return QUIET | {
        **{name: os.environ[name] for name in OURS if name in os.environ},
        "PATH": os.pathsep.join(map(str, path)),
        "HOME": str(scratch / "home"),
        "TMPDIR": str(scratch / "tmp"),
        "LANG": "C.UTF-8",
        "CHROME_PATH": str(scratch / "bin/chrome"),
        "PYTHONUNBUFFERED": "1",
    }


def _end(process: subprocess.Popen[bytes], mark: str, *, is_asked_first: bool) -> None:
    if is_asked_first:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_S)
    # What runs in the background has left its parent, and perhaps its process group.
    strays = []
    for each in psutil.process_iter():
        with suppress(psutil.Error):
            if each.environ().get(MARK) == mark:
                strays += [each, *descendants(each.pid)]
    kill_tree(process, strays)


def _end_of(path: Path) -> bytes:
    """From the start of a line, since half of a secret would not be recognised."""
    with path.open("rb") as file:
        if file.seek(max(0, path.stat().st_size - LONGEST_LOG)):
            file.readline()
        return file.read()
