"""Getting the pointer onto a control by the means that a person has: looking and the wheel."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from judgefarm_kit.browser.mouse import Mouse, Point
from judgefarm_kit.browser.window import Window
from judgefarm_kit.controls import Control
from judgefarm_kit.stage import Stage
from judgefarm_kit.unmet import NotYet, Unmet

# Where in its window a control is tried, so that a bar at either edge can be scrolled clear of.
ALIGNMENTS = (0.5, 0.2, 0.8)
MAX_TURNS = 12
MAX_FRAMES_FOR_A_TURN = 10
GLANCE_MS = 100
HOVER_MS = 500
# Where a point of a frame's document lies: in the outer document, and from the frame's corner.
THROUGH_FRAME = """(e, [x, y]) => {
  const box = e.getBoundingClientRect(), scale = scaleOf(e);
  const left = (e.clientLeft + parseFloat(css(e).paddingLeft) + x) * scale.x;
  const top = (e.clientTop + parseFloat(css(e).paddingTop) + y) * scale.y;
  return [[box.x + left, box.y + top], [left, top]];
}"""


@dataclass(frozen=True)
class Target:
    """Where a control can be used, and which of its elements that is."""

    point: Point
    control: Control
    disabled: bool


class Pointer:
    def __init__(self, stage: Stage, window: Window) -> None:
        self._stage = stage
        self._window = window

    @property
    def mouse(self) -> Mouse:
        return self._window.current.mouse

    def move(self, point: Point) -> None:
        self.mouse.move(point)

    def turn_wheel(self, point: Point, dx: float, dy: float) -> None:
        tab, (x, y) = self._window.current, point
        tab.resume_drawing()
        self.move(point)
        if tab.look(f"!!scrolledBy({{ x: {x}, y: {y} }}, {dx}, {dy})"):
            tab.call("expectScroll")
        self.mouse.wheel(dx, dy)
        self._stage.settle(min(GLANCE_MS, self._stage.settle_ms))

    def reach(
        self,
        control: Control,
        *,
        at: Point | None = None,
        whole: bool = False,
        eyes_only: bool = False,
        scroll: bool = True,
    ) -> Target:
        """Brings a control into view and finds a point on it, or raises `Unmet` to say why not."""
        part = "all of " if whole else ""
        wanted = f"a person can {'see' if eyes_only else 'reach'} {part}{control}"
        wanted += "" if scroll else " without scrolling"
        options = {"at": at and list(at), "whole": whole, "eyesOnly": eyes_only, "scroll": scroll}
        if control._host is not None:
            self.reach(control._host, eyes_only=eyes_only, scroll=scroll)
        view = self._scroll_to(control, options)
        # A row often shows its buttons only under the pointer.
        if view.get("faint") and view.get("point"):
            self._hover(self._on_page(control, view["point"]))
            view = self._scroll_to(control, options)
        elif (view.get("missing") or view["faint"]) and control._parent is not None and scroll:
            with suppress(Unmet):
                self._hover(self.reach(control._parent, eyes_only=True).point)
                view = self._scroll_to(control, options)

        if view.get("missing"):
            raise NotYet(wanted, control._absence())
        if view["faint"]:
            raise NotYet(wanted, "it is transparent")
        if not (spot := view.get("point") or view.get("second")):
            raise Unmet(wanted, view["obstacle"])
        if control._host is not None:
            _, (left, top) = control._host.read(THROUGH_FRAME, [spot["x"], spot["y"]])
            self.reach(control._host, at=(left, top), eyes_only=eyes_only)
        return Target(self._on_page(control, spot), control._at(view["index"]), view["disabled"])

    def locate(self, control: Control, at: Point | None) -> Point:
        """Returns a point of a control where it lies now, whatever covers it."""
        box = control.box()
        x, y = at or (box.width / 2, box.height / 2)
        return self._on_page(control, {"x": box.left + x, "y": box.top + y})

    def in_window(self, control: Control, point: Point) -> Point:
        """Returns where a point of the control's document lies in the window."""
        x, y = point
        while control._host is not None:
            control = control._host
            (x, y), _ = control.read(THROUGH_FRAME, [x, y])
        return x, y

    def _scroll_to(self, control: Control, options: dict[str, Any]) -> dict[str, Any]:
        def look(align: float) -> dict[str, Any]:
            return control._look("aim", options | {"align": align}) or {"missing": True}

        for align in ALIGNMENTS:
            view = look(align)
            for _ in range(MAX_TURNS):
                if not (turn := view.get("turn")):
                    break
                self.turn_wheel(self._on_page(control, turn), turn["dx"], turn["dy"])
                before, view = view, look(align)
                # Inside a frame, settling does not know that a scroll is coming.
                for _ in range(MAX_FRAMES_FOR_A_TURN):
                    if view != before:
                        break
                    self._await_frame()
                    view = look(align)
                if view == before:
                    break
            if view.get("missing") or view.get("point"):
                break
        return view

    def _hover(self, point: Point) -> None:
        self.move(point)
        self._stage.settle(min(HOVER_MS, self._stage.settle_ms))

    def _await_frame(self) -> None:
        self._window.current.call("frame")

    def _on_page(self, control: Control, spot: dict[str, float]) -> Point:
        return self.in_window(control, (spot["x"], spot["y"]))
