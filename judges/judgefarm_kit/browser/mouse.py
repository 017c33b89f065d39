"""A mouse with three buttons and a wheel."""

from contextlib import suppress
from typing import Literal

from judgefarm_kit.browser.connection import Fields, ProtocolError, Session
from judgefarm_kit.browser.keyboard import Keyboard

Button = Literal["left", "middle", "right"]
Point = tuple[float, float]

BITS = {"left": 1, "right": 2, "middle": 4}


class Mouse:
    """A mouse. It also plays the system's part in HTML drag and drop, which Chrome hands over."""

    def __init__(self, session: Session, keyboard: Keyboard) -> None:
        self._session = session
        self._keyboard = keyboard
        self._point: Point = (0, 0)
        self._held: list[Button] = []
        self._dragged: Fields | None = None
        self._has_entered = False

    def move(self, point: Point) -> None:
        self._point = point
        if self._dragged:
            self._drag("dragOver" if self._has_entered else "dragEnter")
            self._has_entered = True
        else:
            self._report("mouseMoved", button=self._held[-1] if self._held else "none")

    def down(self, button: Button = "left", count: int = 1) -> None:
        self._held.append(button)
        self._report("mousePressed", button=button, clickCount=count)

    def up(self, button: Button = "left", count: int = 1) -> None:
        self._held = [each for each in self._held if each != button]
        if self._dragged:
            self._drag("drop")
            self._dragged = None
        else:
            self._report("mouseReleased", button=button, clickCount=count)

    def wheel(self, dx: float, dy: float) -> None:
        self._report("mouseWheel", deltaX=dx, deltaY=dy)

    def begin_drag(self, data: Fields) -> None:
        self._dragged, self._has_entered = data, False

    def cancel_drag(self) -> bool:
        """Cancels the drag that is under way, and returns whether there was one."""
        if not self._dragged:
            return False
        self._drag("dragCancel")
        self._dragged = None
        return True

    def _report(self, type: str, **more: object) -> None:
        buttons = sum(BITS[each] for each in set(self._held))
        force = 0.5 if buttons else 0
        self._send("Input.dispatchMouseEvent", type=type, buttons=buttons, force=force, **more)

    def _drag(self, type: str) -> None:
        self._send("Input.dispatchDragEvent", type=type, data=self._dragged)

    def _send(self, method: str, **params: object) -> None:
        x, y = self._point
        # A click may close its own tab.
        with suppress(ProtocolError):
            self._session.send(method, x=x, y=y, modifiers=self._keyboard.modifiers, **params)
