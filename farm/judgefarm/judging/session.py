"""A build as a person meets it: served with a mock API, in a browser under the kit's clock."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Error

from judgefarm.judging.chrome import Chrome
from judgefarm.judging.evidence import save_evidence
from judgefarm.judging.job import Job
from judgefarm.judging.loading import load_stored
from judgefarm.judging.mock_api import PREFIX, MockApi
from judgefarm.judging.proxy import ORIGIN, Proxy
from judgefarm.judging.sites import Bundle, Site
from judgefarm.model.errors import SetupError
from judgefarm.model.task import Viewport
from judgefarm.model.tree import Tree
from judgefarm.store.content import Content
from judgefarm_kit import Api, User
from judgefarm_kit.stage import Clock, Stage, current_stage
from judgefarm_kit.tabs import BLANK_PATH, Tab
from judgefarm_kit.traffic import REQUEST_HEADER, Reply, Request, Traffic


class Session:
    """It opens before the build is done, to save time; set `site` once that is."""

    def __init__(self, job: Job, scratch: Path, chrome: Chrome, cleanup: ExitStack) -> None:
        self.site: Site = Bundle(Tree())
        self._settings = settings = job.case.settings
        self._cleanup = cleanup
        self._start = round(settings.start.timestamp() * 1000)
        self._clock = Clock(self._start)
        digest = job.case.mock_api
        self._package = load_stored(Content(job.content), digest, scratch) if digest else None
        self._mock_api = self._new_mock_api(settings.scenario)

        traffic = Traffic(self._serve, lambda: self._clock.now)
        self._proxy = Proxy(traffic.handle, lambda: self._clock.now)
        uploads = scratch / "uploads"
        cleanup.callback(shutil.rmtree, uploads, ignore_errors=True)
        cleanup.callback(chrome.rest)
        cleanup.callback(self._proxy.close)
        cleanup.callback(traffic.close)

        def new_context(options: dict[str, Any]) -> BrowserContext:
            context = chrome.new_context(settings, proxy=self._proxy.settings, **options)
            cleanup.callback(_close, context)
            if job.trace and job.is_of_candidate:
                context.tracing.start(screenshots=True, snapshots=True)
            return context

        self.stage = Stage(ORIGIN, self._clock, traffic, new_context, uploads)
        cleanup.callback(current_stage.reset, current_stage.set(self.stage))
        self.user = User(self.stage, self.stage.open_window())

    @property
    def tab(self) -> Tab:
        return self.stage.windows[0].current

    @property
    def offers(self) -> dict[str, Callable[[], object]]:
        """What a checkpoint can ask for by a parameter's name."""
        return {"user": lambda: self.user, "api": self._api}

    def open_back_door(self) -> Proxy | None:
        """The mock API, for a command app's own server."""
        if self._package is None:
            return None
        back_door = Proxy(partial(_pass_on, self.stage.traffic), lambda: self._clock.now)
        self._cleanup.callback(back_door.close)
        return back_door

    def start_over(self) -> None:
        """Go back to the first moment: the default scenario's data, and a browser that is empty."""
        self.stage.start_over(self._start)
        self._mock_api = self._new_mock_api("default")
        self._proxy.refused.clear()
        self.site.start_over()

    def recover(self) -> None:
        """Clear away what a failed checkpoint left open or waiting. The data stays."""
        self.stage.traffic.drop(self.stage.traffic.held)
        self.set_viewport(self._settings.viewport)
        if self.stage.last_used:
            self.user.reload()

    def set_viewport(self, viewport: Viewport) -> None:
        size: Any = viewport.model_dump()
        if self.tab.page.viewport_size != size:
            self.tab.page.set_viewport_size(size)

    def save_evidence(self, folder: Path) -> None:
        save_evidence(folder, self.stage, self._start, self._proxy.refused)

    def _new_mock_api(self, scenario: str) -> MockApi | None:
        return MockApi(self._package, scenario, self._clock) if self._package else None

    def _serve(self, request: Request) -> Reply:
        if request.path == BLANK_PATH:
            return Reply(200, [("content-type", "text/html"), ("cache-control", "no-store")])
        if self._mock_api and request.path.startswith(PREFIX):
            return self._mock_api.serve(request)
        return self.site.serve(request)

    def _api(self) -> Api:
        if self._mock_api is None:
            raise SetupError("A checkpoint asks for `api`, but the app has no `mock_api`.")
        return Api(self.stage, self._mock_api.data)


def _pass_on(traffic: Traffic, request: Request) -> Reply:
    """Never through the gate, where it would wait for the very request that caused it."""
    if not request.path.startswith(PREFIX):
        return Reply(404)
    headers = {name: value for name, value in request.headers.items() if name != REQUEST_HEADER}
    return traffic.handle(replace(request, headers=headers))


def _close(context: BrowserContext) -> None:
    with suppress(Error):
        context.close()
