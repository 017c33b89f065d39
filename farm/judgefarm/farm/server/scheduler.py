"""Moves cases from the ledger through the queues, and requeues those whose lease expires.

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

from redis import RedisError

from judgefarm.dispatch.batch import should_retry
from judgefarm.farm.protocol import (
    BatchPart,
    BatchStatus,
    FarmStatus,
    HeartbeatReply,
    Progress,
    WorkerStatus,
    release,
)
from judgefarm.farm.queues import RedisQueues
from judgefarm.farm.server.ledger import Assignment, BatchQueue, Ledger
from judgefarm.farm.server.progress import batch_status, current_batches, progress_after
from judgefarm.farm.server.roster import Lease, Roster
from judgefarm.judging.engine import engine_digest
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
    """The state of a server. Requests call it from many threads, and one more thread runs `run`."""

    def __init__(self, store: Store, queues: RedisQueues, lease_s: float) -> None:
        self.store = store
        self.changes = 0
        """A count that grows with every outcome, so that a stream knows when to read again."""
        self._redis = queues
        # Under Compose, the server knows Redis by a name that means nothing to other machines.
        self._published_redis = os.environ.get("JUDGEFARM_PUBLISHED_REDIS") or queues.address
        self._lease_s = lease_s
        self._ledger = Ledger(store)
        self._roster = Roster(lease_s)
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._turns: dict[Environment, deque[BatchQueue]] = defaultdict(deque)
        self._problems: dict[str, str] = {}
        batch_queues, assignments = self._ledger.unfinished()
        for queue in batch_queues:
            self._schedule(queue)
        for assignment in assignments:
            self._roster.add_lease(assignment)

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
            batches=tuple(current_batches(self.store, self._roster.is_served)),
        )

    def batch(self, batch: str) -> BatchStatus | None:
        return batch_status(self.store, batch, self._roster.is_served)

    def progress(self, batch: str, after: int) -> Progress:
        return progress_after(self.store, batch, after, self._roster.is_served, self.problem)

    def add(self, batch: str, part: BatchPart) -> None:
        environments = {e.image: part.environment.in_image(e.image) for e in part.entries}
        for digest in {digest for entry in part.entries for digest in entry.case.trees}:
            if not self.store.content.has(digest):
                raise InputError(f"The tree {digest} must be uploaded before its case.")
        keys = [key_of(e.case.inputs(engine_digest()), environments[e.image]) for e in part.entries]
        with self._lock, self._writing():
            for queue in self._ledger.add(batch, part, keys):
                self._schedule(queue)

    def cancel(self, batch: str) -> None:
        with self._lock, self._writing():
            self._ledger.cancel(batch)
            ended = [each for each in self._roster.assignments if each.queue.batch == batch]
            for assignment in ended:
                del self._roster.leases[assignment.attempt]
        # A worker that takes one all the same is told to drop it.
        with suppress(RedisError):
            for assignment in ended:
                self._redis.remove(assignment.queue.environment, assignment.attempt)

    def heartbeat(self, worker: WorkerStatus, holder: str) -> HeartbeatReply:
        with self._lock:
            drop = self._roster.heartbeat(worker, holder)
        return HeartbeatReply(
            drop=tuple(drop),
            interval_s=self._lease_s / HEARTBEATS_PER_LEASE,
            redis_login=self._redis.worker_login,
        )

    def claim(self, attempt: str, holder: str) -> Assignment | None:
        """Leases an attempt to a worker. Jobs come from here, since workers can write to Redis."""
        with self._lock:
            lease = self._roster.claim(attempt, holder)
        return lease.assignment if lease else None

    def deliver(self, verdict: Verdict, evidence: Mapping[str, bytes], holder: str) -> None:
        """Stores a verdict, unless its attempt already has one, or was cancelled or reassigned."""
        if not (assignment := self.claim(verdict.attempt, holder)):
            return
        if verdict.key != assignment.key:
            raise InputError(f"The verdict of {verdict.attempt} is not for that attempt's key.")
        with self._writing():
            with self.store.translating_errors():
                self.store.evidence.add(verdict.attempt, evidence)
            self._end(assignment, verdict)

    def run(self, stopping: threading.Event) -> None:
        last_tick = time.monotonic() - TICK_S
        while not stopping.is_set():
            try:
                if (elapsed := time.monotonic() - last_tick) >= TICK_S:
                    last_tick += elapsed
                    self._tick(min(elapsed, 2 * TICK_S))
                if "redis" not in self._problems:
                    self._enqueue()
            except RedisError as error:
                problem = f"Redis at {self._redis.address} cannot be used: {error}"
                self._set_problem("redis", problem)
            except SetupError as error:
                self._set_problem("store", str(error))
            except Exception:
                log.exception("The scheduler failed, and goes on.")
            time.sleep(PAUSE_S)
            self._wake.wait(TICK_S - PAUSE_S)
            self._wake.clear()

    def _tick(self, seconds: float) -> None:
        with self._lock:
            environments = {each.queue.environment for each in self._roster.assignments}
        queued = None
        try:
            self._redis.announce()
            queued = self._redis.waiting(environments)
            self._set_problem("redis", None)
        finally:
            with self._lock:
                expired = self._roster.advance(seconds, queued)
        if "store" in self._problems and self.store.has_free_space():
            self._set_problem("store", None)
        for lease in expired:
            self._reclaim(lease)

    def _reclaim(self, lease: Lease) -> None:
        assignment = lease.assignment
        was_taken = self._redis.remove(assignment.queue.environment, assignment.attempt)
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
            if verdict is None or should_retry(verdict, assignment.tries):
                self._ledger.requeue(assignment, verdict)
                self._schedule(assignment.queue)
            else:
                self._ledger.complete(assignment, verdict)
            del self._roster.leases[assignment.attempt]

    def _enqueue(self) -> None:
        for environment in list(self._turns):
            with self._lock:
                leased = self._roster.assignments
                in_use = sum(each.queue.environment == environment for each in leased)
                free = self._roster.slots(environment) * ASSIGNMENTS_PER_SLOT - in_use
                if free <= 0 or not (turns := self._turns[environment]):
                    continue
                assignments = self._ledger.assign(turns, free, [each.key for each in leased])
                for assignment in assignments:
                    self._roster.add_lease(assignment)
            jobs = []
            for assignment in assignments:
                if (job := assignment.job).key == assignment.key:
                    jobs.append(job)
                elif assignment.attempt in self._roster.leases:
                    batch = assignment.queue.batch
                    log.warning("Cancelling %s: it was made for another release.", batch)
                    self.cancel(batch)
            self._redis.enqueue(jobs)

    def _schedule(self, queue: BatchQueue) -> None:
        if queue not in self._turns[queue.environment]:
            self._turns[queue.environment].appendleft(queue)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except SetupError as error:
            self._set_problem("store", str(error))
            raise
        self._set_problem("store", None)
        self.changes += 1
        self._wake.set()

    def _set_problem(self, part: str, problem: str | None) -> None:
        if problem is None:
            if self._problems.pop(part, None):
                log.info("The %s works again.", "queue" if part == "redis" else part)
        elif part not in self._problems:
            log.error("%s", problem)
            self._problems[part] = problem
