"""A failure's steps with a picture of each, beside the reference's. It is kept as a ZIP file."""

from judgefarm.model.record import Record
from judgefarm.model.specs import is_spec
from judgefarm.model.task import BUILT_IN
from judgefarm.model.verdict import Verdict

REPLAY_FILE = "replay.zip"
INDEX = "index.json"
"""The member of the file that holds its `Replay`. The others are the pictures."""


class Picture(Record):
    """A screenshot of a window. Places in it are in CSS pixels."""

    file: str
    width: int
    height: int
    boxes: tuple[tuple[float, float, float, float], ...] = ()
    """The left, top, width and height of each control that the step is about."""
    point: tuple[float, float] | None = None
    """Where the pointer is about to act."""


class StepFrame(Record):
    """A step's pictures."""

    checkpoint: str
    text: str
    problem: str | None
    before: Picture | None = None
    """The control in view, just before an action uses it."""
    after: Picture | None = None


class Recording(Record):
    frames: tuple[StepFrame, ...] = ()
    outcome: str = ""
    """How this go ended, in words."""


class Replay(Record):
    candidate: Recording
    reference: Recording | None


def why_no_replay(verdict: Verdict) -> str | None:
    """Returns why a verdict can have no replay, or None if it can."""
    if verdict.kind == "trial":
        return "A trial's driver acts by itself, so its steps cannot be replayed."
    if not verdict.first_failed:
        return f"Only a failure has a replay, and this verdict is {verdict.status}."
    if verdict.first_failed in BUILT_IN:
        return f"It fails at {verdict.first_failed}, before any page is opened."
    if is_spec(verdict.first_failed):
        return "A Playwright test is replayed from its trace: npx playwright show-trace trace.zip"
    return None
