"""Moves cases from the ledger through the queues, and takes back those that go astray.

A queue is only ever given as many cases as its workers have slots, beyond those being judged.
The rest wait in the store, where batches take turns. So Redis holds little and nothing that
matters, and a small batch does not wait behind a large one.
"""

import logging
import os
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from uuid import uuid4

from redis import RedisError

from judgefarm.dispatch.batch import deserves_another_try
from judgefarm.farm.protocol import (
    BatchPart,
    BatchStatus,
    FarmStatus,
    HeartbeatReply,
    Progress,
    QueuedCase,
    WorkerStatus,
)
from judgefarm.farm.queues import Queues
from judgefarm.farm.server import progress
from judgefarm.farm.server.ledger import Assignment, Lane, Ledger
from judgefarm.farm.server.roster import Lease, Roster
from judgefarm.farm.wire import release
from judgefarm.judging.engine import engine_digest
from judgefarm.judging.job import Job
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.verdict import Environment, Verdict, key_of
from judgefarm.store.store import Store

log = logging.getLogger(__name__)

TICK_S = 0.5
HEARTBEATS_PER_LEASE = 8
ASSIGNMENTS_PER_SLOT = 2
# Lets a large fleet's cases share a transaction. Each slot has its next one queued meanwhile.
PAUSE_S = 0.05


class Scheduler:
    """Requests call it from many threads; one more thread runs `run`."""

    def __init__(self, store: Store, queues: Queues, lease_s: float) -> None:
        self.store = store
        self.changes = 0
        """Grows with every outcome, so that a stream knows when to look."""
        self._queues = queues
        # Under Compose, the server knows Redis by a name that means nothing to other machines.
        self._published_redis = os.environ.get("JUDGEFARM_PUBLISHED_REDIS") or queues.address
        self._lease_s = lease_s
        self._ledger = Ledger(store)
        self._roster = Roster(lease_s)
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._turns: dict[Environment, deque[Lane]] = defaultdict(deque)
        self._problems: dict[str, str] = {}
        lanes, assignments = self._ledger.unfinished()
        for lane in lanes:
            self._offer(lane)
        for assignment in assignments:
            self._roster.lend(assignment)

    @property
    def problem(self) -> str | None:
        return " ".join(list(self._problems.values())) or None

    def status(self) -> FarmStatus:
        return FarmStatus(
            release=release(),
            redis=self._published_redis,
            starting=self._roster.is_starting,
            problem=self.problem,
            workers=tuple(sorted(self._roster.workers, key=lambda worker: worker.name)),
            batches=tuple(progress.current_batches(self.store, self._roster.is_served)),
        )

    def batch(self, batch: str) -> BatchStatus | None:
        return progress.batch_status(self.store, batch, self._roster.is_served)

    def progress(self, batch: str, after: int) -> Progress:
        is_served = self._roster.is_served
        return progress.progress_after(self.store, batch, after, is_served, self.problem)

    def add(self, batch: str, part: BatchPart) -> None:
        environments = {e.image: part.environment.in_image(e.image) for e in part.entries}

        def verdict_without_slot(entry: QueuedCase) -> Verdict | None:
            if not (entry.problem or entry.case.broken or entry.case.candidate.refusal):
                return None
            job = Job.of(entry.case, uuid4().hex, environments[entry.image], trace=False)
            return job.verdict_without_slot() or job.error("setup", entry.problem or "")

        for digest in {digest for entry in part.entries for digest in entry.case.trees}:
            if not self.store.content.has(digest):
                raise InputError(f"The tree {digest} must be uploaded before its case.")
        keys = [key_of(e.case.inputs(engine_digest()), environments[e.image]) for e in part.entries]
        with self._lock, self._writing():
            for lane in self._ledger.add(batch, part, keys, verdict_without_slot):
                self._offer(lane)

    def cancel(self, batch: str) -> None:
        with self._lock, self._writing():
            self._ledger.cancel(batch)
            leases = self._roster.leases
            ended = [
                leases.pop(id) for id in list(leases) if leases[id].assignment.lane.batch == batch
            ]
        # A worker that takes one all the same is told to drop it.
        with suppress(RedisError):
            for lease in ended:
                self._queues.withdraw(lease.assignment.lane.environment, lease.assignment.attempt)

    def heartbeat(self, worker: WorkerStatus, holder: str) -> HeartbeatReply:
        with self._lock:
            drop = self._roster.hear(worker, holder)
        return HeartbeatReply(
            drop=tuple(drop),
            interval_s=self._lease_s / HEARTBEATS_PER_LEASE,
            redis_login=self._queues.worker_login,
        )

    def claim(self, attempt: str, holder: str) -> Job | None:
        """Jobs come from here and not from Redis, to which every worker can write."""
        with self._lock:
            lease = self._roster.claim(attempt, holder)
        return lease.assignment.job if lease else None

    def deliver(self, verdict: Verdict, evidence: Mapping[str, bytes], holder: str) -> None:
        """A verdict changes nothing if its attempt has one, or was cancelled or given away."""
        with self._lock:
            lease = self._roster.claim(verdict.attempt, holder)
        if not lease:
            return
        if verdict.key != lease.assignment.key:
            raise InputError(f"The verdict of {verdict.attempt} is not for that attempt's key.")
        with self._writing():
            with self.store.explaining():
                self.store.evidence.add(verdict.attempt, evidence)
            self._end(lease.assignment, verdict)

    def run(self, stopping: threading.Event) -> None:
        last_tick = time.monotonic() - TICK_S
        while not stopping.is_set():
            try:
                if (elapsed := time.monotonic() - last_tick) >= TICK_S:
                    last_tick += elapsed
                    self._tick(min(elapsed, 2 * TICK_S))
                if "redis" not in self._problems:
                    self._feed()
            except RedisError as error:
                self._note("redis", f"Redis at {self._queues.address} cannot be used: {error}")
            except SetupError as error:
                self._note("store", str(error))
            except Exception:
                log.exception("The scheduler failed, and goes on.")
            time.sleep(PAUSE_S)
            self._wake.wait(TICK_S - PAUSE_S)
            self._wake.clear()

    def _tick(self, seconds: float) -> None:
        with self._lock:
            environments = {
                each.assignment.lane.environment for each in self._roster.leases.values()
            }
        queued = None
        try:
            self._queues.announce()
            queued = self._queues.waiting(environments)
            self._note("redis", None)
        finally:
            with self._lock:
                expired = self._roster.advance(seconds, queued)
        if "store" in self._problems and self.store.has_room():
            self._note("store", None)
        for lease in expired:
            self._reclaim(lease)

    def _reclaim(self, lease: Lease) -> None:
        assignment = lease.assignment
        was_taken = self._queues.withdraw(assignment.lane.environment, assignment.attempt)
        verdict = None
        # Otherwise it was Redis that lost the case, and that costs it no try.
        if was_taken or lease.holder:
            worker = f"its worker, {lease.worker}," if lease.worker else "its worker"
            verdict = assignment.job.error("killed", f"{worker} was lost in try {assignment.tries}")
            log.warning("%s %s: %s.", assignment.case.task, assignment.case.name, verdict.reason)
        with self._writing():
            self._end(assignment, verdict)

    def _end(self, assignment: Assignment, verdict: Verdict | None) -> None:
        with self._lock:
            if assignment.attempt not in self._roster.leases:
                return
            if verdict is None or deserves_another_try(verdict, assignment.tries):
                self._ledger.give_back(assignment, verdict)
                self._offer(assignment.lane)
            else:
                self._ledger.conclude(assignment, verdict)
            del self._roster.leases[assignment.attempt]

    def _feed(self) -> None:
        for environment in list(self._turns):
            with self._lock:
                out = [lease.assignment for lease in self._roster.leases.values()]
                lent = sum(assignment.lane.environment == environment for assignment in out)
                room = self._roster.slots(environment) * ASSIGNMENTS_PER_SLOT - lent
                if room <= 0 or not (turns := self._turns[environment]):
                    continue
                assignments = self._ledger.take(turns, room, [assignment.key for assignment in out])
                for assignment in assignments:
                    self._roster.lend(assignment)
            jobs = []
            for assignment in assignments:
                if (job := assignment.job).key == assignment.key:
                    jobs.append(job)
                elif assignment.attempt in self._roster.leases:
                    batch = assignment.lane.batch
                    log.warning("Cancelling %s: it was made for another release.", batch)
                    self.cancel(batch)
            self._queues.enqueue(jobs)

    def _offer(self, lane: Lane) -> None:
        if lane not in self._turns[lane.environment]:
            self._turns[lane.environment].appendleft(lane)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except SetupError as error:
            self._note("store", str(error))
            raise
        self._note("store", None)
        self.changes += 1
        self._wake.set()

    def _note(self, part: str, problem: str | None) -> None:
        if problem is None:
            if self._problems.pop(part, None):
                log.info("The %s works again.", "queue" if part == "redis" else part)
        elif part not in self._problems:
            log.error("%s", problem)
            self._problems[part] = problem
