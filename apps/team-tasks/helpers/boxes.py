"""Measuring the boxes of controls, in pixels."""

from judgefarm_kit import Box


def middle(box: Box) -> tuple[float, float]:
    return box.left + box.width / 2, box.top + box.height / 2


def distance(a: Box, b: Box) -> float:
    """Returns the wider of the gaps across and down, or 0 if the boxes overlap."""
    return max(0, a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)
