"""Lays out the axis of time that the timelines of a pair share."""

from collections.abc import Iterable
from typing import NamedTuple

from judgefarm.model.timeline import Timeline, TimelineStep
from judgefarm.reports.rendering.figures import round_step

MOST_TICKS = 5
# So that a step of a few milliseconds can be seen.
NARROWEST = 0.4
# A label that begins further right than this would be cut off on a phone.
LAST_LABEL = 86


class Axis(NamedTuple):
    """Turns seconds into percentages of a figure's width."""

    seconds: float

    def place(self, seconds: float) -> float:
        return round(100 * seconds / self.seconds, 2)

    def bar(self, step: TimelineStep) -> tuple[float, float]:
        """Returns a step's left edge and width."""
        width = max(self.place(step.seconds), NARROWEST)
        return min(self.place(step.start_s), 100 - width), width

    @property
    def ticks(self) -> dict[str, float]:
        step = round_step(self.seconds / MOST_TICKS)
        ticks = {f"{n * step:,g} s": self.place(n * step) for n in range(MOST_TICKS)}
        return {label: at for label, at in ticks.items() if at <= LAST_LABEL}


def axis_for(timelines: Iterable[Timeline | None]) -> Axis | None:
    """Returns an axis that is long enough for each timeline, or None if there is none."""
    lengths = [each.seconds for each in timelines if each]
    return Axis(max(lengths) or 1) if lengths else None
