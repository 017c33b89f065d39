"""Getting the pointer onto a control by the means that a person has: looking and the wheel."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Mouse

from judgefarm_kit.controls import Control
from judgefarm_kit.stage import Stage
from judgefarm_kit.tabs import Window
from judgefarm_kit.unmet import NotYet, Unmet

Point = tuple[float, float]

# Where in its window a control is tried, so that a bar at either edge can be scrolled clear of.
ALIGNMENTS = (0.5, 0.2, 0.8)
MOST_TURNS = 12
MOST_FRAMES_FOR_A_TURN = 10
GLANCE_MS = 100
HOVER_MS = 500
CONTENT_CORNER = """e => {
  const box = e.getBoundingClientRect(), style = getComputedStyle(e);
  const inset = [e.clientLeft + parseFloat(style.paddingLeft),
                 e.clientTop + parseFloat(style.paddingTop)];
  return [box.x + inset[0], box.y + inset[1], ...inset];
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
        return self._window.current.page.mouse

    def move(self, point: Point) -> None:
        self.mouse.move(*point)

    def turn_wheel(self, point: Point, dx: float, dy: float) -> None:
        self.move(point)
        script = "([x, y, dx, dy]) => window.__judgefarm?.expectScroll({ x, y }, dx, dy)"
        self._window.current.page.evaluate(script, [*point, dx, dy])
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
        """Bring a control into view and find a point on it, or raise `Unmet` with the obstacle."""
        wanted = f"a person can {'see' if eyes_only else 'reach'} {'all of ' * whole}{control}"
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
            *_, left, top = control._host.read(CONTENT_CORNER)
            self.reach(control._host, at=(left + spot["x"], top + spot["y"]), eyes_only=eyes_only)
        return Target(self._on_page(control, spot), control._nth(view["index"]), view["disabled"])

    def locate(self, control: Control, at: Point | None) -> Point:
        """A point of a control as it lies now, whatever covers it."""
        box = control.box()
        x, y = at or (box.width / 2, box.height / 2)
        return self._on_page(control, {"x": box.left + x, "y": box.top + y})

    def corner(self, control: Control) -> Point:
        """Where the document of a control begins in the window."""
        x, y = 0.0, 0.0
        while control._host is not None:
            control = control._host
            left, top, *_ = control.read(CONTENT_CORNER)
            x, y = x + left, y + top
        return x, y

    def _scroll_to(self, control: Control, options: dict[str, Any]) -> dict[str, Any]:
        def look(align: float) -> dict[str, Any]:
            script = "(all, options) => __judgefarm.aim(all, options)"
            return control._evaluate(script, options | {"align": align}) or {"missing": True}

        for align in ALIGNMENTS:
            view = look(align)
            for _ in range(MOST_TURNS):
                if not (turn := view.get("turn")):
                    break
                self.turn_wheel(self._on_page(control, turn), turn["dx"], turn["dy"])
                before, view = view, look(align)
                # Inside a frame, settling does not know that a scroll is coming.
                for _ in range(MOST_FRAMES_FOR_A_TURN):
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
        self._window.current.page.evaluate("window.__judgefarm?.frame()")

    def _on_page(self, control: Control, spot: dict[str, float]) -> Point:
        left, top = self.corner(control)
        return left + spot["x"], top + spot["y"]
