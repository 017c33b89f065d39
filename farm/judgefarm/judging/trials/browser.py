"""The browser that is started for a driver: a new process and profile, with the site open."""

import base64
import re
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

from websockets import WebSocketException

from judgefarm.judging.trials.cdp import Cdp, CdpError
from judgefarm.model.errors import SetupError
from judgefarm.sandbox.processes import Killed, ParentDeathGuard, kill_tree
from judgefarm.toolchain.browser_sandbox import sandbox_flags, start_browser
from judgefarm.toolchain.toolchain import Toolchain

FLAGS = (
    *("--remote-debugging-port=0", "--no-first-run", "--window-size=1280,800"),
    *("--disable-gpu", "--disable-dev-shm-usage", "--disable-smooth-scrolling", "--lang=en-US"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--no-default-browser-check", "--password-store=basic", "--use-mock-keychain"),
)
TIMEOUT_S = 60
POLL_S = 0.02
LISTENING = r"listening on ws://(\S+?)/"
CONNECTION_ERRORS = (CdpError, OSError, WebSocketException)


class DriverBrowser:
    def __init__(self, toolchain: Toolchain, folder: Path) -> None:
        self._log = folder / "browser.log"
        assert toolchain.browser
        headless = () if toolchain.headed else ("--headless",)
        flags = [*FLAGS, *sandbox_flags(toolchain.browser), *headless]
        with self._log.open("wb") as log:
            self._process = start_browser(
                toolchain.browser,
                lambda: subprocess.Popen(
                    [
                        str(toolchain.browser),
                        *flags,
                        f"--user-data-dir={folder}/chrome",
                        "about:blank",
                    ],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                ),
            )
        self._guard = ParentDeathGuard(self._process.pid)
        self.address = ""

    @property
    def was_killed(self) -> bool:
        """Whether the browser died. One that a driver closed exits with 0, and does not count."""
        return bool(self._process.poll())

    def open(self, url: str) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while not (found := re.search(LISTENING, log := self._log.read_text(errors="replace"))):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise SetupError(f"The browser did not start: {log[-600:]}")
            time.sleep(POLL_S)
        self.address = f"http://{found[1]}"
        try:
            with closing(Cdp(self.address)) as cdp:
                while not (tabs := cdp.tabs()):
                    time.sleep(POLL_S)
                cdp.attach(next(iter(tabs)))
                if problem := cdp.call("Page.navigate", url=url).get("errorText"):
                    raise CdpError(problem)
                while not _has_loaded(cdp) and time.monotonic() < deadline:
                    time.sleep(POLL_S)
        except CONNECTION_ERRORS as error:
            raise Killed(f"the browser did not open the site: {error}") from error

    def screenshot(self) -> bytes | None:
        """Returns a PNG of the tab that was opened last, or None if the browser has gone."""
        with suppress(*CONNECTION_ERRORS, StopIteration), closing(Cdp(self.address)) as cdp:
            cdp.attach(next(iter(cdp.tabs())))
            cdp.call("Page.bringToFront")
            return base64.b64decode(cdp.call("Page.captureScreenshot")["data"])
        return None

    def close(self) -> None:
        kill_tree(self._process)
        self._guard.close()


def _has_loaded(cdp: Cdp) -> bool:
    with suppress(CdpError):
        return bool(cdp.evaluate('location.host && document.readyState === "complete"'))
    return False
