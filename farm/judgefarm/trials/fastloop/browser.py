"""Reads the page and acts on it, with real mouse and key events."""

import json
import time
from contextlib import suppress
from pathlib import Path

from judgefarm.judging.trials.cdp import Cdp, CdpError
from judgefarm_kit.browser.connection import Fields

READ = Path(__file__).with_name("read.js").read_text("utf-8")
POINT = """e.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const box = e.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2;
  const hit = document.elementFromPoint(x, y);
  return { x, y, covered: !e.contains(hit) && hit?.closest("label")?.control !== e };"""
SELECT = """e.selectedIndex = [...e.options].findIndex((option) => option.text === %s);
  for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, { bubbles: true }));"""
BEGUN = ("Page.frameRequestedNavigation", "Page.frameStartedLoading", "Network.requestWillBeSent")
ENDED = ("Page.frameStoppedLoading", "Network.loadingFinished", "Network.loadingFailed")
SETTLE_TIMEOUT_S = 3


class PageReader:
    def __init__(self, address: str) -> None:
        self.cdp = Cdp(address, self._on_event)
        self._busy: set[str] = set()
        self._is_opening = False
        self.switch(next(iter(self.cdp.tabs())))

    def read(self) -> Fields:
        try:
            return dict(self.cdp.evaluate(READ))
        except CdpError:
            # The page went elsewhere, or closed, by itself.
            self.settle(set())
            return dict(self.cdp.evaluate(READ))

    def switch(self, tab: str) -> None:
        self.cdp.attach(tab)
        self._busy.clear()
        for method in ("Page.enable", "Network.enable", "Page.bringToFront"):
            self.cdp.call(method)

    def hover(self, index: int) -> None:
        self._mouse("mouseMoved", self._aim(index))

    def click(self, index: int) -> None:
        point = self._aim(index)
        for kind in ("mousePressed", "mouseReleased"):
            self._mouse(kind, point, button="left", clickCount=1)

    def drag(self, index: int, onto: int) -> None:
        self._mouse("mousePressed", self._aim(index), button="left", clickCount=1)
        for kind in ("mouseMoved", "mouseReleased"):
            self._mouse(kind, self._on(onto, POINT), button="left")

    def type(self, index: int, text: str) -> None:
        self._on(index, "e.focus(); e.select();")
        self.cdp.call("Input.insertText", text=text)

    def enter(self, index: int) -> None:
        self._on(index, "e.focus();")
        for kind in ("keyDown", "keyUp"):
            key = {"key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}
            self.cdp.call("Input.dispatchKeyEvent", type=kind, **key)

    def select(self, index: int, text: str) -> None:
        self._on(index, SELECT % json.dumps(text))

    def settle(self, known: set[str]) -> None:
        """Waits for what an action set off, and follows it into a tab that is not in `known`."""
        deadline = time.monotonic() + SETTLE_TIMEOUT_S
        while time.monotonic() < deadline:
            with suppress(CdpError, TimeoutError):
                tabs = self.cdp.tabs().keys()
                if (self._is_opening and tabs - known) or self.cdp.tab not in tabs:
                    self._is_opening = False
                    self.switch(min(tabs - known or tabs))
                # One turn of the page's event loop lets a form begin its navigation.
                ready = "location.href !== 'about:blank' && document.readyState === 'complete'"
                is_ready = self.cdp.evaluate(f"new Promise((r) => setTimeout(() => r({ready})))")
                if is_ready and not self._busy and not self._is_opening:
                    return
                while self._busy:
                    self.cdp.receive(deadline - time.monotonic())
        self._busy.clear()
        self._is_opening = False

    def _aim(self, index: int) -> Fields:
        if (point := self._on(index, POINT))["covered"]:
            raise CdpError("it is covered")
        return point

    def _on(self, index: int, script: str) -> Fields:
        found = self.cdp.evaluate(
            f'((e) => {{ {script} }})(window[Symbol.for("fastloop")][{index}])'
        )
        return dict(found or {})

    def _mouse(self, kind: str, point: Fields, **more: object) -> None:
        self.cdp.call("Input.dispatchMouseEvent", type=kind, x=point["x"], y=point["y"], **more)

    def _on_event(self, event: str, params: Fields) -> None:
        id = params.get("requestId") or params.get("frameId", "")
        if event == "Page.javascriptDialogOpening":
            self.cdp.post("Page.handleJavaScriptDialog", accept=True)
        elif event == "Page.windowOpen" or params.get("disposition", "").startswith("new"):
            self._is_opening = True
        elif event in BEGUN and params.get("type", "Fetch") in ("Fetch", "XHR"):
            self._busy.add(id)
        elif event in ENDED:
            self._busy.discard(id)
