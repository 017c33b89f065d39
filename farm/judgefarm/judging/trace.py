"""Writes a trace that Playwright's viewer opens: each step, with the page before and after it."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.client import responses
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from judgefarm.model.record import digest_of
from judgefarm_kit.browser.connection import ProtocolError
from judgefarm_kit.browser.window import Window
from judgefarm_kit.browser.worlds import ScriptError
from judgefarm_kit.pointer import Target
from judgefarm_kit.stage import Stage
from judgefarm_kit.steps import Step
from judgefarm_kit.traffic import Exchange

# The viewer reads this and all earlier versions of its format.
FORMAT = 10
SNAPSHOT_SCRIPT = Path(__file__).with_name("trace_snapshot.js").read_text("utf-8")


class Trace:
    """A trace of all windows, in which each tab is a page of its own."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._began = time.monotonic()
        self._network: list[dict[str, Any]] = []
        self._files: dict[str, bytes] = {}
        self._exchanges: set[Exchange] = set()
        self._lines_seen = 0
        width, height = stage.windows[0].options.size
        self._events: list[dict[str, Any]] = [
            {
                "type": "context-options",
                "version": FORMAT,
                "origin": "library",
                "browserName": "chromium",
                "platform": sys.platform,
                "sdkLanguage": "python",
                "options": {"viewport": {"width": width, "height": height}},
                "wallTime": time.time() * 1000,
                "monotonicTime": 0,
            }
        ]

    def aimed(self, step: Step, target: Target) -> None:
        """Does nothing, since the viewer shows the page before and after each action."""

    @contextmanager
    def around(self, step: Step) -> Iterator[None]:
        if step.kind != "action" or not (window := step.window):
            yield
            return
        call = f"step@{len(self._events)}"
        start = {"startTime": self._now, "class": "User", "method": "step", "params": {}}
        self._events.append({"type": "before", "callId": call, "title": step.text, **start})
        self._add_snapshot(window, call, "before")
        end: dict[str, Any] = {"type": "after", "callId": call}
        try:
            yield
        except Exception as error:
            end["error"] = {"name": type(error).__name__, "message": str(error)}
            raise
        finally:
            self._add_logs(window.current.id)
            self._events.append(end | {"endTime": self._now})
            self._add_snapshot(window, call, "after")

    def save(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name, events in (("trace.trace", self._events), ("trace.network", self._network)):
                archive.writestr(name, "".join(f"{json.dumps(event)}\n" for event in events))
            for name, content in self._files.items():
                archive.writestr(name, content)

    @property
    def _now(self) -> float:
        return (time.monotonic() - self._began) * 1000

    def _add_snapshot(self, window: Window, call: str, phase: str) -> None:
        if window.connection.failure:
            return
        tab = window.current
        size = dict(zip(("width", "height"), tab.size, strict=True))
        where = {"pageId": tab.id, "timestamp": self._now}
        with suppress(ProtocolError, ScriptError):
            snapshot = where | {
                "callId": call,
                "phase": phase,
                "frameId": tab.id,
                "frameUrl": tab.url,
                "doctype": "html",
                "html": tab.look(SNAPSHOT_SCRIPT),
                "viewport": size,
                "resourceOverrides": [],
                "isMainFrame": True,
            }
            self._events.append({"type": "frame-snapshot", "snapshot": snapshot})
            if phase == "after":
                file = self._add_file(tab.screenshot() or b"", ".png")
                self._events.append({"type": "screencast-frame", "file": file, **size, **where})

    def _add_logs(self, page: str) -> None:
        lines = self._stage.console
        # Regression checks start with an empty console.
        for line in lines[self._lines_seen if self._lines_seen <= len(lines) else 0 :]:
            kind, _, text = line.partition(": ")
            message = {"messageType": "error" if kind == "uncaught" else kind, "text": text}
            place = {"location": {"url": "", "lineNumber": 0, "columnNumber": 0}, "pageId": page}
            self._events.append({"type": "console", "time": self._now, **message, **place})
        self._lines_seen = len(lines)
        for exchange in self._stage.traffic.log:
            if exchange.reply and exchange not in self._exchanges:
                self._exchanges.add(exchange)
                entry = self._har_entry(exchange, page)
                self._network.append({"type": "resource-snapshot", "snapshot": entry})

    def _har_entry(self, exchange: Exchange, page: str) -> dict[str, Any]:
        request, reply = exchange.request, exchange.reply
        assert reply
        kind = next((value for name, value in reply.headers if name.lower() == "content-type"), "")
        sent = {"mimeType": request.headers.get("content-type", ""), "params": []}
        content = {"size": len(reply.body), "mimeType": kind, "_file": self._add_file(reply.body)}
        return {
            "pageref": page,
            "_frameref": page,
            "_monotonicTime": self._now,
            "startedDateTime": datetime.fromtimestamp(exchange.time / 1000, UTC).isoformat(),
            "time": 0,
            "timings": {"send": 0, "wait": 0, "receive": 0},
            "cache": {},
            "request": _message(list(request.headers.items()), request.body)
            | {"method": request.method, "url": request.url, "queryString": []}
            | {"postData": sent | {"text": request.body.decode(errors="replace")}},
            "response": _message(reply.headers, reply.body)
            | {"status": reply.status, "statusText": responses.get(reply.status, "")}
            | {"redirectURL": "", "content": content},
        }

    def _add_file(self, content: bytes, suffix: str = "") -> str:
        name = f"resources/{digest_of(content)[:40]}{suffix}"
        self._files[name] = content
        return name


def _message(headers: Sequence[tuple[str, str]], body: bytes) -> dict[str, Any]:
    return {
        "httpVersion": "HTTP/1.1",
        "cookies": [],
        "headers": [{"name": name, "value": value} for name, value in headers],
        "headersSize": -1,
        "bodySize": len(body),
    }
