"""One person's browser window: its tabs, and what they report between two actions."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.sync_api import BrowserContext, Dialog, Download, Error, Page

PAGE_SCRIPTS = ("work.js", "time.js", "sight.js", "aim.js", "wheel.js")
# An empty page of the app's origin, which the harness serves.
BLANK_PATH = "/@blank"
PAGE_EXPORTS = "run, track, frame, aim, expectScroll, isShown, isDisabled"


def page_source(*names: str) -> str:
    return "\n".join((files("judgefarm_kit") / "page" / name).read_text("utf-8") for name in names)


@cache
def page_script() -> str:
    source = page_source(*PAGE_SCRIPTS)
    return (
        f'(() => {{ "use strict"; if (window.__judgefarm) return;\n{source}\n'
        f"const value = Object.freeze({{ {PAGE_EXPORTS} }});\n"
        'Object.defineProperty(window, "__judgefarm", { value }); })();'
    )


@dataclass(frozen=True)
class Picker:
    """An open file picker."""

    input_id: int
    multiple: bool


class Tab:
    """A page, with the protocol events that Playwright reports too late or not at all."""

    def __init__(self, page: Page, window: Window) -> None:
        self.page = page
        self.picker: Picker | None = None
        self.loading: set[str] = set()
        self.navigations = 0
        self._window = window
        self.cdp = page.context.new_cdp_session(page)
        self.cdp.on("Page.frameStartedLoading", self._started)
        self.cdp.on("Page.frameStoppedLoading", self._stopped)
        self.cdp.on("Page.frameDetached", self._stopped)
        self.cdp.on("Page.frameRequestedNavigation", self._requested)
        self.cdp.on("Page.windowOpen", self._expect_tab)
        self.cdp.on("Page.downloadWillBegin", self._expect_download)
        self.cdp.on("Page.fileChooserOpened", self._picking)
        self.cdp.send("Page.enable")
        self.cdp.send("Page.setInterceptFileChooserDialog", {"enabled": True})
        self.cdp.send("Animation.setPlaybackRate", {"playbackRate": 0})

    def hear(self) -> None:
        """Receive every event that the page has sent so far."""
        with suppress(Error):
            self.cdp.send("Runtime.getIsolateId")

    def _started(self, event: dict[str, Any]) -> None:
        self.loading.add(event["frameId"])

    def _stopped(self, event: dict[str, Any]) -> None:
        self.loading.discard(event["frameId"])

    def _requested(self, event: dict[str, Any]) -> None:
        self.navigations += 1
        if event["disposition"] in ("newTab", "newWindow"):
            self._expect_tab(event)

    def _expect_tab(self, _: dict[str, Any]) -> None:
        self._window.tabs_announced += 1

    def _expect_download(self, _: dict[str, Any]) -> None:
        self._window.download_announced = True

    def _picking(self, event: dict[str, Any]) -> None:
        self.picker = Picker(event["backendNodeId"], event["mode"] == "selectMultiple")


class Window:
    """A browser context under the kit's clock."""

    def __init__(self, context: BrowserContext, now: int, log: Callable[[str], None]) -> None:
        self.context = context
        self.tabs_announced = 0
        self.tabs_opened = 0
        self.download_announced = False
        self.downloads: list[Download] = []
        self.dialogs: list[str] = []
        self.errors: list[str] = []
        self.answer: bool | str = True
        self._log = log
        self._tabs: dict[Page, Tab] = {}
        context.clock.pause_at(now / 1000)
        context.add_init_script(page_script())
        context.on("dialog", self._dialog)
        context.on("console", lambda message: log(f"{message.type}: {message.text}"))
        context.on("weberror", lambda event: self._uncaught(event.error))
        context.on("page", self._opened)
        self._current = self.new_tab()

    @property
    def tabs(self) -> list[Tab]:
        for page in self.context.pages:
            if page not in self._tabs:
                # A pop-up may close itself before the kit has looked at it.
                with suppress(Error):
                    self._tabs[page] = Tab(page, self)
        # A tab that was opened for a download never gets an address or a document.
        return [tab for page, tab in self._tabs.items() if page.url and not page.is_closed()]

    @property
    def current(self) -> Tab:
        if self._current.page.is_closed():
            self._current = (self.tabs or [self.new_tab()])[-1]
        return self._current

    @current.setter
    def current(self, tab: Tab) -> None:
        tab.page.bring_to_front()
        self._current = tab

    def new_tab(self) -> Tab:
        self.tabs_announced += 1
        page = self.context.new_page()
        self._tabs[page] = Tab(page, self)
        return self._tabs[page]

    def start_over(self, origin: str) -> None:
        """Go on in one blank tab, with nothing stored and nothing remembered."""
        # A new tab would be simpler, but takes a new process, and ten times as long.
        tab, self.answer = self.current, True
        for page in self.context.pages:
            if page is not tab.page:
                page.close()
        tab.page.mouse.move(-1, -1)
        tab.page.goto(f"{origin}{BLANK_PATH}")
        tab.page.evaluate("sessionStorage.clear(), (window.name = '')")
        tab.cdp.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        tab.cdp.send("Page.resetNavigationHistory")
        self.tabs_announced, self.download_announced = 0, False
        self.downloads, self.dialogs, self.errors = [], [], []

    def _opened(self, page: Page) -> None:
        self.tabs_announced -= 1
        self.tabs_opened += 1
        page.on("download", lambda download: self.downloads.append(download))

    def _uncaught(self, error: Error) -> None:
        self.errors.append(error.message)
        self._log(f"uncaught: {error.stack or error.message}")

    def _dialog(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog.message or dialog.type)
        self._log(f"{dialog.type}: {dialog.message}")
        with suppress(Error):
            if self.answer is False:
                dialog.dismiss()
            else:
                dialog.accept(dialog.default_value if self.answer is True else self.answer)
