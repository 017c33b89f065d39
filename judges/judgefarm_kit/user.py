"""A person at a browser."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from judgefarm_kit.browser.mouse import Button, Point
from judgefarm_kit.browser.tab import Tab
from judgefarm_kit.browser.window import BLANK, BLANK_PATH, Window
from judgefarm_kit.controls import Control, Name, Scope, _named, _pattern_of
from judgefarm_kit.files import File, on_disk
from judgefarm_kit.navigation import Navigator
from judgefarm_kit.pixels import AREAS, painted_contrasts
from judgefarm_kit.pointer import Pointer, Target
from judgefarm_kit.stage import Stage
from judgefarm_kit.steps import Step, call_in_words, step
from judgefarm_kit.unmet import NotYet, Unmet

PRESS_MS = 80
KEY_MS = 50
DRAG_STEPS = 4
MAX_TAB_STOPS = 300
DOWNLOAD_WAIT_S = 6
MAX_PAGES_SCROLLED = 500
OPTIONS = "e => e.localName === 'select' ? [...e.options].map(o => [o.label, o.disabled]) : null"
CHOICE_ROLES = ("option", "menuitemradio", "menuitemcheckbox", "menuitem", "radio", "button")


class User(Scope):
    """Acts with real mouse and key events, and settles the page after each action."""

    def __init__(self, stage: Stage, window: Window) -> None:
        self._stage = stage
        self._window = window
        self._pointer = Pointer(stage, window)
        self._navigator = Navigator(stage, window)

    # Navigation

    @step
    def open(self, address: str = "/") -> None:
        """Loads a path of the app, or a full address, in the current tab."""
        self._navigator.open(urljoin(self._stage.origin, address))

    @step
    def reload(self) -> None:
        self._navigator.reload()

    @step
    def back(self) -> None:
        self._navigator.go(-1)

    @step
    def forward(self) -> None:
        self._navigator.go(1)

    def url(self) -> str:
        """Returns what the address bar shows. Before the first page, that is `about:blank`."""
        url = self._window.current.url
        return BLANK if url == self._stage.origin + BLANK_PATH else url

    def path(self) -> str:
        """Returns the address without the app's origin: path, query and fragment."""
        return self.url().removeprefix(self._stage.origin)

    @step
    def resize(self, width: int, height: int) -> None:
        self._tab.resize((width, height))
        self._settle()

    def tabs(self) -> list[str]:
        """Returns the address of each open tab, oldest first."""
        return [tab.url for tab in self._window.tabs]

    @step
    def new_tab(self, address: str = "/") -> None:
        self._window.current = self._window.new_tab()
        self.open(address)

    @step
    def switch_to(self, index: int) -> None:
        """Switches to one of `tabs()`. -1 is the newest."""
        tabs = self._window.tabs
        if not -len(tabs) <= index < len(tabs):
            raise Unmet("another tab to switch to", f"only {self.tabs()}")
        self._window.current = tabs[index]
        self._settle()

    @step
    def close_tab(self) -> None:
        self._tab.close()
        self._settle()

    def another(self, *, timezone: str | None = None, locale: str | None = None) -> User:
        """Returns a second person, in a browser of their own, on the same server and clock."""
        other = User(self._stage, self._stage.open_another_window(timezone, locale))
        options = other._window.options
        other._note(f"start a browser, in {options.timezone} and {options.locale}")
        return other

    # Time

    @step
    def wait(self, seconds: float) -> None:
        """Lets page time pass. It costs next to no wall time."""
        self._stage.settle(round(seconds * 1000), acted=False)

    @contextmanager
    def settling(self, seconds: float) -> Iterator[None]:
        """Lets this much page time pass after each action, instead of one second."""
        usual, self._stage.settle_ms = self._stage.settle_ms, round(seconds * 1000)
        self._note(f"from here on, let {seconds:g} s pass after each action")
        try:
            yield
        finally:
            self._stage.settle_ms = usual
        self._note(f"from here on, let {usual / 1000:g} s pass after each action")

    # Looking

    @step
    def see(self, control: Control, *, whole: bool = False, scroll: bool = True) -> None:
        """Scrolls until the control is in view and nothing opaque hides it, or fails."""
        self._reach(control, whole=whole, scroll=scroll, eyes_only=True)

    @step
    def reach(self, control: Control, *, whole: bool = False, scroll: bool = True) -> None:
        """Scrolls until a click would land on the control, or fails.

        With `whole`, that must hold all over it; with `scroll=False`, where it is now.
        """
        self._reach(control, whole=whole, scroll=scroll)

    def can_reach(self, control: Control, *, whole: bool = False) -> bool:
        try:
            self._pointer.reach(control, whole=whole)
        except Unmet:
            return False
        return True

    @step
    def contrast(self, control: Control) -> float:
        """Scrolls to a control, and returns the contrast of its text, or else its box: 1 to 21.

        That is WCAG's ratio between the lightest and the darkest pixel there, as Chrome paints it.
        """
        seen = self._reach(control, eyes_only=True).control
        areas = [
            (*self._pointer.in_window(seen, (x, y)), *size) for x, y, *size in seen.read(AREAS)
        ]
        return round(float(painted_contrasts(self._tab, [areas])[0]), 1)

    def sideways_overflow(self) -> int:
        """Returns by how many pixels the page is wider than the window."""
        return int(self._tab.look("root().scrollWidth - root().clientWidth"))

    def errors(self) -> list[str]:
        """Returns the exceptions that pages have left uncaught."""
        return list(self._window.console.errors)

    # The pointer

    @step
    def press(
        self,
        control: Control,
        *,
        at: Point | None = None,
        button: Button = "left",
        holding: Sequence[str] = (),
        times: int = 1,
    ) -> None:
        """Clicks a control, or the point `at` from its top left. `times=2` double-clicks."""
        self._click(self._reach(control, at=at, enabled=True).point, button, holding, times)
        self._settle()

    @step
    def try_press(self, control: Control) -> bool:
        """Clicks a control if a person could at this moment. Returns whether it happened."""
        try:
            target = self._pointer.reach(control)
        except Unmet:
            return False
        self._stage.log.aimed(target)
        # Only the markup says that an `aria-disabled` control is off, so it is clicked anyway.
        self._click(target.point)
        self._settle()
        return not target.disabled

    @step
    def press_at(self, x: float, y: float) -> None:
        """Clicks whatever lies at a point of the window."""
        self._click((x, y))
        self._settle()

    @step
    def hover(self, control: Control, *, at: Point | None = None) -> None:
        self._pointer.move(self._reach(control, at=at, eyes_only=True).point)
        self._settle()

    @step
    def wheel(self, down: float = 0, right: float = 0, *, over: Control | None = None) -> None:
        """Turns the wheel by so many pixels, over a control or the middle of the window."""
        self._pointer.turn_wheel(self._middle_of(over), right, down)
        self._settle()

    @step
    def scroll_until(
        self, control: Control, *, over: Control | None = None, upwards: bool = False
    ) -> None:
        """Turns the wheel until a list that makes its rows on demand has this one, and sees it."""
        point = self._middle_of(over)
        where = f"{{ x: {point[0]}, y: {point[1]} }}"
        sign, before = -1 if upwards else 1, None
        for _ in range(MAX_PAGES_SCROLLED):
            if control.shown():
                break
            position, height, words = self._tab.look(f"scrollStateAt({where}, {sign})")
            if (position, words) == before:
                break
            before = (position, words)
            self._pointer.turn_wheel(point, 0, sign * height * 0.8)
            self._settle()
        self.see(control)

    def _middle_of(self, control: Control | None) -> Point:
        if control is not None:
            return self._reach(control, eyes_only=True).point
        width, height = self._tab.size
        return width / 2, height / 2

    @step
    def drag(
        self, source: Control, to: Control, *, at: Point | None = None, to_at: Point | None = None
    ) -> None:
        """Drags one control onto another, by their middles or by points from their corners.

        Serves HTML drag and drop and pointer events alike. Both must fit in the window at once.
        """
        self._drag_to(source, to, at, to_at)
        self._pointer.mouse.up()
        self._settle()

    @contextmanager
    def dragging(
        self, source: Control, to: Control, *, at: Point | None = None, to_at: Point | None = None
    ) -> Iterator[None]:
        """Drags as `drag` does, but lets go only at the end of the block."""
        places = {name: point for name, point in (("at", at), ("to_at", to_at)) if point}
        with ExitStack() as pressed:
            with self._stage.log.taking(self._step("start dragging", source, to, **places)):
                self._drag_to(source, to, at, to_at)
                pressed.callback(self._pointer.mouse.up)
                self._settle()
            yield
            with self._stage.log.taking(self._step("drop")):
                pressed.close()
                self._settle()

    def _drag_to(self, source: Control, to: Control, at: Point | None, to_at: Point | None) -> None:
        # It may be a scroll bar that is dragged, which the compositor handles.
        self._tab.resume_drawing()
        self._reach(to, at=to_at, eyes_only=True)
        x, y = self._reach(source, at=at, eyes_only=at is None).point
        goal_x, goal_y = self._pointer.locate(to, to_at)
        self._pointer.move((x, y))
        self._pointer.mouse.down()
        self._pause(PRESS_MS)
        # A drag starts only after a few pixels, and a drop needs a move that rests on its target.
        path = [(x + 3, y + 3), (x + 8, y + 8)]
        steps = (step / DRAG_STEPS for step in range(1, DRAG_STEPS + 1))
        path += [(x + (goal_x - x) * part, y + (goal_y - y) * part + 1) for part in steps]
        for point in [*path, (goal_x, goal_y)]:
            self._pointer.move(point)
            self._pause(KEY_MS)

    @step
    def choose(self, control: Control, option: Name) -> None:
        """Picks an option of a native select, or of a list or menu that the control opens."""
        target = self._reach(control, enabled=True)
        options = target.control._look(f"([e]) => ({OPTIONS})(e)")
        if options is None:
            self.press(control)
            self.press(self._choice(option))
            return
        matches = (i for i, (label, off) in enumerate(options) if _pattern_of(option).search(label))
        index = next((i for i in matches if not options[i][1]), None)
        if index is None:
            offered = [label for label, disabled in options if not disabled]
            raise Unmet(f"{_named('option', option)} in {control}", f"only {offered}")
        # The list of a native select is outside the page, where no event of ours can go.
        self._pointer.move(target.point)
        target.control._look(
            """([e], index) => {
              e.focus({ preventScroll: true });
              if (e.selectedIndex === index) return;
              e.selectedIndex = index;
              for (const type of ["input", "change"]) {
                e.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
              }
            }""",
            index,
        )
        self._settle()

    # The keyboard

    @step
    def type(self, control: Control, text: str) -> None:
        """Clicks into a field and types over what it holds. A date is given as YYYY-MM-DD."""
        target = self._reach(control, enabled=True)
        kind, filled = target.control.read("e => [e.type, !!(e.value ?? e.textContent)]")
        if kind == "date" and (date := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", text)):
            self._click(self._pointer.locate(target.control, (12, target.control.box().height / 2)))
            self._press_keys(["ArrowLeft", "ArrowLeft"])
            self.write(date[2] + date[3] + date[1])
            return
        self._click(target.point)
        if filled:
            self._press_keys(["Mod+a"] if text else ["Mod+a", "Backspace"])
        self.write(text)

    @step
    def write(self, text: str) -> None:
        """Types wherever the focus is, key by key."""
        for index, character in enumerate(text):
            if index:
                self._pause(KEY_MS, paint=False)
            self._stage.let_user_react()
            self._tab.keyboard.type(character)
        self._settle(after_key=bool(text))

    @step
    def keys(self, *keys: str) -> None:
        """Presses keys such as `Enter` or `Shift+Tab`. `Mod` is Ctrl, or Command on macOS."""
        self._press_keys(keys[:-1])
        for key in keys[-1:]:
            self._press_key(key)
        self._settle(after_key=bool(keys))

    @contextmanager
    def holding(self, *keys: str) -> Iterator[None]:
        """Keeps these keys down during the block."""
        with ExitStack() as pressed:
            with self._stage.log.taking(self._step("hold down", *keys)):
                for key in keys:
                    self._tab.keyboard.down(key)
                    pressed.callback(self._release, key)
                self._settle()
            yield
            with self._stage.log.taking(self._step("let go of", *keys)):
                pressed.close()
                self._settle()

    @step
    def tab_to(self, control: Control) -> None:
        """Presses Tab until the focus is on the control, or fails."""
        for _ in range(MAX_TAB_STOPS):
            if control._look("all => all.some(e => e.matches(':focus-within'))"):
                self._settle()
                return
            self._press_keys(["Tab"])
        raise Unmet(f"Tab leads to {control}", f"it did not in {MAX_TAB_STOPS} presses")

    # The browser's own features

    @step
    def upload(self, control: Control, *files: File | Path) -> None:
        """Presses a control that opens the file picker, and picks these files."""
        tab = self._window.current
        tab.picker = None
        self.press(control)
        if not (picker := tab.picker):
            raise Unmet(f"{control} opens a file picker", "none opened")
        if len(files) > 1 and not picker.multiple:
            raise Unmet("a file picker for several files", "it takes only one")
        # As for a person, the same path twice sends no second `change`.
        paths = [str(on_disk(file, self._window.options.scratch)) for file in files]
        tab.session.send("DOM.setFileInputFiles", files=paths, backendNodeId=picker.input_id)
        self._settle()

    @step
    def download(self, control: Control) -> File:
        """Presses a control and returns the file that the browser saves."""
        downloads = self._window.downloads
        known, announced = len(downloads.by_id), downloads.announced

        def started() -> None:
            if downloads.announced == announced and len(downloads.by_id) == known:
                raise NotYet(f"{control} starts a download", "none started")

        downloads.await_quota()
        self.press(control)
        self._stage.retry(started, NotYet)
        wait = self._window.connection.wait
        # A page may cancel the download that it has announced.
        if not wait(lambda: len(downloads.by_id) > known, DOWNLOAD_WAIT_S):
            raise Unmet(f"{control} starts a download", "none started")
        download = list(downloads.by_id.values())[known]
        wait(lambda: download.state != "inProgress")
        if download.state != "completed":
            raise Unmet(f"{control} downloads a file", f"the download was {download.state}")
        return File(download.name, download.path.read_bytes())

    def clipboard(self) -> str:
        return str(self._tab.look("navigator.clipboard.readText()"))

    @step
    def paste(self, text: str) -> None:
        """Puts text on the clipboard and pastes it wherever the focus is."""
        self._tab.look(f"navigator.clipboard.writeText({json.dumps(text)})")
        self.keys("Mod+v")

    def native_dialogs(self) -> list[str]:
        """Returns the message of each `alert`, `confirm` and `prompt` so far, or `beforeunload`."""
        return list(self._window.dialogs)

    @contextmanager
    def answering(self, answer: bool | str) -> Iterator[None]:
        """Cancels native dialogs (False), or fills in prompts. Otherwise they are accepted."""
        usual, self._window.answer = self._window.answer, answer
        self._note(call_in_words("from here on, answer native dialogs with", [answer], {}))
        try:
            yield
        finally:
            self._window.answer = usual
        self._note(call_in_words("from here on, answer native dialogs with", [usual], {}))

    @property
    def _tab(self) -> Tab:
        self._stage.last_used = self._window
        return self._window.current

    def _step(self, name: str, /, *args: object, **kwargs: object) -> Step:
        text, subjects = call_in_words(name, args, kwargs), [*args, *kwargs.values()]
        size = self._window.tabs[0].size if self._window.tabs else None
        return Step("action", text, self._window, subjects, size=size)

    def _note(self, text: str) -> None:
        self._stage.log.note(Step("action", text, self._window))

    def _release(self, key: str) -> None:
        self._tab.keyboard.up(key)

    def _inside(self, description: str, step: str, *arguments: object) -> Control:
        return Control(self._window, description, (step, None, *arguments))

    def _settle(self, *, after_key: bool = False) -> None:
        """The pause that follows a key passes in the same go, which saves a round trip."""
        usual = self._stage.settle_ms
        self._stage.settle(usual + min(KEY_MS, usual) if after_key else usual)

    def _pause(self, ms: int, *, paint: bool = True) -> None:
        """Lets the moment between two parts of one action pass."""
        self._stage.settle(min(ms, self._stage.settle_ms), paint=paint, acted=False)

    def _reach(self, control: Control, *, enabled: bool = False, **options: Any) -> Target:
        self._stage.last_used = self._window

        def reach() -> Target:
            target = self._pointer.reach(control, **options)
            if enabled and target.disabled:
                raise NotYet(f"{control} to be enabled", "it is disabled")
            return target

        if control._window is not self._window:
            raise ValueError(f"{control} was found through another user")
        if self.url() == BLANK and not self._stage.traffic.log:
            raise RuntimeError("the judge acts before it has opened a page; call user.open()")
        target = self._stage.retry(reach, NotYet)
        self._stage.let_user_react()
        self._stage.log.aimed(target)
        return target

    def _click(
        self, point: Point, button: Button = "left", holding: Sequence[str] = (), times: int = 1
    ) -> None:
        tab = self._tab
        tab.mouse.move(point)
        for key in holding:
            tab.keyboard.down(key)
        for count in range(1, times + 1):
            tab.mouse.down(button, count)
            self._pause(PRESS_MS)
            tab.mouse.up(button, count)
        for key in holding:
            tab.keyboard.up(key)

    def _press_keys(self, keys: Sequence[str]) -> None:
        for key in keys:
            self._press_key(key)
            self._pause(KEY_MS)

    def _press_key(self, key: str) -> None:
        self._stage.let_user_react()
        # The system takes Escape for itself while it drags something.
        if not (key == "Escape" and self._tab.mouse.cancel_drag()):
            self._tab.keyboard.press(key)

    def _choice(self, name: Name) -> Control:
        # An option's name often holds more than its text, such as an avatar's initials.
        choices = [self.role(role).containing(name) for role in CHOICE_ROLES]
        return next((choice for choice in choices if self.can_reach(choice)), self.text(name))
