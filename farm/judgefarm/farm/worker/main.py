"""Runs a worker, which sends heartbeats to the server and has a thread for each slot."""

import logging
import signal
import socket
import tempfile
import time
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from functools import partial
from math import inf
from pathlib import Path
from threading import Event, Thread
from uuid import uuid4

from redis import Redis, RedisError

from judgefarm.dispatch.backends import SlotBackend
from judgefarm.farm.connection import (
    FarmConnection,
    FarmRejected,
    FarmUnavailable,
    retry_while_unavailable,
)
from judgefarm.farm.protocol import HeartbeatReply, WorkerStatus
from judgefarm.farm.queues import SERVER_MARK, connect, without_login
from judgefarm.farm.worker.queue import WAIT_S, take_jobs
from judgefarm.farm.worker.slot import DiskFull, WorkerSlot, check_disk
from judgefarm.model.errors import SetupError

log = logging.getLogger(__name__)

SERVER_WAIT_S = 60
REDIS_WAIT_S = 10
# How long a slot's thread gets to notice the end, which it cannot while Redis is down.
SHUTDOWN_S = 3


class Worker:
    def __init__(
        self, connection: FarmConnection, redis_url: str, backend: SlotBackend, slots: int
    ) -> None:
        self._name = f"{socket.gethostname()}-{uuid4().hex[:4]}"
        self._connection = connection
        self._redis_url = redis_url
        self._backend = backend
        self._environment = backend.environment
        self._slots = slots
        self._active: dict[str, Event] = {}
        self._stopping = Event()
        self._problem: str | None = None
        self._fatal: SetupError | None = None

    def run(self) -> None:
        """Judges until it is stopped. After SIGTERM it finishes its cases, but not after Ctrl-C."""
        check_disk()
        first_heartbeat = partial(self._heartbeat, 0)
        reply = retry_while_unavailable(first_heartbeat, self._stopping, SERVER_WAIT_S)
        redis = self._find_redis(reply.redis_login)
        # RQ lengthens the timeouts of its connection, which must not delay a heartbeat.
        for_rq = connect(self._redis_url, reply.redis_login)
        signal.signal(signal.SIGTERM, lambda *_: self._stopping.set())
        with tempfile.TemporaryDirectory(prefix="judgefarm-worker-") as scratch:
            folders = (Path(scratch, str(n)) for n in range(self._slots))
            threads = [Thread(target=self._work, args=[for_rq, f], daemon=True) for f in folders]
            for thread in threads:
                thread.start()
            where = self._environment.image or self._environment.browser
            log.info("Worker %s is ready (slots: %d, %s).", self._name, self._slots, where)
            try:
                self._send_heartbeats(redis, reply.interval_s, Path(scratch, "heartbeat"))
            finally:
                self._stopping.set()
                for dropped in list(self._active.values()):
                    dropped.set()
                deadline = time.monotonic() + SHUTDOWN_S
                for thread in threads:
                    thread.join(max(0, deadline - time.monotonic()))
                with suppress(SetupError):
                    self._heartbeat(0)
        if self._fatal:
            raise self._fatal

    def _send_heartbeats(self, redis: Redis, interval_s: float, health_file: Path) -> None:
        stopped_at = None
        while True:
            problem = self._redis_problem(redis)
            try:
                reply = self._heartbeat(0 if self._stopping.is_set() else self._slots)
            except FarmUnavailable as error:
                problem = str(error)
            else:
                interval_s = reply.interval_s
                for dropped in filter(None, map(self._active.get, reply.drop)):
                    dropped.set()
            if problem is None:
                with suppress(OSError):
                    health_file.touch()
            if bool(problem) != bool(self._problem):
                log.warning("%s", f"{problem} Trying again." if problem else "Connected again.")
            self._problem = problem
            if not self._stopping.wait(interval_s):
                continue
            # A slot that is waiting for a job may still get one.
            stopped_at = stopped_at or time.monotonic()
            if not self._active and time.monotonic() > stopped_at + WAIT_S:
                return
            time.sleep(WAIT_S / 2)

    def _heartbeat(self, slots: int) -> HeartbeatReply:
        status = WorkerStatus(
            name=self._name,
            slots=slots,
            attempts=tuple(self._active),
            environment=self._environment,
            dependencies=self._backend.serves,
            problem=self._problem,
        )
        return self._connection.heartbeat(status)

    def _find_redis(self, login: tuple[str, str] | None) -> Redis:
        redis = connect(self._redis_url, login)
        deadline = time.monotonic() + REDIS_WAIT_S
        while problem := self._redis_problem(redis):
            if time.monotonic() > deadline:
                raise SetupError(problem)
            time.sleep(0.5)
        return redis

    def _redis_problem(self, redis: Redis) -> str | None:
        address = without_login(self._redis_url)
        try:
            return None if redis.exists(SERVER_MARK) else f"The server does not use {address}."
        except RedisError as error:
            return f"Redis at {address} cannot be used: {error}"

    def _work(self, redis: Redis, scratch: Path) -> None:
        with closing(WorkerSlot(self._connection, self._backend, scratch)) as slot:
            take_jobs(redis, self._environment, partial(self._handle, slot), self._stopping)

    def _handle(self, slot: WorkerSlot, attempt: str) -> bool:
        if attempt in self._active:
            return False
        dropped = self._active[attempt] = Event()
        case = repr(attempt)
        try:
            claim = partial(self._connection.claim, attempt)
            if not (claimed := retry_while_unavailable(claim, dropped, inf)):
                return True
            job, blobs = claimed
            case = f"{job.case.task} {job.case.name}"
            verdict = slot.handle(job, blobs, dropped)
            log.info("%s: %s (%.1f s)", case, verdict.status, verdict.duration_s)
            return True
        except CancelledError:
            log.info("%s: dropped", case)
        except (FarmRejected, DiskFull) as error:
            # It would spoil every case that it took. This one goes to another worker.
            self._fatal = error
            self._stopping.set()
        except Exception:
            log.exception("%s: not delivered; the server will give it to another worker.", case)
        finally:
            del self._active[attempt]
        return False
