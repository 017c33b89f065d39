"""A tab: its documents, its navigations, and what it asks of the person."""

from __future__ import annotations

import base64
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from judgefarm_kit.browser import scripts
from judgefarm_kit.browser.connection import AUTO_ATTACH, Call, Fields, Listener, ProtocolError
from judgefarm_kit.browser.keyboard import Keyboard
from judgefarm_kit.browser.mouse import Mouse
from judgefarm_kit.browser.worlds import Frame, PageWorld, World
from judgefarm_kit.unmet import Runaway

if TYPE_CHECKING:
    from judgefarm_kit.browser.window import Window

# Both count from the start of one action.
MAX_NAVIGATIONS = 30
MAX_DIALOGS = 100
# Left alone, Chrome would take these from the machine's preferences.
FONTS = {
    "standard": "Times New Roman",
    "serif": "Times New Roman",
    "sansSerif": "Arial",
    "fixed": "Monospace",
    "cursive": "Comic Sans MS",
    "fantasy": "Impact",
}
# The browser itself attaches to a service worker, which a second session would let start early.
OWN_TARGETS = [{"type": "service_worker", "exclude": True}, {}]
ONE_CORNER = {"x": 0, "y": 0, "width": 8, "height": 8, "scale": 1}
# A frame begins only once the compositor has taken up the one before the last.
FRAMES_TO_REACH_COMPOSITOR = 3
MEDIA = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
}


@dataclass(frozen=True)
class Picker:
    """An open file picker."""

    input_id: int
    multiple: bool


class Tab:
    def __init__(self, window: Window, id: str, session_id: str, url: str) -> None:
        """Sets a new tab up. Chrome holds the tab's scripts back until that is done."""
        self._window = window
        self.id = id
        self.url = url
        """Its address, or "" until it has a document. A tab opened for a download gets none."""
        self.size = window.options.size
        self.frames: dict[str, Frame] = {}
        self.frame_ids = {id}
        """The ids of all frames that it has ever had."""
        self.loading: set[str] = set() if url else {id}
        self.navigations_ended = 0
        self.picker: Picker | None = None
        self._navigations = self._dialogs = 0
        self._is_drawn = True
        self.session = window.connection.attach(session_id, self._listeners())
        self.keyboard = Keyboard(self.session)
        self.mouse = Mouse(self.session, self.keyboard)
        self.setup = self._set_up()

    def look(self, expression: str) -> Any:
        """Evaluates JavaScript in the top document's isolated world. Returns None without one."""
        return self.main_frame.look(expression)

    @property
    def main_frame(self) -> Frame:
        return self.frames.get(self.id) or Frame(self._window.clock)

    def call(self, method: str, *arguments: object) -> None:
        """Calls `PageWorld.call` in the top document, if there is one."""
        if world := self.main_frame.page_world:
            with suppress(ProtocolError):
                world.call(method, *arguments)

    def begin_action(self) -> None:
        self._navigations = self._dialogs = 0

    def resize(self, size: tuple[int, int]) -> None:
        if size != self.size:
            self.size = size
            self.session.result_of(self._post_size())

    def stop_drawing(self) -> None:
        """Lays the page out but fills in no pixels, which saves an eighth of the browser's work.

        Only a screenshot, the wheel and a drag need those, and each has them drawn again.
        """
        if self._is_drawn:
            self._is_drawn = False
            self.session.result_of(self._post_size())

    def resume_drawing(self) -> None:
        """Draws again, since the compositor hands a turn of the wheel only to what it has drawn."""
        if not self._is_drawn:
            self._is_drawn = True
            self.session.result_of(self._post_size())
            for _ in range(FRAMES_TO_REACH_COMPOSITOR):
                self.call("frame")

    def screenshot(self, seconds: float | None = None) -> bytes | None:
        """Returns the window as a PNG, or None if it is not painted in time."""
        if not self._is_drawn:
            # A page that has run away would never answer, so this is not waited for.
            self._is_drawn = True
            self._post_size()
        call = self.session.post("Page.captureScreenshot", optimizeForSpeed=True)
        if not self.session.connection.wait(lambda: call.is_done, seconds):
            return None
        return base64.b64decode(self.session.result_of(call)["data"])

    def stop_scripts(self) -> None:
        self.session.post("Runtime.terminateExecution")
        self.session.post("Emulation.setScriptExecutionDisabled", value=True)

    def close(self) -> None:
        self.session.post("Target.closeTarget", targetId=self.id)
        self.session.connection.wait(lambda: self.session.is_closed)

    def _set_up(self) -> list[Call]:
        post, options = self.session.post, self._window.options
        add_script = "Page.addScriptToEvaluateOnNewDocument"
        world, media = scripts.ISOLATED_WORLD, [{"name": k, "value": v} for k, v in MEDIA.items()]
        return [
            post("Page.enable"),
            post("Runtime.enable"),
            post("Log.enable"),
            post("Emulation.setTimezoneOverride", timezoneId=options.timezone),
            post("Emulation.setLocaleOverride", locale=options.locale),
            post("Emulation.setUserAgentOverride", userAgent="", acceptLanguage=options.locale),
            post("Emulation.setEmulatedMedia", features=media),
            post("Emulation.setFocusEmulationEnabled", enabled=True),
            self._post_size(),
            post("Page.setFontFamilies", fontFamilies=FONTS),
            post("Page.setInterceptFileChooserDialog", enabled=True),
            post("Input.setInterceptDrags", enabled=True),
            # Animations move only when `page/animations.js` moves them.
            post("Animation.setPlaybackRate", playbackRate=0),
            post(add_script, source=self._window.document_script(), runImmediately=True),
            post(add_script, source=scripts.look_script(), worldName=world, runImmediately=True),
            post("Target.setAutoAttach", **AUTO_ATTACH, filter=OWN_TARGETS),
            post("Runtime.runIfWaitingForDebugger"),
        ]

    def _post_size(self) -> Call:
        width, height = self.size
        return self.session.post(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            screenWidth=width,
            screenHeight=height,
            deviceScaleFactor=1,
            mobile=False,
            **({} if self._is_drawn else {"viewport": ONE_CORNER}),
        )

    def _listeners(self) -> dict[str, Listener]:
        window = self._window
        return window.console.listeners | {
            "Runtime.executionContextCreated": self._add_world,
            "Runtime.executionContextDestroyed": self._remove_world,
            "Runtime.executionContextsCleared": lambda _: self.frames.clear(),
            "Page.frameStartedLoading": lambda event: self.loading.add(event["frameId"]),
            "Page.frameStoppedLoading": self._stop_loading,
            "Page.frameDetached": self._stop_loading,
            "Page.frameRequestedNavigation": self._request_navigation,
            "Page.frameNavigated": self._arrive,
            "Page.navigatedWithinDocument": lambda event: self._move(
                event["frameId"], event["url"]
            ),
            "Page.windowOpen": lambda event: window.announce_tab(event["url"]),
            "Page.javascriptDialogOpening": self._answer_dialog,
            "Page.fileChooserOpened": self._open_picker,
            "Input.dragIntercepted": lambda event: self.mouse.begin_drag(event["data"]),
            "Target.attachedToTarget": lambda event: window.add_worker(event, self),
        }

    def _add_world(self, event: Fields) -> None:
        context = event["context"]
        frame_id, context_id = context["auxData"]["frameId"], context["uniqueId"]
        frame = self.frames.setdefault(frame_id, Frame(self._window.clock))
        self.frame_ids.add(frame_id)
        if context["auxData"]["isDefault"]:
            frame.page_world = PageWorld(self.session, context_id)
        elif context["name"] == scripts.ISOLATED_WORLD:
            frame.isolated_world = World(self.session, context_id)

    def _remove_world(self, event: Fields) -> None:
        gone = event["executionContextUniqueId"]
        for id, frame in list(self.frames.items()):
            if frame.page_world and frame.page_world.context == gone:
                del self.frames[id]

    def _stop_loading(self, event: Fields) -> None:
        self.loading.discard(event["frameId"])
        self.navigations_ended += 1

    def _request_navigation(self, event: Fields) -> None:
        if event["disposition"] in ("newTab", "newWindow"):
            self._window.announce_tab(event["url"])
        self._navigations += event["frameId"] == self.id
        if self._navigations > MAX_NAVIGATIONS:
            self._give_up("it loads itself again and again")

    def _arrive(self, event: Fields) -> None:
        frame = event["frame"]
        self._move(frame["id"], frame["url"] + frame.get("urlFragment", ""))

    def _move(self, frame_id: str, url: str) -> None:
        self.navigations_ended += 1
        if frame_id == self.id:
            self.url = url

    def _answer_dialog(self, event: Fields) -> None:
        window, answer = self._window, self._window.answer
        window.dialogs.append(event["message"] or event["type"])
        window.console.add(f"{event['type']}: {event['message']}")
        text = answer if isinstance(answer, str) else event.get("defaultPrompt", "")
        self.session.post(
            "Page.handleJavaScriptDialog", accept=answer is not False, promptText=text
        )
        self.navigations_ended += event["type"] == "beforeunload" and answer is False
        self._dialogs += 1
        if self._dialogs > MAX_DIALOGS:
            self._give_up("it opens one dialog after another")

    def _open_picker(self, event: Fields) -> None:
        if "backendNodeId" in event:
            self.picker = Picker(event["backendNodeId"], event["mode"] == "selectMultiple")

    def _give_up(self, observed: str) -> None:
        self.session.connection.fail(Runaway("a page that comes to rest", observed))
