"""A build as a person meets it: served with a mock API, in a browser under the kit's clock."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import UTC
from functools import partial
from pathlib import Path

from judgefarm.judging.camera import Camera
from judgefarm.judging.chrome import Chrome
from judgefarm.judging.evidence import save_evidence
from judgefarm.judging.job import Job
from judgefarm.judging.loading import load_stored
from judgefarm.judging.mock_api import PREFIX, MockApi, PageClock, WallClock
from judgefarm.judging.proxy import ORIGIN, Proxy, pinned_replies
from judgefarm.judging.sites import Backend, Bundle
from judgefarm.judging.steps import logged_steps, save_steps, save_uploads
from judgefarm.judging.trace import Trace
from judgefarm.model.steps import NO_PAGE, Steps
from judgefarm.model.task import Viewport
from judgefarm.model.tree import Tree
from judgefarm.store.content import Content
from judgefarm_kit import Api, User
from judgefarm_kit.browser.tab import Tab
from judgefarm_kit.browser.window import BLANK_PATH, WindowOptions
from judgefarm_kit.clock import Clock
from judgefarm_kit.messages import Reply, Request
from judgefarm_kit.stage import Stage, current_stage
from judgefarm_kit.traffic import REQUEST_HEADER, Traffic


class AppSession:
    """A running app. It opens before the build is done, to save time; set `site` after that."""

    def __init__(self, job: Job, scratch: Path, chrome: Chrome, cleanup: ExitStack) -> None:
        self.site: Backend = Bundle(Tree())
        self._settings = settings = job.case.settings
        self._cleanup = cleanup
        self._is_headed = chrome.is_headed
        self._start = round(settings.start.timestamp() * 1000)
        self._clock = Clock(self._start)
        digest = job.case.mock_api
        self._package = load_stored(Content(job.content), digest, scratch) if digest else None
        self._mock_api: MockApi | None = None
        self._renew_mock_api(settings.scenario, PageClock(self._clock))

        traffic = Traffic(self._serve, lambda: self._clock.now, self._clock.stamp)
        self._pinned = pinned_replies(Content(job.content).tree(job.case.app))
        self._proxy = Proxy(traffic.handle, self._pinned)
        files = scratch / "files"
        cleanup.callback(shutil.rmtree, files, ignore_errors=True)
        cleanup.callback(self._close_mock_api)
        cleanup.callback(self._proxy.close)
        cleanup.callback(traffic.close)

        self.stage = Stage(ORIGIN, self._clock, traffic)
        cleanup.callback(self.stage.close)
        cleanup.callback(current_stage.reset, current_stage.set(self.stage))
        size = (settings.viewport.width, settings.viewport.height)
        options = WindowOptions(
            self._proxy.address, size, settings.timezone, settings.locale, files
        )
        self.user = User(self.stage, self.stage.open_first_window(chrome.browser, options))
        self.stop_drawing()
        self.stage.log.observer = self._camera = (
            Camera(self.stage) if job.inspection.is_replay else None
        )
        if job.trace and job.inspects_candidate and not job.inspection.is_for_evidence:
            trace = Trace(self.stage)
            self.stage.log.observer = trace
            cleanup.callback(trace.save, job.evidence / "trace.zip")

    @property
    def tab(self) -> Tab:
        return self.stage.windows[0].current

    @property
    def providers(self) -> dict[str, Callable[[], object]]:
        """The `Providers` for the parameters that every checkpoint can ask for."""
        return {"user": lambda: self.user, "api": self._api}

    def serve_api_directly(self) -> Proxy | None:
        """Serves the mock API, if there is one, at an address for a command app's own server."""
        if self._package is None:
            return None
        server = Proxy(partial(_serve_ungated, self.stage.traffic))
        self._cleanup.callback(server.close)
        return server

    def start_over(self) -> None:
        """Resets the session: the starting time, the default scenario, and an empty browser."""
        self.stage.start_over(self._start)
        self._renew_mock_api("default", PageClock(self._clock))
        self._proxy.refused.clear()
        with self.stage.windows[0].connection.waiting():
            self.site.start_over()

    @contextmanager
    def in_wall_time(self, scenario: str) -> Iterator[Proxy]:
        """Serves the app on fresh data to another browser, with no gate and no page time."""
        self.start_over()
        self._renew_mock_api(scenario, WallClock())
        traffic = Traffic(self._serve, lambda: 0)
        proxy = Proxy(traffic.handle, self._pinned, takes_localhost=True)
        with closing(proxy), closing(traffic):
            yield proxy
        traffic.raise_crash()

    def recover(self) -> None:
        """Clears what a failed checkpoint left open or waiting. The data stays."""
        self.stage.traffic.drop(self.stage.traffic.held)
        self.set_viewport(self._settings.viewport)
        if self.stage.last_used:
            self.user.reload()

    def set_viewport(self, viewport: Viewport) -> None:
        self.tab.resize((viewport.width, viewport.height))

    def stop_drawing(self) -> None:
        """Stops drawing pixels to save time, unless a person is watching."""
        if not self._is_headed:
            self.tab.stop_drawing()

    def save_evidence(self, folder: Path, *, is_hurried: bool) -> None:
        logged = logged_steps(self.stage, self._start)
        if logged:
            save_steps(folder, Steps(self._circumstances, tuple(logged.values())))
            save_uploads(folder, list(logged))
            if self._camera:
                self._camera.save(folder, logged)
        save_evidence(folder, self.stage, self._start, self._proxy.refused, is_hurried)

    @property
    def _circumstances(self) -> str:
        settings = self._settings
        if not (size := next((each.size for each in self.stage.log.steps if each.size), None)):
            return NO_PAGE
        parts = [
            f"{settings.start.astimezone(UTC):%Y-%m-%d %H:%M} UTC",
            f"window {size[0]} x {size[1]}",
        ]
        parts += [f"zone {settings.timezone}", f"locale {settings.locale}"]
        return ", ".join([*parts, f"scenario {self._scenario}"] if self._package else parts)

    def _renew_mock_api(self, scenario: str, clock: WallClock) -> None:
        self._close_mock_api()
        self._scenario = scenario
        self._mock_api = MockApi(self._package, scenario, clock) if self._package else None

    def _close_mock_api(self) -> None:
        if self._mock_api:
            self._mock_api.close()

    def _serve(self, request: Request) -> Reply:
        if request.path == BLANK_PATH:
            return Reply(200, [("content-type", "text/html"), ("cache-control", "no-store")])
        if self._mock_api and request.path.startswith(PREFIX):
            return self._mock_api.serve(request)
        return self.site.serve(request)

    def _api(self) -> Api:
        return Api(self.stage, self._mock_api.data if self._mock_api else None)


def _serve_ungated(traffic: Traffic, request: Request) -> Reply:
    """Serves a server's API call. At the gate, it would wait for the request that caused it."""
    if not request.path.startswith(PREFIX):
        return Reply(404)
    headers = {name: value for name, value in request.headers.items() if name != REQUEST_HEADER}
    return traffic.handle(replace(request, headers=headers))
