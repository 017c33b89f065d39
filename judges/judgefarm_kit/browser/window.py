"""One person's browser: a context of its own, with tabs, workers, cookies and downloads."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from judgefarm_kit.browser import scripts
from judgefarm_kit.browser.connection import (
    AUTO_ATTACH,
    BrowserLost,
    Connection,
    Fields,
    PageCrashed,
    ProtocolError,
    Session,
)
from judgefarm_kit.browser.console import Console
from judgefarm_kit.browser.downloads import Downloads
from judgefarm_kit.browser.tab import Tab
from judgefarm_kit.browser.worker import WebWorker
from judgefarm_kit.browser.worlds import PageWorld
from judgefarm_kit.clock import Clock
from judgefarm_kit.messages import Request

# An empty page of the app's origin, which the harness serves.
BLANK_PATH = "/@blank"
BLANK = "about:blank"


@dataclass(frozen=True)
class WindowOptions:
    proxy: str
    """The address of the only server that its pages can reach."""
    size: tuple[int, int]
    timezone: str
    locale: str
    scratch: Path
    seed: str = "0"
    """The seed of its pages' random numbers."""


class Browser:
    """Hands each of Chrome's own events to the window that it concerns."""

    def __init__(self, connection: Connection) -> None:
        self.windows: dict[str, Window] = {}
        self.session = connection.attach(
            None,
            {
                "Target.attachedToTarget": self._attach,
                "Target.targetCrashed": self._lose_page,
                "Browser.downloadWillBegin": self._begin_download,
                "Browser.downloadProgress": self._update_download,
            },
        )
        self.session.post("Target.setDiscoverTargets", discover=True, filter=[{"type": "page"}])
        self.session.post("Target.setAutoAttach", **AUTO_ATTACH)

    def _attach(self, event: Fields) -> None:
        target = event["targetInfo"]
        if not (window := self.windows.get(target.get("browserContextId"))):
            _resume(self.session.connection.attach(event["sessionId"], {}))
        elif target["type"] == "page":
            window.add_tab(target, event["sessionId"])
        else:
            window.add_worker(event, None)

    def _lose_page(self, event: Fields) -> None:
        tabs = (tab for window in self.windows.values() for tab in window.all_tabs)
        if any(tab.id == event["targetId"] for tab in tabs):
            kind = BrowserLost if event["status"] == "killed" else PageCrashed
            self.session.connection.fail(kind(f"a page's process ended: {event['status']}"))

    def _begin_download(self, event: Fields) -> None:
        for window in self.windows.values():
            for tab in window.all_tabs:
                if event["frameId"] in tab.frame_ids:
                    window.downloads.begin(event)
                    tab.loading.discard(event["frameId"])

    def _update_download(self, event: Fields) -> None:
        for window in self.windows.values():
            window.downloads.update(event)


class Window:
    def __init__(
        self, browser: Browser, options: WindowOptions, clock: Clock, log: list[str]
    ) -> None:
        self._browser = browser
        self.connection = browser.session.connection
        self.options = options
        self.clock = clock
        self.console = Console(self.connection, log)
        self.downloads = Downloads(self.connection, options.scratch / "downloads")
        self.dialogs: list[str] = []
        self.answer: bool | str = True
        self.all_tabs: list[Tab] = []
        """All of its tabs, including the closed ones."""
        self.announced: list[str] = []
        """The addresses of tabs that a page has asked for, and that are not there yet."""
        self._workers: list[WebWorker] = []
        # Without the bypass rule, loopback would go round the proxy.
        self._id = browser.session.send(
            "Target.createBrowserContext", proxyServer=options.proxy, proxyBypassList="<-loopback>"
        )["browserContextId"]
        browser.windows[self._id] = self
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self._send("Browser.grantPermissions", permissions=permissions)
        self._send(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            downloadPath=str(self.downloads.folder),
            eventsEnabled=True,
        )
        self._current = self.new_tab()

    @property
    def tabs(self) -> list[Tab]:
        return [tab for tab in self.all_tabs if tab.url and not tab.session.is_closed]

    @property
    def is_loading(self) -> bool:
        return any(tab.loading and not tab.session.is_closed for tab in self.all_tabs)

    @property
    def page_worlds(self) -> list[PageWorld]:
        """Everything that has a clock: documents, and then workers."""
        documents = (frame.page_world for tab in self.tabs for frame in tab.frames.values())
        workers = (each.page_world for each in self._workers if not each.session.is_closed)
        return [world for world in (*documents, *workers) if world]

    @property
    def current(self) -> Tab:
        if self._current.session.is_closed:
            self._current = (self.tabs or [self.new_tab()])[-1]
        return self._current

    @current.setter
    def current(self, tab: Tab) -> None:
        tab.session.send("Page.bringToFront")
        self._current = tab

    def new_tab(self) -> Tab:
        self.announce_tab(BLANK)
        id = self._send("Target.createTarget", url=BLANK)["targetId"]
        self.connection.wait(lambda: any(each.id == id for each in self.all_tabs))
        tab = next(each for each in self.all_tabs if each.id == id)
        for call in tab.setup:
            tab.session.result_of(call)
        self.connection.wait(lambda: not tab.loading)
        return tab

    def announce_tab(self, url: str) -> None:
        self.announced.append(url)

    def add_tab(self, target: Fields, session_id: str) -> None:
        # A tab that is opened without an address keeps its first document, and loads nothing.
        is_blank = bool(self.announced) and self.announced.pop(0) in (BLANK, "")
        self.all_tabs.append(Tab(self, target["targetId"], session_id, BLANK if is_blank else ""))

    def add_worker(self, event: Fields, tab: Tab | None) -> None:
        if event["targetInfo"]["type"] in ("worker", "shared_worker", "service_worker"):
            seed = f"{self.options.seed} worker {len(self._workers)}"
            self._workers.append(WebWorker(self, tab, event, seed))
        else:
            _resume(self.connection.attach(event["sessionId"], {}))

    def document_script(self) -> str:
        return scripts.document_script(
            now=self.clock.now, seed=self.options.seed, cookie_shift=self.clock.cookie_shift
        )

    def handshake(self, url: str, protocols: str) -> Request:
        """Returns the request with which this browser would open a WebSocket."""
        cookies = self.current.session.send("Network.getCookies", urls=[url])["cookies"]
        cookie = "; ".join(f"{each['name']}={each['value']}" for each in cookies)
        host = urlsplit(url).netloc
        headers = {
            "host": host,
            "origin": f"http://{host}",
            "accept-language": self.options.locale,
            "connection": "Upgrade",
            "upgrade": "websocket",
            "cookie": cookie.encode().decode("latin-1"),
            "sec-websocket-protocol": protocols,
        }
        return Request("GET", url, {name: text for name, text in headers.items() if text}, b"")

    def expire_cookies(self) -> None:
        for cookie in self._send("Storage.getCookies")["cookies"]:
            if not cookie["session"] and self.clock.has_expired(cookie["expires"]):
                names = {name: cookie[name] for name in ("name", "domain", "path")}
                self.current.session.send("Network.deleteCookies", **names)

    def start_over(self, origin: str) -> None:
        """Resets the window to one blank tab, with nothing stored and nothing remembered."""
        # A new tab would be simpler, but takes a new process, and ten times as long.
        tab, self.answer = self.current, True
        for other in self.all_tabs:
            if other is not tab:
                other.close()
        tab.mouse.move((-1, -1))
        if any(each.is_service_worker for each in self._workers):
            # It would answer for the blank page.
            tab.session.send(
                "Storage.clearDataForOrigin", origin=origin, storageTypes="service_workers"
            )
        tab.session.send("Page.navigate", url=origin + BLANK_PATH)
        self.connection.wait(lambda: tab.url == origin + BLANK_PATH and not tab.loading)
        tab.look("sessionStorage.clear(), (window.name = '')")
        tab.session.send("Storage.clearDataForOrigin", origin=origin, storageTypes="all")
        tab.session.send("Page.resetNavigationHistory")
        self.downloads.clear()
        self.all_tabs, self.announced, self.dialogs, self._workers = [tab], [], [], []
        self.console.clear()

    def close(self) -> None:
        del self._browser.windows[self._id]
        if not self.connection.failure:
            with suppress(ProtocolError):
                self._send("Target.disposeBrowserContext")

    def _send(self, method: str, **params: object) -> Fields:
        return self._browser.session.send(method, browserContextId=self._id, **params)


def _resume(session: Session) -> None:
    session.post("Runtime.runIfWaitingForDebugger")
