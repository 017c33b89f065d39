"""A worker's life: it reports to the server, and keeps a thread at work for each slot."""

import logging
import signal
import socket
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from functools import partial
from math import inf
from pathlib import Path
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
from judgefarm.farm.queues import SERVER_MARK, connect, shown
from judgefarm.farm.worker.queue import WAIT_S, take_jobs
from judgefarm.farm.worker.slot import NoRoom, WorkerSlot, check_room
from judgefarm.model.errors import SetupError

log = logging.getLogger(__name__)

START_PATIENCE_S = 60
REDIS_PATIENCE_S = 10
# How long a slot's thread gets to notice the end, which it cannot while Redis is away.
PARTING_S = 3


class Worker:
    def __init__(
        self,
        connection: FarmConnection,
        redis_url: str,
        backend: SlotBackend,
        slots: int,
    ) -> None:
        self._name = f"{socket.gethostname()}-{uuid4().hex[:4]}"
        self._connection = connection
        self._redis_url = redis_url
        self._backend = backend
        self._environment = backend.environment
        self._slots = slots
        self._holding: dict[str, threading.Event] = {}
        self._stopping = threading.Event()
        self._trouble: str | None = None
        self._fatal: SetupError | None = None

    def run(self) -> None:
        """After SIGTERM it finishes its cases. Ctrl-C leaves them to other workers."""
        check_room()
        directions = retry_while_unavailable(
            partial(self._report, 0), self._stopping, START_PATIENCE_S
        )
        redis = self._find_redis(directions.redis_login)
        # RQ lengthens the timeouts of its connection, which must not delay a heartbeat.
        for_rq = connect(self._redis_url, directions.redis_login)
        signal.signal(signal.SIGTERM, lambda *_: self._stopping.set())
        with tempfile.TemporaryDirectory(prefix="judgefarm-worker-") as scratch:
            threads = [
                threading.Thread(
                    target=self._work, args=[for_rq, Path(scratch, str(n))], daemon=True
                )
                for n in range(self._slots)
            ]
            for thread in threads:
                thread.start()
            where = self._environment.image or self._environment.browser
            log.info("Worker %s is ready (slots: %d, %s).", self._name, self._slots, where)
            try:
                self._keep_reporting(redis, directions.interval_s, Path(scratch, "heartbeat"))
            finally:
                self._stopping.set()
                for dropped in list(self._holding.values()):
                    dropped.set()
                give_up = time.monotonic() + PARTING_S
                for thread in threads:
                    thread.join(max(0, give_up - time.monotonic()))
                with suppress(SetupError):
                    self._report(0)
        if self._fatal:
            raise self._fatal

    def _keep_reporting(self, redis: Redis, interval_s: float, sign_of_life: Path) -> None:
        stopped_at = None
        while True:
            trouble = self._redis_trouble(redis)
            try:
                directions = self._report(0 if self._stopping.is_set() else self._slots)
            except FarmUnavailable as error:
                trouble = str(error)
            else:
                interval_s = directions.interval_s
                for dropped in filter(None, map(self._holding.get, directions.drop)):
                    dropped.set()
            if trouble is None:
                with suppress(OSError):
                    sign_of_life.touch()
            if bool(trouble) != bool(self._trouble):
                log.warning("%s", f"{trouble} Trying again." if trouble else "Connected again.")
            self._trouble = trouble
            if not self._stopping.wait(interval_s):
                continue
            # A slot that is waiting for a job may still get one.
            stopped_at = stopped_at or time.monotonic()
            if not self._holding and time.monotonic() > stopped_at + WAIT_S:
                return
            time.sleep(WAIT_S / 2)

    def _report(self, slots: int) -> HeartbeatReply:
        return self._connection.heartbeat(
            WorkerStatus(
                name=self._name,
                slots=slots,
                attempts=tuple(self._holding),
                environment=self._environment,
                dependencies=self._backend.serves,
                problem=self._trouble,
            )
        )

    def _find_redis(self, login: tuple[str, str] | None) -> Redis:
        redis = connect(self._redis_url, login)
        give_up = time.monotonic() + REDIS_PATIENCE_S
        while trouble := self._redis_trouble(redis):
            if time.monotonic() > give_up:
                raise SetupError(trouble)
            time.sleep(0.5)
        return redis

    def _redis_trouble(self, redis: Redis) -> str | None:
        address = shown(self._redis_url)
        try:
            return None if redis.exists(SERVER_MARK) else f"The server does not use {address}."
        except RedisError as error:
            return f"Redis at {address} cannot be used: {error}"

    def _work(self, redis: Redis, scratch: Path) -> None:
        with closing(WorkerSlot(self._connection, self._backend, scratch)) as slot:
            take_jobs(redis, self._environment, partial(self._handle, slot), self._stopping)

    def _handle(self, slot: WorkerSlot, attempt: str) -> bool:
        if attempt in self._holding:
            return False
        dropped = self._holding[attempt] = threading.Event()
        case = repr(attempt)
        try:
            if not (
                claimed := retry_while_unavailable(
                    partial(self._connection.claim, attempt), dropped, inf
                )
            ):
                return True
            job, blobs = claimed
            case = f"{job.case.task} {job.case.name}"
            verdict = slot.handle(job, blobs, dropped)
            log.info("%s: %s (%.1f s)", case, verdict.status, verdict.duration_s)
            return True
        except CancelledError:
            log.info("%s: dropped", case)
        except (FarmRejected, NoRoom) as error:
            # It would spoil every case that it took. This one goes to another worker.
            self._fatal = error
            self._stopping.set()
        except Exception:
            log.exception("%s: not delivered; the server will give it to another worker.", case)
        finally:
            del self._holding[attempt]
        return False
