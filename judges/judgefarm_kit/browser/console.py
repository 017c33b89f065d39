"""What pages log and throw."""

from judgefarm_kit.browser.connection import BrowserLost, Connection, Fields, Listener
from judgefarm_kit.unmet import Runaway

MAX_LINES_KEPT = 2000
LONGEST_LINE = 2000
MAX_MESSAGES = 50_000
# A Chrome that sees the network change, as when Wi-Fi roams, drops even its requests over loopback.
NETWORK_CHANGED = "net::ERR_NETWORK_CHANGED"


def network_changed() -> BrowserLost:
    return BrowserLost("the machine's network changed, and the browser dropped a request")


def _text_of(value: Fields) -> str:
    if value["type"] == "string":
        return str(value["value"])
    preview = value.get("preview", {})
    if preview.get("description") == "Object":
        pairs = (f"{each['name']}: {each.get('value')}" for each in preview["properties"])
        return f"{{{', '.join(pairs)}}}"
    return str(value.get("description") or value.get("value", "undefined"))


def message_of(details: Fields) -> str:
    """Returns an exception's message, without its class and its stack."""
    if not (thrown := details.get("exception")):
        return str(details["text"])
    text = _text_of(thrown).partition("\n    at ")[0]
    return (text.partition(": ")[2] or text) if thrown.get("subtype") == "error" else text


class Console:
    """One person's console, shared by all of their tabs and workers."""

    def __init__(self, connection: Connection, lines: list[str]) -> None:
        self._connection = connection
        self._lines = lines
        self._messages = 0
        self.errors: list[str] = []

    @property
    def listeners(self) -> dict[str, Listener]:
        return {
            "Runtime.consoleAPICalled": self._logged,
            "Runtime.exceptionThrown": self._thrown,
            "Log.entryAdded": self._browser_logged,
        }

    def add(self, line: str) -> None:
        self._messages += 1
        if self._messages > MAX_MESSAGES:
            wanted = f"a page that logs at most {MAX_MESSAGES:,} messages"
            self._connection.fail(Runaway(wanted, "it floods the console"))
        if len(self._lines) < MAX_LINES_KEPT:
            self._lines.append(line[:LONGEST_LINE])

    def clear(self) -> None:
        self._messages = 0
        self.errors.clear()

    def _logged(self, event: Fields) -> None:
        self.add(f"{event['type']}: {' '.join(map(_text_of, event['args']))}")

    def _thrown(self, event: Fields) -> None:
        details = event["exceptionDetails"]
        self.errors.append(message_of(details)[:LONGEST_LINE])
        thrown = details.get("exception")
        self.add(f"uncaught: {_text_of(thrown) if thrown else details['text']}")

    def _browser_logged(self, event: Fields) -> None:
        """Handles one of Chrome's own messages, which no page can write."""
        entry = event["entry"]
        is_of_network = entry["source"] == "network"
        if is_of_network and entry["text"] == f"Failed to load resource: {NETWORK_CHANGED}":
            self._connection.fail(network_changed())
        if entry["source"] != "worker":
            self.add(f"{entry['level']}: {entry['text']}")
