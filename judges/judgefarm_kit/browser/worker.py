"""A Web Worker or a service worker, which gets the kit's clock before its own script runs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from judgefarm_kit.browser import scripts
from judgefarm_kit.browser.connection import AUTO_ATTACH, Fields
from judgefarm_kit.browser.worlds import PageWorld

if TYPE_CHECKING:
    from judgefarm_kit.browser.tab import Tab
    from judgefarm_kit.browser.window import Window


class WebWorker:
    def __init__(self, window: Window, tab: Tab | None, event: Fields, seed: str) -> None:
        """Attaches to a worker that waits to start. A shared or service worker has no tab."""
        self._seed = seed
        self.is_service_worker = event["targetInfo"]["type"] == "service_worker"
        self._now = window.clock.now
        self.page_world: PageWorld | None = None
        listeners = window.console.listeners | {
            "Debugger.paused": self._install,
            "Target.attachedToTarget": lambda inner: window.add_worker(inner, tab),
            "Inspector.targetCrashed": self._stop,
            "Inspector.targetReloadedAfterCrash": lambda _: self._restart(window.clock.now),
        }
        self.session = window.connection.attach(event["sessionId"], listeners)
        if tab:
            # The page may have run ahead of the kit. It now stands still, and waits for its worker.
            tab.session.post("Runtime.evaluate", self._start, expression=f"{scripts.AGENT}.now()")
        else:
            self._start({})

    def _start(self, reply: Fields) -> None:
        if isinstance(page_time := reply.get("result", {}).get("value"), int):
            self._now = max(self._now, page_time)
        post = self.session.post
        post("Runtime.enable")
        post("Target.setAutoAttach", **AUTO_ATTACH)
        # A worker gets `setTimeout` and the like only just before its script begins.
        post("Debugger.enable")
        post("Debugger.setInstrumentationBreakpoint", instrumentation="beforeScriptExecution")
        post("Runtime.runIfWaitingForDebugger")

    def _stop(self, _: Fields) -> None:
        """Chrome stops a service worker without closing its session, and may start it again."""
        self.page_world = None
        self.session.connection.abandon_calls(self.session)

    def _restart(self, now: int) -> None:
        self._now = now
        self._start({})

    def _install(self, _: Fields) -> None:
        script = scripts.worker_script(now=self._now, seed=self._seed)
        self.session.post("Runtime.evaluate", expression=script)
        self.session.post("Debugger.resume")
        self.session.post("Debugger.disable")
        self.page_world = PageWorld(self.session)
