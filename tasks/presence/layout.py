"""Where things lie on the screen, and whether they can be read there."""

from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Control, User, expect

MOST_TAB_STOPS = 20


@contextmanager
def staying_put(*controls: Control) -> Iterator[None]:
    """After the block, each control is where it was before."""
    boxes = [control.box() for control in controls]
    yield
    for control, before in zip(controls, boxes, strict=True):
        after = control.box()
        distance = max(abs(after.left - before.left), abs(after.top - before.top))
        expect(distance, f"the pixels by which {control} has moved").to_satisfy(
            lambda pixels: pixels <= 1, "none"
        )


def tab_back_to(user: User, control: Control) -> None:
    for _ in range(MOST_TAB_STOPS):
        if control.focused():
            break
        user.keys("Shift+Tab")
    expect(control).to_be_focused()
