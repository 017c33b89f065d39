"""Chooses the browser: `CHROME_PATH`, else the pinned Chrome for Testing, else a Chromium."""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from judgefarm.model.errors import SetupError
from judgefarm.toolchain.cache import cache_folder
from judgefarm.toolchain.node import DRIVER, NODE, node_version
from judgefarm.toolchain.packages import install, run_or_advise

log = logging.getLogger(__name__)

SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
FULL = (
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
DOWNLOADED = (
    "*/chrome-headless-shell",
    "*/headless_shell",
    "*/chrome",
    "*/*.app/Contents/MacOS/Google Chrome for Testing",
)
PROBE_TIMEOUT_S = 4


@dataclass(frozen=True)
class BrowserInstall:
    path: Path
    build: str
    note: str | None = None
    """Why this is not the pinned browser."""


class _PinnedBrowser:
    """The build that the installed Playwright was released with."""

    def __init__(self, headed: bool) -> None:
        self.name = "chromium" if headed else "chromium-headless-shell"
        listed = json.loads((DRIVER / "package/browsers.json").read_text())["browsers"]
        entry = next(each for each in listed if each["name"] == self.name)
        self.title = f"Chrome for Testing {entry['browserVersion']}"
        self.root = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or cache_folder("browsers"))
        self.folder = self.root / f"{self.name.replace('-', '_')}-{entry['revision']}"
        self.failure = cache_folder("browsers") / f"{self.folder.name}.failed"

    def find(self) -> Path | None:
        if not (self.folder / "INSTALLATION_COMPLETE").exists():
            return None
        return next((path for pattern in DOWNLOADED for path in self.folder.glob(pattern)), None)

    def download(self) -> None:
        """Tries the download once, and records a failure so that later commands do not wait."""
        # A Node that does not run is no reason to give the download up for good.
        node_version()
        with FileLock(self.failure.with_suffix(".lock")):
            if self.find():
                return
            problem = self._why_unreachable()
            if problem is None:
                log.info("Downloading %s", self.title)
                errors = re.findall(r"Error: (.+)", self._install())
                problem = None if self.find() else (errors or ["the download failed"])[0][:200]
            if problem:
                self.failure.write_text(problem)

    def _why_unreachable(self) -> str | None:
        """Probes the download host, which Playwright would try five times for 30 s each."""
        address = re.search(r"Download url:\s+(\S+)", self._install("--dry-run"))
        if not address:
            return "there is no build for this system"
        try:
            request = urllib.request.Request(address[1], method="HEAD")
            urllib.request.urlopen(request, timeout=PROBE_TIMEOUT_S).close()
        except urllib.error.HTTPError:
            return None
        except OSError as error:
            return str(getattr(error, "reason", error))
        return None

    def _install(self, *options: str) -> str:
        only = "--no-shell" if self.name == "chromium" else "--only-shell"
        return subprocess.run(
            [NODE, DRIVER / "package/cli.js", "install", only, *options, "chromium"],
            env=os.environ | {"PLAYWRIGHT_BROWSERS_PATH": str(self.root)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        ).stdout


def find_browser(
    *, headed: bool = False, download: bool = True, fix: bool = False
) -> BrowserInstall:
    """Returns the browser. `fix` retries a failed download and, as root, installs packages."""
    if chosen := os.environ.get("CHROME_PATH"):
        if not (found := shutil.which(Path(chosen).expanduser())):
            raise SetupError(f"CHROME_PATH is {chosen}, which is not a program. Fix or unset it.")
        return _identify(Path(found).absolute())

    pinned = _PinnedBrowser(headed)
    if not pinned.find() and (fix or (download and not pinned.failure.exists())):
        pinned.download()
    if path := pinned.find():
        try:
            return _identify(path)
        except SetupError as error:
            command = [sys.executable, "-m", "playwright", "install-deps", pinned.name]
            run_or_advise([command], f"{error} It may lack system libraries.", run=fix)
            return _identify(path)

    why = f"{pinned.title} is not downloaded yet"
    if pinned.failure.exists():
        why = f"{pinned.title} could not be downloaded ({pinned.failure.read_text()})"
    if not _installed(headed):
        what = "Chromium" if headed else "Chromium's headless shell"
        install(what, f"{why}, CHROME_PATH is not set, and no Chromium is installed.", run=fix)
    if not (path := _installed(headed)):
        raise SetupError(f"{why}, and no Chromium is on PATH. Set CHROME_PATH to one.")
    return _identify(path, why)


def _installed(headed: bool) -> Path | None:
    found = filter(None, map(shutil.which, FULL if headed else SHELLS + FULL))
    return next(map(Path, found), None)


def _identify(path: Path, note: str | None = None) -> BrowserInstall:
    try:
        result = subprocess.run(
            [path, "--version"], capture_output=True, text=True, timeout=60, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"The browser {path} does not run: {error}.") from error
    if result.returncode or not (version := re.search(r".*\d+(\.\d+){3}", result.stdout)):
        message = (result.stderr.strip().splitlines() or ["it gave no Chrome version"])[-1]
        raise SetupError(f"The browser {path} does not run: {message}.")
    kind = " (headless shell)" if "headless" in path.resolve().name else ""
    return BrowserInstall(path, version[0].strip() + kind, note)
