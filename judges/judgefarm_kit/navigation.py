"""What the browser's own controls do: the address bar, Reload, Back and Forward."""

from contextlib import suppress

from judgefarm_kit.browser.connection import ProtocolError
from judgefarm_kit.browser.console import NETWORK_CHANGED, network_changed
from judgefarm_kit.browser.window import Window
from judgefarm_kit.browser.worlds import ScriptError
from judgefarm_kit.stage import Stage
from judgefarm_kit.unmet import Unmet

# What Chrome says of an address that is not the app's own, or that has no page.
REFUSALS = (
    "net::ERR_RESPONSE_HEADERS_MULTIPLE_CONTENT_LENGTH",
    "net::ERR_TUNNEL_CONNECTION_FAILED",
    "net::ERR_HTTP_RESPONSE_CODE_FAILURE",
    "net::ERR_TOO_MANY_REDIRECTS",
)
# The person has refused to leave, or the page has sent the browser elsewhere.
ABORTED = "net::ERR_ABORTED"


class Navigator:
    def __init__(self, stage: Stage, window: Window) -> None:
        self._stage = stage
        self._window = window

    def open(self, url: str) -> None:
        is_first = self._stage.last_used is None
        self._stage.last_used, tab = self._window, self._window.current
        call = tab.session.post("Page.navigate", url=url)
        self._stage.await_documents(lambda: call.is_done)
        problem = call.result.get("errorText") or call.error
        if problem == NETWORK_CHANGED:
            self._window.connection.fail(network_changed())
        elif problem in REFUSALS:
            raise Unmet("a page of the app", f"{problem} at {url}")
        elif problem and problem != ABORTED:
            raise ProtocolError(f"{url} cannot be opened: {problem}")
        if is_first:
            # The contexts of one browser share a clipboard.
            with suppress(ProtocolError, ScriptError):
                tab.look("navigator.clipboard.writeText('')")
        self._stage.settle()

    def reload(self) -> None:
        self._navigate("Page.reload")

    def go(self, steps: int) -> None:
        """Moves through the tab's history. Beyond either end, nothing happens."""
        history = self._window.current.session.send("Page.getNavigationHistory")
        index = history["currentIndex"] + steps
        if 0 <= index < len(history["entries"]):
            self._navigate("Page.navigateToHistoryEntry", entryId=history["entries"][index]["id"])
        else:
            self._stage.settle()

    def _navigate(self, method: str, **params: object) -> None:
        self._stage.last_used, tab = self._window, self._window.current
        before = tab.navigations_ended
        tab.session.post(method, **params)
        self._stage.await_documents(lambda: tab.navigations_ended > before or tab.session.is_closed)
        self._stage.settle()
