"""Gives the kit's tests a real browser, the real proxy, and pages written on the spot."""

import json
from contextlib import ExitStack, closing

import pytest

from judgefarm.judging.chrome import Chrome
from judgefarm.judging.proxy import ORIGIN, Proxy
from judgefarm.model.case import Settings
from judgefarm.toolchain.browser import find_browser
from judgefarm_kit import Api, User
from judgefarm_kit.browser.window import WindowOptions
from judgefarm_kit.clock import Clock
from judgefarm_kit.messages import Reply
from judgefarm_kit.stage import Stage, current_stage
from judgefarm_kit.traffic import Traffic

SETTINGS = Settings(checkpoints=(), scored_from="")
PRELUDE = """<!doctype html><meta charset="utf-8"><script>
const say = (text) => (document.title = text, document.querySelector("output").textContent = text);
const post = (body, options) => fetch("/api/notes", {method: "POST", body, ...options});
</script><output style="position: fixed; right: 0; top: 0; pointer-events: none">-</output>"""


class World:
    """Pages by path, and an API that stores what is posted to /api/notes."""

    def __init__(self, chrome, scratch, cleanup):
        self.pages = {}
        self.data = {"notes": []}
        self.clock = Clock(round(SETTINGS.start.timestamp() * 1000))
        traffic = Traffic(self.serve, lambda: self.clock.now, self.clock.stamp)
        self.proxy = Proxy(traffic.handle)
        cleanup.callback(self.proxy.close)
        cleanup.callback(traffic.close)

        self.stage = Stage(ORIGIN, self.clock, traffic)
        cleanup.callback(self.stage.close)
        cleanup.callback(current_stage.reset, current_stage.set(self.stage))
        options = WindowOptions(self.proxy.address, (800, 600), "UTC", "en-US", scratch)
        self.user = User(self.stage, self.stage.open_first_window(chrome.browser, options))
        self.stage.windows[0].current.stop_drawing()
        self.api = Api(self.stage, self.data)

    def serve(self, request):
        if request.path == "/api/notes":
            if request.method == "POST":
                note = {"text": request.body.decode(), "at": self.clock.now}
                self.data["notes"].append(note)
            return Reply(
                200, [], json.dumps([note["text"] for note in self.data["notes"]]).encode()
            )
        page = self.pages.get(request.path)
        if callable(page):
            page = page()
        if isinstance(page, str):
            headers = [("content-type", "text/html"), ("cache-control", "no-store")]
            return Reply(200, headers, (PRELUDE + page).encode())
        return page or Reply(404)

    def open(self, html, **others):
        self.pages |= {"/": html, **{f"/{path}": page for path, page in others.items()}}
        self.user.open("/")
        return self.user

    def status(self):
        return self.user.role("status").content()

    def notes(self):
        return [note["text"] for note in self.data["notes"]]


@pytest.fixture(scope="module")
def browsers():
    """Those that a module's tests have started. The last is the one in use."""
    with ExitStack() as cleanup:
        yield [], cleanup


@pytest.fixture
def chrome(browsers):
    started, cleanup = browsers
    if not started or started[-1].connection.failure:
        started.append(cleanup.enter_context(closing(Chrome(find_browser().path, headed=False))))
    return started[-1]


@pytest.fixture
def world(chrome, tmp_path):
    with ExitStack() as cleanup:
        yield World(chrome, tmp_path, cleanup)
