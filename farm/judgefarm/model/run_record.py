"""The record of a run that `pair` has made."""

from typing import Literal

from judgefarm.model.measures import Measures
from judgefarm.model.record import Record
from judgefarm.model.run import RunStatus
from judgefarm.model.verdict import Status

Ending = Literal[
    "finished",
    "time limit",
    "spend limit",
    "context limit",
    "tool died",
    "crashed",
    "rate limit",
    "refused",
    "unanswered",
    "broke",
    "stopped",
]
# These are no fault of the arm's, and say nothing about it, so its pair is launched again.
PROVIDER_ENDINGS: set[Ending] = {"rate limit", "refused", "unanswered"}
# These are final, or an arm that hangs or dies now and then would show only its good runs.
ARM_ENDINGS: set[Ending] = {"time limit", "spend limit", "context limit", "tool died", "crashed"}


class RejudgeOutcome(Record):
    original_pass: bool
    changed: bool


class RunRecord(Record):
    """One arm's run of one task. It holds no conversation, code or key."""

    id: str
    task: str
    part: str
    group: str
    actions: tuple[str, ...]
    rounds: int
    arm: str
    rep: int
    pair_order: str
    ending: Ending
    status: RunStatus
    first_failed: str | None = None
    reason: str | None
    """Why it did not pass."""
    judged: Status | None = None
    """The verdict on its change, which counts only if the run finished."""
    rejudged: RejudgeOutcome | None = None
    relaunches: int
    synthetic: bool
    started_at: str
    wall_span_s: float
    cpu_busy: float | None = None
    measures: Measures
    spend: float | None
    files_changed: str | None
    off_model: bool
    """Whether its model or effort is not the one that the experiment asked for."""
    codex_version: str | None = None
    mirasim_cu_version: str | None = None
    setup: dict[str, str | None]
    arm_identity: str
    image: str | None
    judgefarm_version: str
    limits: dict[str, int | float | None]
    candidate: str | None
    """The hash of the change that it left, if that was kept."""
