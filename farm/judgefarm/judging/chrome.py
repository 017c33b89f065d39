"""A slot's browser."""

import base64
import os
import shutil
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from judgefarm.model.errors import SetupError
from judgefarm.sandbox.processes import kill_tree, output_tail
from judgefarm.toolchain.browser_sandbox import sandbox_flags, start_browser
from judgefarm_kit.browser.connection import BrowserLost, Connection, ProtocolError
from judgefarm_kit.browser.window import Browser, Window, WindowOptions
from judgefarm_kit.clock import Clock

DISABLED_FEATURES = (
    # Each of these would call a server, or change an address, on its own.
    "AimEnabled",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
    "Translate",
    # The kit waits for a frame where one matters, and not after each character.
    "DeferRendererTasksAfterInput",
    # A new document takes input at once.
    "PaintHolding",
    "ThirdPartyStoragePartitioning",
    # Each load would make the tab's frame and compositor anew, which takes a twentieth of a case.
    "RenderDocument",
)
FLAGS = (
    *("--remote-debugging-pipe", "--no-startup-window", "--disable-dev-shm-usage"),
    # Neither the machine's settings nor the network can affect a page.
    *("--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen"),
    *("--disable-field-trial-config", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--disable-default-apps", "--disable-extensions"),
    *("--disable-breakpad", "--metrics-recording-only", "--disable-infobars"),
    *("--password-store=basic", "--use-mock-keychain", "--mute-audio", "--lang=en-US"),
    *("--disable-gpu", "--enable-unsafe-swiftshader", "--force-color-profile=srgb"),
    # Nothing is slowed, deferred or asked about in wall time.
    *("--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows"),
    *("--disable-renderer-backgrounding", "--disable-ipc-flooding-protection"),
    *("--disable-hang-monitor", "--disable-smooth-scrolling", "--allow-pre-commit-input"),
    *("--disable-back-forward-cache", "--disable-popup-blocking", "--disable-prompt-on-repost"),
    # Frames of other origins share their page's process, and so its frozen animation timeline.
    "--disable-site-isolation-trials",
    # These would go round the proxy.
    *("--disable-quic", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"),
    # Only the proxy is ever at the other end, with a throwaway certificate for pinned files.
    "--ignore-certificate-errors",
    # A page lives for seconds, so only code that is very hot repays being optimised.
    "--js-flags=--invocation-count-for-maglev=10000 --invocation-count-for-turbofan=60000",
    f"--disable-features={','.join(DISABLED_FEATURES)}",
)
HEADLESS = (
    "--headless",
    # A person has a mouse, though a server has none.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,"
    "primaryPointerType=4,availablePointerTypes=4",
)
HEADED = ("--window-size=1320,940",)
# Chrome reads the protocol from its descriptor 3, and writes it to 4.
WITH_PIPES = ("sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh")
START_S = 120


class Chrome:
    def __init__(self, path: Path, *, headed: bool) -> None:
        self.path, self.is_headed = path, headed
        self._folder = Path(tempfile.mkdtemp(prefix="chrome-"))
        log = self._folder / "stderr.log"
        flags = (*FLAGS, *(HEADED if headed else HEADLESS), f"--user-data-dir={self._folder}/data")
        with log.open("wb") as errors:
            self._process = start_browser(
                path,
                lambda: subprocess.Popen(
                    [*WITH_PIPES, path, *sandbox_flags(path), *flags],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env=os.environ | {"LANGUAGE": "en_US"},
                ),
            )
        assert self._process.stdin and self._process.stdout
        self.connection = Connection(self._process.stdin, self._process.stdout)
        self.browser = Browser(self.connection)
        version = self.browser.session.post("Browser.getVersion")
        with suppress(BrowserLost):
            self.connection.wait(lambda: version.is_done, START_S)
        if not version.is_done:
            output = output_tail(log.read_bytes())
            self.close()
            output = "there is no display" if "Missing X server" in output else output
            raise SetupError(f"The browser {path} did not start: {output}")

    def check(self) -> None:
        """Raises if the browser has ended, or if anything has put it out of use."""
        self.browser.session.send("Browser.getVersion")

    def close(self) -> None:
        kill_tree(self._process)
        shutil.rmtree(self._folder, ignore_errors=True)


def try_launch(path: Path) -> None:
    page = base64.b64encode(b"<button>Text</button>").decode()
    with closing(Chrome(path, headed=False)) as chrome, tempfile.TemporaryDirectory() as scratch:
        options = WindowOptions("http://127.0.0.1:1", (200, 100), "UTC", "en-US", Path(scratch))
        try:
            tab = Window(chrome.browser, options, Clock(0), []).current
            tab.session.send("Page.navigate", url=f"data:text/html;base64,{page}")
            chrome.connection.wait(lambda: tab.url.startswith("data:") and not tab.loading)
            tab.screenshot()
        except (BrowserLost, ProtocolError) as error:
            raise SetupError(
                f"The browser {path} starts but cannot show a page. If this machine has no "
                "fonts, install one, such as fonts-liberation."
            ) from error
