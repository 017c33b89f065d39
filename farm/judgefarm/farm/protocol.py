"""What a farm's server, workers and clients tell each other."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from judgefarm.model.app import COMMAND_APPS
from judgefarm.model.batch import BadRow, RoundResult
from judgefarm.model.case import Case
from judgefarm.model.record import Record
from judgefarm.model.verdict import Environment, Verdict

OUTCOMES_PER_LINE = 250


class WorkerStatus(Record):
    name: str
    slots: int = Field(ge=0)
    attempts: tuple[str, ...] = Field(description="Those that it is making or delivering.")
    environment: Environment
    dependencies: str | None = Field(
        description="The hash of the dependencies in its image; null if it can install those of "
        f'any Vite app; "{COMMAND_APPS}" if it judges command apps.'
    )
    problem: str | None = Field(description="What keeps it from taking cases.")


class BatchStatus(Record):
    batch: str
    command: str
    created_at: datetime
    state: Literal["running", "finished", "cancelled"]
    total: int = Field(description="Distinct cases, times repeats.")
    passed: int
    failed: int
    errors: int
    unserved: tuple[Environment, ...] = Field(
        description="Environments in which cases wait, and no worker is left."
    )

    @property
    def done(self) -> int:
        return self.passed + self.failed + self.errors


class FarmStatus(Record):
    release: str = Field(description="judgefarm's version, and the hash of its code.")
    redis: str = Field(description="Its address for workers, without the password.")
    starting: bool = Field(description="Whether running workers may not have reported yet.")
    problem: str | None = Field(description="What keeps the server from making progress.")
    workers: tuple[WorkerStatus, ...]
    batches: tuple[BatchStatus, ...] = Field(description="The running and the latest ones.")


class Progress(Record):
    """One line of a batch's stream."""

    batch: BatchStatus
    problem: str | None
    outcomes: tuple[RoundResult, ...]
    related: tuple[tuple[int, Verdict], ...] = Field(
        description="By position: each key's standing verdict, those that disagree, and lost tries."
    )
    evidence: tuple[str, ...] = Field(description="The attempts among them that left some.")
    after: int = Field(description="Where to take the stream up again.")
    last: bool

    @property
    def is_full(self) -> bool:
        return len(self.outcomes) == OUTCOMES_PER_LINE


# The rest is private, and needs the same release on both sides.


class QueuedCase(Record):
    position: int = Field(ge=0, lt=2**63)
    case: Case
    image: str | None
    treatment: Literal["reuse", "fresh", "twin"]
    """A twin shares the attempts of an earlier case with its key."""
    problem: str | None
    """Why no slot can judge it."""


class BatchPart(Record):
    """Some cases of a batch. A large batch comes in several parts."""

    command: str
    environment: Environment
    repeat: int = Field(ge=1)
    trace: bool
    entries: tuple[QueuedCase, ...]
    bad_rows: tuple[BadRow, ...] = ()
    """They come with the first part."""


class HeartbeatReply(Record):
    """The answer to a worker's heartbeat."""

    drop: tuple[str, ...]
    """Attempts that were cancelled, or given to another worker."""
    interval_s: float
    redis_login: tuple[str, str] | None
    """The user and password with which a worker can take jobs, if Redis needs any."""


class Retraction(Record):
    attempts: tuple[str, ...] = Field(min_length=1)
    why: str
