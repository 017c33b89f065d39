"""The files that one person's browser saves."""

import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from judgefarm_kit.browser.connection import Connection, Fields
from judgefarm_kit.unmet import Runaway

MAX_DOWNLOADS = 200
MAX_BYTES = 2**29
# Chrome drops a frame's downloads beyond this many in a second of wall time.
BURST, BURST_S = 10, 1.05


@dataclass
class Download:
    name: str
    path: Path
    size: int = 0
    state: str = "inProgress"


class Downloads:
    def __init__(self, connection: Connection, folder: Path) -> None:
        self._connection = connection
        self.folder = folder
        self.by_id: dict[str, Download] = {}
        self._began: deque[float] = deque(maxlen=BURST)
        self.announced = 0
        """How many downloads the pages have asked for. The browser learns of them later."""

    def clear(self) -> None:
        self.by_id, self.announced = {}, 0

    def await_quota(self) -> None:
        """Waits until Chrome would take another. No person starts them as fast as a judge can."""
        if len(self._began) == BURST:
            self._connection.wait(lambda: time.monotonic() > self._began[0] + BURST_S)

    def begin(self, event: Fields) -> None:
        self._began.append(time.monotonic())
        download = Download(event["suggestedFilename"], self.folder / event["guid"])
        self.by_id[event["guid"]] = download

    def update(self, event: Fields) -> None:
        if not (download := self.by_id.get(event["guid"])):
            return
        download.size, download.state = event["receivedBytes"], event["state"]
        size = sum(each.size for each in self.by_id.values())
        if len(self.by_id) > MAX_DOWNLOADS or size > MAX_BYTES:
            wanted = f"at most {MAX_DOWNLOADS} downloads, of {MAX_BYTES // 2**20} MB together"
            self._connection.fail(Runaway(wanted, "the page saves more"))
