"""Takes a picture of each step, for a replay."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from judgefarm.model.record import digest_of
from judgefarm.model.replay import Picture, Recording, StepFrame
from judgefarm.model.steps import LoggedStep
from judgefarm_kit.browser.connection import ProtocolError
from judgefarm_kit.browser.mouse import Point
from judgefarm_kit.browser.worlds import ScriptError
from judgefarm_kit.controls import Control
from judgefarm_kit.pointer import Pointer, Target
from judgefarm_kit.stage import Stage
from judgefarm_kit.steps import Step
from judgefarm_kit.unmet import Unmet

RECORDING_FILE = "recording.json"
MOST_BOXES = 12
# These only look, so they leave the pointer where it is.
LOOKING = ("see ", "reach ", "contrast ")


class Camera:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._before: dict[Step, Picture | None] = {}
        self._after: dict[Step, Picture | None] = {}
        self._files: dict[str, bytes] = {}

    @contextmanager
    def around(self, step: Step) -> Iterator[None]:
        try:
            yield
        except Unmet:
            self._after[step] = self._take(step, step.subjects)
            self._before.pop(step, None)
            raise
        self._after[step] = self._take(step, () if step in self._before else step.subjects)

    def aimed(self, step: Step, target: Target) -> None:
        if step not in self._before:
            controls = [each for each in step.subjects if isinstance(each, Control)]
            point = None if step.text.startswith(LOOKING) else target.point
            self._before[step] = self._take(
                step, controls if controls[1:] else [target.control], point
            )

    def save(self, folder: Path, logged: Mapping[Step, LoggedStep]) -> None:
        frames = tuple(
            StepFrame(
                checkpoint=words.checkpoint,
                text=words.text.encode(errors="replace").decode(),
                problem=step.problem and step.problem.encode(errors="replace").decode(),
                before=self._before.get(step),
                after=self._after.get(step),
            )
            for step, words in logged.items()
        )
        (folder / RECORDING_FILE).write_text(Recording(frames=frames).model_dump_json(), "utf-8")
        for picture in (each for frame in frames for each in (frame.before, frame.after) if each):
            (folder / picture.file).write_bytes(self._files[picture.file])

    def _take(
        self, step: Step, subjects: Sequence[object], point: Point | None = None
    ) -> Picture | None:
        window = step.window or self._stage.last_used
        if not (self._stage.last_used and window and window.tabs) or window.connection.failure:
            return None
        with suppress(ProtocolError, ScriptError):
            tab, pointer = window.current, Pointer(self._stage, window)
            controls = (each for each in subjects if isinstance(each, Control))
            boxes = [box for each in controls for box in _boxes(each, pointer)]
            png = tab.screenshot() or b""
            self._files[file := f"picture-{digest_of(png)[:16]}.png"] = png
            width, height = tab.size
            return Picture(file=file, width=width, height=height, boxes=tuple(boxes), point=point)
        return None


def _boxes(control: Control, pointer: Pointer) -> Iterator[tuple[float, float, float, float]]:
    with suppress(Unmet):
        for each in control.all()[:MOST_BOXES]:
            box = each.box()
            yield *pointer.in_window(each, (box.left, box.top)), box.width, box.height
