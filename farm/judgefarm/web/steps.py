"""Puts a failure's steps together with its replay's pictures, for the case's page."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError

from judgefarm.model.replay import INDEX, Picture, Recording, Replay, StepFrame
from judgefarm.model.steps import LoggedStep, read_steps

MOST_STEPS = 400
# A worker or another store may have supplied the files.
LARGEST_FILE = 20_000_000


@dataclass(frozen=True)
class SideView:
    """What one side showed at a step."""

    picture: Picture | None
    problem: str | None
    is_before: bool = False


@dataclass(frozen=True)
class ShownStep:
    number: int
    step: LoggedStep
    candidate: SideView | None
    reference: SideView | None


@dataclass(frozen=True)
class ShownSteps:
    start: str
    steps: Sequence[ShownStep]
    """The last `MOST_STEPS` of them."""
    replay: Replay | None

    @property
    def scenario(self) -> str | None:
        return found[1] if (found := re.search(r", scenario (.+)$", self.start)) else None


def shown_steps(evidence: Mapping[str, Path]) -> ShownSteps | None:
    if not (file := evidence.get("steps")):
        return None
    with file.open(encoding="utf-8", errors="replace") as text:
        start, steps = read_steps(text.readlines(LARGEST_FILE))
    last, replay = steps[-MOST_STEPS:], None
    if index := "replay" in evidence and replay_member(evidence["replay"], INDEX):
        with suppress(ValidationError):
            replay = Replay.model_validate_json(index)
    sides = (replay.candidate, replay.reference) if replay else (None, None)
    numbers = range(len(steps) - len(last) + 1, len(steps) + 1)
    views = (_views(last, each) for each in sides)
    return ShownSteps(start, list(map(ShownStep, numbers, last, *views)), replay)


def replay_member(file: Path, name: str) -> bytes | None:
    with suppress(KeyError, BadZipFile), ZipFile(file) as archive, archive.open(name) as member:
        return member.read(LARGEST_FILE)
    return None


def _views(steps: Sequence[LoggedStep], recording: Recording | None) -> list[SideView | None]:
    """Returns a recording's view of each step, or None where it took no such step.

    A judge may branch on what it finds, so the reference's steps can differ from the candidate's.
    """
    frames = recording.frames[: 10 * MOST_STEPS] if recording else ()
    # Of equal stretches, the matcher takes the first, and the failure is at the end.
    words = ([(each.checkpoint, each.text) for each in side[::-1]] for side in (steps, frames))
    matcher = SequenceMatcher(None, next(words), next(words), autojunk=False)
    paired: dict[int, StepFrame] = {}
    for _, start, end, first, last in matcher.get_opcodes():
        own = range(len(steps) - end, len(steps) - start)
        for place, frame in zip(
            own, frames[len(frames) - last : len(frames) - first], strict=False
        ):
            if frame.checkpoint == steps[place].checkpoint and _verb(frame.text) == _verb(
                steps[place].text
            ):
                paired[place] = frame
    views: list[SideView | None] = [
        SideView(each.before or each.after, each.problem, bool(each.before)) if each else None
        for each in map(paired.get, range(len(steps)))
    ]
    # A failure that was found by comparison has no frame. It is about the page as it was left.
    if len(steps) - 1 not in paired and len(steps) - 2 in paired:
        views[-1] = SideView(paired[len(steps) - 2].after, None)
    return views


def _verb(text: str) -> str:
    return text.partition(" ")[0]
