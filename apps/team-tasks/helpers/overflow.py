"""Pages scroll in a pane of their own, whose overflow does not widen the document."""

from judgefarm_kit import User

WIDEST_PANE = """body => Math.max(0, ...[...body.getElementsByTagName("*")]
  .filter(e => e.checkVisibility({ visibilityProperty: true }))
  .filter(e => /auto|scroll/.test(getComputedStyle(e).overflowX))
  .map(e => e.scrollWidth - e.clientWidth))"""


def sideways_scrolling(user: User) -> int:
    """Returns the most pixels by which the document or any pane scrolls sideways."""
    return max(user.sideways_overflow(), int(user.element("body").read(WIDEST_PANE)))
