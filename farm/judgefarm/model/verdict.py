"""A verdict, and the key under which it is stored."""

from pathlib import Path
from typing import Annotated, Literal

from judgefarm.model.case import Inputs
from judgefarm.model.record import IF_ANY, Record, canonical, digest_of

Status = Literal["pass", "fail", "error"]
Fault = Literal["setup", "task", "exception", "killed", "deadline"]


class Environment(Record):
    """Where a verdict was reached."""

    browser: str
    node: str
    playwright: str
    system: str
    architecture: str
    image: str | None = None
    mode: Literal["warm", "cold"]

    def in_image(self, image: str | None) -> "Environment":
        return self.model_copy(update={"image": image})


class CheckpointResult(Record):
    """One checkpoint's outcome. A failed one says what was expected and what was observed."""

    name: str
    status: Literal["pass", "fail", "skipped"]
    expected: str | None = None
    observed: str | None = None


class Verdict(Record):
    """The result of one attempt. An `error` says nothing about the candidate."""

    task: str
    status: Status
    score: float | None
    first_failed: str | None
    reason: str | None
    checkpoints: tuple[CheckpointResult, ...]
    key: str
    inputs: Inputs
    environment: Environment
    cached: bool = False
    duration_s: float
    kind: Literal["change", "trial"] = "change"
    attempt: str
    fault: Fault | None = None
    """The kind of an `error`."""
    unstable: bool = False
    """Whether other attempts at this key disagree."""
    ignored: tuple[str, ...] = ()
    """Changes that were left out, since the task does not let a candidate make them."""
    evidence: dict[str, Path] = {}
    broke: str | None = None
    """A checkpoint or regression check that the base passes and the candidate fails."""
    checkpoints_s: float = 0
    """The part of `duration_s` that the judge's own checkpoints took."""
    call_seconds: Annotated[dict[str, float], IF_ANY] = {}
    """In a trial, the time that the driver reports for its tool's calls of each name."""


def key_of(inputs: Inputs, environment: Environment) -> str:
    return digest_of(canonical([inputs.model_dump(), environment.model_dump()]))
