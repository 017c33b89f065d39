"""Defines what a farm's server, workers and clients agree on: limits, messages and archives."""

import hmac
import io
import re
import zipfile
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from importlib.metadata import version
from typing import Literal

from pydantic import Field

from judgefarm.model.app import COMMAND_APPS
from judgefarm.model.batch import BadRow, RoundResult
from judgefarm.model.case import Case
from judgefarm.model.errors import InputError
from judgefarm.model.record import Record
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.toolchain.sources import own_code

DEFAULT_PORT = 8750
RELEASE_HEADER = "judgefarm-release"
# The largest candidate fits three times over.
UPLOAD_LIMIT = 64 * 2**20
# The difference is left for an archive's own records.
LARGEST_FILE = UPLOAD_LIMIT - 2**20
VERDICT_FILE = "verdict.json"
JOB_FILE = "job.json"
# Carries a worker's own random secret, by which the server knows who holds an attempt's lease.
HOLDER_HEADER = "judgefarm-holder"
OUTCOMES_PER_LINE = 250


class WorkerStatus(Record):
    name: str
    slots: int = Field(ge=0)
    attempts: tuple[str, ...] = Field(description="The attempts that it is making or delivering.")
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
    redis: str = Field(description="The address of Redis for workers, without the password.")
    starting: bool = Field(description="Whether running workers may not have reported yet.")
    problem: str | None = Field(description="What keeps the server from making progress.")
    workers: tuple[WorkerStatus, ...]
    batches: tuple[BatchStatus, ...] = Field(description="The running and the latest batches.")


class Progress(Record):
    """One line of a batch's stream."""

    batch: BatchStatus
    problem: str | None
    outcomes: tuple[RoundResult, ...]
    related: tuple[tuple[int, Verdict], ...] = Field(
        description="By position: each key's standing verdict, those that disagree, and lost tries."
    )
    evidence: tuple[str, ...] = Field(description="The attempts in this line that left evidence.")
    after: int = Field(description="The value of `after` with which to resume the stream.")
    last: bool

    @property
    def is_full(self) -> bool:
        return len(self.outcomes) == OUTCOMES_PER_LINE


# The messages below are private, and need the same release on both sides.


class QueuedCase(Record):
    position: int = Field(ge=0, lt=2**63)
    case: Case
    image: str | None
    handling: Literal["reuse", "fresh", "duplicate"]
    """A duplicate shares the attempts of an earlier case with its key."""
    problem: str | None
    """Why no slot can judge the case."""


class BatchPart(Record):
    """Some cases of a batch. A large batch comes in several parts."""

    command: str
    environment: Environment
    repeat: int = Field(ge=1)
    trace: bool
    entries: tuple[QueuedCase, ...]
    bad_rows: tuple[BadRow, ...] = ()
    """The batch's bad rows, which are sent with its first part."""


class HeartbeatReply(Record):
    """The answer to a worker's heartbeat."""

    drop: tuple[str, ...]
    """Attempts that were cancelled, or given to another worker."""
    interval_s: float
    redis_login: tuple[str, str] | None
    """The user and password with which a worker can take jobs, if Redis needs any."""


class JudgedAttempt(Record):
    case: Case
    verdict: Verdict


class Retraction(Record):
    attempts: tuple[str, ...] = Field(min_length=1)
    why: str


@cache
def release() -> str:
    """Returns the version with the hash of all code, which all parts of a farm must share."""
    return f"{version('judgefarm')}+{own_code().digest[:12]}"


def worker_token(token: str) -> str:
    """Derives the workers' token from the farm's, irreversibly. A worker's token stays as it is."""
    token = token.strip().removeprefix("\ufeff")
    if not token or re.fullmatch("worker-[0-9a-f]{64}", token):
        return token
    return f"worker-{hmac.new(token.encode(errors='replace'), b'worker', 'sha256').hexdigest()}"


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def pack(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unpack(packed: bytes) -> dict[str, bytes]:
    """Returns an archive's files, in the order in which they were packed."""
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            members = archive.infolist()
            is_compressed = any(member.compress_type for member in members)
            if is_compressed or sum(member.file_size for member in members) > len(packed):
                raise InputError("The archive must not be compressed.")
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"The archive cannot be read: {error}.") from error
